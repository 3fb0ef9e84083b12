//! Fields that hold a secret or personal data. The masker decides, so the audit and the call log agree.

use machvive_mask::{Masker, Scope, is_personal_name, is_secret_name};
use machvive_schema::is_marked_secret;
use serde_json::{Value, json};

use crate::schema::{has_type, is_number, is_secret};
use crate::sites::{Branches, sites};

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
        let item = schema.get("items").filter(|items| items.is_object()).unwrap_or(schema);
        // A switch or a choice tells of a secret, and is none. An object's members speak for themselves.
        if has_type(item, "boolean") || ["enum", "const", "properties"].iter().any(|key| item.get(key).is_some()) {
            return None;
        }
        let format = item["format"].as_str().unwrap_or_default();
        let is_named_secret = || is_secret_name(name) && !format.starts_with("date") && is_masked(name, item);
        if is_marked_secret(schema) || is_marked_secret(item) || is_named_secret() {
            return Some(Self::Secret);
        }
        (is_personal_name(name) || format.ends_with("email")).then_some(Self::Personal)
    }
}

/// Whether any param of this input schema is a secret, even an optional or a nested one.
pub fn takes_secret(input_schema: &Value) -> bool {
    sites(input_schema, Branches::Together).iter().any(is_secret)
}

/// Whether the log would mask a typical value of this schema. A number called `cookies` is a count, and a `pin` is not.
fn is_masked(name: &str, schema: &Value) -> bool {
    let typical = match schema["format"].as_str() {
        _ if is_number(schema) => json!(482_913),
        Some("uri" | "url") => json!("https://example.com/page"),
        _ => json!("k8Zq3vT1xW9pL4mN7bR2"),
    };
    let field = json!({ name: typical }).to_string();
    Masker::new([0; 16]).mask_json(&field, &mut Scope::default()) != field
}
