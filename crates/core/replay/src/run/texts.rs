//! Whether the recorded text has appeared.

use std::hash::BuildHasher;

use machvive_flow::{Millis, limits};
use machvive_model::replay::{Difference, DifferenceKind, Why};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};

use super::Replay;
use super::carry::{Carried, Known};
use super::finding::is_ignored;
use crate::expect::{Fit, Gap, Pattern};
use crate::ignore;
use crate::plan::timing::CLOSE_MS;

/// How often the page's text is read while some is lacking.
const READ_EVERY_MS: Millis = 100.0;
/// A text of this length is known within a longer one too, or across several, so that markup may change.
const SHORTEST_SEARCHED: usize = 16;
/// A text that has changed this often while it was waited for, and lately, is a ticker.
pub const TICKS: u32 = 2;
/// How lately that is.
pub const LONGEST_TICK_MS: Millis = 2_500.0;

/// A recorded text, and what has been seen of it.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct WantedText {
    text: String,
    is_found: bool,
    /// Why what was found is not as recorded, and what it is.
    variant: Option<(Why, String)>,
    /// The visible text that is most like it.
    nearest: Option<String>,
    /// A digest of the visible texts that differ from it only in their digits, and when that changed.
    alike: Option<u64>,
    ticks: u32,
    ticked_at: Millis,
}

impl Replay {
    /// Takes the answer to [`super::Command::ReadText`].
    pub fn page_text(&mut self, texts: &[String], now: Millis) {
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        for index in self.position()..self.next_index() {
            self.find_texts(index, &texts, now);
            let lacking = self.begun_mut(index).texts.iter_mut().flatten().filter(|wanted| !wanted.is_found);
            lacking.for_each(|wanted| wanted.note_page(&texts, now));
        }
        self.note_reading(now);
    }

    /// Reading takes time from a page that may be slow to draw, so it is done ever less often.
    pub(super) fn note_reading(&mut self, now: Millis) {
        self.retry_at = now + ((now - self.state.ended_at) / 4.0).clamp(READ_EVERY_MS, 5.0 * READ_EVERY_MS);
        self.state.text_read_at = now;
    }

    /// Looks among the texts that have appeared, and says whether any that counts is still lacking.
    pub(super) fn lacks_text(&mut self, index: usize, now: Millis) -> bool {
        let step = &self.plan.steps[index];
        let wanted =
            || step.texts().map(|text| WantedText { text: text.to_owned(), ..WantedText::default() }).collect();
        let at = index - self.position();
        if self.state.begun[at].texts.get_or_insert_with(wanted).iter().all(|wanted| wanted.is_found) {
            return false;
        }
        // Where steps followed closely, the recording may have caught a passing text, or one of the step before.
        let was_cut_short = self.plan.after(index).is_none_or(|next| next.timing.gap_ms < CLOSE_MS);
        let before = self.plan.steps[..index].last().filter(|_| step.timing.gap_ms < CLOSE_MS);
        let is_late = |text: &str| before.is_some_and(|before| before.texts().all(|own| own != text));
        let watch = &self.state.watch;
        let own =
            watch.shown.iter().filter(|shown| !shown.was_brief || (was_cut_short && self.plan.after(index).is_some()));
        let shown: Vec<_> =
            own.chain(watch.shown_before.iter().filter(|it| is_late(&it.text))).map(|it| it.text.clone()).collect();
        self.find_texts(index, &shown.iter().map(String::as_str).collect::<Vec<_>>(), now);

        let step = &self.plan.steps[index];
        let counts =
            |wanted: &WantedText| !is_ignored(&ignore::place(DifferenceKind::Text, &wanted.text), step, &self.ignored);
        self.begun(index).texts.iter().flatten().any(|wanted| !wanted.is_found && counts(wanted))
    }

    fn find_texts(&mut self, index: usize, texts: &[&str], now: Millis) {
        let Some(mut all) = self.begun_mut(index).texts.take() else { return };
        let (exact, joined): (FxHashSet<_>, _) = (texts.iter().copied().collect(), texts.join(" "));
        for wanted in all.iter_mut().filter(|wanted| !wanted.is_found) {
            let pattern = self.plan.expectation(index).text(&wanted.text);
            let known = Known { replay: self, step: index, now };
            let own = exact.get(wanted.text.as_str()).into_iter();
            let others = texts.iter().filter(|text| !pattern.is_literal() || text.len() > limits::TEXT_BYTES);
            let found = own.chain(others).find_map(|text| Some((fit_text(&pattern, text, &known)?, *text)));
            let has_link = pattern.parts.iter().any(|part| matches!(part.gap, Some(Gap::Link(_))));
            wanted.is_found = found.is_some() || (!has_link && holds(&joined, &wanted.text));
            let Some((fit, text)) = found else { continue };
            // Where the recording has a placeholder, the live text may have a secret that our masker does not know.
            wanted.variant =
                fit.why().map(|why| (why, if why.is_uncompared() { String::new() } else { text.to_owned() }));
            let is_secret = |(part, _): &&(&crate::expect::Part, &str)| machvive_mask::is_placeholder(&part.recorded);
            let secrets =
                fit.0.iter().filter(is_secret).map(|(_, now)| *now).filter(|now| *now != text && !now.contains(' '));
            let secrets: Vec<_> = secrets.map(Into::into).collect();
            for (link, value) in Carried::found_in(&fit, &self.plan, index) {
                self.state.carried.values[link].get_or_insert(value);
            }
            if !secrets.is_empty() {
                self.mask.learn(&secrets);
            }
        }
        self.begun_mut(index).texts = Some(all);
    }

    /// A difference for each recorded text that did not appear as it was.
    pub(super) fn text_differences(&self, index: usize, now: Millis) -> Vec<Difference> {
        let difference = |wanted: &WantedText| {
            let is_ticker = wanted.ticks >= TICKS && now - wanted.ticked_at <= LONGEST_TICK_MS;
            let (why, live) = match &wanted.variant {
                Some((why, live)) => (Some(*why), Some(live.clone()).filter(|live| !live.is_empty())),
                None if wanted.is_found => return None,
                None => (is_ticker.then_some(Why::Ticker), wanted.nearest.clone()),
            };
            let fate = if why.is_some() { "varies" } else { "did not appear" };
            Some(Difference {
                kind: Some(DifferenceKind::Text),
                pointer: ignore::place(DifferenceKind::Text, &wanted.text),
                message: Some(format!("The text \"{}\" {fate}.", wanted.text)),
                recorded: Some(wanted.text.as_str().into()),
                now: live.map(Into::into),
                why,
            })
        };
        self.begun(index).texts.iter().flatten().filter_map(difference).collect()
    }
}

/// The recording has only the start of a long text.
fn fit_text<'p, 't>(pattern: &'p Pattern, text: &'t str, known: &Known) -> Option<Fit<'p, 't>> {
    let start = || pattern.fit_start(text, known).filter(|_| text.len() > limits::TEXT_BYTES).map(|(fit, _)| fit);
    pattern.fit(text, known).or_else(|| start().filter(|_| pattern.recorded().len() >= SHORTEST_SEARCHED))
}

fn holds(page: &str, text: &str) -> bool {
    let is_whole = |(at, _): (usize, &str)| {
        let rest = &page[at + text.len()..];
        (at == 0 || page[..at].ends_with(' ')) && (rest.is_empty() || rest.starts_with(' '))
    };
    text.len() >= SHORTEST_SEARCHED && page.match_indices(text).any(is_whole)
}

impl WantedText {
    fn note_page(&mut self, texts: &[&str], now: Millis) {
        let is_figure = |c: &char| c.is_ascii_digit() || matches!(c, '+' | '-');
        let is_alike =
            |text: &&&str| text.chars().filter(|c| !is_figure(c)).eq(self.text.chars().filter(|c| !is_figure(c)));
        let alike: Vec<_> = texts.iter().filter(is_alike).collect();
        let digest = FxBuildHasher.hash_one(&alike);
        if self.alike.replace(digest).is_some_and(|before| before != digest) && !alike.is_empty() {
            (self.ticks, self.ticked_at) = (self.ticks + 1, now);
        }
        let shared = |text: &str| {
            let (old, new) = (self.text.as_bytes(), text.as_bytes());
            let count = |pairs: &mut dyn Iterator<Item = (&u8, &u8)>| pairs.take_while(|(old, new)| old == new).count();
            count(&mut old.iter().zip(new)) + count(&mut old.iter().rev().zip(new.iter().rev()))
        };
        let nearest = texts
            .iter()
            .max_by_key(|text| shared(text))
            .filter(|text| shared(text) * 2 >= self.text.len().max(text.len()));
        self.nearest = nearest.map(|text| (*text).to_owned());
    }
}
