//! One tool's input, earlier runs and latest call, kept in step with its registration and with storage.

mod answer;
mod call;
mod code;
mod input;
mod large_drafts;
mod last_call;
mod saved;
mod secrets;

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use gloo_events::EventListener;
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_form::{Edit, FieldId, Form, Judge, Source};
use machvive_kit::browser;
use send_wrapper::SendWrapper;
use serde_json::Value;

pub use answer::Answer;
pub(crate) use answer::Verdict;
pub(crate) use call::{Call, Checks, now};
pub(crate) use input::{Input, Registration};
pub(crate) use last_call::LastCall;
pub use last_call::last_called_tool;
pub(crate) use saved::Run;
use saved::SavedDraft;

use crate::{Host, Tool};

/// A draft is stored at most this often while the user types.
const SAVE_DELAY_MS: u32 = 300;

/// The views of a tool's input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tab {
    Form,
    Json,
    Schema,
    History,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Form, Self::Json, Self::Schema, Self::History];
    pub const NAMES: &[&str] = &["Form", "JSON", "Schema", "History"];
}

/// One tool's input, earlier runs and latest call. Clones share them.
#[derive(Clone)]
pub struct Session(SendWrapper<Rc<Shared>>);

pub struct Shared {
    /// Tells the tool from one of the same name in another frame, also after a reload.
    key: String,
    name: String,
    pub(crate) host: Rc<dyn Host>,
    input: RefCell<Input>,
    /// Notified when `input` changes.
    changed: ArcTrigger,
    /// An index into [`Tab::ALL`].
    pub(crate) tab: ArcRwSignal<usize>,
    pub(crate) call: ArcRwSignal<Call>,
    /// Newest first.
    pub(crate) runs: ArcRwSignal<Vec<Run>>,
    used: Cell<bool>,
    pending_save: RefCell<Option<(Timeout, EventListener)>>,
}

impl Deref for Session {
    type Target = Shared;

    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl Session {
    /// Starts from what is stored under `key`. Without a `tool`, it has only the last call to show until [`Self::update`].
    pub fn new(key: &str, name: &str, tool: Option<Tool>, host: Rc<dyn Host>) -> Self {
        let session = Self(SendWrapper::new(Rc::new(Shared {
            key: key.to_owned(),
            name: name.to_owned(),
            host,
            input: RefCell::default(),
            changed: ArcTrigger::new(),
            tab: ArcRwSignal::new(Tab::Form as usize),
            call: ArcRwSignal::new(LastCall::recall(key).map_or(Call::None, Call::Earlier)),
            runs: ArcRwSignal::new(Vec::new()),
            used: Cell::new(false),
            pending_save: RefCell::new(None),
        })));
        session.update(tool);
        session
    }

    /// Moves the draft and the runs that are stored under `old_key` to `key`, for a session that is yet to start.
    pub fn inherit(old_key: &str, key: &str) {
        saved::rename(old_key, key);
    }

    /// Follows the tool as it is registered again, or `None` once it is gone. What was entered stays.
    pub fn update(&self, tool: Option<Tool>) {
        let Some(tool) = tool else { return self.write(Input::unregister) };
        let keeps_json = self.current_tab() == Tab::Json;
        let is_new = self.read(|input| input.tool.as_ref().map(|earlier| earlier.descriptor != tool.descriptor));
        if is_new == Some(true) {
            self.keep_secret_names();
        }
        self.write(|input| input.register(tool, keeps_json));
        if is_new.is_none() {
            self.restore(saved::draft(&self.key));
        }
        if !self.input.borrow().is_judged() {
            self.judge_after_paint();
        }
    }

    fn restore(&self, draft: SavedDraft) {
        if draft.is_large {
            let session = self.clone();
            return spawn_local(async move {
                if let Some(draft) = saved::large_draft(&session.key).await.filter(|_| !session.is_used()) {
                    session.restore(draft);
                }
            });
        }
        if draft.typed_json.is_some() {
            self.show_tab(Tab::Json);
        }
        self.write(|input| input.restore(draft));
    }

    /// Whether the user has entered or run anything since the page loaded.
    pub fn is_used(&self) -> bool {
        self.used.get()
    }

    /// Puts the params of a logged call in the form. What the log has masked or cut stays blank.
    pub async fn load_params(&self, params: &Value) {
        let (params, left_out) = secrets::without_masked(params, &|_, _| false, None);
        self.load(&params, left_out).await;
    }

    /// Puts `value` in the form. It lacks the secrets at the pointers `left_out`.
    pub(crate) async fn load(&self, value: &Value, left_out: Vec<String>) {
        self.used.set(true);
        self.judged().await;
        let source = if left_out.is_empty() { Source::Exact } else { Source::Draft };
        self.replace(|form, judge| form.load(value, source, judge));
        self.write(|input| input.left_out = left_out);
        self.show_tab(Tab::Form);
    }

    pub(crate) fn edit(&self, field: FieldId, edit: Edit) {
        self.write(|input| input.edit(field, edit));
        self.save_soon();
    }

    /// Changes the input as a whole.
    pub(crate) fn replace(&self, change: impl FnOnce(&mut Form, &dyn Judge)) {
        self.write(|input| input.replace(change));
        self.save_soon();
    }

    pub(crate) fn type_json(&self, text: String) {
        self.write(|input| input.type_json(text));
        self.save_soon();
    }

    /// Reads the input in a view, which is drawn again when it changes.
    pub(crate) fn watch<T>(&self, read: impl FnOnce(&Input) -> T) -> T {
        self.changed.track();
        self.read(read)
    }

    pub(crate) fn read<T>(&self, read: impl FnOnce(&Input) -> T) -> T {
        read(&self.input.borrow())
    }

    pub(crate) fn write(&self, change: impl FnOnce(&mut Input)) {
        change(&mut self.input.borrow_mut());
        self.changed.notify();
    }

    pub(crate) fn current_tab(&self) -> Tab {
        Tab::ALL[self.tab.get_untracked()]
    }

    pub(crate) fn show_tab(&self, tab: Tab) {
        self.tab.set(tab as usize);
    }

    /// Leaves a view in which the input cannot be seen.
    pub(crate) fn show_input(&self) {
        if !matches!(self.current_tab(), Tab::Form | Tab::Json) {
            self.show_tab(Tab::Form);
        }
    }

    /// Resolves once the input is checked against its schema, or it is known that it cannot be.
    pub(crate) async fn judged(&self) {
        if !self.input.borrow().is_judged() {
            let validator = self.host.validator().await;
            self.write(|input| input.take_validator(validator));
        }
    }

    /// The validator is far larger than the form, so it must not hold up the first paint.
    fn judge_after_paint(&self) {
        let shared = Rc::downgrade(&self.0);
        spawn_local(async move {
            browser::after_paint().await;
            if let Some(shared) = shared.upgrade() {
                Self(SendWrapper::new(shared)).judged().await;
            }
        });
    }

    /// Stores the draft if it is waiting to be stored, which also releases its timer and listener.
    pub(crate) fn flush(&self) {
        if self.pending_save.take().is_some() {
            saved::store_draft(&self.key, self.draft_without_secrets());
        }
    }

    fn save_soon(&self) {
        self.used.set(true);
        let (on_time, on_leaving) = (self.clone(), self.clone());
        self.pending_save.borrow_mut().get_or_insert_with(|| {
            let timer = Timeout::new(SAVE_DELAY_MS, move || on_time.flush());
            (timer, EventListener::once(&window(), "pagehide", move |_| on_leaving.flush()))
        });
    }

    /// Takes in the runs that other tabs and inspectors have stored.
    pub(crate) fn load_runs(&self) {
        self.runs.set(saved::runs(&self.key, self.runs.get_untracked()));
    }
}
