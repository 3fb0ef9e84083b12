//! The panel of `<machvive-webmcp-analytics>`: the call log as a list, as flows, as a timeline and as figures, with
//! replays and bug reports. The log and the replayer are other wasm modules; this one only drives and draws them.

mod address;
mod calls;
mod charts;
mod clock;
mod flows;
mod insights;
mod replay;
mod report;
mod services;
mod shell;
mod state;
mod task;
mod widgets;

use futures::channel::oneshot;
use js_sys::Promise;
use leptos::{mount::mount_to, prelude::*, tachys::view::any_view::AnyViewState};
use services::Services;
use shell::Shell;
use state::Panel;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlElement;

/// A mounted panel. Freeing it releases every listener and timer.
#[wasm_bindgen]
pub struct Analytics {
    view: Option<UnmountHandle<AnyViewState>>,
    owner: Owner,
    panel: Panel,
    drawn: Promise,
}

#[wasm_bindgen]
impl Analytics {
    /// Draws into `container`.
    #[wasm_bindgen(constructor)]
    pub fn new(container: HtmlElement, services: Services) -> Self {
        let owner = Owner::new();
        let (on_drawn, drawn) = oneshot::channel();
        let panel = owner.with(|| Panel::provide(services));
        // Leptos can run tasks only from the first mount on.
        let draw = move || {
            panel.follow_log(on_drawn);
            Shell().into_any()
        };
        let view = owner.with(|| mount_to(container, draw));
        Self { view: Some(view), owner, panel, drawn: when_done(drawn) }
    }

    /// Resolves once the stored calls are drawn.
    pub fn ready(&self) -> Promise {
        self.drawn.clone()
    }

    /// Opens a call, and resolves once it is drawn.
    #[wasm_bindgen(js_name = showCall)]
    pub fn show_call(&self, id: String) -> Result<Promise, JsError> {
        let panel = self.panel;
        if panel.log().entry_json(&id).is_none() {
            return Err(JsError::new(&format!("The log has no call with the id \"{id}\".")));
        }
        let (on_drawn, drawn) = oneshot::channel();
        panel.spawn(async move {
            panel.close_dialog();
            panel.bring_into_list(&id).await;
            panel.open_call(id);
            machvive_kit::browser::next_frame().await;
            _ = on_drawn.send(());
        });
        Ok(when_done(drawn))
    }
}

/// Resolves too if the sender is dropped, so that nobody waits for ever on a panel that is gone.
fn when_done(done: oneshot::Receiver<()>) -> Promise {
    future_to_promise(async {
        _ = done.await;
        Ok(JsValue::UNDEFINED)
    })
}

impl Drop for Analytics {
    fn drop(&mut self) {
        // Removing a focused field fires its events, whose handlers still need their signals.
        self.view = None;
        self.owner.cleanup();
    }
}
