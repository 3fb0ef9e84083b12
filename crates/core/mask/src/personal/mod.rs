//! Replaces personal data with stand-ins that keep its format.

mod beginnings;
mod carried;
mod fields;
mod page_text;
mod people;
mod prose;
mod shapes;
mod stand_in;
mod text;

use machvive_model::json;
use machvive_model::text::Edits;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use siphasher::sip::SipHasher24;

use crate::containers::{Container, Member, for_each_container, is_json};
use crate::gate::{Place, Tally};
use crate::part::Part;
use crate::records::{Control, Rewrite, Subject};
use crate::words::{listed, words};
use carried::Carried;
use fields::Field;
pub use fields::is_personal_name;
pub use people::People;
pub use prose::has_email;
use stand_in::StandIns;
pub use stand_in::{is_stand_in, stand_ins};
use text::{Seen, Spot};

/// Beyond so many, the verdicts on field names are forgotten.
const MAX_CACHED_FIELDS: usize = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Kind {
    Email,
    Phone,
    Name,
    Street,
    BirthDate,
    /// The number of a passport, a licence or the like.
    Document,
    Iban,
}

impl Kind {
    fn in_words(self) -> &'static str {
        match self {
            Self::Email => "An e-mail address",
            Self::Phone => "A phone number",
            Self::Name => "A person's name",
            Self::Street => "A street address",
            Self::BirthDate => "A birth date",
            Self::Document => "The number of an identity document",
            Self::Iban => "A bank account",
        }
    }
}

/// Replaces the personal data of one file.
pub(crate) struct Replacer {
    stand_ins: StandIns,
    seen: Seen,
    carried: Carried,
    /// What this step typed, in lower case and as it leaves, if that has personal data.
    typed: Option<(String, String)>,
    exempt: Vec<String>,
    fields: FxHashMap<Box<str>, Field>,
    /// Whether each tool is about a person.
    tools: FxHashMap<String, bool>,
    place: Place,
    /// Whether the pass only learns what is personal, and counts nothing.
    is_learning: bool,
    pub replaced: Tally,
    /// The value behind each stand-in, where a gate has asked for them.
    pub originals: Option<FxHashMap<String, String>>,
}

impl Replacer {
    /// `exempt` has the joined words of the field names that are never personal.
    pub fn new(hasher: SipHasher24, exempt: &[String]) -> Self {
        Self {
            stand_ins: StandIns::new(hasher),
            seen: Seen::default(),
            carried: Carried::default(),
            typed: None,
            exempt: exempt.to_vec(),
            fields: FxHashMap::default(),
            tools: FxHashMap::default(),
            place: Place::default(),
            is_learning: false,
            replaced: Tally::default(),
            originals: None,
        }
    }

    /// Runs a pass whose only purpose is to learn.
    pub fn learn(&mut self, pass: impl FnOnce(&mut Self)) {
        self.is_learning = true;
        pass(self);
        self.is_learning = false;
    }

    /// Goes up with each personal value that is new.
    pub fn learnt(&self) -> usize {
        self.seen.len()
    }

    fn field(&mut self, name: &str) -> Field {
        if let Some(field) = self.fields.get(name) {
            return *field;
        }
        if self.fields.len() == MAX_CACHED_FIELDS {
            self.fields.clear();
        }
        let plain = json::unescape(json::prefix(name, 256));
        let field = if self.exempt.contains(&words(&plain).concat()) { Field::Plain } else { fields::field(&plain) };
        self.fields.insert(name.into(), field);
        field
    }

    /// The kind of a member's value, by its own name, its object's, and the members beside it.
    fn kind_of(&mut self, member: &Member, container: &Container) -> Option<Kind> {
        let outer = container.path.last().map_or(Field::Plain, |key| self.field(key));
        let is_item = member.key.is_empty();
        match (if is_item { outer } else { self.field(member.key) }, outer) {
            (Field::Is(kind), _) | (Field::Part | Field::Value, Field::Is(kind)) => Some(kind),
            (Field::Line, Field::Is(Kind::Street) | Field::Person | Field::Details) => Some(Kind::Street),
            (Field::Line, _) if is_item => {
                container.path.iter().any(|key| self.field(key) == Field::Is(Kind::Street)).then_some(Kind::Street)
            }
            (Field::Person, _) => json::unquoted(member.value).filter(|text| is_full_name(text)).map(|_| Kind::Name),
            (Field::Name, _) if !is_item && self.is_person(container, outer) => Some(Kind::Name),
            (Field::Value, _) if !is_item => {
                let labels = container
                    .members
                    .iter()
                    .take(32)
                    .filter(|other| listed("name key field label type id selector", other.key));
                labels.filter_map(|label| json::unquoted(label.value)).find_map(|label| match self.field(label) {
                    Field::Is(kind) => Some(kind),
                    Field::Name => Some(Kind::Name),
                    _ => None,
                })
            }
            _ => None,
        }
    }

    fn is_about_a_person(&mut self) -> bool {
        let tool = &self.place.subject;
        self.tools
            .get(tool)
            .copied()
            .unwrap_or_else(|| *self.tools.entry(tool.clone()).or_insert(fields::is_about_a_person(tool)))
    }

    fn is_person(&mut self, container: &Container, outer: Field) -> bool {
        let members = &container.members[..container.members.len().min(64)];
        // A shop has a name, a phone and an address too.
        let is_thing = |member: &Member| match member.key {
            "@type" => member.value != "\"Person\"",
            key => listed("value price sku rating cuisine openingHours hours website stars", key),
        };
        let is_personal = |field| matches!(field, Field::Is(kind) if kind != Kind::Street);
        let is_of_tool = container.path.is_empty() && self.is_about_a_person();
        let has_sign =
            matches!(outer, Field::Person | Field::Details | Field::Name | Field::Is(Kind::Street | Kind::Name))
                || is_of_tool
                || members.iter().any(|member| member.value == "\"Person\"" || is_personal(self.field(member.key)));
        has_sign && !members.iter().any(is_thing)
    }

    /// The new JSON text of a string or a number.
    fn member(&mut self, member: &Member, container: &Container) -> Option<String> {
        let spot = Spot { path: container.path, key: member.key };
        if let Some(string) = json::string(member.value) {
            let kind = self.kind_of(member, container);
            let new = if is_json(&string) {
                self.json(self.place.part, &string)
            } else if !string.contains(char::is_alphabetic) && self.field(member.key) == Field::Reference {
                self.echoes(&string, spot)
            } else {
                self.value(&string, kind, spot)
            };
            return new.map(|new| json::quote(&new));
        }
        member.value.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
        match self.kind_of(member, container) {
            Some(Kind::BirthDate) if member.value.len() <= 2 => {
                self.seen.remember(Kind::BirthDate, member.value);
                Some("2".to_owned())
            }
            kind @ (None | Some(Kind::Phone | Kind::Document | Kind::BirthDate)) if member.value.len() >= 7 => {
                self.value(member.value, kind, spot).filter(|new| new.parse::<u64>().is_ok() && !new.starts_with('0'))
            }
            _ => None,
        }
    }
}

fn is_full_name(text: &str) -> bool {
    text.contains(' ') && shapes::person_name(text, 0) == Some(text.len())
}

impl Rewrite for Replacer {
    fn begin(&mut self, subject: Subject) {
        self.place.begin(subject);
        self.typed = None;
    }

    fn json(&mut self, part: Part, text: &str) -> Option<String> {
        self.place.part = part;
        let mut edits = Edits::default();
        for_each_container(text, &mut |container| {
            for member in container.members {
                // A map may be keyed by people; a key that is one word is a field's name.
                if member.key.contains(['@', ' ', '+'])
                    && let Some(key) =
                        self.value(&json::unescape(member.key), None, Spot { path: container.path, key: "" })
                {
                    edits.replace(text, member.key, json::escape(&key));
                }
                self.member(member, container).into_iter().for_each(|new| edits.replace(text, member.value, new));
            }
        });
        edits.apply(text)
    }

    fn across_runs(&mut self, runs: &mut [String]) {
        self.replace_across_runs(runs);
    }

    fn typed(&mut self, value: &str, control: &Control) -> Option<String> {
        self.place.part = Part::TypedValue;
        let by_name = control.names.iter().find_map(|name| match self.field(name) {
            Field::Is(kind) => Some(kind),
            Field::Name if name.to_ascii_lowercase().contains("name") => Some(Kind::Name),
            _ => None,
        });
        let spot = Spot { path: &[], key: control.names.first().unwrap_or(&"") };
        let new = self.value(value, control.input.and_then(fields::of_input).or(by_name), spot)?;
        self.typed = Some((value.to_lowercase(), new.clone()));
        Some(new)
    }

    /// A descriptor is the developer's text. Only what the file has shown to be somebody's is replaced in it.
    fn descriptor(&mut self, text: &str) -> Option<String> {
        self.place.part = Part::ToolDescriptor;
        let mut edits = Edits::default();
        for_each_container(text, &mut |container| {
            let is_data = |key: &&str| listed("default const enum examples example", key);
            for member in container.members {
                let Some(string) = json::string(member.value) else { continue };
                let spot = Spot { path: container.path, key: member.key };
                let new = if container.path.iter().chain([&member.key]).any(is_data) {
                    let property = container.path.iter().rfind(|key| !is_data(key)).map(|key| self.field(key));
                    let kind =
                        if let (Some(Field::Is(kind)), "default") = (property, member.key) { Some(kind) } else { None };
                    self.value(&string, kind, spot)
                } else {
                    (!container.path.is_empty() || member.key != "name").then(|| self.echoes(&string, spot)).flatten()
                };
                new.into_iter().for_each(|new| edits.replace(text, member.value, json::quote(&new)));
            }
        });
        edits.apply(text)
    }
}
