//! A collapsible view of JSON. Only open nodes are drawn, and each number shows as it was written.

use leptos::prelude::*;
use machvive_model::{UNDEFINED, json};

use crate::{Glyph, Icon, Json, LongText, format, paged::paged};

/// How much of a key or a string is drawn at first.
const STRING_START: usize = 400;
const PREVIEW_MEMBERS: usize = 4;
const PREVIEW_BYTES: usize = 28;

/// A value as a tree, open as far as fits a screenful.
#[component]
pub fn JsonTree(
    #[prop(into)] value: Json,
    /// About how many rows may be open at first.
    #[prop(default = 40)]
    rows: usize,
) -> impl IntoView {
    view! { class = "mv", <div class="json">{node(None, value, rows)}</div> }
}

/// `rows` is this node's share of the rows that may start open.
fn node(key: Option<&str>, value: Json, rows: usize) -> AnyView {
    let is_root = key.is_none();
    let key = key.map(|key| view! { class = "mv", <span class="json-key">{clipped(key, STRING_START)}</span> });
    let length = member_count(&value);
    if length == 0 {
        return view! { class = "mv", <div class="json-leaf">{key} <Leaf value /></div> }.into_any();
    }
    let open = RwSignal::new(length <= rows || (is_root && rows > 0));
    let label = {
        let value = value.clone();
        move || if open.get() || value.is_array() { summary(&value, length) } else { preview(&value, length) }
    };
    view! { class = "mv",
        <div>
            <button type="button" class="json-toggle" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                <Icon glyph=Glyph::CHEVRON_RIGHT />
                {key}
                <span class="faint">{label}</span>
            </button>
            {move || open.get().then(|| members(&value, rows))}
        </div>
    }
    .into_any()
}

/// An object's members, with no row for the object itself.
pub(crate) fn members_only(object: &Json, rows: usize) -> impl IntoView + use<> {
    view! { class = "mv", <div class="json bare">{members(object, rows)}</div> }
}

fn members(container: &Json, rows: usize) -> AnyView {
    let members: Vec<_> =
        container.members().enumerate().map(|(index, (key, value))| (index, key.into_owned(), value)).collect();
    let branches = members.iter().take(rows).filter(|(.., value)| value.is_object() || value.is_array()).count();
    let share = rows.saturating_sub(members.len()) / branches.max(1);
    let is_array = container.is_array();
    let rows = paged(members, move |(index, key, value)| {
        node(Some(&if is_array { index.to_string() } else { key.clone() }), value.clone(), share)
    });
    view! { class = "mv", <div class="json-members">{rows}</div> }.into_any()
}

#[component]
fn Leaf(value: Json) -> impl IntoView {
    let string = value.as_str();
    let (class, quote, text) = match (string.as_deref(), value.text()) {
        (Some(UNDEFINED), _) => ("json-literal", None, "undefined"),
        (Some(content), _) => ("json-string", Some("\""), content),
        _ if value.is_array() => ("faint", None, "[]"),
        _ if value.is_object() => ("faint", None, "{}"),
        (_, literal @ ("true" | "false" | "null")) => ("json-literal", None, literal),
        (_, number) => ("json-number", None, number),
    };
    let text = text.into();
    view! { class = "mv", <span class=class>{quote} <LongText text first=STRING_START as u32 /> {quote}</span> }
}

fn member_count(value: &Json) -> usize {
    json::children(value.text()).count()
}

fn summary(container: &Json, length: usize) -> String {
    match (container.is_array(), length) {
        (true, 0) => "[]".to_owned(),
        (false, 0) => "{}".to_owned(),
        (true, _) => format!("[{}]", format::counted(length, "item")),
        (false, _) => format!("{{{}}}", format::counted(length, "key")),
    }
}

/// An object's first few members on one line.
fn preview(object: &Json, length: usize) -> String {
    let brief = |value: &Json| match value.as_str() {
        Some(content) => format!("\"{}\"", clipped(&content, PREVIEW_BYTES)),
        None if value.is_array() || value.is_object() => summary(value, member_count(value)),
        None => clipped(value.text(), PREVIEW_BYTES),
    };
    let members = object.members().take(PREVIEW_MEMBERS);
    let members: Vec<_> =
        members.map(|(key, value)| format!("{}: {}", clipped(&key, PREVIEW_BYTES), brief(&value))).collect();
    format!("{{{}{}}}", members.join(", "), if length > PREVIEW_MEMBERS { ", …" } else { "" })
}

fn clipped(text: &str, bytes: usize) -> String {
    format!("{}{}", json::prefix(text, bytes), if text.len() > bytes { "…" } else { "" })
}
