//! What the list shows of a tool.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;
use machvive_bridge::hub::{Hub, ListedTool};
use machvive_model::{Caller, Descriptor};
use machvive_workbench::Tool;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Badge {
    label: &'static str,
    class: &'static str,
    meaning: &'static str,
}

const fn badge(label: &'static str, class: &'static str, meaning: &'static str) -> Badge {
    Badge { label, class, meaning }
}

const READ_ONLY: Badge = badge("read-only", "badge ok", "readOnlyHint: it changes nothing");
const CONSEQUENTIAL: Badge = badge("consequential", "badge warn", "consequentialHint: an agent should ask first");
const UNTRUSTED: Badge = badge("untrusted", "badge warn", "untrustedContentHint: others may have written its results");
const DEBUGGING: Badge = badge("debugging", "badge", "debugging: it is meant for developers");
const FORM: Badge = badge("form", "badge accent", "A <form> declares it");
const FRAME: Badge = badge("frame", "badge accent", "Another frame registered it");

/// Equal listings draw the same row.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Listing {
    /// Tells it from a tool of the same name in another frame, also after a reload. The page's own tool has its name.
    pub key: String,
    pub name: String,
    pub title: String,
    pub description: String,
    pub badges: Vec<Badge>,
    /// Where another frame's tool comes from.
    pub frame: Option<String>,
}

/// A tool that the page can call.
#[derive(Clone)]
pub struct PageTool {
    listed: ListedTool,
    /// JSON text.
    pub descriptor: Arc<str>,
    pub listing: Arc<Listing>,
}

impl PageTool {
    /// A tool that is among `earlier` unchanged keeps its listing, which spares reading its descriptor again.
    pub fn read_all(listed: Vec<ListedTool>, earlier: &[Self]) -> Arc<[Self]> {
        let earlier: HashMap<_, _> = earlier.iter().map(|tool| (tool.listing.key.as_str(), tool)).collect();
        let mut namesakes = HashMap::<String, usize>::new();
        let read = |listed: ListedTool| {
            let (name, frame, descriptor) = (listed.name(), listed.frame(), Arc::<str>::from(listed.descriptor_json()));
            let place = frame.as_ref().map_or_else(|| name.clone(), |frame| format!("{name} {frame}"));
            let before = namesakes.entry(place.clone()).and_modify(|count| *count += 1).or_default();
            let key = place + &"+".repeat(*before);
            let listing = match earlier.get(key.as_str()) {
                Some(same) if same.descriptor == descriptor => same.listing.clone(),
                _ => Arc::new(Listing::new(key, Descriptor::from_json(&descriptor), frame)),
            };
            Self { listed, descriptor, listing }
        };
        listed.into_iter().map(read).collect()
    }

    /// For a form tool: the names of its inputs that hold a secret.
    pub fn secret_params(&self) -> Vec<String> {
        self.listed.registration().and_then(|registration| registration.secret_params()).unwrap_or_default()
    }

    /// For a form tool: how many controls it needs that have no name.
    pub fn unnamed_controls(&self) -> Option<u32> {
        self.listed.registration()?.unnamed_controls()
    }

    /// The tool for a workbench, which runs it through the registry as an agent would.
    pub fn runnable(&self, hub: Hub) -> Tool {
        let listed = self.listed.clone();
        let mut tool = Tool::new(self.descriptor.to_string(), move |params, signal| {
            let outcome = hub.run(&listed, params, Caller::Inspector, signal);
            async { outcome.await.into() }
        });
        tool.secret_params = self.secret_params();
        tool
    }
}

impl Listing {
    fn new(key: String, descriptor: Descriptor, frame: Option<String>) -> Self {
        let Descriptor { name, title, description, annotations, form, .. } = descriptor;
        let hints = annotations.unwrap_or_default();
        let badges = [
            (hints.read_only_hint, READ_ONLY),
            (hints.consequential_hint, CONSEQUENTIAL),
            (hints.untrusted_content_hint, UNTRUSTED),
            (hints.debugging, DEBUGGING),
            (form.is_some(), FORM),
            (frame.is_some(), FRAME),
        ];
        let badges = badges.into_iter().filter_map(|(applies, badge)| applies.then_some(badge)).collect();
        Self { key, name, title, description, badges, frame }
    }

    /// Whether each word of `query`, given in lower case, occurs in it.
    pub fn matches(&self, query: &str) -> bool {
        query.split_whitespace().all(|word| {
            let labels = self.badges.iter().map(|badge| badge.label);
            let mut texts = [&*self.name, &self.title, &self.description].into_iter().chain(labels);
            texts.any(|text| text.to_lowercase().contains(word))
        })
    }

    pub fn badges(&self) -> impl IntoView + use<> {
        let badge =
            |&Badge { label, class, meaning }| view! { class = "mv", <span class=class title=meaning>{label}</span> };
        self.badges.iter().map(badge).collect_view()
    }
}
