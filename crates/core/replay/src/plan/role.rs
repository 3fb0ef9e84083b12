//! Tells a generated value from one that merely coincides, by its looks and by the names around it.

use machvive_mask::{self as mask, words};

use crate::expect::{random, times};
use crate::values::field_names;

const ID_WORDS: &[&str] = &["cursor", "etag", "guid", "handle", "id", "nonce", "ref", "reference", "token", "uuid"];
/// These also name things that are no ids: `countryCode`, `sortKey`, `pageNumber`.
const LOOSE_ID_WORDS: &[&str] = &["code", "confirmation", "hash", "key", "no", "number", "session", "slug", "ticket"];
const LIST_WORDS: &[&str] = &["entries", "hits", "items", "records", "rows"];
/// Words that say nothing of what an id stands for.
const FILLER: &str = "a add by cancel complete confirm content create created data delete edit find get i list new \
    open prepare read remove result save search set start structured submit text the to update with your";
/// What even a tool that only reads makes afresh for each call.
const PER_CALL: &str = "call correlation event invocation req request seq sequence span trace";
/// What a flow commonly creates.
const CREATED: &str = "appointment booking cart case comment confirmation draft invoice issue job note order payment \
    post receipt reservation return session task ticket todo tracking transaction";
/// What is there before a flow begins.
const CATALOGUED: &str = "category country flight hotel isbn model plan product room seat sku store variant vin";

pub(super) fn lists(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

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
pub(crate) struct Role {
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
            || self.hands_over_letters(value, later)
            || self.is_akin(later, has_digit)
    }

    /// An id of letters alone, such as `QWHZKD`, looks like a word, so its names must help.
    fn hands_over_letters(&self, value: &str, later: &Self) -> bool {
        let is_code = random::is_unpronounceable(value) || value.bytes().all(|byte| byte.is_ascii_uppercase());
        let (least, most) = (self.naming.min(later.naming), self.naming.max(later.naming));
        let is_named = most >= Naming::Loose || self.is_created() || later.is_created();
        let names_agree = least >= Naming::Loose && most == Naming::Id;
        value.len() >= 5 && value.bytes().all(|byte| byte.is_ascii_alphabetic()) && (names_agree || is_code && is_named)
    }

    fn is_about(&self, list: &str) -> bool {
        self.subjects.iter().chain([&self.noun]).any(|word| lists(list, word))
    }

    /// Whether it is called an id: `orderId`, `#17`, `ticketNumber`, but not `statusCode`.
    pub fn is_id(&self) -> bool {
        let is_sequence = matches!(self.noun.as_str(), "seq" | "sequence");
        self.naming == Naming::Id || (self.naming == Naming::Loose && self.is_created()) || is_sequence
    }

    /// Whether it is about a thing that flows create, such as an order.
    pub fn is_created(&self) -> bool {
        self.is_about(CREATED)
    }

    /// Whether the name is itself that of such a thing: `booking`, but not `bookingTotal`.
    pub fn names_created(&self) -> bool {
        lists(CREATED, &self.noun)
    }

    /// Whether even a tool that only reads may issue it, as a cursor or the id of a cart.
    pub fn is_issued(&self) -> bool {
        lists("cursor etag handle nonce token", &self.noun) || self.is_about("cart quote session") || self.is_per_call()
    }

    /// Whether it is about the call itself, as a `requestId` is.
    pub fn is_per_call(&self) -> bool {
        self.is_id() && self.is_about(PER_CALL)
    }

    /// Whether it is about a thing that no flow creates, such as a product.
    pub fn is_catalogued(&self) -> bool {
        self.is_about(CATALOGUED) && !self.is_created()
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
            (Naming::Prose, Naming::Prose) => has_digit && share_subject && self.is_created(),
            _ => false,
        }
    }

    /// Whether any later role could take `value` over. It spares keeping track of every `1` in a result.
    pub fn may_hand_over(&self, value: &str) -> bool {
        self.naming != Naming::Plain || value.len() >= 5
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
    words.into_iter().map(singular).filter(|word| !lists(FILLER, word)).collect()
}

fn singular(mut word: String) -> String {
    if word.ends_with('s') {
        word.pop();
    }
    word
}

/// Whether a value looks generated under any name: `x7Kq2mPz`, `ORD-10423`, but not `iphone15`, `129900` or a date.
pub(super) fn is_distinctive(value: &str) -> bool {
    if mask::is_placeholder(value) || mask::is_stand_in(value) {
        return true;
    }
    if value.contains(char::is_whitespace) || value.len() < 6 || times::is_date_or_time(value) {
        return false;
    }
    if random::is_uuid(value) || (value.len() >= 12 && random::is_unpronounceable(value)) {
        return true;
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
