//! A question that covers the panel and leaves the page alone, as a modal `<dialog>` would not.

use crate::state::Panel;
use crate::widgets::{Button, on_plain_key};
use leptos::{prelude::*, task::tick};
use machvive_kit::Glyph;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

#[derive(Clone)]
pub struct Dialog {
    title: String,
    content: ViewFn,
    /// Gets the focus back.
    opener: Option<HtmlElement>,
}

impl Panel {
    /// Opens a dialog. The focus goes to the first element of `content` that has the class `first`.
    pub fn ask(self, title: impl Into<String>, content: impl Into<ViewFn>) {
        let focused = self.root.get_untracked().and_then(|root| root.query_selector(":focus").ok()?);
        let opener = focused.map(JsCast::unchecked_into);
        self.dialog.set(Some(Dialog { title: title.into(), content: content.into(), opener }));
        self.focus(&[".sheet .first", ".sheet button"]);
    }

    pub fn close_dialog(self) {
        let opener = self.dialog.write().take().and_then(|dialog| dialog.opener);
        self.spawn(async move {
            tick().await;
            match opener.filter(|opener| opener.offset_parent().is_some()) {
                _ if self.dialog.read().is_some() => {}
                Some(opener) => _ = opener.focus(),
                None => self.focus(&[]),
            }
        });
    }
}

#[component]
pub fn OpenDialog() -> impl IntoView {
    let panel = Panel::current();
    let close = move || panel.close_dialog();
    let draw = move |Dialog { title, content, .. }| {
        view! { class = "mv",
            <div class="backdrop" tabindex="-1" on:keydown=on_plain_key("Escape", close)>
                <div class="sheet" role="dialog" aria-labelledby="sheet-title">
                    <div class="sheet-head">
                        <h2 id="sheet-title">{title}</h2>
                        <Button class="ghost square" glyph=Glyph::CLOSE label="Close dialog" on_press=close />
                    </div>
                    {content.run()}
                </div>
            </div>
        }
    };
    move || panel.dialog.get().map(draw)
}
