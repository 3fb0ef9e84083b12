//! A password after a user's name and a slash: `log in as ada / X`, `login ada/X`.

use machvive_model::json;
use machvive_model::text::range_in;

use super::assignments::quoted;
use super::prose::{is_email, is_value_in_prose};
use super::{Found, Scan};
use crate::randomness::is_mixed;
use crate::runs::{around, is_dotted_word};
use crate::secrecy::Secrecy;
use crate::words::listed;

const CUES: [&str; 6] = ["log in", "logged in", "login", "sign in", "signed in", "credentials"];
const LINKS: [&str; 6] = [" as", " with", " using", " is", " are", ":"];

/// Before a slash, these name a way to sign in or begin a path.
const NOT_USERS: &str = "google github microsoft apple facebook sso saml oauth oauth2 oidc email phone sms api auth \
    src app page pages step error failed";

/// Whether the text ends in words about signing in, such as `Logged in as`.
pub(super) fn ends_with_cue(text: &str) -> bool {
    let lead = around(text, text.len(), 32).0.trim_end().to_ascii_lowercase();
    let verb = LINKS.iter().find_map(|link| lead.strip_suffix(link)).unwrap_or(&lead);
    CUES.iter().any(|cue| verb.ends_with(cue))
}

/// `lead` is the text before `user`. `Sign in with Google / Office365` names no user.
fn names_user(lead: &str, user: &str) -> bool {
    (!user.starts_with(char::is_uppercase) || lead.trim_end().ends_with(" as")) && ends_with_cue(lead)
}

impl Scan<'_> {
    /// `log in as admin / X`, `ada@shop.test / X`; `at` is after the slash.
    pub(super) fn after_user(&self, at: usize) -> Option<Found> {
        let before = around(self.text, at, 96).0.strip_suffix(" /")?;
        let (lead, user) = before.rsplit_once(' ').unwrap_or(("", before));
        let names_user = names_user(lead, user);
        if !names_user && !is_email(user) {
            return None;
        }
        let range = quoted(self.text, at + 1).unwrap_or_else(|| at + 1..self.value_end(Secrecy::Password, at + 1));
        let value = self.text.get(range.clone())?;
        // After an address alone, a phone number or an order's code is as likely.
        let is_value = is_value_in_prose(Secrecy::Password, value, true)
            && (names_user || value.len() >= 8 && value.contains(char::is_lowercase) && is_mixed(value));
        self.graded(Secrecy::Password, range).filter(|_| is_value)
    }

    /// `login ada/X`; `at` is after a word that may end a cue. Without spaces, it must not be a path or a date.
    pub(super) fn joined_pair(&self, at: usize) -> Option<Found> {
        let near = json::prefix(&self.text[at..], 200);
        let pair = near.split(' ').take(3).find(|word| word.contains('/'))?;
        let lead = &self.text[..range_in(self.text, pair).start];
        let (user, rest) = pair.trim_start_matches(['`', '"', '\'', '(']).split_once('/')?;
        let is_name = user.starts_with(char::is_alphabetic)
            && (is_email(user) || user.bytes().all(is_dotted_word) && !has_ending(user))
            && !listed(NOT_USERS, user);
        let value = rest.split(['`', '"', '\n', '<']).next()?.trim_end_matches(['.', ',', ';', ':', '\'', ')']);
        let is_password = is_mixed(value) && !value.contains(['/', '?', '=']) && !has_ending(value);
        (is_name && is_password && names_user(lead, user))
            .then(|| self.graded(Secrecy::Password, range_in(self.text, value)))?
    }
}

/// As a file's name or a host's has.
fn has_ending(word: &str) -> bool {
    let is_ending = |text: &str| (2..=4).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_lowercase());
    word.rsplit_once('.').is_some_and(|(_, ending)| is_ending(ending))
}
