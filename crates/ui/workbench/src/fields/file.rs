//! The button that fills a base64 field from a file.

use base64::prelude::*;
use js_sys::Uint8Array;
use leptos::task::spawn_local;
use leptos::{html, prelude::*};
use machvive_form::{Edit, Role, pointer};
use machvive_kit::{Glyph, IconButton};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Event, File, HtmlInputElement};

use super::FieldHandle;
use super::labels::name;

/// The field holds the whole file as text, which makes a larger one too slow to draw.
const MAX_FILE_MB: f64 = 10.0;

#[component]
pub(super) fn FilePicker(field: FieldHandle) -> impl IntoView {
    let chooser = NodeRef::<html::Input>::new();
    let fault = RwSignal::new(None);
    let on_change = move |event: Event| {
        let input = event_target::<HtmlInputElement>(&event);
        if let Some(file) = input.files().and_then(|files| files.item(0)) {
            spawn_local(async move { _ = fault.try_set(fill(field, &file).await.err()) });
        }
        // Choosing the same file again is then a change too.
        input.set_value("");
    };
    let label = format!("Choose a file for {}", name(&field.labels.read_untracked()));
    view! { class = "mv",
        <IconButton glyph=Glyph::UPLOAD label small=true on_click=move || _ = chooser.get_untracked().map(|input| input.click()) />
        <input type="file" hidden=true node_ref=chooser on:change=on_change />
        {move || fault.get().map(|fault| view! { class = "mv", <p class="field-error" role="alert">{fault}</p> })}
    }
}

async fn fill(field: FieldHandle, file: &File) -> Result<(), String> {
    if file.size() > MAX_FILE_MB * 1e6 {
        return Err(format!("{} is larger than {MAX_FILE_MB} MB.", file.name()));
    }
    let bytes = JsFuture::from(file.array_buffer()).await.map_err(|_| format!("{} cannot be read.", file.name()))?;
    name_file(field, file);
    field.edit(Edit::Input(BASE64_STANDARD.encode(Uint8Array::new(&bytes).to_vec())));
    Ok(())
}

/// Fills in the rest of `{base64, filename, contentType}`, as which a generated tool takes a file.
fn name_file(field: FieldHandle, file: &File) -> Option<()> {
    let view = field.view.try_get_untracked().filter(|view| view.role == Role::Member("base64".into()))?;
    let session = field.form.session.try_get_value()?;
    for (name, text) in [("filename", file.name()), ("contentType", file.type_())] {
        let at = pointer::join(pointer::parent(&view.pointer)?, name);
        if let Some(id) = session.read(|input| Some(input.fields.iter().rfind(|other| other.pointer == at)?.id)) {
            session.edit(id, Edit::Input(text));
        }
    }
    Some(())
}
