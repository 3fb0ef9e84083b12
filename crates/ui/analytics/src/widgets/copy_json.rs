use crate::state::Panel;
use leptos::prelude::*;
use machvive_kit::{Json, outgoing::CopyButton};
use machvive_model::json;

/// Copies a value as indented JSON, with personal data replaced as in everything that leaves.
#[component]
pub fn CopyJson(value: Json) -> impl IntoView {
    let log = Panel::current().log();
    view! { class = "mv", <CopyButton text=move || log.clear_json(value.text(), None).map(|json| indented(&json)) /> }
}

/// JSON text laid out for a person. Its numbers stay exact.
pub fn indented(text: &str) -> String {
    let mut indented = String::new();
    json::push_formatted(&mut indented, text, 2, 0);
    indented
}
