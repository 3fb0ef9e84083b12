//! One tab's flow, as the recorder keeps it.

use machvive_mask::{Masker, Scope};
use machvive_model::query::RecordingOptions;
use machvive_model::{Effects, Flow, Landing, Observation, Start, Time};
use rustc_hash::FxHashMap;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::steps::Steps;
use crate::typed::TypedSecrets;
use crate::waiting::WaitingActions;
use crate::{Millis, Now, StepChange, Timeline};

/// A call whose effects can still change.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct RecentCall<Key> {
    key: Key,
    /// What masking has learnt from it, such as a PIN among its params.
    scope: Scope,
}

/// Where the flow's opening is.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
enum Opening {
    /// In the timeline, as the flow begins in this document.
    #[default]
    Here,
    /// The flow began in an earlier document, and is not logged yet.
    Kept(Box<Effects>),
    /// In the log, or not seen.
    Gone,
}

type Calls<Key> = FxHashMap<SmolStr, RecentCall<Key>>;

/// Records one tab. All that it gives out is masked, and it gives out no action until the flow is logged.
///
/// `Key` is what the log needs to find a call again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tab<Key> {
    steps: Steps,
    /// The flow that is in the log, or that [`Self::start_flow`] has named for it.
    flow: Option<String>,
    name: Option<String>,
    is_logged: bool,
    waiting: WaitingActions,
    opening: Opening,
    calls: Calls<Key>,
    typed: TypedSecrets,
}

impl<Key> Default for Tab<Key> {
    fn default() -> Self {
        Self {
            steps: Steps::default(),
            flow: None,
            name: None,
            is_logged: false,
            waiting: WaitingActions::default(),
            opening: Opening::Here,
            calls: FxHashMap::default(),
            typed: TypedSecrets::default(),
        }
    }
}

impl<Key: Serialize + DeserializeOwned> Tab<Key> {
    /// Carries on from what [`Self::save`] gave, if anything. No other tab or document may have this `id_prefix`.
    pub fn resume(saved: Option<&str>, id_prefix: String) -> Self {
        let mut tab: Self = saved.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default();
        tab.steps.id_prefix = id_prefix;
        tab
    }

    /// Whether the next document has anything to carry on.
    pub fn has_begun(&self) -> bool {
        self.flow.is_some()
            || self.waiting.first().is_some()
            || self.steps.has_actions() && self.steps.timeline.options().actions
    }

    /// Masked text for [`Self::resume`]. Call it after [`Observation::Leaving`] and [`Self::take_changes`].
    pub fn save(&mut self, masker: &mut Masker) -> String {
        let (recent, url) = self.steps.shrink();
        recent.chain(self.waiting.iter_mut()).for_each(|action| self.typed.mask_action(action, masker));
        url.into_iter().for_each(|url| *url = self.typed.mask_address(url, masker));
        if let Opening::Kept(opening) = &mut self.opening {
            self.typed.mask_effects(opening, Scope::default(), masker);
        }
        for (id, effects) in self.steps.timeline.effects_mut() {
            self.typed.mask_effects(effects, scope_of(id, &self.calls), masker);
        }
        self.forget_old_calls();
        serde_json::to_string(self).unwrap_or_default()
    }

    /// Masks an address of this tab, which a form may have filled with what was typed into it.
    pub fn mask_address(&self, url: &str, masker: &mut Masker) -> String {
        self.typed.mask_address(url, masker)
    }

    /// Sets what is recorded from now on.
    pub fn configure(&mut self, options: RecordingOptions) {
        self.steps.timeline.configure(options);
    }

    pub fn timeline(&self) -> &Timeline {
        &self.steps.timeline
    }

    /// The flow's id, once it is in the log.
    pub fn logged_flow(&self) -> Option<&str> {
        self.flow.as_deref().filter(|_| self.is_logged)
    }

    /// Ends the flow, and gives the id of the next. Take the changes first: those that come later are dropped.
    pub fn start_flow(&mut self, name: Option<String>) -> String {
        self.steps.forget();
        (self.name, self.is_logged, self.waiting) = (name, false, WaitingActions::default());
        self.opening = Opening::Here;
        self.flow.insert(self.steps.new_id()).clone()
    }

    /// The flow with the actions that waited, for the log. From now on [`Self::take_changes`] gives its actions.
    pub fn log_flow(&mut self, mut start: Start, now: Time, masker: &mut Masker) -> Flow {
        self.is_logged = true;
        let waiting = std::mem::take(&mut self.waiting);
        let cut = waiting.cut;
        let mut actions = waiting.into_actions();
        // One of them may hold what a later one showed to be a secret.
        actions.iter_mut().for_each(|action| self.typed.mask_action(action, masker));
        start.url = self.typed.mask_address(actions.first().map_or(&start.url, |first| &first.url), masker);
        let is_here = matches!(self.opening, Opening::Here);
        let opening = self.take_opening(&start.url, masker).filter(|_| !cut);
        self.opening = if is_here && opening.is_some() { Opening::Here } else { Opening::Gone };
        Flow {
            id: self.flow.get_or_insert_with(|| self.steps.new_id()).clone(),
            name: self.name.take(),
            started_at: actions.first().map_or(now, |first| first.started_at),
            start,
            opening,
            actions,
            cut,
        }
    }

    /// The masked opening of a flow that starts on `url`. An app that has since moved there would load otherwise.
    fn take_opening(&mut self, url: &str, masker: &mut Masker) -> Option<Box<Effects>> {
        self.steps.timeline.take_opening_change();
        let mut opening = match std::mem::take(&mut self.opening) {
            Opening::Here => Box::new(self.steps.timeline.opening()?.clone()),
            Opening::Kept(opening) => opening,
            Opening::Gone => return None,
        };
        self.typed.mask_effects(&mut opening, Scope::default(), masker);
        (opening.landed.as_ref()?.url == url).then_some(opening)
    }

    /// `form` is the tool's name if it is a form, whose edits then belong to this call. `scope` has masked its params.
    pub fn start_call(&mut self, id: &str, key: Key, form: Option<&str>, scope: Scope, now: Millis) {
        if self.calls.len() == self.calls.capacity() {
            self.forget_old_calls();
            self.calls.reserve(self.calls.len());
        }
        form.inspect(|tool| self.typed.note_form_call(tool, &scope));
        self.calls.insert(id.into(), RecentCall { key, scope });
        self.steps.start_call(id, form, now);
    }

    /// `is_submitted`: a form was submitted the default way, so its answer is on the next page.
    pub fn end_call(&mut self, id: &str, is_submitted: bool, scope: &Scope, now: Millis) {
        if let Some(call) = self.calls.get_mut(id) {
            call.scope.clone_from(scope);
            self.steps.end_call(id, is_submitted, now);
        }
    }

    /// The key of a call that [`Self::take_changes`] has just named.
    pub fn key_of(&self, call: &str) -> Option<&Key> {
        self.calls.get(call).map(|call| &call.key)
    }

    fn forget_old_calls(&mut self) {
        self.calls.retain(|id, _| self.steps.timeline.has_step(id));
    }

    /// For something that is no step of the flow, such as a replay's call: its effects belong to no earlier step.
    pub fn interrupt(&mut self) {
        self.steps.interrupt();
    }

    pub fn observe(&mut self, observation: Observation, now: Now) {
        if observation == Observation::Leaving && matches!(self.opening, Opening::Here) {
            let opening = self.steps.timeline.opening().filter(|_| !self.is_logged && self.has_begun());
            self.opening = opening.map_or(Opening::Gone, |opening| Opening::Kept(Box::new(opening.clone())));
        }
        self.steps.observe(observation, now);
    }

    /// As [`Timeline::advance`].
    pub fn advance(&mut self, now: Millis) {
        self.steps.timeline.advance(now);
    }

    /// Whether [`Self::take_changes`] has work to do.
    pub fn has_changed(&self) -> bool {
        self.steps.has_changed() || self.steps.timeline.has_opening_changed()
    }

    /// What the log must be told. Until the flow is logged, its actions wait here instead.
    pub fn take_changes(&mut self, masker: &mut Masker) -> Vec<StepChange> {
        let mut changes = self.steps.take_changes();
        if self.steps.timeline.take_opening_change() && self.is_logged && matches!(self.opening, Opening::Here) {
            changes.extend(self.steps.timeline.opening().map(|opening| StepChange::Opening(Box::new(opening.clone()))));
        }
        let typing = self.steps.typing().cloned();
        let is_typing = |change: &StepChange| matches!(change, StepChange::Action(action) if Some(&action.id) == typing.as_ref().map(|edit| &edit.id));
        for change in changes.iter_mut().filter(|change| !is_typing(change)) {
            mask_change(change, masker, &self.calls, &mut self.typed);
        }
        if let Some(mut edit) = typing.filter(|_| !changes.is_empty()) {
            // The page's masker must not learn each half-typed secret, so a copy of it does.
            let (mut copy, mut typed) = (masker.clone(), self.typed.clone());
            typed.mask_action(&mut edit, &mut copy);
            changes.iter_mut().for_each(|change| mask_change(change, &mut copy, &self.calls, &mut typed));
        }
        // Actions that are not recorded were still masked, so that a typed secret is known where it is sent.
        let records_actions = self.steps.timeline.options().actions;
        let is_held =
            |change: &mut StepChange| matches!(change, StepChange::Action(_)) && !(self.is_logged && records_actions);
        for change in changes.extract_if(.., is_held) {
            match change {
                StepChange::Action(action) if records_actions => self.waiting.put(*action),
                _ => {}
            }
        }
        changes
    }
}

fn scope_of<Key>(call: &str, calls: &Calls<Key>) -> Scope {
    calls.get(call).map(|call| call.scope.clone()).unwrap_or_default()
}

fn mask_change<Key>(change: &mut StepChange, masker: &mut Masker, calls: &Calls<Key>, typed: &mut TypedSecrets) {
    match change {
        StepChange::Action(action) => typed.mask_action(action, masker),
        StepChange::Opening(effects) => typed.mask_effects(effects, Scope::default(), masker),
        StepChange::CallEffects { call, effects } => typed.mask_effects(effects, scope_of(call, calls), masker),
        StepChange::FormAnswer { call, json_ld } => {
            let landed = Some(Landing { json_ld: std::mem::take(json_ld), ..Landing::default() });
            let mut effects = Effects { landed, ..Effects::default() };
            typed.mask_effects(&mut effects, scope_of(call, calls), masker);
            *json_ld = effects.landed.unwrap_or_default().json_ld;
        }
    }
}
