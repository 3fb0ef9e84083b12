//! What masking knows within one call.

use std::ops::Range;
use std::rc::Rc;

use machvive_model::json;
use machvive_schema::SecretMarks;
use serde::{Deserialize, Serialize};

use crate::fingerprints::{Fingerprint, Fingerprints};
use crate::names::{is_about_signing_in, of_purpose};
use crate::secrecy::Secrecy;

const MAX_OWN_SECRETS: usize = 64;
/// A shorter secret is recognised only as a whole value.
const MIN_WORD_LENGTH: usize = 4;

/// One call's clues and secrets. Mask its params first, then its result or error, so that echoes are found.
///
/// It is serialised as the fingerprints of its own secrets, with which the next page still finds their echoes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<Fingerprint>", into = "Vec<Fingerprint>")]
pub struct Scope {
    /// Field names that are marked as secret. They count for the params only.
    marked_names: Option<Rc<[String]>>,
    /// Those that the output schema marks.
    marked_output: Option<Rc<[String]>>,
    pub(super) tool: Option<Rc<str>>,
    /// What the tool's name says of a field such as `value`.
    purpose: Secrecy,
    signs_in: bool,
    /// Secrets that are too common or too doubtful to look for in other calls, with their digests.
    pub(super) own: Vec<(String, u64)>,
    /// Those of them that an earlier page met.
    pub(super) carried: Option<Rc<Fingerprints>>,
    pub(super) past_params: bool,
    /// The value is a descriptor, in which names are not those of secrets.
    pub(super) describes: bool,
}

impl From<Scope> for Vec<Fingerprint> {
    fn from(Scope { own, carried, .. }: Scope) -> Self {
        let mut all = carried.map(Rc::unwrap_or_clone).unwrap_or_default();
        own.iter().for_each(|(secret, digest)| all.add_met(secret, *digest));
        all.share()
    }
}

impl From<Vec<Fingerprint>> for Scope {
    fn from(fingerprints: Vec<Fingerprint>) -> Self {
        let mut carried = Fingerprints::default();
        carried.add_unmet(&fingerprints);
        Self { carried: carried.has_unmet().then(|| Rc::new(carried)), past_params: true, ..Self::default() }
    }
}

/// The names of the properties that a schema marks as secret. An empty name stands for the whole value.
fn marked_names(schema: &str) -> Vec<String> {
    // Most schemas mark nothing, and need no tree.
    let may_mark = schema.contains("\"writeOnly\"") || schema.contains("\"password\"");
    let Some(schema) = may_mark.then(|| machvive_schema::json::parse(schema).ok()).flatten() else { return Vec::new() };
    let marks = SecretMarks::new(&schema);
    marks.property_names().into_iter().chain(marks.is_secret("").then_some("")).map(str::to_owned).collect()
}

impl Scope {
    /// For a call to a tool whose input schema is this JSON text.
    pub fn for_schema(schema: &str) -> Self {
        Self::default().with_names(marked_names(schema))
    }

    /// For a call to the tool that this JSON text describes.
    pub fn for_descriptor(descriptor: &str) -> Self {
        let member = |name| json::member(descriptor, name).unwrap_or_default();
        let output = marked_names(member("outputSchema"));
        let scope = Self {
            marked_output: (!output.is_empty()).then(|| output.into()),
            ..Self::for_schema(member("inputSchema"))
        };
        scope.with_tool(&json::string(member("name")).unwrap_or_default())
    }

    pub(super) fn describing() -> Self {
        Self { describes: true, ..Self::default() }
    }

    /// Takes the tool's name as a clue: the `value` of `set_password` is a secret.
    #[must_use]
    pub fn with_tool(self, name: &str) -> Self {
        if self.tool.as_deref() == Some(name) {
            self
        } else {
            Self { tool: Some(name.into()), purpose: of_purpose(name), signs_in: is_about_signing_in(name), ..self }
        }
    }

    /// Also masks the params of these names, such as a form's password inputs.
    #[must_use]
    pub fn with_names(mut self, mut names: Vec<String>) -> Self {
        names.extend(self.marked_names.iter().flat_map(|known| known.iter().cloned()));
        self.marked_names = (!names.is_empty()).then(|| names.into());
        self
    }

    /// The names of the params that the schema, or [`Self::with_names`], marks as secret.
    pub fn marked_names(&self) -> &[String] {
        self.marked_names.as_deref().unwrap_or_default()
    }

    /// Whether it knows a secret that the masker does not look for elsewhere.
    pub fn has_own_secrets(&self) -> bool {
        !self.own.is_empty()
    }

    /// As [`Self::has_own_secrets`], or an earlier page knew one.
    pub(super) fn has_secrets(&self) -> bool {
        self.has_own_secrets() || self.carried.is_some()
    }

    /// From now on, what is masked is the call's outcome.
    pub(super) fn end_params(&mut self) {
        if !std::mem::replace(&mut self.past_params, true) {
            self.marked_names = self.marked_output.take();
        }
    }

    /// What the tool's name says of a field such as `value`. An outcome is more often a message than the secret itself.
    pub(super) fn purpose(&self) -> Secrecy {
        match self.purpose {
            Secrecy::IfCode if self.past_params => Secrecy::IfRandom,
            purpose if self.past_params => purpose.min(Secrecy::IfMixed),
            purpose => purpose,
        }
    }

    /// Whether the outcome is that of a tool such as `create_api_key`, so that a random word in it is the key.
    pub(super) fn gives_secret(&self) -> bool {
        self.past_params && self.purpose >= Secrecy::Always
    }

    /// As [`Self::purpose`], for a field named `code`.
    pub(super) fn purpose_of_code(&self) -> Secrecy {
        match (self.signs_in, self.past_params) {
            (true, false) => Secrecy::IfCode,
            // An outcome's `code` is often a status.
            (true, true) if self.purpose == Secrecy::IfCode => Secrecy::IfMixed,
            _ => self.purpose().min(Secrecy::IfCode),
        }
    }

    /// `key` is still escaped. The empty key stands for the whole value.
    #[inline]
    pub(super) fn marks_secret(&self, key: &str) -> bool {
        self.marked_names.as_ref().is_some_and(|names| {
            let key = json::unescape(key);
            names.iter().any(|name| *name == key)
        })
    }

    pub(super) fn remember(&mut self, secret: &str, digest: u64) {
        if self.own.len() < MAX_OWN_SECRETS && self.own.iter().all(|(_, known)| *known != digest) {
            self.own.push((secret.to_owned(), digest));
        }
    }

    /// Where the call's own secrets stand in a text as words of their own: not in `secretary`, nor in `/admin/users`.
    pub(super) fn own_words<'a>(&'a self, text: &'a str) -> impl Iterator<Item = (Range<usize>, u64)> {
        let joins = |near: Option<char>, far: Option<char>| match near {
            Some('.' | '-' | '@') => far.is_some_and(char::is_alphanumeric),
            near => near.is_some_and(|ch| ch.is_alphanumeric() && ch < '\u{3000}' || ch == '_' || ch == '/'),
        };
        self.own.iter().filter(|(secret, _)| secret.len() >= MIN_WORD_LENGTH).flat_map(move |(secret, digest)| {
            text.match_indices(secret).filter_map(move |(start, _)| {
                let (mut before, mut after) = (text[..start].chars().rev(), text[start + secret.len()..].chars());
                let is_part =
                    secret.len() < 16 && (joins(before.next(), before.next()) || joins(after.next(), after.next()));
                (!is_part).then_some((start..start + secret.len(), *digest))
            })
        })
    }
}
