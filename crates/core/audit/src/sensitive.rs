//! Fields that hold a secret or personal data. The names are the call log's, so both agree.

use machvive_mask::{is_personal_name, is_secret_name};
use serde_json::Value;

use crate::{among, words};

/// A `nextPageToken` is meant for the agent.
const CURSORS: &str = "page paging pagination next continuation cursor sync";
/// Beside the e-mail and phone fields that the log knows.
const IDENTIFYING: &str = "birth birthdate birthday dob passport street";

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
        if format == "password" || schema["writeOnly"] == true {
            return Some(Self::Secret);
        }
        let by_name = Self::of_name(name).filter(|&kind| kind == Self::Personal || !format.starts_with("date"));
        by_name.or(format.ends_with("email").then_some(Self::Personal))
    }

    pub(crate) fn of_name(name: &str) -> Option<Self> {
        let words = words(name);
        let has_word = |list| words.iter().any(|word| among(word, list));
        if is_secret_name(name) {
            // A long name is about its last words: `secret_scanning_custom_help_link` is a link.
            let head = words[words.len().saturating_sub(4)..].join("_");
            (!has_word(CURSORS) && (words.len() <= 4 || is_secret_name(&head))).then_some(Self::Secret)
        } else {
            (is_personal_name(name) || has_word(IDENTIFYING)).then_some(Self::Personal)
        }
    }
}
