//! The one way out: secrets are masked, and personal data is replaced.

mod chosen;
mod cleared;
mod review;

use machvive_model::query::Personal;
use machvive_model::text::Edits;
use machvive_model::{Entry, Flow, Recording, json};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use crate::part::Part;
use crate::personal::Replacer;
use crate::records::{Records, Rewrite, Subject};
use crate::typed::Secrets;
use crate::{Fingerprint, Masker, People, Scope, placeholders};
use chosen::Chosen;
pub use cleared::Cleared;
use review::Reviewer;
pub(crate) use review::{Place, Tally};
pub use review::{Review, ReviewItem};

/// How a [`Gate`] treats what passes it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(default)]
pub struct GateOptions {
    #[ts(as = "Option<Personal>", optional)]
    pub personal: Personal,
    /// Further values to mask wherever they occur.
    #[ts(as = "Option<Vec<String>>", optional)]
    pub mask: Vec<String>,
    /// Whether to gather a review, which takes another pass.
    #[ts(as = "Option<bool>", optional)]
    pub review: bool,
}

/// Clears data to leave. Use one for each file: it remembers what it has seen, so that stand-ins agree throughout.
///
/// ```
/// use machvive_mask::{GateOptions, Masker, is_stand_in};
///
/// let mut gate = Masker::new([7; 16]).gate(GateOptions::default());
/// let cleared = gate.value(serde_json::json!({"email": "ada@mail.com", "password": "hunter2!"}));
/// assert!(is_stand_in(cleared["email"].as_str().unwrap()));
/// assert!(gate.text("It refused hunter2!").starts_with("It refused [masked:"));
/// ```
pub struct Gate {
    masker: Masker,
    /// The scope in which a call to each tool starts.
    scopes: FxHashMap<String, Scope>,
    chosen: Option<Chosen>,
    replacer: Option<Replacer>,
    reviewer: Option<Reviewer>,
}

impl Masker {
    /// Encrypts a text that must outlive the page, for [`Self::unseal`] on the next one.
    pub fn seal(&self, text: &str) -> Cleared<String> {
        Cleared(self.encrypt(text))
    }

    /// A gate that knows this masker's names and secrets. What the gate learns does not come back to the masker.
    pub fn gate(&self, GateOptions { personal, mask, review }: GateOptions) -> Gate {
        let chosen = Chosen::new(&mask, self);
        let replacer = (personal == Personal::Replace).then(|| Replacer::new(self.hasher, self.names.exempt()));
        let reviewer = review.then(|| Reviewer::new(&mask, self));
        Gate { masker: self.clone(), scopes: FxHashMap::default(), chosen, replacer, reviewer }
    }
}

impl Gate {
    /// Clears a whole recording, whoever wrote it.
    pub fn recording(&mut self, mut recording: Recording) -> Cleared<Recording> {
        self.masker.mask_recording(&mut recording);
        if let Some(replacer) = &mut self.replacer {
            replacer.learn(|pass| Records(pass).recording(&mut recording));
        }
        self.finish(&mut |pass| Records(pass).recording(&mut recording));
        Cleared(recording)
    }

    /// Clears a call. `scope` is that of its tool.
    pub fn call(&mut self, mut entry: Entry, scope: &Scope) -> Cleared<Entry> {
        let mut scope = scope.clone().with_tool(&entry.tool);
        self.masker.mask_entry(&mut entry, &mut scope);
        self.finish(&mut |pass| Records(pass).entry(&mut entry));
        Cleared(entry)
    }

    /// Learns the personal data in the JSON text of a call to this tool, or of some of its members. Show the gate every
    /// entry of a file before the first is cleared, since an early one may mention a name that only a later one gives
    /// in a name's field.
    pub fn learn_entry(&mut self, tool: &str, entry: &str) {
        if let Some(replacer) = &mut self.replacer {
            replacer.learn(|pass| drop(Records(pass).entry_json(tool, entry)));
        }
    }

    /// As [`Self::learn_entry`], for a flow's start and its actions.
    pub fn learn_flow(&mut self, mut flow: Flow) {
        if let Some(replacer) = &mut self.replacer {
            replacer.learn(|pass| Records(pass).flow(&mut flow));
        }
    }

    /// The personal data that it has met, for [`Self::learn_people`].
    pub fn people(&self) -> People {
        self.replacer.as_ref().map(Replacer::people).unwrap_or_default()
    }

    /// Also replaces this personal data, wherever it is mentioned.
    pub fn learn_people(&mut self, people: &People) {
        self.replacer.iter_mut().for_each(|replacer| replacer.learn_people(people));
    }

    /// Clears the JSON text of a call to this tool, or of some of its members.
    pub fn entry(&mut self, tool: &str, entry: &str) -> Cleared<String> {
        let scope =
            &mut self.scopes.get(tool).cloned().unwrap_or_else(|| {
                self.scopes.entry(tool.to_owned()).or_insert(Scope::default().with_tool(tool)).clone()
            });
        let masked = Records(&mut Secrets { masker: &mut self.masker, scope, scopes: None }).entry_json(tool, entry);
        let mut entry = masked.unwrap_or_else(|| entry.to_owned());
        self.finish(&mut |pass| Records(pass).entry_json(tool, &entry).into_iter().for_each(|new| entry = new));
        Cleared(entry)
    }

    /// Says that the gate has learnt from all that it will clear. If that had no personal data, it looks for none again.
    pub fn end_learning(&mut self) {
        self.replacer.take_if(|replacer| replacer.learnt() == 0);
    }

    /// Goes up with each secret and each personal value that is news.
    pub fn learnt(&self) -> usize {
        self.masker.learnt() + self.replacer.as_ref().map_or(0, Replacer::learnt)
    }

    /// Has the gate work with `masker`, of the same key, in place of its copy. A gate that lives long needs this to
    /// know the latest secrets.
    pub fn with_masker<T>(&mut self, masker: &mut Masker, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.masker, masker);
        let outcome = work(self);
        std::mem::swap(&mut self.masker, masker);
        outcome
    }

    /// The personal data that it learnt first, and then what it has recalled, for [`Self::recall_people`].
    pub fn fingerprints(&self) -> Vec<Fingerprint> {
        self.replacer.as_ref().map(Replacer::fingerprints).unwrap_or_default()
    }

    /// Also replaces this personal data, which a gate of another page has met under the same key.
    pub fn recall_people(&mut self, people: Vec<Fingerprint>) {
        if let Some(replacer) = &mut self.replacer {
            replacer.recall(people);
        }
    }

    /// Clears any JSON text.
    pub fn json(&mut self, json: &str) -> Cleared<String> {
        self.json_in(json, &mut Scope::default())
    }

    /// Clears a part of one call: its params first, then its result or error, all in the same `scope`.
    pub fn json_in(&mut self, json: &str, scope: &mut Scope) -> Cleared<String> {
        let mut json = self.masker.mask_json(json, scope).into_owned();
        self.finish(&mut |pass| {
            pass.begin(Subject::Call { tool: scope.tool.as_deref().unwrap_or_default(), descriptor: None });
            pass.json(Part::Text, &json).into_iter().for_each(|new| json = new);
        });
        Cleared(json)
    }

    /// Clears any JSON value.
    pub fn value(&mut self, value: Value) -> Cleared<Value> {
        let text = value.to_string();
        self.json(&text).map(|cleared| if cleared == text { value } else { json::read(&cleared).unwrap_or_default() })
    }

    /// Clears prose, a stack or a URL.
    pub fn text(&mut self, text: &str) -> Cleared<String> {
        self.json(&json::quote(text)).map(|quoted| json::string(&quoted).unwrap_or_default().into_owned())
    }

    /// Makes the gate remember the value behind each placeholder and stand-in, for [`Self::reveal`].
    #[must_use]
    pub fn revealing(mut self) -> Self {
        self.masker.originals = Some(FxHashMap::default());
        self.replacer.iter_mut().for_each(|replacer| replacer.originals = Some(FxHashMap::default()));
        self
    }

    /// Puts back the values that this gate's placeholders and stand-ins stand for, in a text on its way to the page.
    pub fn reveal(&self, text: &str) -> String {
        let mut edits = Edits::default();
        for range in placeholders(text) {
            let secret = self.masker.originals.as_ref().and_then(|originals| originals.get(&text[range.clone()]));
            secret.into_iter().for_each(|secret| edits.push(range.clone(), secret.clone()));
        }
        for (stand_in, value) in self.replacer.iter().flat_map(|replacer| replacer.originals.iter().flatten()) {
            text.match_indices(stand_in).for_each(|(_, part)| edits.replace(text, part, value.clone()));
        }
        edits.apply(text).unwrap_or_else(|| text.to_owned())
    }

    /// What was masked, replaced and kept in all that has passed. Empty unless [`GateOptions::review`] asked for it.
    /// It shows personal data as it was, so it is for the person at the screen and must not leave.
    pub fn review(&self) -> Review {
        self.reviewer.as_ref().map(|reviewer| reviewer.review(self.replacer.as_ref())).unwrap_or_default()
    }

    /// Runs the passes that follow the masking of secrets.
    fn finish(&mut self, run: &mut dyn FnMut(&mut dyn Rewrite)) {
        if let Some(chosen) = &mut self.chosen {
            run(chosen);
        }
        if let Some(replacer) = &mut self.replacer {
            let known_before = replacer.learnt();
            run(replacer);
            // An earlier part may mention what a later one showed to be personal.
            if replacer.learnt() != known_before {
                run(replacer);
            }
        }
        if let Some(reviewer) = &mut self.reviewer {
            run(reviewer);
        }
    }
}
