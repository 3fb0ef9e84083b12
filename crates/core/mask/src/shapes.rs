//! Tells a secret by how it looks. Each function is given the index just after a clue.

use std::ops::Range;

/// Prefixes of keys that services hand out.
const KEY_PREFIXES: &str = "sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- \
    xoxb- xoxp- xoxa- xoxr- xoxs- xapp- npm_ hf_ gsk_ pypi- shpat_ shpss_ dop_v1_ sbp_ SG. ya29. AKIA ASIA AIza";

/// The first index from `at` whose byte fails the test.
pub(super) fn run_end(bytes: &[u8], at: usize, test: fn(u8) -> bool) -> usize {
    at + bytes.iter().skip(at).take_while(|byte| test(**byte)).count()
}

/// The start of the run of at most 64 passing bytes that ends at `end`.
pub(super) fn run_start(bytes: &[u8], end: usize, test: fn(u8) -> bool) -> usize {
    end - bytes[..end].iter().rev().take(64).take_while(|byte| test(**byte)).count()
}

pub(super) fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-')
}

fn is_dotted_word(byte: u8) -> bool {
    is_word(byte) || byte == b'.'
}

/// Leaves out the full stop that ends a sentence.
pub(super) fn without_full_stop(bytes: &[u8], mut range: Range<usize>) -> Range<usize> {
    while range.end > range.start && bytes[range.end - 1] == b'.' {
        range.end -= 1;
    }
    range
}

/// Whether it is more likely made by a machine than a phrase with hyphens.
fn looks_random(text: &[u8]) -> bool {
    text.iter().any(u8::is_ascii_digit) || text.split(|byte| !byte.is_ascii_alphabetic()).any(|word| word.len() >= 16)
}

pub(super) fn prefixed_key(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let start = run_start(bytes, at - 1, |byte| byte.is_ascii_alphanumeric());
    let rest = &bytes[start..];
    // Most clues are ordinary snake_case, which this turns away before the list is read.
    if at - start > 7 || !rest.get(..14)?.iter().all(|byte| is_dotted_word(*byte)) {
        return None;
    }
    let prefix = KEY_PREFIXES.as_bytes().split(|byte| *byte == b' ').find(|prefix| rest.starts_with(prefix))?;
    let part_of_key = if prefix.ends_with(b".") { is_dotted_word } else { is_word };
    let sample = &rest[prefix.len()..run_end(&rest[..rest.len().min(80)], 0, part_of_key)];
    let is_key = match prefix {
        b"AKIA" | b"ASIA" => sample.len() >= 16 && !sample[..16].iter().any(u8::is_ascii_lowercase),
        _ => sample.len() >= if prefix.len() >= 8 { 6 } else { 16 } && looks_random(sample),
    };
    is_key.then(|| without_full_stop(bytes, start..run_end(bytes, start, part_of_key)))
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

pub(super) fn bearer(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    bytes.get(at.checked_sub(7)?..at).filter(|word| word.eq_ignore_ascii_case(b"bearer "))?;
    let end = run_end(bytes, at, |byte| is_dotted_word(byte) || b"~+/=|".contains(&byte));
    let token = without_full_stop(bytes, at..end);
    let is_prose = token.len() < 16 && bytes[token.clone()].iter().skip(1).all(u8::is_ascii_lowercase);
    (token.len() >= 6 && !is_prose).then_some(token)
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

/// The password of `scheme://user:password@host`; `at` is after the first colon.
pub(super) fn url_password(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let start = at + 2;
    let authority = &bytes[start..run_end(bytes, start, |byte| byte > b' ' && !b"/?#\"".contains(&byte))];
    let user = &authority[..authority.iter().rposition(|byte| *byte == b'@')?];
    Some(start + user.iter().position(|byte| *byte == b':')? + 1..start + user.len())
}

pub(super) fn email(bytes: &[u8], at: usize) -> Option<Range<usize>> {
    let start = run_start(bytes, at - 1, |byte| is_dotted_word(byte) || b"+%'".contains(&byte));
    let domain = without_full_stop(bytes, at..run_end(bytes, at, is_dotted_word));
    let top_level = bytes[domain.clone()].rsplit(|byte| *byte == b'.').next()?;
    let is_address = top_level.len() < domain.len() && top_level.len() >= 2 && top_level[0].is_ascii_alphabetic();
    (start < at - 1 && is_address).then_some(start..domain.end)
}

/// A card number that starts at `start`, whole or in groups, and is not part of a longer number or an id.
pub(super) fn card(bytes: &[u8], start: usize) -> Option<Range<usize>> {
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
        if is_card_number(&digits[..count]) && !continues(at, at + 1) {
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
        (4000..=4999, 13 | 16 | 19)
            | (2200..=2204 | 2221..=2720 | 5100..=5599, 16)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3999, 14 | 16)
            | (3528..=3589 | 6011 | 6200..=6299 | 6440..=6599, 16..=19)
    );
    let weigh = |(place, digit): (usize, &u8)| if place % 2 == 1 { digit * 2 % 10 + digit / 5 } else { *digit };
    issued && digits.iter().rev().enumerate().map(weigh).sum::<u8>() % 10 == 0
}
