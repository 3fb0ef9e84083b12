//! One tool's input, kept in step with its schema, its views and its stored draft.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_form::{Edit, FieldId, Form, Judge, NoJudge, Problem, Schema, Source, Widget, json};
use machvive_kit::{browser, js};
use send_wrapper::SendWrapper;
use serde_json::Value;

use crate::call::Call;
use crate::fields::FieldStore;
use crate::saved::{self, Run, Saved};
use crate::secrets::Secrets;
use crate::{Services, Tool};

/// A draft is stored at most this often while the user types.
const SAVE_DELAY_MS: u32 = 300;

/// One tool's input, earlier runs and latest call. Clones share them.
#[derive(Clone)]
pub struct Session(SendWrapper<Rc<Shared>>);

pub struct Shared {
    pub(crate) services: Services,
    pub(crate) input: RefCell<Input>,
    pub(crate) fields: FieldStore,
    /// Notified when `input` changes.
    pub(crate) changed: ArcTrigger,
    /// Goes up when the schema changes.
    pub(crate) definition: ArcRwSignal<u32>,
    /// Why input is not checked against the schema.
    pub(crate) schema_fault: ArcRwSignal<Option<String>>,
    pub(crate) registered: ArcRwSignal<bool>,
    pub(crate) tab: ArcRwSignal<usize>,
    pub(crate) call: ArcRwSignal<Call>,
    pub(crate) runs: ArcRwSignal<Vec<Run>>,
    pub(crate) used: Cell<bool>,
    pending_save: RefCell<Option<(Timeout, EventListener)>>,
}

pub(crate) struct Input {
    pub tool: Tool,
    pub secrets: Secrets,
    pub form: Form,
    pub value: Value,
    pub problems: Vec<Problem>,
    /// `value` is all that the fields hold.
    pub faithful: bool,
    /// Some field shows an error.
    pub shows_errors: bool,
    /// What was typed in the JSON view, until the form changes in another way.
    pub raw: Option<String>,
    judge: Box<dyn Judge>,
    /// The judge is the last one that this schema will get.
    judged: bool,
    concealed: Vec<String>,
}

impl Deref for Session {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Session {
    /// Starts from the tool's stored draft, if it has one.
    pub fn new(tool: Tool, services: Services) -> Self {
        let saved = saved::load(&tool.key);
        let schema = tool.schema();
        let source = match &saved.draft {
            Some(_) if saved.schema != saved::fingerprint(&schema) => Source::EarlierSchema,
            _ => Source::Draft,
        };
        let (input, fault) = Input::new(tool, schema, saved.draft.as_ref(), source);
        let session = Self(SendWrapper::new(Rc::new(Shared {
            services,
            input: RefCell::new(input),
            fields: FieldStore::default(),
            changed: ArcTrigger::new(),
            definition: ArcRwSignal::new(0),
            schema_fault: ArcRwSignal::new(fault),
            registered: ArcRwSignal::new(true),
            tab: ArcRwSignal::new(0),
            call: ArcRwSignal::new(Call::None),
            runs: ArcRwSignal::new(saved.runs),
            used: Cell::new(false),
            pending_save: RefCell::new(None),
        })));
        session.start();
        session
    }

    /// Follows the tool as it is registered again, or `None` once it is gone. What was entered stays.
    pub fn update(&self, tool: Option<Tool>) {
        if self.registered.get_untracked() != tool.is_some() {
            self.registered.set(tool.is_some());
        }
        let Some(tool) = tool else { return };
        let schema = tool.schema();
        let mut input = self.input.borrow_mut();
        if schema == input.secrets.schema {
            input.secrets.params = tool.secret_params();
            input.tool = tool;
            return;
        }
        let draft = input.form.is_touched().then(|| input.value.clone());
        let fault;
        (*input, fault) = Input::new(tool, schema, draft.as_ref(), Source::EarlierSchema);
        drop(input);
        self.schema_fault.set(fault);
        *self.definition.write() += 1;
        self.start();
    }

    /// Whether the user has entered or run anything since the page loaded.
    pub fn is_used(&self) -> bool {
        self.used.get()
    }

    /// Stores what is waiting to be stored, which also releases its timer and listener.
    pub fn flush(&self) {
        if self.pending_save.take().is_some() {
            self.save();
        }
    }

    pub(crate) fn edit(&self, field: FieldId, edit: Edit) {
        self.change(|form, judge| form.edit(field, edit, judge));
    }

    /// Takes text from the JSON view. The form keeps its last value while that is no JSON.
    pub(crate) fn type_json(&self, text: String) {
        if let Ok(value) = read_raw(&text) {
            self.change(|form, judge| form.load(&value, Source::Exact, judge));
        }
        self.input.borrow_mut().raw = Some(text);
        self.changed.notify();
    }

    /// Changes the input for the user, and so the draft.
    pub(crate) fn change(&self, change: impl FnOnce(&mut Form, &dyn Judge)) {
        let mut input = self.input.borrow_mut();
        let Input { form, judge, raw, .. } = &mut *input;
        change(form, &**judge);
        *raw = None;
        drop(input);
        self.used.set(true);
        self.review();
        self.save_soon();
    }

    /// Reads the input in a view, which is drawn again when it changes.
    pub(crate) fn watch<T>(&self, read: impl FnOnce(&Input) -> T) -> T {
        self.changed.track();
        read(&self.input.borrow())
    }

    pub(crate) fn review(&self) {
        let mut input = self.input.borrow_mut();
        let review = input.form.review(&*input.judge);
        let is_concealed = |field: &&machvive_form::FieldView| match field.widget {
            Widget::Text(_) => input.secrets.conceals(field),
            _ => field.about.secret,
        };
        let filled = review.fields.iter().filter(|field| field.presence == machvive_form::Presence::Filled);
        input.concealed = filled.filter(is_concealed).map(|field| field.pointer.clone()).collect();
        input.shows_errors = review.fields.iter().any(|field| field.error.is_some());
        (input.value, input.problems, input.faithful) = (review.value, review.problems, review.faithful);
        drop(input);
        self.fields.show(review.fields);
        self.changed.notify();
    }

    /// Resolves once the input is checked against its schema, or it is known that it cannot be.
    pub(crate) async fn judged(&self) {
        if self.input.borrow().judged {
            return;
        }
        let validator = self.services.validator().await;
        let mut input = self.input.borrow_mut();
        if std::mem::replace(&mut input.judged, true) {
            return;
        }
        match validator.and_then(|validator| validator.compile(&input.secrets.schema)) {
            Ok(judge) => {
                input.form.rejudge(&judge);
                input.judge = Box::new(judge);
            }
            Err(fault) => self.schema_fault.set(Some(fault)),
        }
        drop(input);
        self.review();
    }

    /// The input with `stand_in` for each secret, or without them.
    pub(crate) fn without_secrets(&self, stand_in: Option<&Value>) -> Value {
        let options = self.services.masking();
        let list = |name| Array::from(&js::get(&options, name)).iter().filter_map(|item| item.as_string()).collect();
        let mut input = self.input.borrow_mut();
        if options.is_object() {
            (input.secrets.names, input.secrets.exempt) = (list("names"), list("exempt"));
        }
        input.secrets.remove(&input.value, &input.concealed, stand_in)
    }

    pub(crate) fn save(&self) {
        self.used.set(true);
        let touched = self.input.borrow().form.is_touched();
        let draft = touched.then(|| self.without_secrets(None));
        let input = self.input.borrow();
        let schema = saved::fingerprint(&input.secrets.schema);
        saved::save(&input.tool.key, Saved { draft, schema, runs: self.runs.get_untracked() });
    }

    fn save_soon(&self) {
        let (on_time, on_leaving) = (self.clone(), self.clone());
        self.pending_save.borrow_mut().get_or_insert_with(|| {
            let timer = Timeout::new(SAVE_DELAY_MS, move || on_time.flush());
            (timer, EventListener::once(&window(), "pagehide", move |_| on_leaving.flush()))
        });
    }

    /// Draws the form, and only then asks for the validator, which is far larger.
    fn start(&self) {
        self.review();
        let shared = Rc::downgrade(&self.0);
        spawn_local(async move {
            browser::after_paint().await;
            if let Some(shared) = shared.upgrade() {
                Self(SendWrapper::new(shared)).judged().await;
            }
        });
    }
}

impl Input {
    /// Also says why the schema could not be read.
    fn new(tool: Tool, schema: String, draft: Option<&Value>, source: Source) -> (Self, Option<String>) {
        let parsed = Schema::parse(&schema);
        let fault = parsed.as_ref().err().map(|error| format!("The schema cannot be read. {error}"));
        let mut form = Form::new(parsed.unwrap_or_else(|_| Schema::unknown()), &NoJudge);
        if let Some(draft) = draft {
            form.load(draft, source, &NoJudge);
        }
        let input = Self {
            secrets: Secrets { schema, params: tool.secret_params(), ..Secrets::default() },
            tool,
            form,
            value: Value::Null,
            problems: Vec::new(),
            faithful: true,
            shows_errors: false,
            raw: None,
            judge: Box::new(NoJudge),
            judged: fault.is_some(),
            concealed: Vec::new(),
        };
        (input, fault)
    }

    /// Why the JSON view's text cannot be sent.
    pub fn raw_fault(&self) -> Option<String> {
        read_raw(self.raw.as_ref()?).err().map(|error| error.to_string())
    }
}

fn read_raw(text: &str) -> Result<Value, json::JsonError> {
    json::parse_input(if text.trim().is_empty() { "{}" } else { text })
}
