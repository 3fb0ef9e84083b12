//! Masks the model's types in place, as the log does.

use std::borrow::Cow;

use machvive_model::{Action, Effects, Entry, HeldJson, InputTraits, Recording};
use rustc_hash::FxHashMap;

use crate::names::of_purpose;
use crate::part::Part;
use crate::records::{Control, Records, Rewrite, Subject};
use crate::secrecy::Secrecy;
use crate::{Masker, Scope};

impl Masker {
    /// Masks a call, or some of its members. `scope` is that of its tool, and has its name.
    pub fn mask_entry(&mut self, entry: &mut Entry<impl HeldJson>, scope: &mut Scope) {
        self.mask_records(scope, &mut |records| records.entry(entry));
    }

    /// Masks what a person did, and its effects. The target says whether a typed value is secret.
    pub fn mask_action(&mut self, action: &mut Action) {
        self.mask_records(&mut Scope::default(), &mut |records| records.action(action));
    }

    /// Masks a step's effects. With the step's own `scope`, its short secrets are found in them too.
    pub fn mask_effects(&mut self, effects: &mut Effects, scope: &mut Scope) {
        self.mask_records(scope, &mut |records| records.effects(effects));
    }

    /// Masks only the known secrets, and the scope's own, in effects that have been masked.
    pub fn mask_echoes_in_effects(&mut self, effects: &mut Effects, scope: &Scope) {
        Records(&mut Echoes(self, scope.clone())).effects(effects);
    }

    /// The same for an address.
    pub fn mask_echoes_in_address(&mut self, url: String, scope: &Scope) -> String {
        Echoes(self, scope.clone()).text(Part::PageAddress, &url).unwrap_or(url)
    }

    /// Masks what a log would have masked, in a file that any program may have written.
    pub fn mask_recording(&mut self, recording: &mut Recording) {
        let scope_of = |(key, descriptor): (&String, &serde_json::Value)| {
            (key.clone(), Scope::for_descriptor(&descriptor.to_string()))
        };
        let scopes = recording.descriptors.iter().map(scope_of).collect();
        let known_before = self.learnt();
        let mut scope = Scope::default();
        Records(&mut Secrets { masker: self, scope: &mut scope, scopes: Some(&scopes) }).recording(recording);
        // An early step may hold what a later one showed to be a secret.
        if self.learnt() != known_before {
            Records(&mut Echoes(self, Scope::default())).recording(recording);
        }
    }

    fn mask_records(&mut self, scope: &mut Scope, visit: &mut dyn FnMut(&mut Records)) {
        let known_before = self.learnt();
        visit(&mut Records(&mut Secrets { masker: self, scope, scopes: None }));
        if self.learnt() != known_before {
            visit(&mut Records(&mut Echoes(self, Scope::default())));
        }
    }
}

/// Masks by every rule.
pub(crate) struct Secrets<'a> {
    pub masker: &'a mut Masker,
    pub scope: &'a mut Scope,
    /// For a pass over many steps, each of which has a scope of its own: those of the descriptors, by key.
    pub scopes: Option<&'a FxHashMap<String, Scope>>,
}

impl Rewrite for Secrets<'_> {
    fn begin(&mut self, subject: Subject) {
        let Some(scopes) = self.scopes else { return };
        *self.scope = match subject {
            Subject::Call { tool, descriptor } => {
                descriptor.and_then(|key| scopes.get(key)).cloned().unwrap_or_default().with_tool(tool)
            }
            Subject::Action | Subject::File => Scope::default(),
        };
    }

    fn json(&mut self, part: Part, json: &str) -> Option<String> {
        if part != Part::Params {
            self.scope.end_params();
        }
        match self.masker.mask_json(json, self.scope) {
            Cow::Owned(masked) => Some(masked),
            Cow::Borrowed(_) => None,
        }
    }

    fn across_runs(&mut self, runs: &mut [String]) {
        self.masker.mask_across_runs(runs, self.scope);
    }

    fn typed(&mut self, value: &str, control: &Control) -> Option<String> {
        let by_name = |name: &&str| self.masker.names.get(name).secrecy.max(of_purpose(name));
        let is_marked = control.input.is_some_and(InputTraits::is_secret);
        let secrecy =
            if is_marked { Secrecy::Marked } else { control.names.iter().map(by_name).max().unwrap_or_default() };
        // What a person types is passed to the page as params are, so earlier steps may hold it too.
        self.scope.past_params = false;
        let masked = self.masker.mask_field(value, secrecy, self.scope);
        self.scope.past_params = true;
        masked.or_else(|| self.text(Part::TypedValue, value))
    }

    fn descriptor(&mut self, json: &str) -> Option<String> {
        Some(self.masker.mask_descriptor(json)).filter(|masked| masked != json)
    }
}

/// Masks the secrets that are known already.
struct Echoes<'a>(&'a mut Masker, Scope);

impl Rewrite for Echoes<'_> {
    fn json(&mut self, _part: Part, json: &str) -> Option<String> {
        self.0.mask_echoes_in(json, &mut self.1)
    }

    fn typed(&mut self, value: &str, _control: &Control) -> Option<String> {
        self.text(Part::TypedValue, value)
    }

    fn descriptor(&mut self, json: &str) -> Option<String> {
        self.0.mask_echoes(json)
    }
}
