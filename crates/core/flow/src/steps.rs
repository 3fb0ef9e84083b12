//! Turns a person's gestures and an agent's calls into steps of a [`Timeline`].

use std::collections::VecDeque;

use machvive_model::{Action, Effects, Gesture, NavigationKind, Observation, Time};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::limits::{self, shorten};
use crate::{Millis, Timeline};

/// One moment on two clocks. Steps are timed by the steady one, since a page or its user may set the other.
#[derive(Clone, Copy, Debug)]
pub struct Now {
    pub steady: Millis,
    pub time: Time,
}

/// News of one step.
#[derive(Clone, Debug, PartialEq)]
pub enum StepChange {
    /// A new action, or a new state of the action with this id.
    Action(Box<Action>),
    /// A request of the flow's opening has got its answer.
    Opening(Box<Effects>),
    CallEffects {
        call: String,
        effects: Box<Effects>,
    },
    /// The JSON-LD of the page to which a form call led, which is what an agent gets.
    FormAnswer {
        call: String,
        json_ld: Vec<Value>,
    },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct RecentAction {
    action: Action,
    #[serde(skip)]
    has_changed: bool,
}

/// What the previous document knew of the navigation that ended it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Departure {
    url: String,
    /// Absent if the page did not ask for it.
    asked: Option<NavigationKind>,
    driven: bool,
}

/// The steps of one tab. Nothing here is masked.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Steps {
    pub timeline: Timeline,
    /// The actions whose effects can still change, oldest first.
    recent: VecDeque<RecentAction>,
    /// The form call that was submitted the default way, until another step starts.
    submitted: Option<String>,
    departure: Option<Departure>,
    #[serde(skip)]
    pub id_prefix: String,
    #[serde(skip)]
    ids_given: u64,
    /// Whether no other step has started since the latest action.
    #[serde(skip)]
    latest_is_action: bool,
    /// The tool's name and the id of each form call that is running.
    #[serde(skip)]
    form_calls: Vec<(String, String)>,
    #[serde(skip)]
    answer: Option<StepChange>,
}

impl Steps {
    pub fn new_id(&mut self) -> String {
        self.ids_given += 1;
        format!("{}-{}", self.id_prefix, self.ids_given)
    }

    pub fn start_call(&mut self, id: &str, form: Option<&str>, now: Millis) {
        self.interrupt();
        self.form_calls.extend(form.map(|tool| (tool.to_owned(), id.to_owned())));
        self.timeline.start(id, now);
    }

    pub fn end_call(&mut self, id: &str, is_submitted: bool, now: Millis) {
        self.form_calls.retain(|(_, call)| call != id);
        self.timeline.end(id, now);
        if is_submitted {
            self.submitted = Some(id.to_owned());
        }
    }

    /// Something else has begun, so what follows is no effect of the steps that have ended.
    pub fn interrupt(&mut self) {
        self.finish_typing();
        self.submitted = None;
        self.timeline.close_ended();
    }

    pub fn observe(&mut self, observation: Observation, now: Now) {
        match observation {
            Observation::Action { gesture, form } => return self.act(*gesture, form.as_deref(), now),
            Observation::Navigating { kind, driven, .. } => {
                self.departure = Some(Departure { url: String::new(), asked: Some(kind), driven });
                if driven {
                    return self.interrupt();
                }
            }
            Observation::Driven => self.interrupt(),
            Observation::Leaving => self.leave(now.steady),
            Observation::Arrived { kind, ref url, referred, driven } => self.arrive(kind, url, referred, driven, now),
            Observation::Landed { ref landing } if landing.status.is_some() || self.timeline.is_navigating() => {
                self.timeline.observe(observation, now.steady);
                return self.note_form_answer();
            }
            _ => {}
        }
        self.timeline.observe(observation, now.steady);
    }

    /// The edit to which more typing would be added.
    pub fn typing(&self) -> Option<&Action> {
        let latest = self.recent.back().filter(|_| self.latest_is_action)?;
        matches!(latest.action.gesture, Gesture::Edit { .. }).then_some(&latest.action)
    }

    pub fn has_actions(&self) -> bool {
        !self.recent.is_empty()
    }

    pub fn has_changed(&self) -> bool {
        self.timeline.has_changed() || self.answer.is_some() || self.recent.iter().any(|recent| recent.has_changed)
    }

    /// Actions come first, since what was typed into them must be known before it is looked for elsewhere.
    pub fn take_changes(&mut self) -> Vec<StepChange> {
        let mut calls = Vec::new();
        for (id, effects) in self.timeline.take_changed() {
            match self.recent.iter_mut().rfind(|recent| recent.action.id == id) {
                Some(recent) => (recent.action.effects, recent.has_changed) = (effects, true),
                None => calls.push(StepChange::CallEffects { call: id, effects: Box::new(effects) }),
            }
        }
        let changed = self.recent.iter_mut().filter_map(|recent| {
            std::mem::take(&mut recent.has_changed).then(|| StepChange::Action(Box::new(recent.action.clone())))
        });
        let changes = changed.chain(calls).chain(self.answer.take()).collect();
        self.forget_old_actions();
        changes
    }

    /// Keeps only what the next document needs, and gives the actions and the address that are left, for masking.
    pub fn shrink(&mut self) -> (impl Iterator<Item = &mut Action>, Option<&mut String>) {
        self.timeline.forget_closed(1);
        self.forget_old_actions();
        (self.recent.iter_mut().map(|recent| &mut recent.action), self.departure.as_mut().map(|from| &mut from.url))
    }

    /// Lets go of all but the calls that are running, which end in their own flow.
    pub fn forget(&mut self) {
        self.interrupt();
        self.timeline.forget_closed(0);
        self.recent.clear();
    }

    fn forget_old_actions(&mut self) {
        let mergeable = self.recent.back().filter(|_| self.latest_is_action).map(|latest| latest.action.id.clone());
        self.recent.retain(|RecentAction { action, .. }| {
            self.timeline.has_step(&action.id) || mergeable.as_ref() == Some(&action.id)
        });
    }

    fn finish_typing(&mut self) {
        let is_typing = self.typing().is_some();
        if let Some(latest) = self.recent.back_mut() {
            latest.has_changed |= is_typing;
        }
        self.latest_is_action = false;
    }

    fn act(&mut self, mut gesture: Gesture, form: Option<&str>, now: Now) {
        // A script can submit a form as a person does, so a submit is a person's only when no step explains it.
        let is_explained = matches!(gesture, Gesture::Submit { .. }) && self.timeline.is_any_open();
        if is_explained {
            return;
        }
        if let Gesture::Edit { target, value } = &mut gesture
            && shorten(value, limits::VALUE_BYTES)
        {
            let what = format!("an edit of more than {} KB", limits::VALUE_BYTES >> 10);
            gesture = Gesture::Unrepeatable { target: std::mem::take(target), what };
        }
        let call = self.form_calls.iter().rfind(|(tool, _)| Some(tool.as_str()) == form).map(|(_, id)| id.clone());
        if !self.merge(&gesture, call.as_deref(), now.steady) {
            let url = self.timeline.url().to_owned();
            self.add_action(gesture, call, url, now);
        }
    }

    /// Takes a gesture into the latest action if it carries that on, as the next letter of a word does.
    fn merge(&mut self, gesture: &Gesture, call: Option<&str>, now: Millis) -> bool {
        let Some(RecentAction { action, has_changed }) = self.recent.back_mut().filter(|_| self.latest_is_action)
        else {
            return false;
        };
        let did_nothing = || self.timeline.effects(&action.id).is_none_or(|effects| effects == Effects::default());
        let carries_on = match (&action.gesture, gesture) {
            (Gesture::Edit { .. }, Gesture::Edit { .. }) | (Gesture::Select { .. }, Gesture::Select { .. }) => true,
            (Gesture::Click { .. }, Gesture::Edit { .. }) => did_nothing(),
            (earlier @ Gesture::Unrepeatable { .. }, later) => earlier == later,
            _ => false,
        };
        if !carries_on || action.gesture.target() != gesture.target() || action.call.as_deref() != call {
            return false;
        }
        (action.gesture, *has_changed) = (gesture.clone(), true);
        let input = gesture.target().and_then(|target| target.input.as_ref());
        if input.is_some_and(|input| input.is_secret()) {
            // The effects so far may hold the start of the secret, which no masker would know.
            action.effects = Effects::default();
            self.timeline.clear(&action.id);
        }
        self.timeline.end(&action.id, now);
        true
    }

    fn add_action(&mut self, gesture: Gesture, call: Option<String>, url: String, now: Now) {
        self.interrupt();
        let id = self.new_id();
        // What the page does about a part of a form call belongs to that call, which is still open.
        if call.is_none() {
            self.timeline.start(&id, now.steady);
            self.timeline.end(&id, now.steady);
        }
        let action = Action { id, started_at: now.time, url, gesture, call, effects: Effects::default() };
        self.recent.push_back(RecentAction { action, has_changed: true });
        self.latest_is_action = true;
    }

    fn leave(&mut self, now: Millis) {
        self.finish_typing();
        self.form_calls.clear();
        self.timeline.end_all(now);
        let departure = self.departure.get_or_insert_default();
        self.timeline.url().clone_into(&mut departure.url);
        if departure.asked.is_none() || departure.driven {
            self.timeline.close_ended();
        }
    }

    /// A navigation is an action unless a step caused it.
    fn arrive(&mut self, kind: NavigationKind, url: &str, referred: bool, driven: bool, now: Now) {
        let Some(from) = self.departure.take() else { return };
        self.timeline.advance(now.steady);
        let is_by_page = match from.asked {
            Some(asked) => asked == kind,
            None => kind == NavigationKind::Navigate && referred,
        };
        if driven || from.driven {
            self.interrupt();
        } else if !(is_by_page && self.timeline.reopen_latest(now.steady)) {
            let gesture = match kind {
                NavigationKind::Navigate => Gesture::Address { to: url.to_owned() },
                NavigationKind::Reload => Gesture::Reload,
                NavigationKind::Back => Gesture::Back,
                NavigationKind::Forward => Gesture::Forward,
            };
            self.add_action(gesture, None, from.url, now);
        }
    }

    fn note_form_answer(&mut self) {
        let Some(call) = self.submitted.as_ref().filter(|call| self.timeline.is_open(call)) else { return };
        let landing = self.timeline.effects(call).and_then(|effects| effects.landed);
        self.answer = landing.map(|landing| StepChange::FormAnswer { call: call.clone(), json_ld: landing.json_ld });
    }
}
