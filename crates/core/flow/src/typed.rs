//! Carries a typed secret from its action to the steps after it, in one of which the page sends it.
//!
//! The masker looks for a long secret everywhere, but for a short one, such as a PIN, only within its own scope.

use std::collections::VecDeque;

use machvive_mask::{Masker, Scope, is_placeholder};
use machvive_model::{Action, Effects, Gesture};
use serde_json::json;

const KEPT_SECRETS: usize = 4;

/// The latest secrets that were typed into this document: each one's placeholder, and a scope that knows it.
#[derive(Clone, Debug, Default)]
pub(crate) struct TypedSecrets(VecDeque<(String, Scope)>);

impl TypedSecrets {
    pub fn mask_action(&mut self, action: &mut Action, masker: &mut Masker) {
        let typed = typed_value(action).filter(|value| !is_placeholder(value)).map(str::to_owned);
        masker.mask_action(action);
        let placeholder = typed_value(action).filter(|value| is_placeholder(value));
        if let Some((secret, placeholder)) = typed.zip(placeholder)
            && self.0.iter().all(|(known, _)| known != placeholder)
        {
            let mut scope = Scope::default().with_names(vec!["typed".into()]);
            masker.mask_value(&json!({ "typed": secret }), &mut scope);
            self.0.push_front((placeholder.to_owned(), scope));
            self.0.truncate(KEPT_SECRETS);
        }
        if placeholder.is_some() {
            // A page that echoes the secret removes its earlier states, which no masker would know.
            action.effects.removed.clear();
        }
        self.mask_echoes(&mut action.effects, masker);
    }

    /// `scope` is that of the step.
    pub fn mask_effects(&self, effects: &mut Effects, mut scope: Scope, masker: &mut Masker) {
        masker.mask_effects(effects, &mut scope);
        self.mask_echoes(effects, masker);
    }

    fn mask_echoes(&self, effects: &mut Effects, masker: &mut Masker) {
        self.0.iter().for_each(|(_, scope)| masker.mask_effects(effects, &mut scope.clone()));
    }
}

fn typed_value(action: &Action) -> Option<&str> {
    match &action.gesture {
        Gesture::Edit { value, .. } => Some(value),
        _ => None,
    }
}
