//! Carries a typed secret from its action to the steps after it, in one of which the page sends it.
//!
//! The masker looks for a long secret everywhere, but for a short one, such as a PIN, only within its own scope.

use std::collections::VecDeque;

use machvive_mask::{Masker, Scope, SentField, is_placeholder};
use machvive_model::{Action, Effects, Gesture, InputTraits, Target, Time};
use serde::{Deserialize, Serialize};
use serde_json::json;

const KEPT_SECRETS: usize = 4;
/// A shorter one, such as a digit of a code, would be found everywhere.
const MIN_SECRET_LENGTH: usize = 3;
/// The masker finds no shorter one inside an address.
const MIN_WORD_LENGTH: usize = 4;
/// Enough for the longest row of boxes, with some corrections.
const KEPT_CHARACTERS: usize = 16;

/// The latest secrets that were entered in this tab.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TypedSecrets {
    /// Newest first.
    entered: VecDeque<Entered>,
    /// Those that are known only under their fields' names, newest first.
    fields: Vec<SentField>,
    #[serde(skip)]
    boxes: Boxes,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entered {
    /// A typed value's placeholder, the name of a form tool, or nothing for a row of boxes.
    name: String,
    scope: Scope,
    /// Any step may send it. Any other is looked for only in addresses, and in the steps that lead to one.
    #[serde(skip)]
    was_typed_here: bool,
}

/// A row of boxes that take a character each, which the page sends as one code.
#[derive(Clone, Debug, Default)]
struct Boxes {
    /// Each box's selectors, and what it holds.
    filled: Vec<(Vec<String>, String)>,
    /// When the latest action started. An earlier one comes again whenever its effects change.
    latest: Time,
    /// Something else was done since, so a new box begins another row.
    has_ended: bool,
}

impl Boxes {
    /// The code so far, if the action changes it.
    fn note(&mut self, action: &Action, secret: Option<&str>) -> Option<String> {
        (action.started_at >= self.latest).then(|| self.latest = action.started_at)?;
        // A person may click each box before typing into it.
        let target = action.gesture.target().filter(|target| target.input.as_ref().is_some_and(InputTraits::is_secret));
        self.has_ended |= target.is_none();
        let (target, character) = target.zip(secret.filter(|secret| secret.len() == 1))?;
        if let Some((_, held)) = self.filled.iter_mut().find(|(css, _)| *css == target.css) {
            character.clone_into(held);
        } else {
            if self.has_ended || self.filled.len() == KEPT_CHARACTERS {
                self.filled.clear();
            }
            self.filled.push((target.css.clone(), character.to_owned()));
        }
        self.has_ended = false;
        Some(self.filled.iter().map(|(_, held)| held.as_str()).collect())
    }
}

impl TypedSecrets {
    pub fn mask_action(&mut self, action: &mut Action, masker: &mut Masker) {
        let typed = typed_value(action).filter(|value| !is_placeholder(value)).map(str::to_owned);
        masker.mask_action(action);
        let placeholder = typed_value(action).filter(|value| is_placeholder(value));
        let secret = typed.as_deref().filter(|_| placeholder.is_some());
        if let (Some(target), Some(secret), Some(placeholder)) = (action.gesture.target(), secret, placeholder) {
            self.note_typed(secret, placeholder, target, masker);
        }
        if let Some(code) = self.boxes.note(action, secret).filter(|code| code.len() >= MIN_WORD_LENGTH) {
            self.entered.retain(|known| !known.name.is_empty());
            self.keep_typed("", &code, masker);
        }
        if placeholder.is_some() {
            // A page that echoes the secret removes its earlier states, which no masker would know.
            action.effects.removed.clear();
        }
        self.mask_echoes(&mut action.effects, masker);
        if let Gesture::Address { to } = &mut action.gesture {
            *to = self.without_echoes(std::mem::take(to), masker);
        }
        action.url = self.without_echoes(std::mem::take(&mut action.url), masker);
    }

    fn note_typed(&mut self, secret: &str, placeholder: &str, target: &Target, masker: &mut Masker) {
        let name = target.input.as_ref().map(|input| &input.name).filter(|name| !name.is_empty());
        if let Some(name) = name.filter(|_| secret.len() < MIN_WORD_LENGTH) {
            let field = SentField { name: name.clone(), placeholder: placeholder.to_owned() };
            self.fields.retain(|known| *known != field);
            self.fields.insert(0, field);
            self.fields.truncate(KEPT_CHARACTERS);
        }
        let is_known = self.entered.iter().any(|known| known.was_typed_here && known.name == placeholder);
        if secret.len() >= MIN_SECRET_LENGTH && !is_known {
            self.keep_typed(placeholder, secret, masker);
        }
    }

    fn keep_typed(&mut self, name: &str, secret: &str, masker: &mut Masker) {
        let mut scope = Scope::default().with_names(vec!["typed".into()]);
        masker.mask_value(&json!({ "typed": secret }), &mut scope);
        self.keep(Entered { name: name.to_owned(), scope, was_typed_here: true });
    }

    /// `scope` has masked the params with which a call fills the form.
    pub fn note_form_call(&mut self, tool: &str, scope: &Scope) {
        self.keep(Entered { name: tool.to_owned(), scope: scope.clone(), was_typed_here: false });
    }

    pub fn mask_address(&self, url: &str, masker: &mut Masker) -> String {
        let url = masker.mask_text(url, &mut Scope::default());
        self.without_echoes(url, masker)
    }

    /// `scope` is that of the step.
    pub fn mask_effects(&self, effects: &mut Effects, mut scope: Scope, masker: &mut Masker) {
        masker.mask_effects(effects, &mut scope);
        self.mask_echoes(effects, masker);
    }

    fn mask_echoes(&self, effects: &mut Effects, masker: &mut Masker) {
        let has_landed = effects.landed.is_some();
        for entered in self.entered.iter().filter(|entered| entered.was_typed_here || has_landed) {
            masker.mask_echoes_in_effects(effects, &entered.scope);
        }
        masker.mask_sent(effects, &self.fields);
    }

    fn without_echoes(&self, url: String, masker: &mut Masker) -> String {
        let url = self.entered.iter().fold(url, |url, entered| masker.mask_echoes_in_address(url, &entered.scope));
        if self.fields.is_empty() { url } else { masker.mask_sent_in(url, &self.fields) }
    }

    fn keep(&mut self, entered: Entered) {
        if entered.scope.has_own_secrets() {
            self.entered.retain(|known| known.name != entered.name);
            self.entered.push_front(entered);
            self.entered.truncate(KEPT_SECRETS);
        }
    }
}

fn typed_value(action: &Action) -> Option<&str> {
    match &action.gesture {
        Gesture::Edit { value, .. } => Some(value),
        _ => None,
    }
}
