//! A recorded text, with a gap for each part that may be another in this run.

use machvive_model::replay::Why;

use super::random;
use super::times::{self, Moment};
use crate::address::Address;
use crate::values::number;

/// How many places are tried for the end of one gap.
const MOST_ENDS: usize = 64;

/// What JavaScript prints for a value that has gone missing. No gap takes these.
const BROKEN: [&str; 4] = ["undefined", "null", "NaN", "[object Object]"];

/// What a live text must be like.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    pub parts: Vec<Part>,
}

/// A stretch of the recorded text.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub recorded: String,
    /// `None` where the text must be as recorded.
    pub gap: Option<Gap>,
}

/// What may stand in the place of a recorded part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    /// This run's value of a link: an index into `Plan::links`.
    Link(usize),
    /// The stand-in, or the real value if that was given: an index into `Plan::secrets`.
    Given(usize),
    /// The origin that is being tested.
    Origin,
    /// Its host and port.
    Host,
    Masked,
    StandIn,
    Uuid,
    RandomId,
    /// The digits of an id that counts up.
    Counter,
    Timestamp,
    UnixTime,
    Elapsed,
    /// A date or a time that may have moved as far as the clock has. Where the clock is restored, it is as recorded.
    Moving,
}

impl Gap {
    fn why(self) -> Why {
        match self {
            Self::Link(_) | Self::Given(_) => Why::Carried,
            Self::Origin | Self::Host => Why::Origin,
            Self::Masked => Why::Masked,
            Self::StandIn => Why::Personal,
            Self::Uuid => Why::Uuid,
            Self::RandomId | Self::Counter => Why::Id,
            Self::Timestamp | Self::UnixTime | Self::Elapsed | Self::Moving => Why::Timestamp,
        }
    }
}

/// What this run knows, to fill gaps with.
pub(crate) trait Run {
    /// The live value of a [`Gap::Link`] or [`Gap::Given`].
    fn value(&self, gap: Gap) -> Option<String>;
    fn origin(&self) -> &str;
    /// When the step was recorded, and what the clocks say now: the real one, and one restored at the flow's start.
    fn clocks(&self) -> (i64, [i64; 2]);
}

impl Part {
    /// For a gap that takes any text of a kind: that kind as a JavaScript regular expression, with no group.
    ///
    /// A link has one too, for the step that learns its value. `None` where the text is known.
    pub fn regex(&self) -> Option<String> {
        let length = self.recorded.len();
        let kind = match self.gap? {
            Gap::Given(_) | Gap::Origin | Gap::Host | Gap::Moving => return None,
            Gap::Link(_) => r"[^\s/?&#]+".to_owned(),
            Gap::Masked | Gap::StandIn => ".+".to_owned(),
            Gap::Uuid => r"[\da-fA-F-]{36}".to_owned(),
            Gap::RandomId => format!(r"[\w-]{{{},{}}}", length.saturating_sub(2), length + 2),
            Gap::Counter => r"\d+".to_owned(),
            Gap::Timestamp => times::timestamp(),
            Gap::UnixTime if number(&self.recorded).is_none() => format!(r"\w{{{length}}}"),
            Gap::UnixTime => format!(r"\d{{{}}}(?:\.\d+)?", whole_digits(&self.recorded)),
            Gap::Elapsed => times::ELAPSED.to_owned(),
        };
        Some(format!("(?!undefined|null|NaN){kind}"))
    }

    fn accepts(&self, gap: Gap, now: &str, run: &dyn Run) -> bool {
        let recorded = self.recorded.as_str();
        let known = match gap {
            Gap::Link(_) | Gap::Given(_) => run.value(gap),
            Gap::Origin => Some(run.origin().to_owned()),
            Gap::Host => Some(Address::new(run.origin()).host().to_owned()),
            _ => None,
        };
        if now == recorded {
            return !matches!(gap, Gap::Link(_)) || known.is_none_or(|known| known == now);
        }
        if now.is_empty() || BROKEN.contains(&now) {
            return false;
        }
        match gap {
            Gap::Link(_) if known.is_none() => {
                let has_digit = |text: &str| text.contains(|c: char| c.is_ascii_digit());
                !now.contains([' ', '/', '?', '&', '#']) && (has_digit(now) || now.len() == recorded.len())
            }
            // A stand-in does not show in which case the page had written the value.
            Gap::Given(_) => known.is_some_and(|known| known.to_lowercase() == now.to_lowercase()),
            Gap::Link(_) | Gap::Origin | Gap::Host => known.is_some_and(|known| known == now),
            Gap::Masked | Gap::StandIn => true,
            Gap::Uuid => random::is_uuid(now),
            Gap::RandomId => random::is_another(recorded, now),
            Gap::Counter => now.bytes().all(|byte| byte.is_ascii_digit()),
            // Seconds that have become milliseconds are a failure.
            Gap::UnixTime => whole_digits(now) == whole_digits(recorded) && (number(now).is_some() || now.len() == 8),
            Gap::Timestamp | Gap::Elapsed | Gap::Moving => {
                let Some((old, new)) = Moment::parse(recorded).zip(Moment::parse(now)) else { return false };
                let (then, clocks) = run.clocks();
                let is_alike = old.date.is_some() == new.date.is_some() && old.time.is_some() == new.time.is_some();
                is_alike && (gap != Gap::Moving || clocks.iter().any(|&clock| old.follows_clock(&new, then, clock)))
            }
        }
    }
}

fn whole_digits(number: &str) -> usize {
    number.find('.').unwrap_or(number.len())
}

/// A live text that fits a pattern: each gap, and what the text has there.
pub(crate) struct Fit<'p, 't>(pub Vec<(&'p Part, &'t str)>);

impl Fit<'_, '_> {
    /// Why the text is not as recorded. A part that could not be compared comes before any other reason.
    pub fn why(&self) -> Option<Why> {
        let changed = self.0.iter().filter(|(part, now)| part.recorded != *now);
        changed.filter_map(|(part, _)| part.gap.map(Gap::why)).min_by_key(|why| !why.is_uncompared())
    }
}

impl Pattern {
    /// The recorded text.
    pub fn recorded(&self) -> String {
        self.parts.iter().map(|part| part.recorded.as_str()).collect()
    }

    /// Whether only the recorded text fits.
    pub fn is_literal(&self) -> bool {
        self.parts.iter().all(|part| part.gap.is_none())
    }

    /// Fits the whole of a live text.
    pub(crate) fn fit<'t>(&self, text: &'t str, run: &dyn Run) -> Option<Fit<'_, 't>> {
        self.fit_start(text, run).filter(|(_, rest)| rest.is_empty()).map(|(fit, _)| fit)
    }

    /// Fits the start of a live text, and gives the rest. Each gap ends at the first place that suits it.
    pub(crate) fn fit_start<'t>(&self, mut text: &'t str, run: &dyn Run) -> Option<(Fit<'_, 't>, &'t str)> {
        let mut gaps = Vec::new();
        for (at, part) in self.parts.iter().enumerate() {
            let Some(gap) = part.gap else {
                text = text.strip_prefix(&part.recorded)?;
                continue;
            };
            let suits = |end: &usize| part.accepts(gap, &text[..*end], run);
            let end = match &self.parts[at + 1..] {
                [] => Some(text.len()).filter(suits),
                [Part { recorded, gap: None }] if text.ends_with(recorded) => {
                    Some(text.len() - recorded.len()).filter(suits)
                }
                [Part { recorded, gap: None }, ..] => {
                    text.match_indices(recorded).map(|(end, _)| end).take(MOST_ENDS).find(suits)
                }
                _ => text.char_indices().map(|(end, _)| end).take(MOST_ENDS).filter(suits).last(),
            }?;
            gaps.push((part, &text[..end]));
            text = &text[end..];
        }
        Some((Fit(gaps), text))
    }
}
