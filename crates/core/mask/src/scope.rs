//! What masking remembers within one call.

use std::rc::Rc;

use machvive_model::json;
use machvive_schema::SecretMarks;

/// One call's secrets. Mask its params first, then its result or error, so that echoes are found.
#[derive(Clone, Debug, Default)]
pub struct Scope {
    /// Field names that the schema marks as secret. They count for the first value only.
    pub(super) schema_names: Option<Rc<[String]>>,
    /// Secrets too short to look for inside other text, with their digests.
    pub(super) short: Vec<(String, u64)>,
    /// Tells this call's secrets from other calls'; 0 until it has any.
    pub(super) id: u32,
    pub(super) tool: Rc<str>,
    pub(super) past_params: bool,
    pub(super) personal: bool,
    /// The value is a descriptor, in which names are not those of secrets.
    pub(super) describes: bool,
    /// Whether each word is compared with the secrets of earlier visits, and not only each whole value.
    pub(super) thorough: bool,
}

impl Scope {
    /// For a call to a tool whose input schema is this JSON text.
    pub fn for_schema(schema: &str) -> Self {
        // Most schemas mark nothing, and need no tree.
        let may_mark = schema.contains("\"writeOnly\"") || schema.contains("\"password\"");
        let Some(schema) = may_mark.then(|| machvive_schema::json::parse(schema).ok()).flatten() else {
            return Self::default();
        };
        let marks = SecretMarks::new(&schema);
        let names = marks.property_names().into_iter().chain(marks.is_secret("").then_some(""));
        Self::default().with_names(names.map(str::to_owned).collect())
    }

    /// For a call to the tool that this JSON text describes.
    pub fn for_descriptor(descriptor: &str) -> Self {
        let name = json::member(descriptor, "name").and_then(json::string).unwrap_or_default();
        Self::for_schema(json::member(descriptor, "inputSchema").unwrap_or_default()).with_tool(&name)
    }

    /// Takes the tool's name as a clue: the `value` of `set_password` is a secret.
    #[must_use]
    pub fn with_tool(mut self, name: &str) -> Self {
        self.tool = name.into();
        if self.past_params || !crate::is_secret_name(name) { self } else { self.with_names(vec!["value".into()]) }
    }

    /// From now on, what is masked is the call's outcome.
    pub(super) fn end_params(&mut self) {
        self.schema_names = None;
        self.past_params = true;
    }

    /// Also masks the params of these names, such as a form's password inputs.
    #[must_use]
    pub fn with_names(mut self, mut names: Vec<String>) -> Self {
        names.extend(self.schema_names.iter().flat_map(|known| known.iter().cloned()));
        self.schema_names = (!names.is_empty()).then(|| names.into());
        self
    }

    /// Also looks for what another look back does.
    pub fn absorb(&mut self, other: &Self) {
        self.thorough |= other.thorough;
        for secret in &other.short {
            if self.short.len() < super::MAX_SHORT_SECRETS && !self.short.contains(secret) {
                self.short.push(secret.clone());
            }
        }
    }

    /// Also masks e-mail addresses and phone fields. The masker comes to know them, so give it one of its own.
    pub fn personal() -> Self {
        Self { personal: true, past_params: true, ..Self::default() }
    }

    /// `key` is still escaped. The empty key stands for the whole value.
    #[inline]
    pub(super) fn marks_secret(&self, key: &str) -> bool {
        self.schema_names.as_ref().is_some_and(|names| {
            let key = json::unescape(key);
            names.iter().any(|name| *name == key)
        })
    }
}
