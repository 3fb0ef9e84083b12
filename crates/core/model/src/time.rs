//! Moments and durations, as recordings and panels write them.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use chrono::{DateTime, FixedOffset, ParseError, SecondsFormat};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

/// The start of the year 10000, which ISO 8601 writes in another way.
const END_MILLIS: u64 = 253_402_300_800_000;

/// ISO 8601, in UTC.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, TS)]
#[ts(type = "string")]
pub struct Time(i64);

impl Time {
    /// From milliseconds since 1970.
    ///
    /// ```
    /// use machvive_model::Time;
    ///
    /// assert_eq!(Time::from_millis(951_782_400_005).to_string(), "2000-02-29T00:00:00.005Z");
    /// assert_eq!("1970-01-01T01:00:01+01:00".parse().ok(), Some(Time::from_millis(1000)));
    /// ```
    pub const fn from_millis(millis: i64) -> Self {
        Self(millis)
    }

    /// Milliseconds since 1970.
    pub const fn millis(self) -> i64 {
        self.0
    }
}

impl fmt::Display for Time {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = DateTime::from_timestamp_millis(self.0).unwrap_or_default();
        formatter.write_str(&time.to_rfc3339_opts(SecondsFormat::Millis, true))
    }
}

/// A time with no zone is ambiguous, and refused.
impl FromStr for Time {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        text.parse::<DateTime<FixedOffset>>().map(|time| Self(time.timestamp_millis()))
    }
}

impl Serialize for Time {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(TextOrMillis)
    }
}

struct TextOrMillis;

impl de::Visitor<'_> for TextOrMillis {
    type Value = Time;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a time like 2030-01-31T12:00:00Z")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Time, E> {
        text.parse().map_err(|_| E::invalid_value(de::Unexpected::Str(text), &self))
    }

    fn visit_u64<E: de::Error>(self, millis: u64) -> Result<Time, E> {
        let in_range = (millis < END_MILLIS).then_some(millis as i64);
        in_range.map(Time).ok_or_else(|| E::invalid_value(de::Unexpected::Unsigned(millis), &self))
    }

    /// A call that gives no time.
    fn visit_unit<E: de::Error>(self) -> Result<Time, E> {
        Ok(Time::default())
    }
}

impl JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "string", "format": "date-time" })
    }
}

/// A duration as the panels and the reports show it.
///
/// ```
/// assert_eq!([9.14, 19.14, 2500.0].map(machvive_model::duration_text), ["9.1 ms", "19 ms", "2.5 s"]);
/// ```
pub fn duration_text(milliseconds: f64) -> String {
    let short = |number: f64| match (number * 10.0).round() as u64 {
        tenths @ ..100 => format!("{}.{}", tenths / 10, tenths % 10),
        _ => (number.round() as u64).to_string(),
    };
    match milliseconds {
        ..0.05 => "<0.1 ms".to_owned(),
        ..999.5 => format!("{} ms", short(milliseconds)),
        ..59_500.0 => format!("{} s", short(milliseconds / 1e3)),
        _ => {
            let seconds = (milliseconds / 1e3).round() as u64;
            format!("{} min {} s", seconds / 60, seconds % 60)
        }
    }
}

/// Writes a number as JavaScript does, a whole one without `.0`.
pub fn plain_number<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
    let whole = *number as u64;
    if whole as f64 == *number { serializer.serialize_u64(whole) } else { serializer.serialize_f64(*number) }
}
