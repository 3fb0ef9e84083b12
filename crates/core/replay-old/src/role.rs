//! Tells a generated value from one that merely coincides, by its looks and by the names around it.

use crate::diff::pointer::field_names;
use crate::diff::{Why, volatile};
use machvive_mask::{self as mask, words};

const ID_WORDS: &[&str] = &["cursor", "etag", "guid", "handle", "id", "nonce", "ref", "reference", "token", "uuid"];
/// These also name things that are no ids: `countryCode`, `sortKey`, `pageNumber`.
const LOOSE_ID_WORDS: &[&str] = &["code", "confirmation", "hash", "key", "no", "number", "session", "slug", "ticket"];
const LIST_WORDS: &[&str] = &["entries", "hits", "items", "records", "rows"];
/// Words that say nothing of what an id stands for.
const FILLER: &[&str] = &[
    "a",
    "add",
    "by",
    "cancel",
    "complete",
    "confirm",
    "content",
    "create",
    "created",
    "data",
    "delete",
    "edit",
    "find",
    "get",
    "i",
    "list",
    "new",
    "open",
    "prepare",
    "read",
    "remove",
    "result",
    "save",
    "search",
    "set",
    "start",
    "structured",
    "submit",
    "text",
    "the",
    "to",
    "update",
    "with",
    "your",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    /// `total`, `query`.
    Plain,
    /// A word of a sentence, named only by the word before it: "order 42", but also "total 42".
    Prose,
    Loose,
    Id,
}

/// What a value is called where it stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    naming: Naming,
    /// The name's last word: `id` in `orderId`.
    noun: String,
    /// What it belongs to: `order` in `orderId`, in `/order/id`, and in the `id` of `get_order`.
    subjects: Vec<String>,
}

impl Role {
    /// The role of a whole field's value.
    pub fn of_field(tool: &str, pointer: &str) -> Self {
        let mut names = field_names(pointer);
        let mut name = names.next().unwrap_or_default();
        let noun = name.pop().map(singular).unwrap_or_default();
        let mut parent = names.next().unwrap_or_default();
        // The `items` of `list_todos` are todos.
        if matches!(parent.as_slice(), [only] if LIST_WORDS.contains(&only.as_str())) {
            parent.extend(words(tool));
        }
        let owners = [name, parent, words(tool)];
        let subjects = owners.into_iter().map(subjects).find(|found| !found.is_empty()).unwrap_or_default();
        // What `create_order` answers with, when that is one bare value, is the order's id.
        let is_created = matches!(noun.as_str(), "" | "text") && words(tool).iter().any(|word| word == "create");
        Self { naming: naming(&noun, if is_created { Naming::Prose } else { Naming::Plain }), noun, subjects }
    }

    /// The role of a word in a text, given the text before it.
    pub fn after(text: &str) -> Self {
        let mut nearest = text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty());
        let mut name = nearest.find(|word| *word != "is").map(words).unwrap_or_default();
        let noun = name.last().cloned().map(singular).unwrap_or_default();
        let naming = naming(&noun, if text.ends_with('#') { Naming::Id } else { Naming::Prose });
        if ID_WORDS.contains(&&*noun) || naming == Naming::Loose {
            name.pop();
            if name.is_empty() {
                name = nearest.next().map(words).unwrap_or_default();
            }
        }
        Self { naming, noun, subjects: subjects(name) }
    }

    /// Whether `value`, which a result held in this role, is the same thing when it turns up in the role `later`.
    pub fn hands_over(&self, value: &str, later: &Self) -> bool {
        let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
        let both = self.naming.min(later.naming);
        is_distinctive(value)
            || (both == Naming::Id && value.len() >= 4 && (has_digit || self.noun == later.noun))
            || (both == Naming::Loose && value.len() >= if has_digit { 4 } else { 8 })
            || (self.naming == Naming::Id && has_digit && value.len() >= 5)
            || (later.naming == Naming::Id && value.len() >= 6 && (self.naming == Naming::Prose || self.noun == "text"))
            || self.is_akin(later, has_digit)
    }

    /// Whether the names alone tie the two, as they must for a value like `1`.
    fn is_akin(&self, later: &Self, has_digit: bool) -> bool {
        let share_subject = self.subjects.iter().any(|subject| later.subjects.contains(subject));
        let same_noun = self.noun == later.noun;
        match (self.naming, later.naming) {
            (Naming::Id, Naming::Id) => {
                let is_bare = later.subjects.is_empty() || (self.subjects.is_empty() && same_noun);
                share_subject || is_bare || (same_noun && self.noun != "id")
            }
            (Naming::Id, _) => self.subjects.contains(&later.noun) || (later.naming == Naming::Loose && share_subject),
            (Naming::Prose, Naming::Id | Naming::Loose) | (Naming::Loose, _) => {
                has_digit && share_subject && later.naming != Naming::Plain
            }
            _ => false,
        }
    }

    /// Whether any later role could take `value` over. It spares keeping track of every `1` in a result.
    pub fn may_hand_over(&self, value: &str) -> bool {
        self.naming != Naming::Plain || value.len() >= 6
    }
}

fn naming(noun: &str, otherwise: Naming) -> Naming {
    if ID_WORDS.contains(&noun) {
        Naming::Id
    } else if LOOSE_ID_WORDS.contains(&noun) {
        Naming::Loose
    } else {
        otherwise
    }
}

fn subjects(words: Vec<String>) -> Vec<String> {
    words.into_iter().map(singular).filter(|word| !FILLER.contains(&word.as_str())).collect()
}

fn singular(mut word: String) -> String {
    if word.ends_with('s') {
        word.pop();
    }
    word
}

/// Whether a value looks generated under any name: `x7Kq2mPz`, `ORD-10423`, but not `iphone15`, `129900` or a date.
fn is_distinctive(value: &str) -> bool {
    if value.contains(char::is_whitespace) || value.len() < 6 {
        return false;
    }
    if mask::is_placeholder(value) {
        return true;
    }
    if let Some(span) = volatile::spans(value).first() {
        return span.why != Why::Timestamp;
    }
    let switches = |is_first: fn(&u8) -> bool, is_second: fn(&u8) -> bool| {
        value.as_bytes().windows(2).filter(|pair| is_first(&pair[0]) && is_second(&pair[1])).count()
    };
    let (letter, digit) = (u8::is_ascii_alphabetic, u8::is_ascii_digit);
    let has_serial =
        value.as_bytes().windows(4).any(|run| run.iter().all(digit)) && value.as_bytes().iter().any(letter);
    has_serial
        || switches(letter, digit) + switches(digit, letter) >= 3
        || switches(u8::is_ascii_lowercase, u8::is_ascii_uppercase) * 5 >= value.len().max(15)
}
