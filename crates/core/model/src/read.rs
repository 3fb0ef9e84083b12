//! Finds the entries of a recording file, one at a time, so that a large file can be read in slices.

use std::ops::Range;

use serde::de::DeserializeOwned;

use crate::json::{self, skip_space, string_end, value_end};
use crate::lenient::read_members;
use crate::{Entry, Environment, Recording, Status, Time};

/// The largest file that is read.
pub const MAX_FILE_BYTES: usize = 512 << 20;

/// The deepest nesting that is read.
pub const MAX_FILE_DEPTH: usize = 128;

const HTML_OPEN: &str = r#"<script type="application/json" id="machvive-recording">"#;

/// Why a file is no recording.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadError {
    #[error("The file is larger than 512 MB, the most that a recording may be.")]
    TooLarge,
    #[error("The file nests deeper than 128 levels, the most that a recording may.")]
    TooDeep,
    #[error("The file is empty.")]
    Empty,
    #[error("The file is not UTF-8 text. If it is a recording, save it again as UTF-8.")]
    Encoding,
    #[error("This HTML page is not a recording: only the HTML report has one inside.")]
    OtherPage,
    #[error("The file is not a recording: it is not valid JSON ({0}).")]
    Syntax(String),
    #[error("The file is not a recording: it has no \"entries\" list.")]
    NoEntries,
    #[error("The recording has version {0}, and this release reads version 1. Update machvive-webmcp.")]
    Version(String),
    #[error("The file is not a recording: entry {number} {problem}.")]
    Entry { number: usize, problem: String },
    #[error("The file is not a recording: it {0}.")]
    Member(String),
}

/// The element that carries a recording inside an HTML page.
pub fn html_embed(json: &str) -> String {
    [HTML_OPEN, &json.replace('<', "\\u003c"), "</script>"].concat()
}

/// A recording's JSON, a bare list of entries, an HTML report or a Markdown fence, as it is being read.
pub struct Reader<'a> {
    text: &'a str,
    /// From just inside the list of entries to where reading has come.
    read: Range<usize>,
    count: usize,
}

impl<'a> Reader<'a> {
    /// Finds the start of the entries.
    pub fn open(file: &'a str) -> Result<Self, ReadError> {
        if file.len() > MAX_FILE_BYTES {
            return Err(ReadError::TooLarge);
        }
        let mut text = file.strip_prefix('\u{feff}').unwrap_or(file);
        match text.trim_ascii_start().as_bytes() {
            [] => return Err(ReadError::Empty),
            [b'<', ..] => {
                // Text in the report has its `<` escaped, so this can only be the element.
                let (_, inside) = text.split_once(HTML_OPEN).ok_or(ReadError::OtherPage)?;
                text = inside.split_once('<').map_or(inside, |(json, _)| json);
            }
            start if start.iter().take(16).any(|byte| *byte == 0) => return Err(ReadError::Encoding),
            [b'{' | b'[', ..] => {}
            _ => text = fenced_recording(text).unwrap_or(text),
        }
        let mut reader = Self { text, read: 0..0, count: 0 };
        let list = reader.find_list()?;
        reader.read = list + 1..list + 1;
        Ok(reader)
    }

    fn find_list(&self) -> Result<usize, ReadError> {
        let bytes = self.text.as_bytes();
        let mut at = skip_space(bytes, 0);
        if bytes.get(at) == Some(&b'[') {
            return Ok(at);
        }
        while let Some(b'{' | b',') = bytes.get(at) {
            let key = skip_space(bytes, at + 1);
            let key_end = string_end(bytes, key + 1);
            let value = skip_space(bytes, skip_space(bytes, key_end) + 1);
            let key = self.text.get(key..key_end).and_then(json::string).unwrap_or_default();
            if key == "entries" && bytes.get(value) == Some(&b'[') {
                return Ok(value);
            }
            let (end, _) = value_end(bytes, value);
            if key == "version" {
                check_version(self.text.get(value..end).unwrap_or_default())?;
            }
            at = skip_space(bytes, end);
        }
        Err(self.syntax_error())
    }

    /// The next entry, with the page's values in it as `Json`, and its text.
    pub fn next_entry<Json: DeserializeOwned>(&mut self) -> Result<Option<(Entry<Json>, &'a str)>, ReadError> {
        let bytes = self.text.as_bytes();
        let mut start = skip_space(bytes, self.read.end);
        match bytes.get(start) {
            Some(b']') => return Ok(None),
            Some(b',') if self.count > 0 => start = skip_space(bytes, start + 1),
            _ if self.count > 0 => return Err(self.syntax_error()),
            _ => {}
        }
        let (end, depth) = value_end(bytes, start);
        if depth + 2 > MAX_FILE_DEPTH {
            return Err(ReadError::TooDeep);
        }
        self.read.end = end;
        self.count += 1;
        let text = self.text.get(start..end).unwrap_or_default();
        let mut entry = Entry::parse(text).map_err(|problem| match json::check(text) {
            Ok(()) => ReadError::Entry { number: self.count, problem },
            Err(_) => self.syntax_error(),
        })?;
        // Nothing will ever complete a pending call of a file.
        if entry.status == Status::Pending {
            entry.status = Status::Interrupted;
        }
        Ok(Some((entry, text)))
    }

    /// How much has been read, from 0 to 1.
    pub fn progress(&self) -> f64 {
        self.read.end as f64 / self.text.len() as f64
    }

    /// After the last entry: checks the rest of the file, and returns it without its entries.
    pub fn finish(self) -> Result<Recording, ReadError> {
        let rest = [self.text[..self.read.start].trim_ascii_start(), &self.text[self.read.end..]].concat();
        if value_end(rest.as_bytes(), 0).1 > MAX_FILE_DEPTH {
            return Err(ReadError::TooDeep);
        }
        json::check(&rest).map_err(|_| self.syntax_error())?;
        json::member(&rest, "version").map_or(Ok(()), check_version)?;
        if rest.starts_with('[') {
            return Ok(Recording::default());
        }
        read_members(&rest, r#""entries":[]"#, |key, value| match key {
            "version" => None,
            // Other programs write these in their own way, and the calls are whole without them.
            "exportedAt" => json::read::<Time>(value).ok().map(|_| value.into()),
            "note" => json::unquoted(value).map(|_| value.into()),
            "environment" => json::read::<Environment>(value).ok().map(|_| value.into()),
            "descriptors" => value.starts_with('{').then(|| value.into()),
            _ => Some(value.into()),
        })
        .map_err(ReadError::Member)
    }

    /// Reads the whole text again, so that the message has the file's own line and column.
    fn syntax_error(&self) -> ReadError {
        json::check(self.text).map_or_else(|error| ReadError::Syntax(error.to_string()), |()| ReadError::NoEntries)
    }
}

/// The recording in a Markdown code fence, as an issue or a chat has it.
fn fenced_recording(markdown: &str) -> Option<&str> {
    let (mut blocks, mut open, mut at) = (Vec::new(), None, 0);
    for line in markdown.split_inclusive('\n') {
        if line.trim_start().starts_with("```") || line.trim_start().starts_with("~~~") {
            match open.take() {
                Some(start) => blocks.push(markdown[start..at].trim()),
                None => open = Some(at + line.len()),
            }
        }
        at += line.len();
    }
    let whole = blocks.iter().find(|block| json::member(block, "entries").is_some());
    whole.or_else(|| blocks.iter().find(|block| block.starts_with('['))).or(blocks.first()).copied()
}

/// Only a number can be a later version of ours; other JSON files have a `version` too.
fn check_version(version: &str) -> Result<(), ReadError> {
    let later = version.bytes().all(|byte| byte.is_ascii_digit()) && !matches!(version, "" | "1");
    if later { Err(ReadError::Version(json::prefix(version, 20).to_owned())) } else { Ok(()) }
}
