//! Takes a [`Rewrite`] to every part of a recording that can hold the page's data.
//!
//! Each struct is taken apart without `..`, so that the compiler names a new member.

use machvive_model::text::Edits;
use machvive_model::{
    Action, Body, ConsoleLine, Dialog, Effects, Entry, Environment, Flow, Gesture, HeldJson, ImportedReport,
    InputTraits, Landing, Recording, Request, Start, Target, TestId, Thrown, json,
};
use serde_json::{Map, Value};

use crate::part::Part;

/// What the parts that follow belong to.
#[derive(Clone, Copy)]
pub(crate) enum Subject<'a> {
    Call {
        tool: &'a str,
        descriptor: Option<&'a str>,
    },
    Action,
    /// What a file says about itself.
    File,
}

/// One pass over the page's data. Each method gives the new text, if it differs.
pub(crate) trait Rewrite {
    fn begin(&mut self, _subject: Subject) {}

    fn json(&mut self, part: Part, json: &str) -> Option<String>;

    fn text(&mut self, part: Part, text: &str) -> Option<String> {
        Some(json::string(&self.json(part, &json::quote(text))?)?.into_owned())
    }

    /// Neighbouring runs of the page's text, after [`Self::text`] has had each. One may say what the next is.
    fn across_runs(&mut self, _runs: &mut [String]) {}

    /// What a person typed or chose in a control.
    fn typed(&mut self, value: &str, control: &Control) -> Option<String>;

    /// A descriptor's JSON text, in which names are those of a schema and not of data.
    fn descriptor(&mut self, json: &str) -> Option<String>;
}

/// What a page says about the value of a form control or a prompt.
pub(crate) struct Control<'a> {
    pub input: Option<&'a InputTraits>,
    /// Its name, label and the like.
    pub names: Vec<&'a str>,
}

impl<'a> Control<'a> {
    fn of(target: &'a Target) -> Self {
        let input = target.input.as_ref();
        let names = [
            input.map(|input| &input.name),
            target.label.as_ref(),
            target.name.as_ref(),
            target.test_id.as_ref().map(|test_id| &test_id.value),
        ];
        let id = target.css.last().and_then(|css| css.strip_prefix('#')).filter(|id| !id.contains(' '));
        Self { input, names: names.into_iter().flatten().map(String::as_str).chain(id).collect() }
    }
}

/// Applies one [`Rewrite`] in place.
pub(crate) struct Records<'a>(pub &'a mut dyn Rewrite);

impl Records<'_> {
    pub fn recording(&mut self, recording: &mut Recording) {
        let Recording { version: _, exported_at: _, note, environment, imports, ignore, descriptors, flows, entries } =
            recording;
        entries.iter_mut().for_each(|entry| self.entry(entry));
        flows.iter_mut().for_each(|flow| self.flow(flow));
        self.0.begin(Subject::File);
        self.heading(note, environment, ignore);
        for ImportedReport { exported_at: _, note, environment, ignore, calls: _ } in imports {
            self.heading(note, environment, ignore);
        }
        for descriptor in descriptors.values_mut() {
            if let Some(text) = self.0.descriptor(&descriptor.to_string()) {
                *descriptor = json::read(&text).unwrap_or_default();
            }
        }
    }

    fn heading(&mut self, note: &mut Option<String>, environment: &mut Option<Environment>, ignore: &mut [String]) {
        self.texts(Part::Note, note);
        self.texts(Part::IgnoredPaths, ignore);
        if let Some(Environment { user_agent: _, url, registry: _ }) = environment {
            self.texts(Part::PageAddress, url);
        }
    }

    pub fn flow(&mut self, Flow { id: _, name, started_at: _, start, opening, actions, cut: _ }: &mut Flow) {
        if let Some(opening) = opening {
            self.0.begin(Subject::Action);
            self.effects(opening);
        }
        actions.iter_mut().for_each(|action| self.action(action));
        let Start { url, viewport: _, locale: _, time_zone: _, has_storage: _ } = start;
        self.0.begin(Subject::File);
        self.texts(Part::FlowName, name);
        self.texts(Part::PageAddress, [url]);
    }

    pub fn entry(&mut self, entry: &mut Entry<impl HeldJson>) {
        let Entry {
            id: _,
            tool,
            status: _,
            started_at: _,
            duration_ms: _,
            caller: _,
            visit: _,
            url,
            descriptor,
            stable_key: _,
            flow: _,
            params,
            result,
            plain_result,
            reports_failure: _,
            error,
            error_name,
            stack,
            error_cause,
            error_members,
            error_fields,
            effects,
            edited: _,
            note,
            other,
        } = entry;
        self.0.begin(Subject::Call { tool, descriptor: descriptor.as_deref() });
        self.values(Part::Params, params);
        self.values(Part::Result, result.iter_mut().chain(plain_result));
        self.texts(Part::Error, [error, error_name, stack].into_iter().flatten());
        error_cause.as_deref_mut().into_iter().chain(error_members).for_each(|thrown| self.thrown(thrown));
        self.members(Part::Error, error_fields);
        effects.iter_mut().for_each(|effects| self.effects(effects));
        self.texts(Part::Note, note);
        self.texts(Part::PageAddress, url);
        self.members(Part::Entry, other);
    }

    /// As [`Self::entry`], for the JSON text of an entry or of some of its members. It builds a tree only for the
    /// effects, and keeps numbers exact.
    pub fn entry_json(&mut self, tool: &str, entry: &str) -> Option<String> {
        self.0.begin(Subject::Call { tool, descriptor: None });
        let mut edits = Edits::default();
        for (key, value) in json::children(entry) {
            let rewritten = match key {
                "id" | "tool" | "status" | "startedAt" | "durationMs" | "caller" | "visit" | "descriptor"
                | "stableKey" | "flow" | "reportsFailure" | "edited" => None,
                "params" => self.0.json(Part::Params, value),
                "result" | "plainResult" => self.0.json(Part::Result, value),
                "error" | "errorName" | "stack" | "errorCause" | "errorMembers" | "errorFields" => {
                    self.0.json(Part::Error, value)
                }
                "note" => self.0.json(Part::Note, value),
                "url" => self.0.json(Part::PageAddress, value),
                "effects" if value == "{}" => None,
                "effects" => self.effects_json(value),
                // A member of another program's may be secret by its own name.
                _ => self
                    .0
                    .json(Part::Entry, &["{\"", key, "\":", value, "}"].concat())
                    .map(|object| json::children(&object).next().map_or("null", |(_, value)| value).to_owned()),
            };
            rewritten.into_iter().for_each(|rewritten| edits.replace(entry, value, rewritten));
        }
        edits.apply(entry)
    }

    fn effects_json(&mut self, text: &str) -> Option<String> {
        let Ok(original) = json::read::<Effects>(text) else { return self.0.json(Part::Effects, text) };
        let mut effects = original.clone();
        self.effects(&mut effects);
        (effects != original).then(|| serde_json::to_string(&effects).unwrap_or_else(|_| "{}".into()))
    }

    pub fn action(&mut self, Action { id: _, started_at: _, url, gesture, call: _, effects }: &mut Action) {
        self.0.begin(Subject::Action);
        match gesture {
            Gesture::Edit { target, value } => {
                self.typed([value], &Control::of(target));
                self.target(target);
            }
            Gesture::Select { target, values, labels } => {
                self.typed(values.iter_mut().chain(labels), &Control::of(target));
                self.target(target);
            }
            Gesture::Click { target, point: _, double: _ }
            | Gesture::Check { target, checked: _ }
            | Gesture::Key { target, key: _ }
            | Gesture::Submit { target }
            | Gesture::Unrepeatable { target, what: _ } => self.target(target),
            Gesture::Address { to } => self.texts(Part::TypedAddress, [to]),
            Gesture::Reload | Gesture::Back | Gesture::Forward => {}
        }
        self.effects(effects);
        self.texts(Part::PageAddress, [url]);
    }

    fn target(&mut self, Target { test_id, role: _, name, label, text, near, css, frames, input }: &mut Target) {
        self.texts(
            Part::Element,
            [name, label, text, near].into_iter().flatten().chain(css).chain(frames.iter_mut().flatten()),
        );
        self.texts(Part::Element, test_id.as_mut().map(|TestId { attribute: _, value }| value));
        self.texts(Part::Element, input.as_mut().map(|InputTraits { name, r#type: _, autocomplete: _ }| name));
    }

    pub fn effects(
        &mut self,
        Effects { requests, console, errors, dialogs, landed, text, removed, emptied, calls: _, socket: _, cut: _ }: &mut Effects,
    ) {
        for Dialog { kind: _, message, accepted: _, answer } in dialogs {
            self.typed(answer, &Control { input: None, names: vec![message] });
            self.texts(Part::Dialog, [message]);
        }
        for Request { method: _, url, status: _, failure, duration_ms: _, sent, received, resource: _, keepalive: _ } in
            requests
        {
            sent.iter_mut().for_each(|body| self.body(Part::RequestBody, body));
            received.iter_mut().for_each(|body| self.body(Part::ResponseBody, body));
            self.texts(Part::Request, failure.iter_mut().chain([url]));
        }
        self.texts(Part::Console, console.iter_mut().map(|ConsoleLine { level: _, text }| text));
        errors.iter_mut().for_each(|thrown| self.thrown(thrown));
        if let Some(Landing { url, status: _, title, json_ld, delay_ms: _, earlier_scripts: _ }) = landed {
            self.values(Part::NextPage, json_ld);
            self.texts(Part::NextPage, [url, title]);
        }
        self.texts(Part::PageText, text.iter_mut().chain(&mut *removed));
        self.0.across_runs(text);
        for lines in removed {
            let mut runs: Vec<_> = lines.split('\n').map(str::to_owned).collect();
            self.0.across_runs(&mut runs);
            *lines = runs.join("\n");
        }
        emptied.iter_mut().for_each(|field| self.target(field));
    }

    fn body(&mut self, part: Part, Body { content_type, text, cut }: &mut Body) {
        let Some(text) = text else { return };
        let is_form =
            content_type.as_ref().is_some_and(|kind| kind.contains("urlencoded") || kind.contains("form-data"));
        let rewritten = if *cut && text.trim_start().starts_with(['{', '[']) {
            // A pass reads JSON that ends early, as long as its last string is closed.
            let json = text.trim_start().trim_end_matches('\\');
            let quote = if ends_inside_string(json) { "\"" } else { "" };
            let rewritten = self.0.json(part, &[json, quote].concat());
            rewritten.map(|json| json.strip_suffix(quote).unwrap_or(&json).to_owned())
        } else if is_form {
            // As a URL's query, it is read with its values decoded.
            self.0.text(part, &["?", text].concat()).map(|query| query.strip_prefix('?').unwrap_or(&query).to_owned())
        } else {
            self.0.text(part, text)
        };
        rewritten.into_iter().for_each(|rewritten| *text = rewritten);
    }

    fn thrown(&mut self, Thrown { name, message, stack, cause, members, fields }: &mut Thrown) {
        self.members(Part::Error, fields);
        self.texts(Part::Error, [message].into_iter().chain(name).chain(stack));
        cause.as_deref_mut().into_iter().chain(members).for_each(|thrown| self.thrown(thrown));
    }

    fn typed<'v>(&mut self, values: impl IntoIterator<Item = &'v mut String>, control: &Control) {
        for value in values {
            self.0.typed(value, control).into_iter().for_each(|rewritten| *value = rewritten);
        }
    }

    fn texts<'v>(&mut self, part: Part, texts: impl IntoIterator<Item = &'v mut String>) {
        for text in texts {
            self.0.text(part, text).into_iter().for_each(|rewritten| *text = rewritten);
        }
    }

    fn values<'v, Json: HeldJson + 'v>(&mut self, part: Part, values: impl IntoIterator<Item = &'v mut Json>) {
        for value in values {
            if let Some(text) = self.0.json(part, &value.text()) {
                *value = Json::from_text(text);
            }
        }
    }

    fn members(&mut self, part: Part, members: &mut Map<String, Value>) {
        if !members.is_empty()
            && let Some(text) = self.0.json(part, &serde_json::to_string(members).unwrap_or_default())
        {
            *members = json::read(&text).unwrap_or_default();
        }
    }
}

fn ends_inside_string(json: &str) -> bool {
    let (mut inside, mut escaped) = (false, false);
    for byte in json.bytes() {
        inside ^= byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
    }
    inside
}
