//! Keeping secrets out of what is stored or copied. The call log's masker decides what is one.

use machvive_form::{FieldView, Role, pointer};
use machvive_mask::{Masker, Scope, is_secret_name};
use serde_json::Value;

/// What marks one tool's input as secret, beyond what the masker knows of itself.
#[derive(Default)]
pub(crate) struct Secrets {
    pub schema: String,
    /// A form tool's password inputs.
    pub params: Vec<String>,
    /// The page's own masking options.
    pub names: Vec<String>,
    pub exempt: Vec<String>,
}

impl Secrets {
    /// Whether a field hides what is typed.
    pub fn conceals(&self, field: &FieldView) -> bool {
        let name = match &field.role {
            Role::Member(name) | Role::Entry(name) => name,
            _ => return field.about.secret,
        };
        field.about.secret || self.params.contains(name) || (is_secret_name(name) && !self.exempt.contains(name))
    }

    /// `input` with `stand_in` for each secret, or without them. `concealed` has the pointers of concealed fields.
    pub fn remove(&self, input: &Value, concealed: &[String], stand_in: Option<&Value>) -> Value {
        // No placeholder is kept, so their key does not matter.
        let mut masker = Masker::new([0; 16]);
        masker.configure(&[&self.names[..], &self.params].concat(), &self.exempt);
        let masked = masker.mask_value(input, &mut Scope::for_schema(&self.schema));
        Sieve { concealed, stand_in }.keep(input, &masked, "").unwrap_or_else(|| Value::Object(Default::default()))
    }
}

struct Sieve<'a> {
    concealed: &'a [String],
    stand_in: Option<&'a Value>,
}

impl Sieve<'_> {
    /// What masking left unchanged.
    fn keep(&self, plain: &Value, masked: &Value, at: &str) -> Option<Value> {
        match (plain, masked) {
            _ if self.concealed.iter().any(|pointer| pointer == at) => self.stand_in.cloned(),
            (Value::Object(members), Value::Object(masked)) => {
                let kept = members.iter().filter_map(|(name, value)| {
                    Some((name.clone(), self.keep(value, masked.get(name)?, &pointer::join(at, name))?))
                });
                Some(kept.collect())
            }
            (Value::Array(items), Value::Array(masked)) => {
                let pairs = items.iter().zip(masked).enumerate();
                let kept = pairs.map(|(index, (item, masked))| self.keep(item, masked, &format!("{at}/{index}")));
                Some(kept.map(Option::unwrap_or_default).collect())
            }
            _ if plain == masked => Some(plain.clone()),
            _ => self.stand_in.cloned(),
        }
    }
}
