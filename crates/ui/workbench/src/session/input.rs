//! A tool's form, with the judge of its schema and its latest review.

use std::sync::Arc;

use machvive_bridge::validator::ValidatorPart;
use machvive_form::{Draft, Edit, FieldId, FieldView, Form, Judge, NoJudge, Problem, Schema, Source, json};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::saved::SavedDraft;
use crate::Tool;
use crate::tool::Definition;

/// A form with no more fields than this is drawn whole.
const DRAWN_WHOLE: usize = 100;
/// A larger form starts with this many, and gains the rest as they come near the screen.
const DRAWN_AT_FIRST: usize = 12;

/// Whether the tool can be called.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Registration {
    Present,
    Removed,
    /// An earlier page called it, and this one has not registered it.
    NeverSeen,
}

pub(crate) struct Input {
    pub registration: Registration,
    /// As it was last registered.
    pub tool: Option<Tool>,
    pub definition: Definition,
    pub form: Form,
    /// Why the input is not checked against the schema.
    pub schema_fault: Option<String>,
    /// What the form sends.
    pub value: Value,
    pub problems: Vec<Problem>,
    /// `value` is all that the fields hold.
    pub faithful: bool,
    /// In the order of the page, parents first.
    pub fields: Vec<Arc<FieldView>>,
    positions: FxHashMap<FieldId, usize>,
    /// How many of `fields` are drawn.
    drawn: usize,
    /// What was typed in the JSON view, until the form changes in another way.
    pub typed_json: Option<String>,
    /// The pointers of the secrets that the loaded input came without. `""` stands for one in unfinished JSON.
    pub left_out: Vec<String>,
    /// The names that earlier registrations marked as secret. The form may still hold what was typed for them.
    pub formerly_secret: Vec<String>,
    /// `None` until it has loaded, or failed to.
    validator: Option<Result<ValidatorPart, String>>,
    judge: Box<dyn Judge>,
}

impl Default for Input {
    fn default() -> Self {
        Self {
            registration: Registration::NeverSeen,
            tool: None,
            definition: Definition::default(),
            form: Form::new(Schema::unknown(), &NoJudge),
            schema_fault: None,
            value: Value::Null,
            problems: Vec::new(),
            faithful: true,
            fields: Vec::new(),
            positions: FxHashMap::default(),
            drawn: DRAWN_AT_FIRST,
            typed_json: None,
            left_out: Vec::new(),
            formerly_secret: Vec::new(),
            validator: None,
            judge: Box::new(NoJudge),
        }
    }
}

impl Input {
    /// Keeps the input, as typed JSON if `keeps_json`.
    pub(super) fn register(&mut self, tool: Tool, keeps_json: bool) {
        let is_first = self.tool.is_none();
        let definition = Definition::of(&tool);
        let has_new_schema = is_first || definition.input_schema() != self.definition.input_schema();
        (self.registration, self.tool, self.definition) = (Registration::Present, Some(tool), definition);
        if !has_new_schema {
            return;
        }
        let schema = Schema::parse(self.schema_text());
        self.schema_fault = schema.as_ref().err().map(|error| format!("The schema cannot be read. {error}"));
        let schema = schema.unwrap_or_else(|_| Schema::unknown());
        self.compile();
        if is_first {
            self.form = Form::new(schema, &*self.judge);
        } else {
            self.form.change_schema(schema, &*self.judge);
        }
        let earlier_count = if is_first { usize::MAX } else { self.fields.len() };
        self.review();
        self.keep_drawn(earlier_count);
        if let Some(text) = self.typed_json.take().filter(|_| keeps_json) {
            self.type_json(text);
        }
    }

    pub(super) fn restore(&mut self, SavedDraft { draft, outline, left_out, typed_json, .. }: SavedDraft) {
        if let Some(value) = draft {
            self.replace(|form, judge| form.restore(&Draft { value, outline }, judge));
        }
        (self.left_out, self.typed_json) = (left_out, typed_json);
    }

    pub(super) fn unregister(&mut self) {
        if self.registration == Registration::Present {
            self.registration = Registration::Removed;
        }
    }

    pub(super) fn is_judged(&self) -> bool {
        self.validator.is_some()
    }

    pub(super) fn take_validator(&mut self, validator: Result<ValidatorPart, String>) {
        if self.validator.is_none() {
            self.validator = Some(validator);
            self.compile();
            self.form.rejudge(&*self.judge);
            self.review();
        }
    }

    pub(super) fn edit(&mut self, field: FieldId, edit: Edit) {
        let earlier_count = self.fields.len();
        self.form.edit(field, edit, &*self.judge);
        self.typed_json = None;
        self.review();
        self.keep_drawn(earlier_count);
    }

    pub(super) fn replace(&mut self, change: impl FnOnce(&mut Form, &dyn Judge)) {
        change(&mut self.form, &*self.judge);
        (self.typed_json, self.left_out) = (None, Vec::new());
        self.review();
    }

    /// Takes text from the JSON view. The form keeps its last value while that is no JSON.
    pub(super) fn type_json(&mut self, text: String) {
        if let Ok(value) = read_typed(&text) {
            self.replace(|form, judge| form.load(&value, Source::Exact, judge));
        }
        self.typed_json = Some(text);
    }

    /// Shows the errors of untouched fields too, and draws the form as far as the first of them.
    pub(super) fn reveal_errors(&mut self) {
        self.form.reveal_errors();
        self.review();
        let first = self.problems.first().map_or(0, |problem| self.positions[&problem.field]);
        self.drawn = self.drawn.max(first + DRAWN_AT_FIRST);
    }

    /// Why the JSON view's text cannot be sent.
    pub fn json_fault(&self) -> Option<String> {
        read_typed(self.typed_json.as_ref()?).err().map(|error| error.to_string())
    }

    /// The secrets that were left out, and have not been entered again.
    pub fn secrets_to_enter(&self) -> Vec<String> {
        let is_missing = |at: &&String| match at.as_str() {
            "" => !self.faithful || self.json_fault().is_some(),
            at => self.value.pointer(at).is_none_or(Value::is_null),
        };
        self.left_out.iter().filter(is_missing).cloned().collect()
    }

    pub fn field(&self, id: FieldId) -> Option<&Arc<FieldView>> {
        Some(&self.fields[*self.positions.get(&id)?])
    }

    pub fn is_drawn(&self, id: FieldId) -> bool {
        self.positions.get(&id).is_some_and(|&position| position < self.drawn)
    }

    /// The fields at the end of a large form that are not drawn yet.
    pub fn undrawn(&self) -> &[Arc<FieldView>] {
        self.fields.get(self.drawn..).unwrap_or_default()
    }

    pub fn draw_more(&mut self, count: usize) {
        self.drawn = self.drawn.saturating_add(count);
    }

    /// New fields must not push those after them out of what is drawn.
    fn keep_drawn(&mut self, earlier_count: usize) {
        self.draw_more(self.fields.len().saturating_sub(earlier_count));
    }

    fn schema_text(&self) -> &str {
        self.definition.input_schema().unwrap_or("{}")
    }

    fn compile(&mut self) {
        self.judge = Box::new(NoJudge);
        let Some(validator) = self.validator.clone().filter(|_| self.schema_fault.is_none()) else { return };
        match validator.and_then(|validator| validator.compile(self.schema_text())) {
            Ok(judge) => self.judge = Box::new(judge),
            Err(fault) => self.schema_fault = Some(fault),
        }
    }

    fn review(&mut self) {
        let review = self.form.review(&*self.judge);
        (self.value, self.problems, self.faithful) = (review.value, review.problems, review.faithful);
        self.positions = review.fields.iter().map(|field| field.id).zip(0..).collect();
        self.fields = review.fields.into_iter().map(Arc::new).collect();
        if self.fields.iter().filter(|field| field.children.is_empty()).count() <= DRAWN_WHOLE {
            self.drawn = self.drawn.max(self.fields.len());
        }
    }
}

fn read_typed(text: &str) -> Result<Value, json::JsonError> {
    json::parse_input(if text.trim().is_empty() { "{}" } else { text })
}
