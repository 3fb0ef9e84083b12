//! The two ways in which text leaves a panel: the clipboard and a file. Both take only what may leave.

use leptos::prelude::*;
use machvive_mask::Cleared;
use wasm_bindgen::prelude::*;

/// Text that has passed the masker's gate, or that is our own.
pub struct Outgoing(JsValue);

impl<Text: Into<JsValue>> From<Cleared<Text>> for Outgoing {
    fn from(text: Cleared<Text>) -> Self {
        Self(text.into_inner().into())
    }
}

impl From<&'static str> for Outgoing {
    fn from(text: &'static str) -> Self {
        Self(text.into())
    }
}

/// `None` is text that could not be cleared, or is not there yet.
impl<Text: Into<Outgoing>> From<Option<Text>> for Outgoing {
    fn from(text: Option<Text>) -> Self {
        text.map_or(Self(JsValue::UNDEFINED), Into::into)
    }
}

/// Copies text, and says whether that worked.
#[component]
pub fn CopyButton<Text: Into<Outgoing>>(
    #[prop(default = "Copy")] label: &'static str,
    /// Gives the text when the button is pressed.
    text: impl Fn() -> Text + 'static,
) -> impl IntoView {
    view! { class = "mv", <crate::CopyButton label text=move || text().into().0 /> }
}

/// Saves text as a file.
pub fn download(file_name: &str, mime_type: &str, text: impl Into<Outgoing>) -> Result<(), JsValue> {
    crate::browser::download(file_name, mime_type, &text.into().0)
}
