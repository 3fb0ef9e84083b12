//! Masks the content of one string.

use std::ops::Range;

use percent_encoding::percent_decode_str;

use super::text::{self, Found, Origin};
use super::walk::{Guard, Walk};
use super::{Masker, Pass, Reach, Scope, placeholder, placeholders, shapes};
use machvive_model::json;

/// A part of a string, and the digest to put there. `None` keeps a placeholder that is there already.
type Span = (Range<usize>, Option<u64>);

impl Masker {
    /// The masked string, if it differs.
    pub(super) fn mask_string(&mut self, value: &str, scope: &mut Scope, mut pass: Pass) -> Option<String> {
        if let Some(digest) = self.whole_echo(value, scope).filter(|_| pass.echoes || !self.recalled.is_empty()) {
            return Some(placeholder(digest));
        }
        if matches!(value.trim_ascii().as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']) && json::check(value).is_ok() {
            pass.echoes |= self.may_echo(value, scope);
            return Walk::run(self, scope, pass, value, Guard::Open);
        }
        let mut spans = Vec::new();
        if pass.rules {
            self.find_by_rules(value, scope, &mut spans);
        }
        if scope.thorough {
            self.find_recalled_words(value, scope, &mut spans);
        }
        let mut from = 0;
        while let Some((range, digest)) =
            pass.echoes.then(|| self.known.find(value.as_bytes(), from, scope.id)).flatten()
        {
            from = range.end;
            spans.push((range, Some(digest)));
        }
        if spans.is_empty() { None } else { replace(value, spans) }
    }

    /// The digest of a known secret that is this whole value.
    pub(super) fn whole_echo(&mut self, value: &str, scope: &mut Scope) -> Option<u64> {
        if let Some((_, digest)) = scope.short.iter().find(|(secret, _)| secret == value) {
            return Some(*digest);
        }
        if self.may_recall(value.len()) && self.recalled.contains(&(value.len(), self.digest(value))) {
            return Some(self.note(value, Reach::Visit, scope));
        }
        self.known.whole(value, scope.id)
    }

    fn find_by_rules(&mut self, value: &str, scope: &mut Scope, spans: &mut Vec<Span>) {
        let mut findings = Vec::new();
        let wants_candidates = !self.recalled.is_empty();
        text::scan(value, &mut self.names, &mut |found| match found.origin {
            Origin::Candidate if !wants_candidates => {}
            Origin::Email if !scope.personal => {}
            Origin::Prose if scope.describes => {}
            _ => findings.push(found),
        });
        for Found { range, origin } in findings {
            let Some(written) = value.get(range.clone()).filter(|text| !text.starts_with("[masked:")) else { continue };
            let decoded = || percent_decode_str(&written.replace('+', " ")).decode_utf8_lossy().into_owned();
            let digest = match origin {
                Origin::Shape | Origin::Email => Some(self.note(written, Reach::Visit, scope)),
                Origin::Prose => Some(self.note(written, Reach::Call, scope)),
                Origin::Query => {
                    self.known.whole(written, 0).or_else(|| Some(self.note(&decoded(), Reach::Visit, scope)))
                }
                Origin::Candidate => self.whole_echo(&decoded(), scope),
            };
            spans.extend(digest.map(|digest| (range, Some(digest))));
        }
    }

    fn find_recalled_words(&mut self, value: &str, scope: &mut Scope, spans: &mut Vec<Span>) {
        let mut start = 0;
        while start < value.len() {
            let end = shapes::run_end(value.as_bytes(), start, shapes::is_word);
            let word = value.get(start..end).filter(|word| word.len() >= super::MIN_LENGTH);
            spans.extend(word.and_then(|word| self.whole_echo(word, scope)).map(|digest| (start..end, Some(digest))));
            start = end + 1;
        }
    }
}

/// Where spans overlap, the one that starts first, or else the longer, swallows the others.
fn replace(value: &str, mut spans: Vec<Span>) -> Option<String> {
    spans.extend(placeholders(value).map(|range| (range, None)));
    spans.sort_by(|a, b| a.0.start.cmp(&b.0.start).then(b.0.end.cmp(&a.0.end)));
    let mut out = String::with_capacity(value.len() + 32);
    let mut copied = 0;
    for (range, digest) in spans {
        if range.start >= copied {
            out.push_str(&value[copied..range.start]);
            match digest {
                Some(digest) => out.push_str(&placeholder(digest)),
                None => out.push_str(&value[range.clone()]),
            }
        }
        copied = copied.max(range.end);
    }
    out.push_str(&value[copied..]);
    (out != value).then_some(out)
}
