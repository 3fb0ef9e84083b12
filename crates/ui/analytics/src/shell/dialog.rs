//! A question that covers the panel and leaves the page alone, as a modal `<dialog>` would not.

use crate::reactive::live;
use crate::state::Panel;
use crate::widgets::{button, on_plain_key};
use leptos::{prelude::*, task::tick};
use machvive_kit::Glyph;
use std::sync::Arc;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[derive(Clone)]
pub struct Dialog {
    title: String,
    content: Arc<dyn Fn() -> AnyView + Send + Sync>,
    /// Gets the focus back.
    opener: Option<HtmlElement>,
}

impl Panel {
    /// Opens a dialog. The focus goes to the first element of `content` that has the class `first`.
    pub fn ask(self, title: String, content: Arc<dyn Fn() -> AnyView + Send + Sync>) {
        let state = self.state();
        let focused = state.root.get_untracked().and_then(|root| root.query_selector(":focus").ok()?);
        state.dialog.set(Some(Dialog { title, content, opener: focused.map(JsCast::unchecked_into) }));
        self.focus(&[".sheet .first", ".sheet button"]);
    }

    pub fn close_dialog(self) {
        let state = self.state();
        let opener = state.dialog.get_untracked().and_then(|dialog| dialog.opener);
        state.dialog.set(None);
        self.spawn(async move {
            tick().await;
            match opener.filter(|opener| opener.offset_parent().is_some()) {
                Some(opener) => _ = opener.focus(),
                None => self.focus(&[]),
            }
        });
    }
}

pub fn dialog(panel: Panel) -> AnyView {
    let shown = panel.state().dialog;
    let draw = move |Dialog { title, content, .. }| {
        view! { class = "mv",
            <div class="backdrop" tabindex="-1" on:keydown=on_plain_key("Escape", move || panel.close_dialog())>
                <div class="sheet" role="dialog" aria-labelledby="sheet-title">
                    <div class="sheet-head">
                        <h2 id="sheet-title">{title}</h2>
                        {button("ghost square", Glyph::CLOSE, "Close dialog", move || panel.close_dialog())}
                    </div>
                    {untrack(|| content())}
                </div>
            </div>
        }
        .into_any()
    };
    live(move || shown.get().map(draw))
}
