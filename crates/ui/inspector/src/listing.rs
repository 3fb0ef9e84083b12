//! What the list shows of a tool.

use std::collections::HashSet;
use std::sync::Arc;

use js_sys::Array;
use leptos::prelude::*;
use machvive_kit::js;
use machvive_workbench::Tool;
use wasm_bindgen::JsValue;

/// A label, its tone, and what it means.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Badge(&'static str, &'static str, &'static str);

const ANNOTATIONS: [(&str, Badge); 4] = [
    ("readOnlyHint", Badge("read-only", "badge ok", "readOnlyHint: it changes nothing")),
    ("consequentialHint", Badge("consequential", "badge warn", "consequentialHint: an agent should ask first")),
    (
        "untrustedContentHint",
        Badge("untrusted", "badge warn", "untrustedContentHint: others may have written its results"),
    ),
    ("debugging", Badge("debugging", "badge", "debugging: it is meant for developers")),
];
const FORM: Badge = Badge("form", "badge accent", "A <form> declares it");
const FRAME: Badge = Badge("frame", "badge accent", "Another frame registered it");

/// Equal listings draw the same row.
#[derive(PartialEq, Eq, Hash)]
pub struct Listing {
    pub key: String,
    pub name: String,
    pub title: String,
    pub description: String,
    pub badges: Vec<Badge>,
    /// Where another frame's tool comes from.
    pub frame: Option<String>,
}

#[derive(Clone)]
pub struct Entry {
    pub tool: Tool,
    pub listing: Arc<Listing>,
}

impl Entry {
    /// Reads what `listTools` gives.
    pub fn read_all(listed: &JsValue) -> Vec<Self> {
        let mut keys = HashSet::new();
        let read = |listed: JsValue| {
            let mut tool = Tool::new(listed);
            let owner = js::get(&tool.listed, "window");
            let frame = (owner != JsValue::from(window())).then(|| {
                // Another origin's address cannot be read.
                let path = js::get(&js::get(&owner, "location"), "pathname").as_string();
                path.unwrap_or_else(|| tool.text("origin"))
            });
            if let Some(frame) = &frame {
                tool.key = format!("{} {frame}", tool.name);
            }
            while !keys.insert(tool.key.clone()) {
                tool.key.push('+');
            }
            let annotations = js::get(&tool.listed, "annotations");
            let hints = ANNOTATIONS
                .iter()
                .filter(|(name, _)| annotations.is_object() && js::get(&annotations, name).is_truthy());
            let is_form = tool.form().is_some();
            let badges =
                hints.map(|(_, badge)| *badge).chain(is_form.then_some(FORM)).chain(frame.as_ref().map(|_| FRAME));
            let listing = Listing {
                key: tool.key.clone(),
                name: tool.name.clone(),
                title: tool.text("title"),
                description: tool.text("description"),
                badges: badges.collect(),
                frame,
            };
            Self { tool, listing: Arc::new(listing) }
        };
        Array::from(listed).iter().map(read).collect()
    }
}

impl Listing {
    /// Whether each word of `query`, given in lower case, occurs in it.
    pub fn matches(&self, query: &str) -> bool {
        query.split_whitespace().all(|word| {
            let mut texts = [&*self.name, &self.title, &self.description]
                .into_iter()
                .chain(self.badges.iter().map(|badge| badge.0));
            texts.any(|text| lower_case(text).contains(word))
        })
    }

    pub fn badges(&self) -> impl IntoView + use<> {
        let badge = |&Badge(label, class, meaning): &Badge| view! { class = "mv", <span class=class title=meaning>{label}</span> };
        self.badges.iter().map(badge).collect_view()
    }
}

/// The browser's, which keeps Unicode's tables out of the module.
pub fn lower_case(text: &str) -> String {
    js_sys::JsString::from(text).to_lower_case().into()
}
