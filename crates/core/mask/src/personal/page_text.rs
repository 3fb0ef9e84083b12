//! Finds the personal data whose clue is the run of page text before it, as in `<dt>Phone</dt><dd>X</dd>`.

use super::fields::Field;
use super::text::Spot;
use super::{Kind, Replacer, is_full_name, shapes};
use crate::page_text::MAX_LABEL_BYTES;
use crate::words::listed;

impl Replacer {
    /// `runs` are in the page's order.
    pub(super) fn replace_across_runs(&mut self, runs: &mut [String]) {
        for at in 1..runs.len() {
            let Some(kind) = self.kind_after(&runs[at - 1], &runs[at]) else { continue };
            if let Some(new) = self.value(&runs[at], Some(kind), Spot { path: &[], key: "" }) {
                runs[at] = new;
            }
        }
    }

    /// A form's label is followed by the next label or a button, so `run` must look the part too.
    fn kind_after(&mut self, lead: &str, run: &str) -> Option<Kind> {
        let last_word = lead.rsplit(' ').next()?;
        if listed("dear hi hello hi, hello, welcome, back, thanks, mr mr. ms ms. mrs mrs. dr dr.", last_word) {
            return (shapes::person_name(run, 0) == Some(run.len())).then_some(Kind::Name);
        }
        let has_digit = run.contains(|ch: char| ch.is_ascii_digit());
        if lead.len() > MAX_LABEL_BYTES || !has_digit && (!is_full_name(run) || self.field(run) != Field::Plain) {
            return None;
        }
        match self.field(lead) {
            Field::Is(Kind::Street) => run.starts_with(char::is_numeric).then_some(Kind::Street),
            Field::Is(kind) => (has_digit != (kind == Kind::Name)).then_some(kind),
            // A product has a name too.
            Field::Name => (!has_digit && self.learnt() > 0).then_some(Kind::Name),
            _ => None,
        }
    }
}
