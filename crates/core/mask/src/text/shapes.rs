//! Tells a secret by how it looks. Each function is given the index just after a clue.

use std::ops::Range;

use crate::randomness::{is_mixed, looks_random};
use crate::runs::{is_dotted_word, is_word, run_end, run_start, without_full_stop};

/// Prefixes that only a service's keys have.
const KEY_PREFIXES: &str = "sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- xoxb- \
    xoxp- xoxa- xoxr- xoxs- xapp- shpat_ shpss_ shpca_ dop_v1_ sk-ant- sk-proj- lin_api_ dckr_pat_ GOCSPX- ya29. AIza";

/// Prefixes that other things have too, so what follows must look random.
const SHORT_PREFIXES: &str = "sk- sk_ npm_ hf_ gsk_ pypi- sbp_ xai- ntn_ figd_ glsa_ secret_ pat_ SG. hvs.";

pub(super) fn prefixed_key(text: &str, at: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = run_start(bytes, at - 1, |byte| byte.is_ascii_alphanumeric());
    let rest = &bytes[start..];
    // Most clues are ordinary snake_case, which this turns away before the lists are read.
    if at - start > 7 || !rest.get(..14)?.iter().all(|byte| is_dotted_word(*byte)) {
        return None;
    }
    let word = &text[start..start + run_end(&rest[..rest.len().min(80)], 0, is_dotted_word)];
    let prefix_in = |list: &'static str| list.split(' ').find(|prefix| word.starts_with(prefix));
    let is_key = if let Some(prefix) = prefix_in(KEY_PREFIXES) {
        word.len() >= prefix.len() + if prefix.len() >= 8 { 6 } else { 16 }
    } else if let Some(prefix) = prefix_in(SHORT_PREFIXES) {
        let is_long = |run: &str| run.len() >= 20 || run.len() >= 12 && looks_random(run);
        word.len() >= prefix.len() + 16 && word[prefix.len()..].split(['-', '_', '.']).any(is_long)
    } else {
        let id = word.trim_end_matches('.');
        prefix_in("AKIA ASIA").is_some()
            && id.len() == 20
            && !id.contains(['0', '1', '8', '9'])
            && !id.contains(char::is_lowercase)
            || word.starts_with("AKIA") && id.len() >= 20 && !id[..20].contains(char::is_lowercase)
            || is_live_key(word)
    };
    let part_of_key = if prefix_in("SG. ya29. hvs.").is_some() { is_dotted_word } else { is_word };
    is_key.then(|| without_full_stop(bytes, start..run_end(bytes, start, part_of_key)))
}

/// `acme_live_…`, as many services write their keys after Stripe. A publishable one is no secret, nor is a checkout's id.
fn is_live_key(word: &str) -> bool {
    let parts = ["_live_", "_secret_", "_sk_", "_pat_"].iter().find_map(|middle| word.split_once(middle));
    parts.is_some_and(|(service, key)| !matches!(service, "pk" | "cs") && key.len() >= 16 && looks_random(key))
}

pub(super) fn jwt(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let header_end = run_end(&bytes[..bytes.len().min(at + 4096)], at, is_word);
    let next_part = |end: usize| (bytes.get(end) == Some(&b'.')).then(|| run_end(bytes, end + 1, is_word));
    let mut end = next_part(next_part(header_end).filter(|_| header_end - at >= 7)?)?;
    // An encrypted one has five parts.
    while let Some(further) = next_part(end).filter(|further| further - end > 8) {
        end = further;
    }
    Some(at - 3..end)
}

/// What follows `Bearer ` or `Basic `; `at` is after that word.
pub(super) fn after_scheme(text: &str, at: usize, is_bearer: bool) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let start = Some(at + 1).filter(|_| bytes.get(at) == Some(&b' '))?;
    let end = run_end(bytes, start, |byte| is_dotted_word(byte) || b"~+/=|".contains(&byte));
    let range = without_full_stop(bytes, start..end);
    let token = &text[range.clone()];
    let is_token = if is_bearer {
        is_mixed(token)
            || token.len() >= 16 && !token.starts_with("YOUR")
            || token.len() >= 6 && token.contains(char::is_numeric)
    } else {
        token.len() >= 12 && token.len().is_multiple_of(4) && looks_random(token)
    };
    is_token.then_some(range)
}

pub(super) fn private_key(text: &str, at: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let label_end = run_end(bytes, at, |byte| byte.is_ascii_uppercase() || byte == b' ');
    text[at..label_end].contains("PRIVATE KEY").then(|| {
        let footer = text[at..].split_once("-----END").map_or(text.len(), |(body, _)| at + body.len() + 8);
        let footer_end = run_end(bytes, footer, |byte| byte.is_ascii_uppercase() || byte == b' ');
        run_start(bytes, at - 3, |byte| byte == b'-')..run_end(bytes, footer_end, |byte| byte == b'-')
    })
}

/// A bcrypt or Argon2 hash, against which guesses can be tested; `at` is after its first three characters.
pub(super) fn password_hash(text: &str, at: usize) -> Option<Range<usize>> {
    let (bytes, start) = (&text.as_bytes()[..text.len().min(at + 256)], at - 3);
    let is_base64 = |byte: u8| byte.is_ascii_alphanumeric() || b"./+".contains(&byte);
    if let [b'$', b'2', _, b'$', b'0'..=b'3', b'0'..=b'9', b'$', ..] = bytes[start..] {
        return (run_end(bytes, start + 7, is_base64) >= start + 60).then_some(start..start + 60);
    }
    if !bytes[start..].starts_with(b"$argon2") {
        return None;
    }
    let end = run_end(bytes, start, |byte| is_base64(byte) || b"$=,".contains(&byte));
    let hash = text[start..end].trim_end_matches(['.', ',']);
    (hash.matches('$').count() >= 4 && hash.len() >= 48).then_some(start..start + hash.len())
}

/// The `P:` field of a Wi-Fi QR code's text, `WIFI:T:WPA;S:Home;P:X;;`; `at` is after a sign.
pub(super) fn wifi_password(text: &str, at: usize) -> Option<Range<usize>> {
    if !text[..at].ends_with(";P:") && !text[..at].ends_with("WIFI:P:") {
        return None;
    }
    let (before, after) = crate::runs::around(text, at, 256);
    let mut is_escaped = false;
    let is_end = |ch: char| {
        let is_end = ch == ';' && !is_escaped;
        is_escaped = ch == '\\' && !is_escaped;
        is_end
    };
    before.contains("WIFI:").then(|| at..at + after.find(is_end).unwrap_or(after.len()))
}

/// A secret that has many digits: a card number, a US social security number, a Telegram bot's token.
/// `at` is after its first nine characters.
pub(super) fn number(text: &str, at: usize) -> Option<Range<usize>> {
    let (bytes, start) = (text.as_bytes(), at - 9);
    if bytes[start + 1] == b'-' {
        let start = start.checked_sub(2)?;
        let is_apart = |byte: Option<&u8>| !byte.is_some_and(|byte| is_word(*byte));
        let is_issued = matches!(bytes[start..at], [b'0'..=b'8', b'0'..=b'9', _, _, _, _, b'-', ..]);
        let is_ssn = is_issued && is_apart(bytes.get(start.wrapping_sub(1))) && is_apart(bytes.get(at));
        return (is_ssn && !follows_identifier(text, start)).then_some(start..at);
    }
    if bytes[at..].starts_with(b":AA") {
        let end = run_end(bytes, at + 1, is_word);
        return (end - at > 30).then(|| run_start(bytes, at, |byte| byte.is_ascii_digit())..end);
    }
    card(bytes, start).filter(|_| !follows_identifier(text, start))
}

/// Whether the words before a number say that it is an order's, a parcel's or the like.
fn follows_identifier(text: &str, at: usize) -> bool {
    let (before, _) = crate::runs::around(text, at, 24);
    crate::names::names_identifier(before.trim_end_matches([' ', '#', ':', '=', '/', '"']))
}

/// A card number that starts at `start`, whole or in groups, and is not part of a longer number or an id.
pub(crate) fn card(bytes: &[u8], start: usize) -> Option<Range<usize>> {
    let continues = |near: usize, far: usize| match bytes.get(near) {
        Some(b'.') => bytes.get(far).is_some_and(u8::is_ascii_digit),
        near => near.is_some_and(u8::is_ascii_alphanumeric),
    };
    if continues(start.wrapping_sub(1), start.wrapping_sub(2)) {
        return None;
    }
    let separator = bytes.get(start + 4).filter(|byte| matches!(byte, b' ' | b'-'));
    let (mut digits, mut count, mut at) = ([0; 19], 0, start);
    loop {
        let group = at;
        while let Some(digit) = bytes.get(at).filter(|byte| byte.is_ascii_digit()) {
            *digits.get_mut(count)? = digit - b'0';
            count += 1;
            at += 1;
        }
        // Without groups, 14 digits are more often a barcode.
        if is_card_number(&digits[..count]) && !continues(at, at + 1) && at - start > 14 {
            return Some(start..at);
        }
        if at - group < 4 || separator.is_none() || bytes.get(at) != separator {
            return None;
        }
        at += 1;
    }
}

/// An issuer's prefix and length, and the Luhn checksum.
fn is_card_number(digits: &[u8]) -> bool {
    let prefix = digits.iter().take(4).fold(0, |sum, digit| sum * 10 + u32::from(*digit));
    let issued = matches!(
        (prefix, digits.len()),
        (4000..=4999, 16 | 19)
            | (2200..=2204 | 2221..=2720 | 5100..=5599, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6011 | 6200..=6299 | 6440..=6599, 16..=19)
    );
    let weigh = |(place, digit): (usize, &u8)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit };
    issued && digits.iter().rev().enumerate().map(weigh).sum::<u8>() % 10 == 0
}
