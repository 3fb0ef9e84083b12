//! Fields that hold a secret or personal data. The names are the call log's, so both agree.

use machvive_mask::{is_personal_name, is_secret_name};
use machvive_schema::is_marked_secret;
use serde_json::Value;

/// What should not reach an agent unnoticed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sensitive {
    Secret,
    Personal,
}

impl Sensitive {
    /// What a property holds, by its name and its schema.
    ///
    /// ```
    /// use machvive_audit::Sensitive;
    /// use serde_json::json;
    ///
    /// assert_eq!(Sensitive::of_field("password", &json!({"type": "string"})), Some(Sensitive::Secret));
    /// assert_eq!(Sensitive::of_field("has_password", &json!({"type": "boolean"})), None);
    /// ```
    pub fn of_field(name: &str, schema: &Value) -> Option<Self> {
        let format = schema["format"].as_str().unwrap_or_default();
        // A switch or a choice tells of a secret, and is none. An object's members speak for themselves.
        if schema["type"] == "boolean" || ["enum", "const", "properties"].iter().any(|key| schema.get(key).is_some()) {
            return None;
        }
        if is_marked_secret(schema) {
            return Some(Self::Secret);
        }
        let by_name = Self::of_name(name).filter(|&kind| kind == Self::Personal || !format.starts_with("date"));
        by_name.or(format.ends_with("email").then_some(Self::Personal))
    }

    pub(crate) fn of_name(name: &str) -> Option<Self> {
        if is_secret_name(name) { Some(Self::Secret) } else { is_personal_name(name).then_some(Self::Personal) }
    }
}
