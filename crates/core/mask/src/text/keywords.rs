//! A word such as `password` with no sign after it: in markup, in a command or in a sentence.

use std::ops::Range;

use machvive_model::json;

use super::assignments::{closes_name, quoted};
use super::prose::is_remark;
use super::{Found, Scan, commands, is_name_char, shapes, word_start};
use crate::randomness::is_mixed;
use crate::runs::run_end;
use crate::secrecy::{Secrecy, is_digits};
use crate::words::listed;

impl Scan<'_> {
    /// `at` is just after a part of a word that may be a secret's name.
    pub(super) fn keyword(&mut self, at: usize) -> Option<Found> {
        let (text, word) = (self.text, self.word_at(at)?);
        if let Some(found) = self.snapshot_field(word.start) {
            return Some(found);
        }
        if listed("in login credentials", &text[word.clone()])
            && let Some(found) = self.joined_pair(word.end)
        {
            return Some(found);
        }
        match &text[word.clone()] {
            "--password-stdin" | "--token-stdin" | "--with-token" => commands::standard_input(text, word),
            "verify" => code_to_verify(text, word.start),
            "IDENTIFIED" if text[word.end..].starts_with(" BY ") => {
                self.graded(Secrecy::Password, quoted(text, word.end + 4)?)
            }
            name if name.ends_with("-BEGIN") => shapes::private_key(text, word.end - 2).map(Found::sure),
            name if name.eq_ignore_ascii_case("bearer") => shapes::after_scheme(text, word.end, true).map(Found::sure),
            name if name.eq_ignore_ascii_case("basic") => shapes::after_scheme(text, word.end, false).map(Found::sure),
            // The sign is the next clue.
            _ if matches!(text.as_bytes().get(run_end(text.as_bytes(), word.end, closes_name)), Some(b':' | b'=')) => {
                None
            }
            _ => {
                let label = self.label(word.clone());
                let secrecy = Some(self.in_context(label, word.clone())).filter(|secrecy| *secrecy != Secrecy::None)?;
                self.table_column(secrecy, word.clone());
                self.value_of(secrecy, word)
            }
        }
    }

    /// The word around a clue, unless an earlier clue was in it too.
    fn word_at(&mut self, at: usize) -> Option<Range<usize>> {
        let text = self.text;
        let inside = (at.saturating_sub(4)..at - 1).rev().find(|at| text.is_char_boundary(*at))?;
        if inside < self.keyword_end {
            return None;
        }
        // In a script without spaces, the name ends with the clue.
        let most = if text[inside..].starts_with(|ch| ch >= '\u{3000}') { 1 } else { 64 };
        let rest = text[inside..].chars().take(most).take_while(|ch| is_name_char(*ch));
        self.keyword_end = inside + rest.map(char::len_utf8).sum::<usize>();
        Some(word_start(text, inside)..self.keyword_end)
    }

    fn value_of(&mut self, secrecy: Secrecy, word: Range<usize>) -> Option<Found> {
        let text = self.text;
        let (before, name, after) = (&text[..word.start], &text[word.clone()], &text[word.end..]);
        let tag_start = before.strip_suffix(':').map_or(word.start, |prefix| word_start(prefix, prefix.len()));
        let is_attribute = before.ends_with(" name=\"") || before.ends_with(" key=\"");
        let is_in_path = before.ends_with('/')
            || after.starts_with(['/', '?', '+'])
            || after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_alphanumeric));
        if text[..tag_start].ends_with('<') || is_attribute && after.starts_with("\">") {
            self.element_content(secrecy, word.end)
        } else if let Some(form_part) = after.strip_prefix("\"\r\n\r\n").filter(|_| is_attribute) {
            let start = text.len() - form_part.len();
            self.graded(secrecy, start..run_end(text.as_bytes(), start, |byte| byte != b'\r'))
        } else if let Some(value) = after.strip_prefix('：') {
            self.assigned_value(secrecy, name, text.len() - value.len(), false)
        } else if name.starts_with('-') && after.starts_with(' ') && !after.starts_with(" -") {
            self.option_value(secrecy, word.end + 1)
        } else if is_in_path {
            None
        } else {
            self.after_label(secrecy, word.end).or_else(|| self.before_label(secrecy, word.start))
        }
    }

    /// `--token X`, but not `the --token flag`.
    fn option_value(&self, secrecy: Secrecy, start: usize) -> Option<Found> {
        let range = quoted(self.text, start).unwrap_or_else(|| start..self.value_end(secrecy, start));
        let value = self.text.get(range.clone())?;
        self.graded(secrecy, range).filter(|_| !is_remark(value) || is_mixed(value))
    }

    /// `<password>X</password>`.
    fn element_content(&self, secrecy: Secrecy, name_end: usize) -> Option<Found> {
        let attributes = json::prefix(&self.text[name_end..], 200).split_once('>')?.0;
        let start = name_end + attributes.len() + 1;
        let (start, closer) =
            if self.text[start..].starts_with("<![CDATA[") { (start + 9, b']') } else { (start, b'<') };
        let content = json::prefix(&self.text[start..], 8192);
        let length = memchr::memchr(closer, content.as_bytes())
            .filter(|at| closer == b']' || content[*at..].starts_with("</"))?;
        let padding = length - content[..length].trim_start().len();
        self.graded(secrecy, start + padding..start + padding + content[..length].trim().len())
    }
}

/// `Enter 482913 to verify your account`; `at` is the start of `verify`.
fn code_to_verify(text: &str, at: usize) -> Option<Found> {
    let end = text[..at].strip_suffix(" to ")?.len();
    let start = word_start(text, end);
    (is_digits(&text[start..end]) && (4..=8).contains(&(end - start))).then(|| Found::sure(start..end))
}
