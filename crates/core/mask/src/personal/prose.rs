//! Finds personal data in a text, by its shape or by the words before it.

use std::ops::Range;

use super::Kind;
use super::shapes::{self, words_of};
use crate::runs::{around, has_byte, run_end};

/// What was found.
pub(super) enum Mention {
    Of(Kind),
    /// Digit groups, which are personal if they repeat a known phone number.
    Digits,
    /// What follows `Name:`, which is a person's if the text has other personal data.
    SomeName,
}

/// What this word, after that one, announces.
fn announced(previous: &str, word: &str, next_gap: &str) -> Option<Kind> {
    let is_label = next_gap.contains([':', '=']);
    match word {
        "phone" | "tel" | "telephone" | "mobile" | "cell" | "fax" | "whatsapp" | "call" | "sms" | "phonenumber" => {
            Some(Kind::Phone)
        }
        "born" | "birth" | "dob" | "birthday" | "birthdate" | "dateofbirth" => Some(Kind::BirthDate),
        "passport" | "passportnumber" => Some(Kind::Document),
        "dear" | "dr" | "mr" | "mrs" | "ms" | "miss" if matches!(next_gap, " " | ". ") => Some(Kind::Name),
        "hi" | "hello" | "welcome" | "thanks" if next_gap == ", " || word == "hi" && next_gap == " " => {
            Some(Kind::Name)
        }
        "address" if is_label => Some(Kind::Street),
        "back" if previous == "welcome" => Some(Kind::Name),
        // `first name, last name` is a list of fields.
        "name" if next_gap.contains([',', ';', '/', '|']) => None,
        "name"
            if matches!(
                previous,
                "my" | "full" | "first" | "last" | "customer" | "passenger" | "guest" | "patient"
            ) =>
        {
            Some(Kind::Name)
        }
        "firstname" | "lastname" | "fullname" | "surname" | "customer" | "passenger" | "guest" | "patient"
        | "recipient" | "cardholder"
            if is_label =>
        {
            Some(Kind::Name)
        }
        _ => None,
    }
}

/// Reports each mention. They may overlap.
pub(super) fn scan(text: &str, report: &mut dyn FnMut(Range<usize>, Mention)) {
    // Every mention has one of these.
    let is_sign = |byte: u8| byte.is_ascii_uppercase() || byte.is_ascii_digit() || byte == b'@';
    if !has_byte(text, is_sign) && (text.is_ascii() || !text.contains(|ch: char| ch.is_uppercase() || ch.is_numeric()))
    {
        return;
    }
    let mut emails = memchr::memchr_iter(b'@', text.as_bytes()).filter_map(|sign| shapes::email(text, sign)).peekable();
    let (mut done, mut expected) = (0, None);
    let (mut previous, mut lower) = (String::new(), String::new());
    for word in words_of(text) {
        if let Some(email) = emails.next_if(|email| email.start < word.end) {
            done = done.max(email.end);
            display_name(text, email.start).into_iter().for_each(|name| report(name, Mention::Of(Kind::Name)));
            report(email, Mention::Of(Kind::Email));
        }
        if word.start < done {
            continue;
        }
        if let Some((range, mention)) = mention_at(text, word.clone(), expected) {
            (done, expected) = (if matches!(mention, Mention::Digits) { word.end } else { range.end }, None);
            report(range, mention);
            continue;
        }
        if let Some(name) = text[word.start..].strip_prefix("Name: ").map(|name| text.len() - name.len()) {
            shapes::person_name(text, name).into_iter().for_each(|end| report(name..end, Mention::SomeName));
        }
        std::mem::swap(&mut previous, &mut lower);
        lower.clear();
        lower.push_str(text.get(word.clone()).filter(|word| word.len() <= 16).unwrap_or_default());
        lower.make_ascii_lowercase();
        let gap = &text
            [word.end..run_end(text.as_bytes(), word.end, |byte| byte.is_ascii() && !byte.is_ascii_alphanumeric())];
        let is_filler = matches!(lower.as_str(), "is" | "on" | "at" | "me" | "us" | "number" | "no" | "date" | "was");
        expected = if is_filler { expected } else { announced(&previous, &lower, gap) }.filter(|_| !gap.contains('\n'));
    }
}

fn mention_at(text: &str, word: Range<usize>, expected: Option<Kind>) -> Option<(Range<usize>, Mention)> {
    let (start, first) = (word.start, &text[word.clone()]);
    if first.starts_with(char::is_lowercase) {
        return None;
    }
    let of = |kind, end: Option<usize>| end.map(|end| (start..end, Mention::Of(kind)));
    let announced = match expected {
        Some(Kind::BirthDate) => of(Kind::BirthDate, shapes::date(text, start)),
        Some(Kind::Street)
            if first.len() <= 5 && first.starts_with(char::is_numeric) && text[word.end..].starts_with(' ') =>
        {
            of(Kind::Street, shapes::person_name(text, word.end + 1))
        }
        Some(Kind::Name) => of(Kind::Name, shapes::person_name(text, start)),
        Some(Kind::Document) if first.len() >= 6 && first.contains(|ch: char| ch.is_ascii_digit()) => {
            of(Kind::Document, Some(word.end))
        }
        _ => None,
    };
    let digits = || {
        // Not the end of a longer number, an id or a path.
        let before = text[..start].trim_end_matches(['(', '+']);
        let is_inner = before.ends_with(['-', '.', '/', '_']) && !before.ends_with("..")
            || before.len() < start && before.ends_with(char::is_alphanumeric)
            || before.strip_suffix(' ').is_some_and(|before| {
                before.ends_with(|ch: char| ch.is_ascii_digit()) && !text[..start].ends_with(['(', '+'])
            });
        let groups = first.starts_with(|ch: char| ch.is_ascii_digit()).then(|| shapes::digit_groups(text, start))??;
        let is_announced = expected == Some(Kind::Phone) && shapes::date(text, start).is_none();
        let is_phone = is_announced || !is_inner && shapes::is_phone(&text[groups.clone()]);
        Some((groups, if is_phone { Mention::Of(Kind::Phone) } else { Mention::Digits }))
    };
    announced
        .or_else(|| of(Kind::Iban, shapes::iban(text, start)))
        .or_else(|| of(Kind::Street, shapes::street(text, word.clone())))
        .or_else(digits)
}

/// The two words before the address in `Ada Lovelace <ada@mail.com>`.
fn display_name(text: &str, email_start: usize) -> Option<Range<usize>> {
    let end = text[..email_start].strip_suffix(" <")?.len();
    let (before, _) = around(text, end, 60);
    let start = end - before.len() + before.rmatch_indices(' ').nth(1).map_or(0, |(space, _)| space + 1);
    (shapes::person_name(text, start) == Some(end)).then_some(start..end)
}

/// Whether the text holds an e-mail address.
pub fn has_email(text: &str) -> bool {
    memchr::memchr_iter(b'@', text.as_bytes()).any(|sign| shapes::email(text, sign).is_some())
}
