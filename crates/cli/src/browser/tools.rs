//! The page's tools, as the DevTools `WebMCP` domain reports them.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use machvive_model::{Annotations, Descriptor, InputTraits, UNNAMED_CONTROL};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::connection::{Message, read_json, text};
use super::events::Loading;
use super::page::{Page, value_of};

/// With no change for this long, a page whose network is idle is taken to have registered its tools.
const QUIET: Duration = Duration::from_millis(1200);

#[derive(Clone)]
pub struct Tool {
    pub descriptor: Descriptor,
    /// Names one registration, from Chrome 160.
    pub(super) id: Option<String>,
    pub(super) session: String,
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
    tool_id: Option<String>,
    name: String,
    frame_id: String,
    #[serde(borrow)]
    description: Option<&'a RawValue>,
    #[serde(borrow)]
    input_schema: Option<&'a RawValue>,
    #[serde(borrow)]
    output_schema: Option<&'a RawValue>,
    annotations: Option<Value>,
    backend_node_id: Option<u64>,
}

impl Tool {
    /// The tools of a `toolsAdded` or `toolsRemoved` event.
    pub(super) fn all_in(event: &Message) -> Result<Vec<Self>> {
        let announcement: Announcement = serde_json::from_str(event.body())?;
        Ok(announcement.tools.into_iter().map(|tool| Self::new(tool, &event.session)).collect())
    }

    fn new(tool: Announced, session: &str) -> Self {
        let read = |raw: Option<&RawValue>| read_json(raw?.get()).ok();
        let hint = |name: &str| tool.annotations.as_ref().is_some_and(|hints| hints[name] == true);
        let is_form = tool.backend_node_id.is_some();
        let descriptor = Descriptor {
            description: text(&read(tool.description).unwrap_or_default()),
            input_schema: read(tool.input_schema),
            output_schema: read(tool.output_schema),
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
        let session = session.to_owned();
        Self { descriptor, id: tool.tool_id, session, frame: tool.frame_id, form_node: tool.backend_node_id }
    }

    /// Whether both are one registration.
    pub(super) fn is(&self, other: &Self) -> bool {
        (&self.descriptor.name, &self.frame, &self.id) == (&other.descriptor.name, &other.frame, &other.id)
    }

    /// Whether it is a form without `toolautosubmit`.
    pub fn waits_for_submit(&self) -> bool {
        self.descriptor.waits_for_person()
    }
}

impl Page {
    /// The tools that the page has now, in frames of any origin. The main frame's come first.
    pub fn tools(&self) -> &[Tool] {
        &self.state.tools
    }

    /// The descriptor of each of [`Self::tools`].
    pub fn descriptors(&self) -> Vec<Descriptor> {
        self.state.tools.iter().map(|tool| tool.descriptor.clone()).collect()
    }

    /// A number that grows whenever [`Self::tools`] changes.
    pub fn tool_changes(&self) -> u64 {
        self.state.tool_changes
    }

    /// The address of the child frame that a tool is in.
    pub fn frame_of(&self, tool: &Tool) -> Option<&str> {
        let url = self.state.urls.get(&tool.frame).map_or("about:blank", String::as_str);
        (tool.frame != self.state.main_frame).then_some(url)
    }

    /// Waits until the page has tools and has gone quiet, for as long as a tool may take to register.
    pub fn wait_for_late_tools(&mut self) -> Result<()> {
        let deadline = Instant::now() + self.setup.limits.wait;
        let left = || deadline.saturating_duration_since(Instant::now());
        let mut changed_at = Instant::now();
        while !left().is_zero() {
            let (seen, state) = (self.state.tool_changes, &self.state);
            let is_idle = state.loading == Loading::NetworkIdle && !state.leaving && !state.tools.is_empty();
            if is_idle && changed_at.elapsed() >= QUIET {
                break;
            }
            if self.wait_until(left().min(QUIET / 12), |state| state.tool_changes != seen)? {
                changed_at = Instant::now();
            }
        }
        Ok(())
    }

    /// Waits for `choose` to find a tool among the page's.
    pub fn find_tool(&mut self, limit: Duration, choose: impl Fn(&[Tool]) -> Option<&Tool>) -> Result<Option<Tool>> {
        let mut deadline = Instant::now() + limit;
        loop {
            if let Some(tool) = choose(&self.state.tools).filter(|_| !self.state.leaving) {
                return Ok(Some(tool.clone()));
            }
            let (seen, left) = (self.state.tool_changes, deadline.saturating_duration_since(Instant::now()));
            if left.is_zero() || !self.wait_until(left, |state| state.leaving || state.tool_changes != seen)? {
                return Ok(None);
            }
            // The time that the next page takes to load does not count, but one that reloads for ever runs out.
            if self.state.leaving {
                self.finish_navigation()?;
                deadline = Instant::now() + left / 2;
            }
        }
    }

    /// The descriptors of the page's tools, sorted by name. A child frame's tool has that frame as its `source`.
    pub fn describe_tools(&mut self) -> Result<Vec<Value>> {
        let mut tools = self.state.tools.clone();
        tools.sort_by(|a, b| a.descriptor.name.cmp(&b.descriptor.name));
        self.describe(tools)
    }

    /// The descriptors of these tools, in their order.
    pub fn describe(&mut self, tools: Vec<Tool>) -> Result<Vec<Value>> {
        let mut titles = HashMap::new();
        let describe = |mut tool: Tool| {
            let titles = titles.entry(tool.frame.clone()).or_insert_with(|| self.titles_beside(&tool));
            tool.descriptor.title = text(&titles[&tool.descriptor.name]);
            let mut described = serde_json::to_value(&tool.descriptor)?;
            let secrets = self.secret_params(&tool);
            if !secrets.is_empty() {
                described["secretParams"] = secrets.into();
            }
            let count = format!(
                "function () {{ return [...this.elements].filter(it => it.matches({UNNAMED_CONTROL:?})).length }}"
            );
            if let Some(count @ 1..) = self.call_on_form(&tool, &count).as_u64() {
                described["unnamedControls"] = count.into();
            }
            if let Some(url) = self.frame_of(&tool) {
                described["frameUrl"] = url.into();
                described["source"] = tool.frame.into();
            }
            Ok(described)
        };
        tools.into_iter().map(describe).collect()
    }

    /// The titles of the tools in this tool's frame, by name. The DevTools domain leaves them out.
    fn titles_beside(&mut self, tool: &Tool) -> Value {
        const TITLES: &str = "document.modelContext.getTools().then(all => Object.fromEntries(
            all.filter(tool => (tool.window ?? tool.source) === window).map(tool => [tool.name, tool.title])))";
        self.evaluate_apart(&tool.session, &tool.frame, TITLES).unwrap_or_default()
    }

    /// The names of a form tool's secret inputs, which its schema does not tell apart.
    pub fn secret_params(&mut self, tool: &Tool) -> Vec<String> {
        const INPUTS: &str = "function () {
            return [...this.elements].map(control => Object.fromEntries(
                ['name', 'type', 'autocomplete'].map(name => [name, control.getAttribute(name) ?? ''])));
        }";
        let inputs: Vec<InputTraits> = serde_json::from_value(self.call_on_form(tool, INPUTS)).unwrap_or_default();
        inputs.into_iter().filter(|input| input.is_secret() && !input.name.is_empty()).map(|input| input.name).collect()
    }

    /// Calls a function on a tool's `<form>`. Null if there is none, or none any more.
    pub(super) fn call_on_form(&mut self, tool: &Tool, function: &str) -> Value {
        let mut call = || {
            let node = json!({ "backendNodeId": tool.form_node? });
            let form = self.command_in(&tool.session, "DOM.resolveNode", node).ok()?["object"]["objectId"].take();
            let call = json!({ "objectId": form, "functionDeclaration": function, "returnByValue": true });
            self.command_in(&tool.session, "Runtime.callFunctionOn", call).and_then(value_of).ok()
        };
        call().unwrap_or_default()
    }
}
