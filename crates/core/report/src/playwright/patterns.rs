//! What a step must give, as literals and regular expressions.

use machvive_mask as mask;
use machvive_replay::expect::{Gap, Part, Pattern};
use machvive_replay::plan::{Source, Supply};
use machvive_replay::values::{embedded, scalar_text};
use serde_json::Value;

use super::Writer;
use super::code::{container, literal, string};

/// The helper for a date or a time that may have moved with the clock.
pub(super) const MOVING: &str = "movingDate";

impl Writer<'_> {
    /// The part at `pointer` of the recorded answer of the step at `index`.
    pub(super) fn expected(&self, index: usize, value: &Value, pointer: &str, depth: usize) -> String {
        if self.is_ignored(index, pointer) || value.as_str().is_some_and(mask::is_cut) {
            return "ANYTHING".to_owned();
        }
        let inner = embedded(value, pointer);
        let value = inner.as_ref().unwrap_or(value);
        if let Some(code) = container(value, pointer, depth, &|member, at| self.expected(index, member, at, depth + 1))
        {
            let ignores_order = value.is_array() && self.is_ignored(index, &format!("@order{pointer}"));
            return if ignores_order { format!("inAnyOrder({code})") } else { code };
        }
        let Some(text) = scalar_text(value) else { return literal(value) };
        if mask::is_placeholder(&text) {
            return "MASKED".to_owned();
        }
        let pattern = self.plan.expectation(index).answer(pointer, &text);
        if pattern.is_literal() { literal(value) } else { self.pattern(index, &pattern) }
    }

    /// A string, or a call of `like`.
    pub(super) fn pattern(&self, index: usize, pattern: &Pattern) -> String {
        self.like(pattern, |part| match part.gap? {
            Gap::Link(link) if self.plan.links[link].step < index => Some(self.supply(Supply::Link(link))),
            // The first text or address that has the id gives its value.
            Gap::Link(link) if !matches!(self.plan.links[link].source, Source::Answer(_)) => {
                Some(regex(&format!("(?<{}>{})", self.id_name(link), part.regex()?)))
            }
            Gap::Given(secret) => Some(format!("inAnyCase({})", self.supply(Supply::Secret(secret)))),
            Gap::Moving => Some(format!("{MOVING}({})", string(&part.recorded))),
            Gap::Origin => Some("app.origin".to_owned()),
            Gap::Host => Some("new URL(app.origin).host".to_owned()),
            _ => part.regex().as_deref().map(regex),
        })
    }

    /// As [`Self::pattern`], for a place in the test at which nothing is known yet.
    pub(super) fn loose_pattern(&self, pattern: &Pattern) -> String {
        self.like(pattern, |part| part.gap.map(|_| regex(&part.regex().unwrap_or_else(|| ".+".to_owned()))))
    }

    fn like(&self, pattern: &Pattern, gap_code: impl Fn(&Part) -> Option<String>) -> String {
        if pattern.is_literal() {
            return string(&pattern.recorded());
        }
        let parts = pattern.parts.iter().map(|part| gap_code(part).unwrap_or_else(|| string(&part.recorded)));
        format!("like({})", parts.collect::<Vec<_>>().join(", "))
    }
}

/// A regular expression's literal. Our own sources have no line break.
fn regex(source: &str) -> String {
    format!("/{}/", source.replace("\\/", "/").replace('/', "\\/"))
}
