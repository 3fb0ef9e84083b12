//! What a step must give: each recorded text as a [`Pattern`]. The replay and the exported test share these.

pub(crate) mod counters;
mod pattern;
pub(crate) mod random;
pub(crate) mod times;

use std::collections::BTreeMap;
use std::ops::Range;

use machvive_mask as mask;
use machvive_model::text::range_in;
pub(crate) use pattern::{Fit, Run};
pub use pattern::{Gap, Part, Pattern};
pub use times::date_or_time;

use crate::address::{self, Address};
use crate::plan::place::{is_word, parts};
use crate::plan::role::Role;
use crate::plan::{Link, Plan, Source, Step};
use crate::values::{field_names, number};

/// Makes the patterns for one step of a plan.
#[derive(Clone, Copy)]
pub struct Expectation<'a> {
    pub(crate) plan: &'a Plan,
    pub(crate) index: usize,
}

impl<'a> Expectation<'a> {
    fn step(&self) -> &'a Step {
        &self.plan.steps[self.index]
    }

    /// For the text of the string or number at `pointer` in the recorded answer.
    pub fn answer(&self, pointer: &str, text: &str) -> Pattern {
        let mut gaps = Gaps { text, found: BTreeMap::new() };
        for (range, link) in self.plan.links_in(self.index, pointer, text) {
            if !self.is_looked_up(&self.plan.links[link]) {
                gaps.add(range, Some(Gap::Link(link)));
            }
        }
        mask::placeholders(text).for_each(|range| gaps.add(range, Some(Gap::Masked)));
        for range in mask::stand_ins(text) {
            let given = self.plan.secret_for(&text[range.clone()]);
            gaps.add(range, Some(given.map_or(Gap::StandIn, Gap::Given)));
        }
        self.add_origin(&mut gaps);
        self.add_times(&mut gaps, pointer);
        self.add_ids(&mut gaps, pointer);
        gaps.into_pattern()
    }

    /// For text that the page showed, or an error's or a dialog's message.
    pub fn text(&self, text: &str) -> Pattern {
        self.answer("", text)
    }

    /// For an address. It fits what [`address::comparable`] makes of a live one.
    pub fn address(&self, url: &str) -> Pattern {
        self.text(&address::comparable(url, &self.step().origin))
    }

    /// Whether this step only read the value, as one reads a product's id. It is carried, but its change counts.
    fn is_looked_up(&self, link: &Link) -> bool {
        let step = self.step();
        let is_own_answer = link.step == self.index && matches!(link.source, Source::Answer(_));
        is_own_answer && step.effects.is_some() && !step.may_create() && !link.role.is_issued()
    }

    fn add_origin(&self, gaps: &mut Gaps) {
        let (text, origin) = (gaps.text, self.step().origin.as_str());
        let host = Some(Address::new(origin).host()).filter(|host| host.contains(':')).unwrap_or_default();
        for (wanted, gap) in [(origin, Gap::Origin), (host, Gap::Host)].into_iter().filter(|(it, _)| !it.is_empty()) {
            let ranges = text.match_indices(wanted).map(|(at, _)| at..at + wanted.len());
            ranges.filter(|range| !text[range.end..].starts_with(is_word)).for_each(|range| gaps.add(range, Some(gap)));
        }
    }

    /// Whether a step so far was given this text, so that it is not fresh.
    fn was_given(&self, text: &str) -> bool {
        self.plan.first_given(text).is_some_and(|step| step <= self.index)
    }

    fn add_times(&self, gaps: &mut Gaps, pointer: &str) {
        let (text, step) = (gaps.text, self.step());
        let last_word = || field_names(pointer).next().and_then(|mut words| words.pop()).unwrap_or_default();
        if number(text).is_some_and(|number| times::is_unix_time_field(number, &last_word())) {
            gaps.add(0..text.len(), Some(Gap::UnixTime).filter(|_| !self.was_given(text)));
        }
        let clock = step.started_at.millis();
        let is_utc = self.plan.flows[step.flow].is_in_utc();
        for moment in times::moments(text) {
            // Without a flow, any date with a time counts as a timestamp.
            let is_stamp = !moment.is_round()
                || moment.shows(clock, is_utc)
                || (step.effects.is_none() && moment.date.is_some() && moment.time.is_some());
            let gap = match moment.is_elapsed() {
                true => Gap::Elapsed,
                false if is_stamp => Gap::Timestamp,
                false => Gap::Moving,
            };
            let is_fixed = self.was_given(&text[moment.range.clone()])
                || moment.date.is_some_and(|it| gap == Gap::Moving && self.was_given(it));
            gaps.add(moment.range, Some(gap).filter(|_| !is_fixed));
        }
    }

    fn add_ids(&self, gaps: &mut Gaps, pointer: &str) {
        let (text, step) = (gaps.text, self.step());
        for (dash, _) in text.match_indices('-').filter(|(at, _)| *at >= 8) {
            let range = dash - 8..dash - 8 + random::UUID_LENGTH;
            if let Some(uuid) = text.get(range.clone()).filter(|found| random::is_uuid(found)) {
                gaps.add(range, Some(Gap::Uuid).filter(|_| !self.was_given(uuid)));
            }
        }
        for part in parts(text).filter(|part| part.text().chars().all(is_word)) {
            let (word, start) = (part.text(), part.range.start);
            let is_counter = self.plan.counters().is_fresh(&part, step.tool(), pointer, self.index);
            // A number as short as `1` may have been given by coincidence.
            if (!is_counter && word.len() < 6) || (word.len() >= 3 && self.was_given(word)) {
                continue;
            }
            let mut at = start;
            for piece in word.split(['-', '_']) {
                if times::is_unix_time_near(piece, step.started_at.millis()) {
                    gaps.add(at..at + piece.len(), Some(Gap::UnixTime));
                } else if at > start && gaps.found.range(start..at).next().is_some() && piece.len() >= 4 {
                    // As in `1798859045000-k3j9x`.
                    gaps.add(at..at + piece.len(), Some(Gap::RandomId).filter(|_| piece.len() <= 13));
                }
                at += piece.len() + 1;
            }
            if let Some(prefix) = random_after(word, &part.role(step.tool(), pointer), is_counter) {
                gaps.add(start + prefix..part.range.end, Some(Gap::RandomId));
            } else if is_counter {
                digit_runs(word).for_each(|run| gaps.add(start + run.start..start + run.end, Some(Gap::Counter)));
            }
        }
    }
}

/// If a word is a random id: the length of its fixed start, such as `req_`.
fn random_after(word: &str, role: &Role, is_fresh: bool) -> Option<usize> {
    let is_one_case = |start: &str| {
        start.bytes().all(|it| it.is_ascii_lowercase()) || start.bytes().all(|it| it.is_ascii_uppercase())
    };
    // A nanoid has 21 signs, of which any may be `_` or `-`.
    let prefix = word
        .find(['_', '-'])
        .filter(|&at| (1..=12).contains(&at) && is_one_case(&word[..at]) && (word.len() != 21 || at > 2));
    let start = prefix.map_or(0, |at| at + 1);
    let rest = &word[start..];
    let is_named = role.is_id() || word[..start].ends_with('_');
    let is_mixed = || rest.len() >= 4 && rest.trim_start_matches(char::is_alphabetic).contains(char::is_alphabetic);
    ((is_fresh && is_mixed()) || (!role.is_catalogued() && random::looks_random(rest, is_named))).then_some(start)
}

fn digit_runs(word: &str) -> impl Iterator<Item = Range<usize>> {
    let runs = word.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty());
    runs.map(|run| range_in(word, run))
}

/// The gaps of a text so far. The first to claim a stretch keeps it.
struct Gaps<'a> {
    text: &'a str,
    /// By its start: a stretch's end, and its gap unless it must stay as recorded.
    found: BTreeMap<usize, (usize, Option<Gap>)>,
}

impl Gaps<'_> {
    fn add(&mut self, range: Range<usize>, gap: Option<Gap>) {
        if self.found.range(..range.end).next_back().is_none_or(|(_, (end, _))| *end <= range.start) {
            self.found.insert(range.start, (range.end, gap));
        }
    }

    fn into_pattern(self) -> Pattern {
        let (mut parts, mut at) = (Vec::new(), 0);
        let mut push = |range: Range<usize>, gap| {
            parts.extend((!range.is_empty()).then(|| Part { recorded: self.text[range].to_owned(), gap }));
        };
        for (&start, &(end, gap)) in self.found.iter().filter(|(_, (_, gap))| gap.is_some()) {
            push(at..start, None);
            push(start..end, gap);
            at = end;
        }
        push(at..self.text.len(), None);
        Pattern { parts }
    }
}
