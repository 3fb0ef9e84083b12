//! Dates and times in text, and whether they come from the clock.

use std::ops::Range;
use std::sync::LazyLock;

use chrono::NaiveDate;
use regex_lite::{Captures, Regex};

const MONTHS: &str = "Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec";
/// With the narrow spaces that browsers put before AM and PM.
const TIME: &str = concat!(
    r"\d{1,2}:\d\d(?::\d\d(?:\.\d+)?(?:[+-]\d\d:?\d\d)?)?Z?",
    "(?:[ \u{202f}\u{a0}]?[AaPp](?:[Mm]\\b|\\.m\\.))?",
    r"(?: (?:GMT|UTC)(?:[+-]\d{1,4}(?::\d\d)?)?(?: \([\w ]+\))?)?",
);
const BEFORE_TIME: &str = "(?:T|,? (?:at )?)";
/// How long ago something was, or how long it took.
pub const ELAPSED: &str =
    r"(?:[Jj]ust now|(?:\d+|an?) ?(?:s|sec|second|m|min|minute|h|hour)s? ago|\d+(?:\.\d+)? ?ms\b)";

const MINUTE_MS: i64 = 60_000;
pub const DAY_MS: i64 = 86_400_000;

fn date() -> String {
    let (month, weekday) = (format!(r"(?:{MONTHS})[a-z]*\.?"), "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?");
    let named = format!(r"{weekday}(?:{month} \d{{1,2}}\b|\d{{1,2}} {month})(?:,? \d{{4}})?");
    format!(r"(?:\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[/.]\d\d?[/.]\d{{4}}|{named})")
}

/// A regular expression for a time, with or without its date.
pub fn timestamp() -> String {
    format!("(?:{}{BEFORE_TIME})?{TIME}", date())
}

/// A regular expression for a date, a time or both, with no group.
pub fn date_or_time() -> String {
    format!("{}|{}", timestamp(), date())
}

static MOMENT: LazyLock<Regex> = LazyLock::new(|| {
    let date = date();
    Regex::new(&format!("(?:({date}){BEFORE_TIME})?({TIME})|({date})|({ELAPSED})")).expect("the expression is valid")
});

/// A date, a time, both, or a length of time, as a text has it.
pub struct Moment<'a> {
    pub range: Range<usize>,
    pub date: Option<&'a str>,
    pub time: Option<&'a str>,
}

impl<'a> Moment<'a> {
    fn new(found: &Captures<'a>) -> Self {
        let group = |index| found.get(index).map(|group| group.as_str());
        Self { range: found.get(0).map_or(0..0, |all| all.range()), date: group(1).or(group(3)), time: group(2) }
    }

    /// The moment that is the whole of `text`.
    pub fn parse(text: &'a str) -> Option<Self> {
        Some(Self::new(&MOMENT.captures(text)?)).filter(|moment| moment.range == (0..text.len()))
    }

    pub fn is_elapsed(&self) -> bool {
        self.date.is_none() && self.time.is_none()
    }

    /// Whether it has no seconds to speak of, as a time that a person chose has not.
    pub fn is_round(&self) -> bool {
        let seconds = self.time.and_then(|time| time.splitn(3, ':').nth(2)).unwrap_or_default();
        !seconds.trim_start_matches(['0', '.']).starts_with(|c: char| c.is_ascii_digit())
    }

    /// Minutes since midnight.
    fn minutes(&self) -> Option<i64> {
        let time = self.time?;
        let (hour, minute) = {
            let mut numbers = numbers(time);
            (numbers.next()?, numbers.next()?)
        };
        let lower = time.to_ascii_lowercase();
        let has = |words: [&str; 2]| words.iter().any(|word| lower.contains(word));
        let hour = if has(["pm", "p.m"]) {
            hour % 12 + 12
        } else if has(["am", "a.m"]) {
            hour % 12
        } else {
            hour
        };
        Some(hour * 60 + minute)
    }

    /// Whether its time of day is that of the clock: in UTC, or else in any zone.
    pub fn shows(&self, clock_ms: i64, is_utc: bool) -> bool {
        let period = if is_utc { 24 * 60 } else { 30 };
        self.minutes().is_some_and(|minutes| (minutes - clock_ms / MINUTE_MS).rem_euclid(period) <= 1)
    }

    /// Whether `later` is as much later than this as the clock is, which was at `from_ms` and is at `to_ms`.
    pub fn follows_clock(&self, later: &Moment, from_ms: i64, to_ms: i64) -> bool {
        let days = to_ms.div_euclid(DAY_MS) - from_ms.div_euclid(DAY_MS);
        let minutes = self.minutes().zip(later.minutes()).map(|(old, new)| new - old);
        if minutes.is_some_and(|minutes| minutes != 0) {
            return minutes
                .is_some_and(|minutes| (minutes - (to_ms - from_ms) / MINUTE_MS + 1).rem_euclid(24 * 60) <= 2);
        }
        let moved = |is_day_first| {
            let [old, new] = [self, later].map(|moment| read_date(moment.date?, is_day_first));
            Some((new? - old?).num_days())
        };
        days != 0 && self.time.is_some() == later.time.is_some() && [moved(false), moved(true)].contains(&Some(days))
    }
}

fn numbers(text: &str) -> impl Iterator<Item = i64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok())
}

fn read_date(text: &str, is_day_first: bool) -> Option<NaiveDate> {
    let named = MONTHS.split('|').position(|month| text.contains(month)).map(|index| index as i64 + 1);
    let (year, month, day) = match (named, &numbers(text).collect::<Vec<_>>()[..]) {
        (Some(month), &[day]) => (2000, month, day),
        (Some(month), &[day, year]) => (year, month, day),
        (None, &[year, month, day]) if year >= 1000 => (year, month, day),
        (None, &[day, month, year]) if is_day_first => (year, month, day),
        (None, &[month, day, year]) => (year, month, day),
        _ => return None,
    };
    NaiveDate::from_ymd_opt(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?)
}

/// The moments of a text, in order.
pub fn moments(text: &str) -> Vec<Moment<'_>> {
    if !text.contains(|c: char| c.is_ascii_digit()) && !text.contains(" now") && !text.contains(" ago") {
        return Vec::new();
    }
    let stands_alone = |moment: &Moment| {
        !text[..moment.range.start].ends_with(|c: char| c.is_ascii_alphanumeric())
            && !text[moment.range.end..].starts_with(|c: char| c.is_ascii_digit())
    };
    MOMENT.captures_iter(text).map(|found| Moment::new(&found)).filter(stands_alone).collect()
}

/// Whether the whole of a text without spaces is a date or a time.
pub fn is_date_or_time(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit()) && text.contains(':') && Moment::parse(text).is_some()
}

/// Whether a word is a Unix time within a day of `clock_ms`: in seconds, in milliseconds, or those in base 36.
pub fn is_unix_time_near(word: &str, clock_ms: i64) -> bool {
    let millis = match word.len() {
        8 => i64::from_str_radix(word, 36).ok(),
        10 => word.parse::<i64>().ok().map(|seconds| seconds * 1000),
        13 => word.parse().ok(),
        _ => None,
    };
    millis.is_some_and(|millis| (millis - clock_ms).abs() < DAY_MS)
}

/// Whether a number is a Unix time, in seconds or milliseconds, by its size and by its field's name.
pub fn is_unix_time_field(number: f64, last_word: &str) -> bool {
    const NAMES: &str = "at created date epoch exp expires expiry iat modified ms now time timestamp ts updated";
    let is_recent = |seconds: f64| (1e9..4.2e9).contains(&seconds);
    (is_recent(number) || is_recent(number / 1000.0)) && NAMES.split(' ').any(|name| name == last_word)
}
