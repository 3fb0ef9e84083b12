//! A collapsible view of a JavaScript value. Only open nodes are read, so the value's size does not matter.

use crate::{Glyph, Icon, LongText, format, js};
use js_sys::{Array, Object, Reflect};
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

const MEMBERS_PER_PAGE: u32 = 100;
const STRING_START: u32 = 400;
const PREVIEW_MEMBERS: u32 = 4;
const PREVIEW_CHARACTERS: u32 = 28;

/// A value as a tree, open as far as fits a screenful.
#[component]
pub fn JsonTree(
    value: JsValue,
    /// About how many rows may be open at first.
    #[prop(default = 40)]
    rows: u32,
) -> impl IntoView {
    view! { class = "mv", <div class="json">{node(None, value, rows)}</div> }
}

/// An array or an object.
#[derive(Clone)]
struct Container {
    value: JsValue,
    /// An array has none.
    keys: Option<Array>,
    length: u32,
}

impl Container {
    fn of(value: &JsValue) -> Option<Self> {
        let keys = (value.is_object() && !value.is_array()).then(|| Object::keys(value.unchecked_ref::<Object>()));
        let length = keys.as_ref().or(value.dyn_ref())?.length();
        Some(Self { value: value.clone(), keys, length })
    }

    fn member(&self, index: u32) -> (JsValue, JsValue) {
        let key = self.keys.as_ref().map_or_else(|| index.into(), |keys| keys.get(index));
        let value = Reflect::get(&self.value, &key).unwrap_or_default();
        (key, value)
    }

    fn summary(&self) -> String {
        match (&self.keys, self.length as usize) {
            (None, 0) => "[]".to_owned(),
            (Some(_), 0) => "{}".to_owned(),
            (None, length) => format!("[{}]", format::counted(length, "item")),
            (Some(_), length) => format!("{{{}}}", format::counted(length, "key")),
        }
    }

    /// The first few members on one line, for a closed object.
    fn preview(&self) -> String {
        if self.keys.is_none() {
            return self.summary();
        }
        let brief = |value: &JsValue| match Self::of(value) {
            Some(inner) => inner.summary(),
            None if value.is_string() => format!("\"{}\"", clipped(value)),
            None => clipped(value),
        };
        let members = (0..self.length.min(PREVIEW_MEMBERS)).map(|index| self.member(index));
        let members: Vec<_> = members.map(|(key, value)| format!("{}: {}", clipped(&key), brief(&value))).collect();
        format!("{{{}{}}}", members.join(", "), if self.length > PREVIEW_MEMBERS { ", …" } else { "" })
    }
}

fn clipped(value: &JsValue) -> String {
    let text = js::display(value);
    String::from(text.slice(0, PREVIEW_CHARACTERS)) + if text.length() > PREVIEW_CHARACTERS { "…" } else { "" }
}

/// `rows` is this node's share of the rows that may start open.
fn node(key: Option<JsValue>, value: JsValue, rows: u32) -> AnyView {
    let is_root = key.is_none();
    let key = key.map(|key| {
        view! { class = "mv", <span class="json-key">{String::from(js::display(&key).slice(0, STRING_START))}</span> }
    });
    let container = match Container::of(&value) {
        Some(container) if container.length > 0 => container,
        empty => return view! { class = "mv", <div class="json-leaf">{key} {leaf(value, empty)}</div> }.into_any(),
    };
    let open = RwSignal::new(container.length <= rows || (is_root && rows > 0));
    let (summary, preview) = (container.summary(), container.preview());
    view! { class = "mv",
        <div>
            <button type="button" class="json-toggle" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
                <Icon glyph=Glyph::CHEVRON_RIGHT />
                {key}
                <span class="faint">{move || if open.get() { summary.clone() } else { preview.clone() }}</span>
            </button>
            {move || open.get().then(|| members(container.clone(), rows))}
        </div>
    }
    .into_any()
}

fn members(container: Container, rows: u32) -> AnyView {
    let length = container.length;
    let shown = RwSignal::new(length.min(MEMBERS_PER_PAGE));
    let branches = (0..length.min(rows)).filter(|&index| container.member(index).1.is_object()).count().max(1);
    let share = rows.saturating_sub(length) / branches as u32;
    let member = move |index| {
        let (key, value) = container.member(index);
        node(Some(key), value, share)
    };
    let more = (length > MEMBERS_PER_PAGE).then(|| {
        let show_more = move |_| shown.set(length.min(shown.get() + MEMBERS_PER_PAGE));
        view! { class = "mv",
            <button type="button" class="link show-more" hidden=move || shown.get() == length on:click=show_more>
                {move || format!("Show more ({} left)", format::count((length - shown.get()) as usize))}
            </button>
        }
    });
    view! { class = "mv",
        <div class="json-members">
            <For each=move || 0..shown.get() key=|index| *index children=member />
            {more}
        </div>
    }
    .into_any()
}

fn leaf(value: JsValue, empty: Option<Container>) -> AnyView {
    let text = empty.map_or_else(|| js::display(&value), |empty| empty.summary().into());
    let (class, quote) = match () {
        () if value.is_string() => ("json-string", Some("\"")),
        () if value.as_f64().is_some() => ("json-number", None),
        () if value.is_object() => ("faint", None),
        () => ("json-literal", None),
    };
    view! { class = "mv", <span class=class>{quote} <LongText text first=STRING_START /> {quote}</span> }.into_any()
}
