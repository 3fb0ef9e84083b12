//! Keeping secrets out of what is stored or copied. The call log's masker decides what is one.

use std::collections::HashSet;

use leptos::prelude::window;
use machvive_form::{Draft, FieldView, Presence, Role, Widget, json, pointer};
use machvive_kit::Json;
use machvive_mask::{Cleared, Gate, GateOptions, Masker, Personal, Scope, is_cut, is_secret_name, placeholders};
use machvive_model::{Entry, Status};
use serde_json::Value;

use super::code::call_as_code;
use super::saved::SavedDraft;
use super::{Answer, Session, Verdict};

/// Stands for each secret in copied code.
const STAND_IN: &str = "<secret>";
/// A larger result is not kept for the next page, since the page shares its sessionStorage with us.
const MAX_KEPT_RESULT_BYTES: usize = 128 * 1024;

impl Session {
    /// Whether a field hides what is typed.
    pub(crate) fn conceals(&self, field: &FieldView) -> bool {
        let (Role::Member(name) | Role::Entry(name), Widget::Text(_)) = (&field.role, &field.widget) else {
            return field.about.secret;
        };
        field.about.secret
            || self.read(|input| input.tool.as_ref().is_some_and(|tool| tool.secret_params.contains(name)))
            || self.names_secret(name)
    }

    fn names_secret(&self, name: &str) -> bool {
        is_secret_name(name) && !self.host.masking().exempt.iter().any(|exempt| exempt.eq_ignore_ascii_case(name))
    }

    /// Call it before the tool changes: a value that was typed as a secret stays one.
    pub(super) fn keep_secret_names(&self) {
        let mut names = self.scope().marked_names().to_vec();
        names.sort();
        names.dedup();
        self.write(|input| input.formerly_secret = names);
    }

    /// All that was entered, to be stored.
    pub(super) fn draft_without_secrets(&self) -> SavedDraft {
        let (scope, has_concealed_field) = (self.scope(), among(self.concealed()));
        let (mut masker, mut left_out) = (self.masker(), Vec::new());
        let (mut draft, mut typed_json) =
            self.read(|input| (input.form.draft(), input.json_fault().and_then(|_| input.typed_json.clone())));
        let mut clear_text = |at: &str, text: &mut String| {
            let cleared = self.unparsed_without_secrets(text);
            left_out.extend((cleared != *text).then(|| at.to_owned()));
            *text = cleared;
        };
        typed_json.iter_mut().for_each(|text| clear_text("", text));
        draft.edit_unparsed(clear_text);

        // Some of a draft's values have no field at present, which would conceal them.
        let is_concealed = |at: &str, value: &Value| {
            let name = at.rsplit('/').next().unwrap_or_default();
            let is_typed = value.as_str().is_some_and(|text| !text.is_empty());
            has_concealed_field(at, value) || (is_typed && self.names_secret(name))
        };
        draft.filter(|value| {
            let (kept, removed) = without_masked(&masker.mask_value(value, &mut scope.clone()), &is_concealed, None);
            left_out.extend(removed);
            kept
        });
        self.read(|input| {
            let fields: HashSet<_> = input.fields.iter().map(|field| &field.pointer).collect();
            left_out.retain(|at| fields.contains(at) || input.value.pointer(at).is_some());
            left_out.extend(input.secrets_to_enter());
            let mut seen = HashSet::new();
            left_out.retain(|at| seen.insert(at.clone()));
            let Draft { value, outline } = draft;
            SavedDraft {
                draft: input.form.is_touched().then_some(value),
                outline,
                left_out,
                typed_json,
                is_large: false,
            }
        })
    }

    /// JSON that cannot be parsed, masked as text and with its placeholders taken out.
    fn unparsed_without_secrets(&self, text: &str) -> String {
        let (mut masker, mut scope, options) = (self.masker_of_concealed(), self.scope(), self.host.masking());
        let names = [&options.names, scope.marked_names()].concat();
        masker.configure(&names, &options.exempt);
        let masked = masker.mask_text(text, &mut scope);
        let is_secret = |name: &str| names.iter().any(|own| own.eq_ignore_ascii_case(name)) || self.names_secret(name);
        let mut cleared = up_to_unmasked_secret(&masked, is_secret).to_owned();
        let found: Vec<_> = placeholders(&cleared).collect();
        found.into_iter().rev().for_each(|range| cleared.replace_range(range, ""));
        cleared
    }

    /// The input without its secrets, and their pointers. Personal data stays, as it does in the local log.
    pub(super) fn without_secrets(&self) -> (Value, Vec<String>) {
        let masked = self.read(|input| self.masker().mask_value(&input.value, &mut self.scope()));
        without_masked(&masked, &among(self.concealed()), None)
    }

    /// A call with this input, as code for the clipboard.
    pub(crate) fn cleared_code(&self) -> Cleared<String> {
        let params = self.masked_by_log(&self.read(|input| input.value.to_string()));
        let concealed = among(self.concealed());
        self.gate(Personal::Replace).json_in(&params, &mut self.scope()).map(|params| {
            let params = json::parse(&params).unwrap_or_default();
            call_as_code(&self.name, &without_masked(&params, &concealed, Some(STAND_IN)).0)
        })
    }

    /// The text of an answer to `params`, for the clipboard.
    pub(crate) fn cleared_answer(&self, answer: &Answer, params: &Value) -> Cleared<String> {
        let (mut gate, mut scope) = (self.gate(Personal::Replace), self.scope());
        // The answer may repeat a secret of the params.
        gate.json_in(&params.to_string(), &mut scope);
        let shown = match (&answer.result, &answer.thrown) {
            (Some(result), _) => result.clone(),
            (None, Some(thrown)) => Json::string(&thrown.stack.clone().unwrap_or_else(|| thrown.to_string())),
            (None, None) => Json::string(""),
        };
        let cleared = gate.json_in(&self.masked_by_log(shown.text()), &mut scope);
        cleared.map(|json| Json::parse(&json).and_then(|value| Some(value.as_str()?.into_owned())).unwrap_or(json))
    }

    /// The JSON text of an entry for `answer`, to show on the next page. Unless it is to be `whole`, it is only the verdict.
    pub(super) fn cleared_entry(&self, answer: &Answer, params: &Value, whole: bool) -> Cleared<String> {
        let mut entry = Entry {
            tool: self.name.clone(),
            status: match answer.verdict {
                Verdict::Succeeded | Verdict::Submitted | Verdict::ReportsFailure => Status::Ok,
                Verdict::Failed => Status::Error,
                Verdict::Cancelled => Status::Cancelled,
                Verdict::Interrupted => Status::Interrupted,
            },
            reports_failure: answer.verdict == Verdict::ReportsFailure,
            duration_ms: answer.duration_ms.unwrap_or_default(),
            ..Entry::default()
        };
        if whole {
            let result = answer.result.as_ref().map(Json::text).filter(|text| text.len() <= MAX_KEPT_RESULT_BYTES);
            (entry.params, entry.result) = (Some(params.clone()), result.and_then(|text| json::parse(text).ok()));
            answer.thrown.iter().for_each(|thrown| entry.set_thrown(thrown.clone()));
        }
        let entry = self.gate(Personal::Keep).call(entry, &self.scope());
        entry.map(|entry| serde_json::json!(Entry { params: None, ..entry }).to_string())
    }

    /// The pointers of the fields that hide what they hold.
    fn concealed(&self) -> Vec<String> {
        self.read(|input| {
            let filled = input.fields.iter().filter(|field| field.presence == Presence::Filled);
            filled.filter(|field| self.conceals(field)).map(|field| field.pointer.clone()).collect()
        })
    }

    /// Only the log knows the secrets of earlier calls, such as a token that a sign-in returned.
    fn masked_by_log(&self, json: &str) -> String {
        self.host.log().map_or_else(|| json.to_owned(), |log| log.mask_json(json, None))
    }

    fn gate(&self, personal: Personal) -> Gate {
        self.masker_of_concealed().gate(GateOptions { personal, ..GateOptions::default() })
    }

    /// A masker that knows what the concealed fields hold.
    fn masker_of_concealed(&self) -> Masker {
        let mut masker = self.masker();
        let concealed = self.concealed();
        self.read(|input| {
            concealed.iter().filter_map(|at| input.value.pointer(at)?.as_str()).for_each(|secret| masker.learn(secret));
        });
        masker
    }

    /// A masker of our own, since the log's must not learn what is half typed.
    fn masker(&self) -> Masker {
        let mut key = [0; 16];
        _ = window().crypto().and_then(|crypto| crypto.get_random_values_with_u8_array(&mut key));
        let (mut masker, options) = (Masker::new(key), self.host.masking());
        masker.configure(&options.names, &options.exempt);
        masker
    }

    fn scope(&self) -> Scope {
        self.read(|input| {
            let tool = input.tool.as_ref()?;
            let names = [&*tool.secret_params, &input.formerly_secret].concat();
            Some(Scope::for_descriptor(&tool.descriptor).with_names(names))
        })
        .unwrap_or_default()
    }
}

/// Broken syntax can hide a value from the masker, as in `"password": {"a": "x"`. So the text ends at the first secret name
/// that has an unmasked value.
fn up_to_unmasked_secret(masked: &str, is_secret: impl Fn(&str) -> bool) -> &str {
    let is_punctuation = |ch: char| ch.is_whitespace() || "\"'`:=,[]}".contains(ch);
    let mut start = 0;
    for member in masked.split_inclusive(['{', ',', '\n']) {
        let named = member.trim_start_matches(is_punctuation);
        let (name, value) = named.split_at(named.find(is_punctuation).unwrap_or(named.len()));
        let is_harmless = value.contains("\"\"") && value.chars().all(is_punctuation);
        if is_secret(name) && !is_harmless && placeholders(value).next().is_none() {
            return &masked[..start + member.len() - value.len()];
        }
        start += member.len();
    }
    masked
}

/// Tells by its pointer whether a value must go.
type IsConcealed<'a> = &'a dyn Fn(&str, &Value) -> bool;

fn among(pointers: Vec<String>) -> impl Fn(&str, &Value) -> bool {
    move |at, _| pointers.iter().any(|pointer| pointer == at)
}

/// `masked` without the values that were masked or cut, or are concealed; and their pointers.
/// A `stand_in` takes the place of each.
pub(super) fn without_masked(
    masked: &Value,
    is_concealed: IsConcealed,
    stand_in: Option<&str>,
) -> (Value, Vec<String>) {
    let mut remover = Remover { is_concealed, stand_in, removed: Vec::new() };
    let kept = remover.keep(masked, String::new());
    (kept.unwrap_or_else(|| Value::Object(Default::default())), remover.removed)
}

struct Remover<'a> {
    is_concealed: IsConcealed<'a>,
    stand_in: Option<&'a str>,
    removed: Vec<String>,
}

impl Remover<'_> {
    fn keep(&mut self, value: &Value, at: String) -> Option<Value> {
        let is_masked = |text: &str| placeholders(text).next().is_some() || is_cut(text);
        if (self.is_concealed)(&at, value) || value.as_str().is_some_and(is_masked) {
            self.removed.push(at);
            return self.stand_in.map(Value::from);
        }
        Some(match value {
            Value::Object(members) => {
                let members = members.iter().filter(|(name, _)| !is_masked(name));
                let mut keep = |name: &String, value| Some((name.clone(), self.keep(value, pointer::join(&at, name))?));
                members.filter_map(|(name, value)| keep(name, value)).collect()
            }
            // `null` keeps the items after a removed one in their places.
            Value::Array(items) => {
                let kept = items.iter().enumerate().map(|(index, item)| self.keep(item, format!("{at}/{index}")));
                kept.map(Option::unwrap_or_default).collect()
            }
            other => other.clone(),
        })
    }
}
