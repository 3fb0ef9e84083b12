//! Converts between milliseconds since 1970 and ISO 8601, for the years 0 to 9999.

use crate::json::push_digits;

const DAY: i64 = 86_400_000;

/// Appends the time as `Date.prototype.toISOString` writes it.
pub(crate) fn push(out: &mut String, ms: i64) {
    // Days are counted from 1 March of the year -400, so that a leap day ends its year.
    let days = (ms.div_euclid(DAY) + 865_565) as u32;
    let century = (4 * days + 3) / 146_097;
    let in_century = days - century * 146_097 / 4;
    let years = (4 * in_century + 3) / 1461;
    let in_year = in_century - years * 1461 / 4;
    let month = (5 * in_year + 2) / 153;
    let day = in_year - (153 * month + 2) / 5 + 1;
    let year = (century * 100 + years + month / 10).saturating_sub(400);
    let clock = ms.rem_euclid(DAY) as u32;
    let fields =
        [year, (month + 2) % 12 + 1, day, clock / 3_600_000, clock / 60_000 % 60, clock / 1000 % 60, clock % 1000];
    for ((field, width), after) in fields.into_iter().zip([4, 2, 2, 2, 2, 2, 3]).zip("--T::.Z".chars()) {
        push_digits(out, field.into(), 10, width);
        out.push(after);
    }
}

/// The time as `Date.prototype.toISOString` writes it.
///
/// ```
/// assert_eq!(machvive_recording::time::format(951_782_400_005), "2000-02-29T00:00:00.005Z");
/// ```
pub fn format(ms: i64) -> String {
    let mut out = String::new();
    push(&mut out, ms);
    out
}

/// Reads an RFC 3339 time. One with no zone is ambiguous, and gives `None`.
///
/// ```
/// assert_eq!(machvive_recording::time::parse("1970-01-01T01:00:01+01:00"), Some(1000));
/// ```
pub fn parse(text: &str) -> Option<i64> {
    let number = |text: &str, at: usize, width: usize, most: i64| {
        let digit = |sum: i64, byte: &u8| byte.is_ascii_digit().then(|| sum * 10 + i64::from(byte - b'0'));
        text.as_bytes().get(at..at + width)?.iter().try_fold(0, digit).filter(|number| *number <= most)
    };
    let (year, month, day) = (number(text, 0, 4, 9999)?, number(text, 5, 2, 12)?, number(text, 8, 2, 31)?);
    let seconds = (number(text, 11, 2, 23)? * 60 + number(text, 14, 2, 59)?) * 60 + number(text, 17, 2, 60)?;
    let rest = text.get(19..)?;
    let fraction = rest.strip_prefix('.').unwrap_or(rest);
    let (fraction, zone) = fraction.split_at(fraction.bytes().take_while(u8::is_ascii_digit).count());
    let millis = (0..3).fold(0, |sum, at| sum * 10 + number(fraction, at, 1, 9).unwrap_or(0));
    let offset = match zone.as_bytes() {
        [b'Z' | b'z'] => 0,
        [sign @ (b'+' | b'-'), _, _, b':', _, _] | [sign @ (b'+' | b'-'), _, _, _, _] => {
            let minutes = number(zone, 1, 2, 23)? * 60 + number(zone, zone.len() - 2, 2, 59)?;
            if *sign == b'+' { minutes } else { -minutes }
        }
        _ => return None,
    };
    let years = year + 400 - i64::from(month <= 2);
    let days = years * 365 + years / 4 - years / 100 + years / 400 + (153 * ((month + 9) % 12) + 2) / 5 + day - 865_566;
    let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
    let last_day = if month == 2 { 28 + i64::from(is_leap) } else { 30 + (month + month / 8) % 2 };
    (month > 0 && (1..=last_day).contains(&day)).then_some(days * DAY + (seconds - offset * 60) * 1000 + millis)
}
