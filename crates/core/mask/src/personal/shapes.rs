//! Tells personal data by how it looks. Each function reads what starts at an index, and gives the index after it.

use std::ops::Range;

use crate::runs::{is_word, run_end, run_start, without_full_stop};
use crate::words::listed;

pub(super) const MONTHS: &str = "january february march april may june july august september october november december \
    jan feb mar apr jun jul aug sep sept oct nov dec";

/// Words that follow a street's own name.
const STREET_ENDINGS: &str = "street st road rd avenue ave boulevard blvd lane ln drive dr court ct terrace place pl \
    square way parkway pkwy highway close crescent circle gardens row grove mews trail";
/// Words that come before it.
const STREET_OPENINGS: &str = "rue avenue boulevard chemin allée impasse calle avenida rua viale piazza";
/// Endings of a street's name that is written as one word.
const STREET_SUFFIXES: [&str; 9] = ["straße", "strasse", "str", "weg", "gasse", "allee", "platz", "straat", "gatan"];
const STREET_DETAILS: &str =
    "apt apartment suite ste flat unit floor po box n s e w north south east west de du des la le da do del via str";

/// A word of an address that tells nothing about whose it is.
pub(super) fn is_street_word(word: &str) -> bool {
    [STREET_ENDINGS, STREET_OPENINGS, STREET_DETAILS].iter().any(|list| listed(list, word))
}

/// The runs of letters and digits.
pub(super) fn words_of(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + text[at..].find(char::is_alphanumeric)?;
        at = text[start..].find(|ch: char| !ch.is_alphanumeric()).map_or(text.len(), |length| start + length);
        Some(start..at)
    })
}

/// The next few words from `start`, while only a short separator lies between them.
fn following(text: &str, start: usize) -> impl Iterator<Item = (&str, usize)> {
    let rest = machvive_model::json::prefix(&text[start..], 120);
    let mut end = 0;
    words_of(rest).map_while(move |word| {
        let gap = &rest[std::mem::replace(&mut end, word.end)..word.start];
        matches!(gap, "" | " " | "-" | "'" | "’" | ". ").then(|| (&rest[word.clone()], start + word.end))
    })
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase)
}

/// The address around the `@` at this index.
pub(super) fn email(text: &str, sign: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let is_accented = |ch: char| ch.is_alphabetic() && ch < '\u{2000}';
    let local = text[..sign]
        .chars()
        .rev()
        .take(64)
        .take_while(|ch| is_accented(*ch) || ch.is_ascii_digit() || "._+-'".contains(*ch));
    let start = sign - local.map(char::len_utf8).sum::<usize>();
    let start = run_end(bytes, start, |byte| b".'".contains(&byte));
    let in_domain = |ch: &char| is_accented(*ch) || ch.is_ascii_digit() || ".-".contains(*ch);
    let length: usize = text[sign + 1..].chars().take(255).take_while(in_domain).map(char::len_utf8).sum();
    let domain = without_full_stop(bytes, sign + 1..sign + 1 + length);
    let (_, top_level) = text[domain.clone()].rsplit_once('.')?;
    let is_file = listed("png jpg jpeg gif svg webp avif js mjs jsx ts tsx css json html wasm", top_level);
    let is_address = top_level.len() >= 2 && top_level.chars().all(char::is_alphabetic) && !is_file;
    (start < sign && is_address && !text[..start].ends_with("//")).then_some(start..domain.end)
}

/// Whether an address is in a domain that is reserved for tests, or is a company's and no person's.
pub(super) fn is_nobodys(email: &str) -> bool {
    let (local, domain) = email.rsplit_once('@').unwrap_or_default();
    let domain = [".", &domain.to_ascii_lowercase()].concat();
    let reserved = [".example.com", ".example.net", ".example.org", ".example", ".test", ".invalid", ".localhost"];
    reserved.iter().any(|ending| domain.ends_with(ending)) || listed("noreply no-reply support sales help git", local)
}

/// Digits in groups, as in a phone number: at most 15 of them.
pub(super) fn digit_groups(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = run_start(bytes, start, |byte| byte == b'(' || byte == b'+').max(start.saturating_sub(2));
    let (mut end, mut digits) = (start, 0);
    loop {
        let group = run_end(&bytes[..bytes.len().min(end + 3)], end, |byte| b" ()+-./".contains(&byte));
        let group_end = run_end(&bytes[..bytes.len().min(group + 16)], group, |byte| byte.is_ascii_digit());
        let gap = &text[end..group];
        let joins = end == start || gap.len() == 1 || gap.contains(['(', ')']);
        // After ten digits, a lone digit belongs to the sentence.
        let is_stray = digits >= 10 && gap == " " && group_end - group == 1;
        if group_end == group || !joins || is_stray || digits + group_end - group > 15 {
            break;
        }
        digits += group_end - group;
        end = group_end;
    }
    let continues = bytes.get(end).is_some_and(|byte| byte.is_ascii_alphanumeric() && *byte != b'x');
    let start = start + usize::from(bytes[start] == b'(' && !text[start..end].contains(')'));
    (digits >= 7 && !continues).then_some(start..end)
}

/// Whether digit groups are a phone number by their layout alone.
pub(super) fn is_phone(number: &str) -> bool {
    let groups: Vec<_> = number.split(|ch: char| !ch.is_ascii_digit()).map(str::len).filter(|size| *size > 0).collect();
    let digits: usize = groups.iter().sum();
    match groups[..] {
        [_, _] if number.contains('.') => false,
        _ if number.starts_with('+') => digits >= 9 || digits == 8 && groups.len() > 1,
        [3, 3, 4] => !number.contains('/') && !number.starts_with('1'),
        [1, 3, 3, 4] => number.starts_with('1'),
        [2..=5, _, ..] => {
            let is_national =
                number.trim_start_matches('(').starts_with('0') && (10..=12).contains(&digits) && groups != [4; 3];
            is_national && (groups == [2; 5] || date(number, 0).is_none()) && groups.iter().all(|size| *size >= 2)
        }
        _ => false,
    }
}

/// An IBAN with a valid checksum, whole or in groups of four.
pub(super) fn iban(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let [b'A'..=b'Z', b'A'..=b'Z', b'0'..=b'9', b'0'..=b'9', ..] = bytes[start..] else { return None };
    let (mut at, mut compact, mut found) = (start, String::new(), None);
    while compact.len() < 34 {
        let end =
            run_end(&bytes[..bytes.len().min(at + 35)], at, |byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        compact.push_str(&text[at..end]);
        if end > at && (15..=34).contains(&compact.len()) && iban_remainder(&compact) == 1 {
            found = Some(end);
        }
        if end - at != 4 || bytes.get(end) != Some(&b' ') {
            break;
        }
        at = end + 1;
    }
    found.filter(|end| !bytes.get(*end).is_some_and(|byte| is_word(*byte)))
}

/// 1 for a valid IBAN.
pub(super) fn iban_remainder(iban: &str) -> u32 {
    let digits = || iban.chars().filter_map(|ch| ch.to_digit(36));
    digits()
        .skip(4)
        .chain(digits().take(4))
        .fold(0, |rest, digit| (rest * if digit < 10 { 10 } else { 100 } + digit) % 97)
}

/// A day, a month and a year in any order, with the month as a number or an English word.
pub(super) fn date(text: &str, start: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let (mut at, mut sizes) = (start, Vec::new());
    loop {
        let end = match run_end(bytes, at, |byte| byte.is_ascii_digit()) {
            end if end > at => end,
            _ => Some(run_end(bytes, at, |byte| byte.is_ascii_alphabetic()))
                .filter(|end| listed(MONTHS, &text[at..*end]))?,
        };
        sizes.push(if bytes[at].is_ascii_digit() { end - at } else { 2 });
        if sizes.len() == 3 {
            return matches!(sizes[..], [4, 1 | 2, 1 | 2] | [1 | 2, 1 | 2, 2 | 4]).then_some(end);
        }
        let separators =
            ["st ", "nd ", "rd ", "th ", "st, ", "nd, ", "rd, ", "th, ", ", ", ". ", "-", "/", ".", " ", "年", "月"];
        at = end + separators.iter().find(|separator| text[end..].starts_with(**separator))?.len();
    }
}

/// `221B Baker Street`, `12 rue Victor Hugo` or `Hauptstraße 5`.
pub(super) fn street(text: &str, first: Range<usize>) -> Option<usize> {
    let word = &text[first.clone()];
    let is_house_number = |word: &str| word.len() <= 5 && word.starts_with(|ch: char| ch.is_ascii_digit());
    let mut rest = following(text, first.end);
    if is_capitalised(word) && listed(STREET_OPENINGS, word) {
        let name = rest.take(5).take_while(|(word, _)| !word.starts_with(char::is_lowercase) || is_street_word(word));
        return name.skip(1).find(|(word, _)| is_house_number(word)).map(|(_, end)| end);
    }
    if !is_house_number(word) {
        let is_street =
            is_capitalised(word) && STREET_SUFFIXES.iter().any(|end| word.len() > end.len() && word.ends_with(end));
        return is_street.then(|| rest.next())?.filter(|(number, _)| is_house_number(number)).map(|(_, end)| end);
    }
    text[first.end..].starts_with(' ').then_some(())?;
    let (second, _) = rest.next()?;
    if listed(STREET_OPENINGS, second) {
        let name = rest.take(5).take_while(|(word, _)| is_capitalised(word) || is_street_word(word));
        return name.filter(|(word, _)| is_capitalised(word)).last().map(|(_, end)| end);
    }
    let is_named = |word: &str| is_capitalised(word) || word.ends_with("th") && is_house_number(word);
    is_named(second).then_some(())?;
    rest.take(3)
        .take_while(|(word, _)| is_named(word))
        .find(|(word, _)| listed(STREET_ENDINGS, word))
        .map(|(_, end)| end)
}

/// Up to four capitalised words, with particles such as `van` between them.
pub(super) fn person_name(text: &str, start: usize) -> Option<usize> {
    let is_particle = |word: &str| listed("van von der den de la del di da bin al", word);
    let is_part =
        |(word, _): &(&str, usize)| is_capitalised(word) && word.chars().all(char::is_alphabetic) || is_particle(word);
    let mut end = None;
    for (word, word_end) in following(text, start).take(5).take_while(is_part) {
        end = if is_capitalised(word) { Some(word_end) } else { end };
        // Only an initial or a title has a full stop inside a name.
        if text[word_end..].starts_with('.') && word.chars().count() > 1 && !listed("mr mrs ms dr prof", word) {
            break;
        }
    }
    end
}
