//! A moment, as a recording writes it.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use jiff::Timestamp;
use jiff::fmt::temporal::{DateTimeParser, DateTimePrinter};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use ts_rs::TS;

const PRINTER: DateTimePrinter = DateTimePrinter::new().precision(Some(3));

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
        formatter.write_str(&PRINTER.timestamp_to_string(&Timestamp::from_millisecond(self.0).unwrap_or_default()))
    }
}

/// A time with no zone is ambiguous, and refused.
impl FromStr for Time {
    type Err = jiff::Error;

    fn from_str(text: &str) -> Result<Self, jiff::Error> {
        DateTimeParser::new().parse_timestamp(text).map(|time| Self(time.as_millisecond()))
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
        let in_range = i64::try_from(millis).ok().filter(|millis| Timestamp::from_millisecond(*millis).is_ok());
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
