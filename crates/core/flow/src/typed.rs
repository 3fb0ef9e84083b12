//! Carries a typed secret from its action to the steps after it, in one of which the page sends it.
//!
//! The masker looks for a long secret everywhere, but for a short one, such as a PIN, only within its own scope.

use std::collections::VecDeque;

use machvive_mask::{Masker, Scope, is_placeholder};
use machvive_model::{Action, Effects, Gesture};
use serde::{Deserialize, Serialize};
use serde_json::json;

const KEPT_SECRETS: usize = 4;
/// A shorter one, such as a digit of a code, would be found everywhere.
const MIN_SECRET_LENGTH: usize = 3;

/// The latest secrets that were entered in this tab, newest first.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct TypedSecrets(VecDeque<Entered>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entered {
    /// A typed value's placeholder, or the name of a form tool.
    name: String,
    scope: Scope,
    /// Any step may send it. Any other is looked for only in addresses, and in the steps that lead to one.
    #[serde(skip)]
    was_typed_here: bool,
}

impl TypedSecrets {
    pub fn mask_action(&mut self, action: &mut Action, masker: &mut Masker) {
        let typed = typed_value(action).filter(|value| value.len() >= MIN_SECRET_LENGTH && !is_placeholder(value));
        let typed = typed.map(str::to_owned);
        masker.mask_action(action);
        let placeholder = typed_value(action).filter(|value| is_placeholder(value));
        if let Some((secret, placeholder)) = typed.zip(placeholder)
            && !self.0.iter().any(|known| known.was_typed_here && known.name == placeholder)
        {
            let mut scope = Scope::default().with_names(vec!["typed".into()]);
            masker.mask_value(&json!({ "typed": secret }), &mut scope);
            self.keep(Entered { name: placeholder.to_owned(), scope, was_typed_here: true });
        }
        if placeholder.is_some() {
            // A page that echoes the secret removes its earlier states, which no masker would know.
            action.effects.removed.clear();
        }
        self.mask_echoes(&mut action.effects, masker);
        if let Gesture::Address { to } = &mut action.gesture {
            *to = self.without_echoes(to, masker);
        }
        action.url = self.without_echoes(&action.url, masker);
    }

    /// `scope` has masked the params with which a call fills the form.
    pub fn note_form_call(&mut self, tool: &str, scope: &Scope) {
        self.keep(Entered { name: tool.to_owned(), scope: scope.clone(), was_typed_here: false });
    }

    pub fn mask_address(&self, url: &str, masker: &mut Masker) -> String {
        let url = masker.mask_text(url, &mut Scope::default());
        self.without_echoes(&url, masker)
    }

    /// `scope` is that of the step.
    pub fn mask_effects(&self, effects: &mut Effects, mut scope: Scope, masker: &mut Masker) {
        masker.mask_effects(effects, &mut scope);
        self.mask_echoes(effects, masker);
    }

    fn mask_echoes(&self, effects: &mut Effects, masker: &mut Masker) {
        let has_landed = effects.landed.is_some();
        for entered in self.0.iter().filter(|entered| entered.was_typed_here || has_landed) {
            masker.mask_effects(effects, &mut entered.scope.clone());
        }
    }

    fn without_echoes(&self, text: &str, masker: &mut Masker) -> String {
        self.0.iter().fold(text.to_owned(), |text, entered| masker.mask_text(&text, &mut entered.scope.clone()))
    }

    fn keep(&mut self, entered: Entered) {
        if entered.scope.has_own_secrets() {
            self.0.retain(|known| known.name != entered.name);
            self.0.push_front(entered);
            self.0.truncate(KEPT_SECRETS);
        }
    }
}

fn typed_value(action: &Action) -> Option<&str> {
    match &action.gesture {
        Gesture::Edit { value, .. } => Some(value),
        _ => None,
    }
}
