//! The page's tools, as the DevTools `WebMCP` domain reports them.

use std::time::{Duration, Instant};

use anyhow::Result;
use machvive_model::{Annotations, Descriptor};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::connection::{Message, read_json};
use super::page::{Page, text};

/// With no change for this long, a loaded page is taken to have registered its tools.
const QUIET: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Tool {
    pub descriptor: Descriptor,
    pub(super) frame: String,
    form_node: Option<u64>,
}

#[derive(Deserialize)]
struct Announcement<'a> {
    #[serde(borrow)]
    tools: Vec<Announced<'a>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Announced<'a> {
    name: String,
    frame_id: String,
    #[serde(borrow)]
    description: Option<&'a RawValue>,
    #[serde(borrow)]
    input_schema: Option<&'a RawValue>,
    annotations: Option<Value>,
    backend_node_id: Option<u64>,
}

impl Tool {
    /// The tools of a `toolsAdded` or `toolsRemoved` event.
    pub(super) fn all_in(event: &Message) -> Result<Vec<Self>> {
        Ok(serde_json::from_str::<Announcement>(event.body())?.tools.into_iter().map(Self::from).collect())
    }

    pub(super) fn is(&self, other: &Self) -> bool {
        self.descriptor.name == other.descriptor.name && self.frame == other.frame
    }
}

impl From<Announced<'_>> for Tool {
    fn from(tool: Announced) -> Self {
        let read = |raw: Option<&RawValue>| read_json(raw?.get()).ok();
        let hint = |name: &str| tool.annotations.as_ref().is_some_and(|hints| hints[name] == true);
        let is_form = tool.backend_node_id.is_some();
        let descriptor = Descriptor {
            description: text(&read(tool.description).unwrap_or_default()),
            input_schema: read(tool.input_schema),
            annotations: (tool.annotations.is_some() && !is_form).then(|| Annotations {
                consequential_hint: hint("consequential"),
                debugging: hint("debugging"),
                read_only_hint: hint("readOnly"),
                untrusted_content_hint: hint("untrustedContent"),
            }),
            form: is_form.then(|| json!({ "autosubmit": hint("autosubmit") })),
            name: tool.name,
            ..Descriptor::default()
        };
        Self { descriptor, frame: tool.frame_id, form_node: tool.backend_node_id }
    }
}

impl Page {
    /// Waits for the page to register its tools.
    pub fn wait_for_tools(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.options.wait;
        self.wait_until(self.options.wait, |state| state.loaded && !state.leaving && !state.tools.is_empty())?;
        while Instant::now() < deadline {
            let seen = self.state.tool_changes;
            if !self.wait_until(QUIET, |state| state.tool_changes != seen)? {
                break;
            }
        }
        Ok(())
    }

    /// The descriptors of the page's tools, sorted by name. A child frame's tool has that frame as its `source`.
    pub fn describe_tools(&mut self) -> Result<Vec<Value>> {
        self.wait_for_tools()?;
        // The DevTools domain leaves titles out.
        let titles =
            "document.modelContext.getTools().then(all => Object.fromEntries(all.map(t => [t.name, t.title])))";
        let titles = self.evaluate_apart(titles).unwrap_or_default();
        let mut tools = self.state.tools.clone();
        tools.sort_by(|a, b| a.descriptor.name.cmp(&b.descriptor.name));
        let describe = |mut tool: Tool| {
            tool.descriptor.title = text(&titles[&tool.descriptor.name]);
            let mut described = serde_json::to_value(&tool.descriptor)?;
            let secrets = self.secret_params(&tool);
            if !secrets.is_empty() {
                described["secretParams"] = secrets.into();
            }
            if tool.frame != self.state.main_frame {
                described["source"] = tool.frame.into();
            }
            Ok(described)
        };
        tools.into_iter().map(describe).collect()
    }

    /// The names of a form tool's password and card inputs, which its schema does not tell apart.
    pub fn secret_params(&mut self, tool: &Tool) -> Vec<String> {
        const NAMES: &str = "function () {
            const secret = '[type=password i], [autocomplete~=cc-number i], [autocomplete~=cc-csc i]';
            return [...this.elements].filter(input => input.name && input.matches(secret)).map(input => input.name);
        }";
        serde_json::from_value(self.call_on_form(tool, NAMES)).unwrap_or_default()
    }

    /// Calls a function on a tool's `<form>`. Null if there is none, or none any more.
    pub(super) fn call_on_form(&mut self, tool: &Tool, function: &str) -> Value {
        let mut call = || {
            let form = self.command("DOM.resolveNode", json!({ "backendNodeId": tool.form_node? })).ok()?;
            self.call_on(&form["object"], function).ok()
        };
        call().unwrap_or_default()
    }
}
