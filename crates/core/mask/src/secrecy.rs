//! Weighs what a name says against what the value looks like.

use machvive_model::UNDEFINED;
use machvive_model::cut::is_cut;

use crate::names::is_password_label;
use crate::randomness::{is_mixed, is_random_token, is_uuid, looks_random};
use crate::words::{WordList, listed};
use crate::{is_placeholder, placeholders};

/// Single words that tell how a secret stands.
static STATES: WordList = WordList::new(
    "required optional missing unset set none null nil undefined true false ok valid expired revoked changed unchanged \
    updated hidden redacted masked removed enabled disabled configured string yes no oauth2 auth0 n/a",
);

/// Words that make a phrase a message about a secret.
static MESSAGES: WordList = WordList::new(
    "must should cannot required least characters invalid incorrect please enter match too missing expired changed \
    updated configured provided",
);

/// Which values are secret under a name, from the weakest name to the strongest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Secrecy {
    #[default]
    None,
    /// `key`, `signature`: a long random value that is no UUID.
    IfRandom,
    /// `session`: a random value.
    IfOpaque,
    /// `card`: twelve digits or more.
    IfCard,
    /// `credentials`, `cookie`: a value that mixes letters with digits or symbols.
    IfMixed,
    /// `pin`, `smsCode`: a short value with digits.
    IfCode,
    /// `token`: anything but a word, a quantity or the like.
    UnlessOrdinary,
    /// `apiKey`: anything but a message about it.
    Always,
    /// As `Always`, and in prose it may be a plain word or several.
    Password,
    /// A schema, an input's type or the user says so: anything.
    Marked,
}

/// How strong the evidence for a secret is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Grade {
    /// It is masked in its own call alone.
    Likely,
    /// Its echoes are masked in other calls too.
    Sure,
}

impl Secrecy {
    /// `None` if this string is no secret.
    pub fn grade(self, value: &str) -> Option<Grade> {
        if self == Self::None {
            return None;
        }
        let (scheme, value) = value.split_at(scheme_length(value));
        if value.is_empty() || is_placeholder(value) || is_cut(value) || value == UNDEFINED {
            return None;
        }
        let is_secret = match self {
            Self::Marked => true,
            _ if is_blanked(value) || value.len() <= 128 && is_reference(value) || STATES.has(value) => false,
            _ if is_seed_phrase(value) => return Some(Grade::Sure),
            Self::Password | Self::Always => !is_message(value) && !is_path(value),
            _ if placeholders(value).next().is_some() || is_public_format(value) => false,
            _ if !scheme.is_empty()
                && (is_mixed(value) || self >= Self::IfMixed && value.len() >= 12 && !value.contains(' ')) =>
            {
                true
            }
            Self::UnlessOrdinary => !is_ordinary(value),
            Self::IfCode => is_code(value),
            Self::IfMixed => is_mixed(value) || is_pair(value) || value.len() >= 4 && is_digits(value),
            Self::IfCard => {
                is_code(value)
                    && value.bytes().filter(u8::is_ascii_digit).count() >= 12
                    && !value.contains(char::is_alphabetic)
            }
            Self::IfOpaque => value.len() >= 12 && looks_random(value),
            Self::IfRandom | Self::None => {
                is_random_token(value) && !is_uuid(value) && !value.contains(['(', '{', ';', ':'])
            }
        };
        is_secret.then_some(if self == Self::IfRandom { Grade::Likely } else { Grade::Sure })
    }

    /// Whether this JSON number is a secret. Under most names, a number is a quantity.
    pub fn covers_number(self, number: &str) -> bool {
        let least_digits = match self {
            Self::Marked | Self::Password | Self::Always => return true,
            Self::IfCode => 3,
            Self::UnlessOrdinary => 6,
            Self::IfCard => 12,
            _ => return false,
        };
        number.len() >= least_digits && is_digits(number)
    }

    /// What holds for the members of an object that has this name, where their own names tell nothing.
    pub fn of_members(self) -> Self {
        match self {
            Self::Marked | Self::IfMixed => self,
            Self::Password | Self::Always => Self::UnlessOrdinary,
            Self::UnlessOrdinary | Self::IfCode | Self::IfOpaque => Self::IfRandom,
            Self::IfCard | Self::IfRandom | Self::None => Self::None,
        }
    }
}

/// The length of the `Bearer ` or `Basic ` before a credential, which is no secret and tells a reader much.
pub(crate) fn scheme_length(value: &str) -> usize {
    let length = value.bytes().take(10).take_while(u8::is_ascii_alphabetic).count();
    let is_scheme = value.as_bytes().get(length) == Some(&b' ')
        && listed("bearer basic token digest apikey key bot oauth negotiate ntlm ssws", &value[..length]);
    if is_scheme { length + 1 } else { 0 }
}

pub(crate) fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The page has hidden it already: `********`, `sk-…a1b2`, `[REDACTED]`.
fn is_blanked(value: &str) -> bool {
    value.len() <= 64
        && ["****", "•••", "…", "xxxx", "XXXX", "REDACTED", "[FILTERED]"].iter().any(|mark| value.contains(mark))
        || value.bytes().all(|byte| byte == b'*')
}

/// It names a secret that is kept elsewhere: `${DB_PASSWORD}`, `<your key>`, `YOUR_API_KEY`, `process.env.KEY`.
fn is_reference(value: &str) -> bool {
    let is_words = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphabetic() || b" _.-".contains(&byte));
    let brackets = [("${{", "}}"), ("${", "}"), ("{{", "}}"), ("<", ">"), ("{", "}"), ("%", "%"), ("", "()")];
    let variable = value.strip_prefix('$').filter(|name| name.len() > 3 && !name.contains(char::is_lowercase));
    let is_example = value.get(..5).is_some_and(|start| listed("your_ your-", start));
    brackets
        .iter()
        .any(|(open, close)| value.strip_prefix(open).and_then(|rest| rest.strip_suffix(close)).is_some_and(is_words))
        || variable.is_some_and(is_words)
        || is_example && is_words(value)
        || ["process.env", "os.environ", "os.getenv", "import.meta.env"].iter().any(|start| value.starts_with(start))
}

/// `Required`, `Must have at least 8 characters`.
fn is_message(value: &str) -> bool {
    let mut words = value.split([' ', '.', ',']);
    is_password_label(value) || value.contains(' ') && (words.any(|word| MESSAGES.has(word)) || value == "not set")
}

fn is_path(value: &str) -> bool {
    let is_plain = |part: &str| !looks_random(part) && !part.contains(['+', '=']);
    value.len() <= 256
        && ["/", "~/", "./"].iter().any(|start| value.starts_with(start))
        && value.matches('/').count() > 1
        && value.split('/').all(is_plain)
}

/// A URL, an e-mail address, a file, a date, an amount or a blockchain address. A URL's own secrets are found in it.
fn is_public_format(value: &str) -> bool {
    let ending = value.rsplit_once('.').map(|(_, ending)| ending).filter(|ending| (2..=4).contains(&ending.len()));
    let is_named_with_ending = ending.is_some_and(|ending| ending.bytes().all(|byte| byte.is_ascii_lowercase()));
    let is_date = matches!(value.as_bytes(), [b'1' | b'2', b'0' | b'9', _, _, b'-', b'0' | b'1', _, b'-', ..]);
    let is_amount =
        value.split_once('.').is_some_and(|(whole, rest)| is_digits(whole) && rest.split('.').all(is_digits));
    let is_address = value.len() == 42 && value.starts_with("0x");
    value.contains("://") && !value.contains("; ")
        || value.starts_with("data:")
        || value.starts_with("arn:")
        || is_named_with_ending && value.contains(['@', '/']) && !value.contains([':', '='])
        || is_path(value)
        || is_date
        || is_amount
        || is_address
}

/// What a lexer, a design system or an exchange calls a token.
fn is_ordinary(value: &str) -> bool {
    let first = value.trim_start_matches(['-', '$']).split(['.', '-', '/', '_']).next().unwrap_or_default();
    let is_of_design = value.starts_with("--")
        || listed("color colors spacing space font radius shadow size brand primary secondary gray", first);
    let is_word = value.chars().all(char::is_alphabetic) && value.chars().count() < 16;
    let is_ticker = value.len() <= 6 && value.contains(char::is_uppercase) && !value.contains(char::is_lowercase);
    !looks_random(value)
        && (is_word
            || is_of_design
            || is_ticker
            || value.starts_with("<|")
            || value.len() < 4
            || value.contains(' ') && !is_pair(value)
            || !value.contains(char::is_alphanumeric))
}

/// `482913`, `123 456`, `K7QF-29XA`, or something random.
fn is_code(value: &str) -> bool {
    let is_group = |group: &str| group.contains(|ch: char| ch.is_ascii_digit()) || !group.contains(char::is_lowercase);
    let has_digits =
        value.len() >= 3 && value.contains(|ch: char| ch.is_ascii_digit()) && value.split(' ').all(is_group);
    let is_letter_groups =
        value.len() >= 9 && value.split('-').all(|group| group.len() == value.find('-').unwrap_or(0));
    has_digits || is_letter_groups || looks_random(value)
}

/// `sid=abc; theme=dark` or `user:password`.
fn is_pair(value: &str) -> bool {
    let first = value.split([';', ' ']).next().unwrap_or_default();
    first.split_once(['=', ':']).is_some_and(|(name, value)| !name.is_empty() && value.len() >= 3)
}

/// Twelve or more small words in a row, as a wallet's recovery phrase has.
pub(crate) fn is_seed_phrase(text: &str) -> bool {
    let is_seed = |word: &str| {
        (3..=8).contains(&word.len())
            && word.bytes().all(|byte| byte.is_ascii_lowercase())
            && !listed("the and your", word)
    };
    text.split(' ').all(is_seed) && text.split(' ').count() >= 12
}
