//! Tells a secret by the name of its field.

use machvive_model::json;

/// Each is one word, or neighbouring words joined.
const SECRET: &str = "password passwords passwd passphrase passcode pwd secret secrets token jwt bearer apikey apikeys \
    accesskey privatekey signingkey encryptionkey masterkey authkey licensekey subscriptionkey sessionkey authorization \
    authorisation credential credentials cookie cookies sessionid jsessionid phpsessid csrf xsrf otp totp onetimecode \
    verificationcode authcode mfacode recoverycode recoverycodes backupcode backupcodes securitycode securityanswer \
    mnemonic seedphrase recoveryphrase accesstokens refreshtokens authtokens apitokens cardnumber cardnum cardno \
    creditcard debitcard ccnumber ccnum cvv cvc csc ssn socialsecurity iban accountnumber cardpin pinnumber";

/// Also secret at the end of a longer word, as in `newpassword`.
const SECRET_ENDINGS: &str = "password secret token apikey cardnumber";

/// Secret only as the whole name: a `boardingPass` is none.
const SECRET_ALONE: &str = "pass pw pin newpin oldpin currentpin auth authheader";

/// A last word that makes the field something about the secret, as in `tokenCount`.
const ABOUT: &str = "count limit length size type kind name names label id url uri endpoint expiry expires expiration \
    at in ttl policy consent strength usage budget required enabled status symbol brand last four";

/// A first word that makes the field a quantity.
const QUANTITY: &str = "max min num total";

const PERSONAL: &str = "email emails phone phones phonenumber telephone tel mobile cellphone fax msisdn";

/// What a field's name says of its value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Kind {
    #[default]
    Plain,
    Secret,
    /// Secret where it is long and has no spaces: `tokens` may be a count, or words.
    SecretIfOpaque,
    Personal,
    /// `name` in `{"name": "Cookie", "value": …}`.
    Label,
    /// `value` in the same.
    Value,
}

/// The lower-case words of a name in any casing. Digits only separate words.
///
/// ```
/// assert_eq!(machvive_mask::words("userAPIKey_2"), ["user", "api", "key"]);
/// ```
pub fn words(name: &str) -> Vec<String> {
    let bytes = name.as_bytes();
    let is_letter = |byte: u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    let mut words = Vec::new();
    let mut start = 0;
    for at in 0..=bytes.len() {
        let byte = bytes.get(at).copied().unwrap_or(b' ');
        let new_word = at > start
            && byte.is_ascii_uppercase()
            && (!bytes[at - 1].is_ascii_uppercase() || bytes.get(at + 1).is_some_and(u8::is_ascii_lowercase));
        if new_word || !is_letter(byte) {
            if at > start {
                words.push(name[start..at].to_ascii_lowercase());
            }
            start = at + usize::from(!new_word);
        }
    }
    words
}

/// Whether `word` is one of a list's, which are separated by spaces.
pub(super) fn listed(list: &str, word: &str) -> bool {
    list.as_bytes().split(|byte| *byte == b' ').any(|item| item.eq_ignore_ascii_case(word.as_bytes()))
}

/// Whether up to four neighbouring words, joined, pass the test. It is also told whether they end the name.
fn any_phrase(words: &[String], test: &dyn Fn(&str, bool) -> bool) -> bool {
    (0..words.len()).any(|start| {
        let mut phrase = String::new();
        (start..words.len().min(start + 4)).any(|last| {
            phrase.push_str(&words[last]);
            test(&phrase, last + 1 == words.len())
        })
    })
}

fn built_in_kind(name: &str) -> Kind {
    let words = words(name);
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Kind::Plain };
    let (whole, about) = (words.concat(), listed(ABOUT, last));
    let is_secret = |phrase: &str, ends_name: bool| {
        (ends_name || !about)
            && (listed(SECRET, phrase) || SECRET_ENDINGS.split(' ').any(|ending| phrase.ends_with(ending)))
    };
    // The second look is for casings that split a word, such as `pASSWORd`.
    let secret = any_phrase(&words, &is_secret) || is_secret(&whole, true) || listed(SECRET_ALONE, &whole);
    match whole.as_str() {
        _ if listed(QUANTITY, first) => Kind::Plain,
        _ if secret => Kind::Secret,
        _ if last == "tokens" => Kind::SecretIfOpaque,
        _ if any_phrase(&words, &|phrase, _| !about && listed(PERSONAL, phrase)) => Kind::Personal,
        "name" | "key" | "field" | "header" => Kind::Label,
        "value" | "values" => Kind::Value,
        _ => Kind::Plain,
    }
}

/// Whether a field of this name holds a secret.
///
/// ```
/// use machvive_mask::is_secret_name;
///
/// assert!(is_secret_name("X-API-Key") && is_secret_name("newPassword"));
/// assert!(!is_secret_name("author") && !is_secret_name("max_tokens"));
/// ```
pub fn is_secret_name(name: &str) -> bool {
    built_in_kind(name) == Kind::Secret
}

const CACHE_SLOTS: usize = 2048;

/// The built-in names with the user's own. Verdicts are cached, since a large result repeats a few keys many times.
#[derive(Clone, Default)]
pub(super) struct Names {
    added: Vec<String>,
    exempt: Vec<String>,
    cache: Vec<(Box<str>, Kind)>,
}

impl Names {
    pub fn new(added: &[String], exempt: &[String]) -> Self {
        let joined = |names: &[String]| names.iter().map(|name| words(name).concat()).collect();
        Self { added: joined(added), exempt: joined(exempt), cache: Vec::new() }
    }

    pub fn exempt(&self) -> &[String] {
        &self.exempt
    }

    pub fn is_secret(&mut self, name: &str) -> bool {
        self.kind(name) == Kind::Secret
    }

    pub fn suggests_secret(&mut self, name: &str) -> bool {
        self.kind(name) == Kind::Secret
    }

    pub fn without_cache(&self) -> Self {
        Self { added: self.added.clone(), exempt: self.exempt.clone(), cache: Vec::new() }
    }

    #[inline]
    pub fn kind(&mut self, name: &str) -> Kind {
        // Keys are short, so this is quicker than a hasher that takes eight bytes at a time.
        let slot =
            name.bytes().fold(0_usize, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into())) % CACHE_SLOTS;
        match self.cache.get(slot) {
            Some((cached, kind)) if **cached == *name => *kind,
            _ => self.judge(name, slot),
        }
    }

    #[cold]
    fn judge(&mut self, name: &str, slot: usize) -> Kind {
        let name = json::prefix(name, 256);
        let plain = json::unescape(name);
        let words = words(&plain);
        let kind = if self.exempt.contains(&words.concat()) {
            Kind::Plain
        } else if any_phrase(&words, &|phrase, _| self.added.iter().any(|added| added == phrase)) {
            Kind::Secret
        } else {
            built_in_kind(&plain)
        };
        self.cache.resize(CACHE_SLOTS, Default::default());
        self.cache[slot] = (name.into(), kind);
        kind
    }
}
