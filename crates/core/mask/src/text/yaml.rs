//! A YAML mapping in one of the formats whose secret members have plain names, as `kubectl get secret -o yaml` prints.

use std::ops::Range;

use machvive_model::json;
use machvive_model::text::range_in;

use super::assignments::quoted;
use super::{Found, Scan};
use crate::secrecy::Secrecy;
use crate::walk::formats::Format;

/// One line of YAML.
struct Line<'a> {
    /// The column of its key, which comes after the dash in an item of a list.
    column: usize,
    starts_item: bool,
    key: &'a str,
    /// Empty where the value is on the following lines.
    value: &'a str,
}

impl<'a> Line<'a> {
    fn read(line: &'a str) -> Self {
        let content = line.trim_start_matches(' ');
        let member = content.strip_prefix("- ").unwrap_or(content);
        let (key, value) = member.split_once(':').unwrap_or(("", member));
        Self { column: line.len() - member.len(), starts_item: member != content, key, value: value.trim() }
    }

    /// Whether it belongs to a mapping whose keys are in this column, or to one of its values.
    fn is_within(&self, column: usize) -> bool {
        self.column > column || self.column == column && !self.key.is_empty()
    }
}

impl Scan<'_> {
    /// Reports the secret members of the mapping that has the key `name`, if that key declares a format.
    pub(super) fn yaml_mapping(&mut self, name: Range<usize>) -> Option<()> {
        let text = self.text;
        if name.start < self.yaml_end {
            return None;
        }
        let lead = text[..name.start].trim_end_matches([' ', '-']);
        let start = (lead.is_empty() || lead.ends_with('\n')).then_some(lead.len())?;
        let declaring = Line::read(text[start..].lines().next()?);
        let [key, value] = [declaring.key, declaring.value.trim_matches(['"', '\''])].map(json::quote);
        let format = Format::declared_by(key.as_bytes(), value.as_bytes())?;

        let mapping = self.mapping_around(start, &declaring);
        self.yaml_end = mapping.end;
        let mut secrecy = None;
        for line in text[mapping].lines().map(Line::read) {
            if line.column == declaring.column {
                secrecy = format.secrecy_of(line.key);
            }
            self.found.extend(secrecy.and_then(|secrecy| self.yaml_value(secrecy, line.value)));
        }
        Some(())
    }

    /// The lines around the one at `start` that belong to the same mapping.
    fn mapping_around(&self, start: usize, member: &Line) -> Range<usize> {
        let is_first = |line: &Line| line.starts_item && line.column == member.column;
        let mut first = start;
        let mut earlier = self.text[self.yaml_end.min(start)..start].split_inclusive('\n').rev();
        while !is_first(&Line::read(self.text[first..].lines().next().unwrap_or_default())) {
            match earlier.next().filter(|line| Line::read(line).is_within(member.column)) {
                Some(line) => first -= line.len(),
                None => break,
            }
        }
        let later = self.text[start..].split_inclusive('\n').enumerate().take_while(|(index, line)| {
            let line = Line::read(line);
            *index == 0 || line.is_within(member.column) && !is_first(&line)
        });
        first..start + later.map(|(_, line)| line.len()).sum::<usize>()
    }

    /// `value` is a slice of the text.
    fn yaml_value(&self, secrecy: Secrecy, value: &str) -> Option<Found> {
        let range = range_in(self.text, value);
        let opens_block = value.len() <= 2 && value.chars().all(|sign| "|>+-{}".contains(sign));
        self.graded(secrecy, quoted(self.text, range.start).unwrap_or(range)).filter(|_| !opens_block)
    }
}
