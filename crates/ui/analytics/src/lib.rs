//! The panel of `<machvive-webmcp-analytics>`: the call log as a list, a timeline and a summary, with replays and
//! bug reports. The log and the replayer are other wasm modules; this one only drives and draws them.

mod calls;
mod charts;
mod clock;
mod contracts;
mod insights;
mod reactive;
mod replay;
mod shell;
mod state;
mod task;
mod widgets;

use contracts::Services;
use js_sys::Promise;
use leptos::{mount::mount_to, prelude::*, tachys::view::any_view::AnyViewState};
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

/// A mounted panel. Freeing it releases every listener and timer.
#[wasm_bindgen]
pub struct Analytics {
    view: Option<UnmountHandle<AnyViewState>>,
    owner: Owner,
    drawn: Promise,
}

#[wasm_bindgen]
impl Analytics {
    /// Draws into `container`.
    #[wasm_bindgen(constructor)]
    pub fn new(container: HtmlElement, services: Services) -> Self {
        let owner = Owner::new();
        let (drawn, on_drawn) = task::promise();
        let draw = move || {
            let panel = state::Panel::new(services);
            panel.follow_log(on_drawn);
            shell::shell(panel)
        };
        Self { view: Some(owner.with(|| mount_to(container, draw))), owner, drawn }
    }

    /// Resolves once the stored calls are drawn.
    pub fn ready(&self) -> Promise {
        self.drawn.clone()
    }
}

impl Drop for Analytics {
    fn drop(&mut self) {
        // Removing a focused field fires its events, whose handlers still need their signals.
        self.view = None;
        self.owner.cleanup();
    }
}
