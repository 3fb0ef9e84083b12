//! A secret near its name in a sentence: `Your password is X`, `Invalid token 'X'`, `X is your code`.

use std::ops::Range;

use machvive_model::json;
use machvive_model::text::range_in;

use super::assignments::quoted;
use super::logins::ends_with_cue;
use super::{Found, Scan, word_start};
use crate::names::{Name, Role, is_about_signing_in};
use crate::randomness::is_mixed;
use crate::runs::{around, run_end};
use crate::secrecy::{Secrecy, is_digits, is_seed_phrase};
use crate::words::{WordList, listed};

/// How many words may lie between a name and its value.
const MAX_WORDS_BETWEEN: usize = 6;

/// Words after which a value follows.
static LINKS: WordList =
    WordList::new("is was are now reads as ist lautet est es é è era / - – — -> => → | 是 为 為 は 는 은 это");

const CONJUNCTIONS: [&str; 4] = [" and ", " but ", " so ", " which "];

/// Words that make what follows `password:` a remark about it.
static REMARKS: WordList = WordList::new(
    "a an the is was has have must should cannot can not no yes to of for in on at your this that it too very please see \
    use enter click choose try check same new old none null undefined true false required optional missing invalid valid \
    incorrect correct wrong unknown empty blank expected string str number value field flag option argument weak strong \
    medium good short long secure safe ok okay set reset sent hidden case mandatory here below ready private minimum",
);

/// Whether plain words after a password's name say something about it, and are not the password.
pub(super) fn is_remark(words: &str) -> bool {
    let count = words.split(' ').count();
    // `correct horse battery staple` begins as a remark might.
    let is_remark_word = |word: &str| REMARKS.has(word) && (count < 4 || word != "correct");
    let is_participle = count < 3 && ["ed", "ing", "ly", "ble", "ive"].iter().any(|ending| words.ends_with(ending));
    words.is_empty() || count < 12 && (words.split(' ').any(is_remark_word) || is_participle || !words.is_ascii())
}

impl Scan<'_> {
    /// A bare `code` is a one-time code in a sentence about signing in.
    pub(super) fn in_context(&self, Name { secrecy, role }: Name, word: Range<usize>) -> Secrecy {
        if secrecy > Secrecy::IfRandom || role != Role::Code {
            return secrecy;
        }
        let (before, after) = around(self.text, word.start, 64);
        let has_code = |text: &str| {
            text.split(|ch: char| !ch.is_ascii_alphanumeric()).any(|run| (3..=8).contains(&run.len()) && is_digits(run))
        };
        let previous = before.trim_end().rsplit(' ').next().unwrap_or_default();
        let is_other = listed("with error status exit promo discount coupon zip postal booking product", previous);
        let is_yours = before
            .to_ascii_lowercase()
            .rsplit(' ')
            .take(3)
            .any(|word| listed("your tu su seu votre ihr dein ваш Ваш", word))
            && !listed("confirmation order tracking reference", previous);
        let is_one_time = (has_code(after) || has_code(before))
            && !is_other
            && (is_yours || is_about_signing_in(before) || is_about_signing_in(after));
        if is_one_time { Secrecy::IfCode } else { secrecy }
    }

    /// A value that follows its name directly, or after a word such as `is`, in the same sentence.
    pub(super) fn after_label(&self, secrecy: Secrecy, label_end: usize) -> Option<Found> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let mut at = run_end(bytes, label_end, |byte| b"\"'*`)]".contains(&byte));
        let (mut previous, mut is_linked) = ("", text[..label_end].ends_with(':'));
        for index in 0..=MAX_WORDS_BETWEEN {
            let start = self.skip_gap(at, is_linked);
            if start == label_end && !is_linked && text[..start].ends_with(|ch| ch < '\u{3000}') {
                return None;
            }
            let may_be_value = index == 0 || is_linked;
            let quote = quoted(text, start).filter(|range| range.len() < 4096);
            let range = quote.clone().unwrap_or_else(|| start..self.value_end(secrecy.min(Secrecy::IfCode), start));
            let word = text.get(range.clone())?;
            // A script without spaces joins the link to the value.
            if let Some(link) = text[start..]
                .chars()
                .next()
                .filter(|ch| *ch >= '\u{3000}' && (LINKS.has(ch.encode_utf8(&mut [0; 4])) || *ch == '：'))
            {
                (at, is_linked) = (start + link.len_utf8(), true);
                continue;
            }
            let ends_sentence = text[range.end..].trim_start_matches(['.', '!']).is_empty()
                || text[range.end..].starts_with(['.', ',', '\n']);
            // With less around it to go by, only a long word is taken for a password.
            let is_long = word.len() >= 8 && !["tion", "ent", "ery", "ager"].iter().any(|end| word.ends_with(end));
            let ends_clause =
                ends_sentence || is_long && CONJUNCTIONS.iter().any(|next| text[range.end..].starts_with(next));
            let follows_login =
                index == 0 && is_long && ends_with_cue(&text[..word_start(text, label_end)]) && !is_linked;
            let is_plain_password = secrecy >= Secrecy::Password
                && (quote.is_some() && !text[at..start].contains(',')
                    || ends_clause && (follows_login || is_linked && listed("is to", previous) && word.len() > 3))
                && !is_remark(word.trim_end_matches('!'));
            if may_be_value && (is_plain_password || is_value_in_prose(secrecy, word, is_linked)) {
                let end = if quote.is_some() { range.end } else { self.value_end(secrecy, start) };
                return self.graded(secrecy, range.start..end);
            }
            if secrecy == Secrecy::Password
                && is_linked
                && let Some(phrase) = seed_phrase(text, start)
            {
                return Some(Found::sure(phrase));
            }
            at = run_end(json::prefix(text, range.end + 16).as_bytes(), range.end, |byte| byte > b' ' && byte != b'<');
            if word.is_empty() || text[..at].ends_with(['.', '?', ';']) || !text.is_char_boundary(at) {
                return None;
            }
            is_linked = LINKS.has(word)
                || text[..at].ends_with(':')
                || word == "to" && listed("set reset changed updated", previous)
                || word == "to" && index == 0 && secrecy >= Secrecy::Password;
            previous = word;
        }
        None
    }

    /// Skips spaces and tags, and after a link a line break or a code fence too.
    fn skip_gap(&self, mut at: usize, is_linked: bool) -> usize {
        for _ in 0..8 {
            let rest = json::prefix(&self.text[at..], 80);
            let trimmed = rest.trim_start_matches(|ch| {
                matches!(ch, ' ' | '\t' | ',' | '(' | '\u{a0}') || is_linked && matches!(ch, '\n' | '\r')
            });
            let is_tag = |tag: &&str| {
                listed(
                    "b i p em br br/ strong code span div td th dt dd pre key string",
                    tag.trim_start_matches('/').split(' ').next().unwrap_or_default(),
                )
            };
            let tag = trimmed.strip_prefix('<').and_then(|tag| Some(tag.split_once('>')?.0)).filter(is_tag);
            let markup = tag.map_or(if trimmed.starts_with("```") { 3 } else { 0 }, |tag| tag.len() + 2);
            at += rest.len() - trimmed.len() + markup;
            if markup == 0 {
                break;
            }
        }
        at
    }

    /// `482913 is your verification code`, `Use Xy7!abc as your password`.
    pub(super) fn before_label(&self, secrecy: Secrecy, label_start: usize) -> Option<Found> {
        let (before, _) = around(self.text, label_start, 120);
        let (lead, between) = [" is your ", " as your ", " is the ", " is not a valid "]
            .iter()
            .find_map(|link| before.rsplit_once(link))?;
        let value = lead.rsplit(' ').next()?.trim_matches(['"', '\'', '*', '`']);
        let is_value = between.matches(' ').count() <= 3 && is_value_in_prose(secrecy, value, true);
        self.graded(secrecy, range_in(self.text, value)).filter(|_| is_value)
    }
}

/// Prose asks more of a value than a field does, since any word may follow a name.
pub(super) fn is_value_in_prose(secrecy: Secrecy, word: &str, is_linked: bool) -> bool {
    let digits = word.bytes().filter(u8::is_ascii_digit).count();
    let is_number = digits > 0 && word.bytes().all(|byte| byte.is_ascii_digit() || b" -".contains(&byte));
    let is_snapshot_attribute = ["[ref=", "[level=", "[cursor="].iter().any(|start| word.starts_with(start));
    let is_address = word.contains("://") || is_place_in_source(word) || is_email(word);
    match secrecy {
        _ if is_address || is_snapshot_attribute => false,
        Secrecy::IfCode => {
            is_number && digits >= 3
                || is_mixed(word) && word.contains(char::is_numeric)
                || is_linked && digits > 0 && word.len() >= 5
        }
        Secrecy::Password | Secrecy::Marked => {
            is_mixed(word)
                || is_linked && digits > 0 && word.len() >= 4 && !word.starts_with(char::is_numeric)
                || is_number && digits >= 4 && !word.contains('-')
        }
        Secrecy::Always | Secrecy::UnlessOrdinary => word.len() >= 8 && is_mixed(word),
        Secrecy::IfMixed if word.len() >= 8 && word.contains(char::is_lowercase) => is_mixed(word),
        _ => Secrecy::IfOpaque.grade(word).is_some(),
    }
}

pub(super) fn is_email(word: &str) -> bool {
    word.rsplit_once('@').is_some_and(|(_, domain)| domain.contains('.'))
}

/// `app.js:12:5` or `Login.java:12`, as a stack frame has after a function's name.
fn is_place_in_source(word: &str) -> bool {
    let Some((file, _)) = word.rsplit_once(':').filter(|(_, line)| is_digits(line)) else { return false };
    let is_extension = |text: &str| (1..=6).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_lowercase());
    file.rsplit_once(':').is_some_and(|(_, line)| is_digits(line))
        || file.rsplit_once('.').is_some_and(|(_, ending)| is_extension(ending))
}

fn seed_phrase(text: &str, start: usize) -> Option<Range<usize>> {
    let run =
        json::prefix(&text[start..], 256).split(|ch: char| !ch.is_ascii_lowercase() && ch != ' ').next()?.trim_end();
    is_seed_phrase(run).then_some(start..start + run.len())
}
