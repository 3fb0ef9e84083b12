//! What a name says. Its last noun decides: a `pricePerToken` is a price, and a `tokenIndex` an index.

use super::vocabulary::*;
use super::{Name, Role};
use crate::secrecy::Secrecy;
use crate::words::{listed, words};

pub(super) fn judge(name: &str, words: &[String]) -> Name {
    let role = role(words);
    // In prose, `is` and `show` are only the words that came before.
    let is_no_data = words.len() > 1 && NOT_DATA.has(&words[0]) && !name.contains(' ');
    if is_no_data || words.iter().any(|word| word == "per") {
        return Name { secrecy: Secrecy::None, role: if role == Role::Plain { Role::About } else { role } };
    }
    match by_last_noun(words) {
        Some(Secrecy::None) => Name { secrecy: Secrecy::None, role: Role::About },
        Some(secrecy) => {
            Name { secrecy, role: if matches!(role, Role::About | Role::Identifier) { Role::Plain } else { role } }
        }
        None if matches!(role, Role::Plain | Role::Part) => Name { secrecy: by_other_words(words), role },
        None => Name { secrecy: Secrecy::None, role },
    }
}

fn role(words: &[String]) -> Role {
    let Some(last) = words.last() else { return Role::Plain };
    match words.concat().as_str() {
        "value" | "values" | "val" | "v" | "input" | "response" | "text" | "content" | "defaultvalue" | "newvalue"
        | "oldvalue" | "currentvalue" | "answer" | "secretstring" | "stringvalue" | "parametervalue" => Role::Value,
        "name" | "field" | "k" | "attribute" | "question" | "fieldname" | "header" | "label" | "selector"
        | "locator" | "element" | "target" | "type" | "inputtype" | "autocomplete" | "placeholder" | "param"
        | "parameter" | "parameterkey" | "path" | "variable" | "setting" | "property" => Role::Label,
        "code" | "codes" | "código" | "код" => Role::Code,
        "key" => Role::Key,
        "id" => Role::Id,
        "new" | "old" | "current" | "next" | "confirm" | "confirmation" | "repeat" | "again" | "data" | "result"
        | "raw" | "plain" | "plaintext" | "hash" | "number" | "digits" | "words" | "phrase" => Role::Part,
        "user" | "username" | "login" | "email" | "account" | "host" | "ssid" => Role::Login,
        "securityquestion" => Role::SecurityQuestion,
        "columns" | "headers" | "rawheaders" | "fields" => Role::Names,
        "pass" => Role::Pass,
        "pincode" => Role::PinCode,
        "city" | "district" | "street" => Role::Place,
        "secret" | "issecret" | "sensitive" | "issensitive" | "masked" | "secured" => Role::Switch,
        _ if listed("errors labels placeholders messages hints translations strings validation", last) => Role::Wording,
        _ if listed("url uri link", last) && GRANTS.occurs_in(words) => Role::Link,
        _ if IDENTIFIERS.ends(words) => Role::Identifier,
        _ if ABOUT.has(last) => Role::About,
        _ => Role::Plain,
    }
}

/// `Some(Secrecy::None)` for a name that sounds secret and is known not to be, such as `nextPageToken`.
fn by_last_noun(all: &[String]) -> Option<Secrecy> {
    let end = all.iter().rposition(|word| !NEUTRAL.has(word))? + 1;
    let words = &all[..end];
    let (last, before) = words.split_last()?;
    let modifier = before.last().map_or("", String::as_str);
    // Joined, for casings that split a word, such as `pASSWORd`.
    let whole = words.concat();
    let ends_with = |endings: &[&str]| endings.iter().any(|ending| whole.ends_with(ending));
    if PASSWORDS.ends(words) || ends_with(&PASSWORD_ENDINGS) {
        return Some(if VERBS.has(modifier) { Secrecy::IfMixed } else { Secrecy::Password });
    }
    if SECRETS.ends(words) || ends_with(&SECRET_ENDINGS) {
        return Some(Secrecy::Always);
    }
    if CODES.ends(words) || ends_with(&CODE_ENDINGS) {
        return Some(if listed("map gpio led drop location", modifier) { Secrecy::None } else { Secrecy::IfCode });
    }
    // A noun may be joined to its modifier, as in `accesstoken`.
    let modifier_of = |noun: &str| {
        let joined = last.strip_suffix(noun).or_else(|| last.strip_suffix('s')?.strip_suffix(noun))?;
        Some(if joined.is_empty() { modifier } else { joined })
    };
    let is_bare = |noun: &str| last == noun;
    Some(match (modifier_of("token"), modifier_of("key"), modifier_of("code"), modifier_of("pass")) {
        (Some(kind), ..) if SECRET_TOKENS.has(kind) => Secrecy::Always,
        (Some(kind), ..) if CURSORS.has(kind) => Secrecy::None,
        (Some(kind), ..) if COINS.has(kind) => Secrecy::IfRandom,
        (Some(_), ..) if !last.ends_with('s') => Secrecy::UnlessOrdinary,
        (_, Some(kind), ..) if SECRET_KEYS.has(kind) => Secrecy::IfMixed,
        (_, Some(kind), ..) if PUBLIC_KEYS.has(kind) => Secrecy::None,
        (_, _, Some(kind), _) if SECRET_CODES.has(kind) => Secrecy::IfCode,
        (.., Some(kind)) if SECRET_PASSES.has(kind) => Secrecy::Password,
        _ if is_bare("pass") => {
            if TICKET_PASSES.has(modifier) {
                Secrecy::None
            } else {
                Secrecy::IfMixed
            }
        }
        _ if words[0] == "code" && SIGNING_IN.has(last) => Secrecy::IfCode,
        _ if CREDENTIALS.ends(words) => Secrecy::IfMixed,
        _ if SESSIONS.ends(words) => Secrecy::IfOpaque,
        _ if listed("card cards pan cc", last) => Secrecy::IfCard,
        _ if is_bare("key") || whole == "code" || HINTS.ends(words) => Secrecy::IfRandom,
        _ => return None,
    })
}

/// For a name such as `password_db` or `tokenForUpload`, whose last word tells nothing.
fn by_other_words(words: &[String]) -> Secrecy {
    if PASSWORDS.occurs_in(words)
        || words.iter().any(|word| PASSWORD_ENDINGS.iter().any(|ending| word.contains(ending)))
    {
        Secrecy::IfMixed
    } else if SECRETS.occurs_in(words) || words.iter().any(|word| word == "token") {
        Secrecy::IfOpaque
    } else {
        Secrecy::None
    }
}

/// What a tool's name or a control's label says of the value that it takes, as `set_password` or `Enter your PIN` do.
pub(crate) fn of_purpose(purpose: &str) -> Secrecy {
    let words = words(purpose);
    let is_about = words.last().is_some_and(|last| ABOUT.has(last) && !listed("in on at", last))
        || words.first().is_some_and(|verb| listed("search find", verb));
    match by_last_noun(&words) {
        _ if is_about => Secrecy::None,
        _ if PASSWORDS.occurs_in(&words) => Secrecy::Password,
        Some(secrecy @ (Secrecy::Password | Secrecy::Always | Secrecy::IfCode)) => secrecy,
        _ if CODES.occurs_in(&words) || words.contains(&"code".into()) && is_about_signing_in(purpose) => {
            Secrecy::IfCode
        }
        Some(secrecy) => secrecy.min(Secrecy::IfOpaque),
        None => Secrecy::None,
    }
}

/// Whether a text speaks of signing in, so that a bare `code` in it is a one-time code.
pub(crate) fn is_about_signing_in(text: &str) -> bool {
    let words = words(text);
    SIGNING_IN.occurs_in(&words) && !OTHER_CODES.occurs_in(&words)
}

/// Whether a text is just a word for a password, perhaps with one before it, as a form's label is.
pub(crate) fn is_password_label(text: &str) -> bool {
    let is_label = text.len() <= 32
        && text.starts_with(char::is_uppercase)
        && text.chars().all(|ch| ch.is_alphabetic() || ch == ' ');
    let words = if is_label { words(text) } else { Vec::new() };
    PASSWORDS.has(&words.concat())
        || text.contains(' ')
            && words.len() == 2
            && listed("new confirm current your", &words[0])
            && PASSWORDS.ends(&words)
}

/// Whether a field of this name holds a secret as a rule.
///
/// ```
/// use machvive_mask::is_secret_name;
///
/// assert!(is_secret_name("X-API-Key") && is_secret_name("newPassword"));
/// assert!(is_secret_name("SigningCAKey") && is_secret_name("SSNumber"));
/// assert!(!is_secret_name("author") && !is_secret_name("max_tokens") && !is_secret_name("nextPageToken"));
/// ```
pub fn is_secret_name(name: &str) -> bool {
    let words = words(name);
    judge(name, &words).secrecy >= Secrecy::IfMixed && by_last_noun(&words).is_some()
        || words.ends_with(&["session".into(), "id".into()])
}

/// Whether these words end in one such as `order` or `tracking number`.
pub(crate) fn names_identifier(text: &str) -> bool {
    text.ends_with(char::is_alphabetic) && IDENTIFIERS.ends(&words(text))
}

/// Whether a segment of a URL's path says that what follows grants access, as `reset-password` does.
pub(crate) fn grants_access(segment: &str) -> bool {
    GRANTS.occurs_in(&words(segment))
}
