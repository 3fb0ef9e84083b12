//! A JSON object inside a sentence, in one of the formats whose secret members have plain names.

use std::ops::Range;

use machvive_model::json;
use machvive_model::text::range_in;

use super::Scan;
use crate::walk::formats::Format;

impl Scan<'_> {
    /// Reports the secret members of the object that has the key `name`, if that key declares a format.
    pub(super) fn json_object(&mut self, name: Range<usize>) -> Option<()> {
        let (text, bytes) = (self.text, self.text.as_bytes());
        if name.start <= self.object_end {
            return None;
        }
        let key = text.get(name.start - 1..name.end + 1).filter(|key| json::unquoted(key).is_some())?;
        let value = bytes.get(json::skip_space(bytes, name.end + 2)..)?;
        let format = Format::declared_by(key.as_bytes(), value.get(..8).unwrap_or(value))?;
        let mut depth = 0;
        let start = (std::mem::replace(&mut self.object_end, name.end)..name.start).rev().find(|at| {
            depth += i32::from(bytes[*at] == b'}') - i32::from(bytes[*at] == b'{');
            depth < 0
        })?;
        let object = json::prefix(&text[start..], json::value_end(bytes, start).0 - start);
        self.object_end = self.object_end.max(start + object.len());
        for (secrecy, value) in json::children(object).filter_map(|(key, value)| Some((format.secrecy_of(key)?, value)))
        {
            for string in json::children(value).map(|(_, inner)| inner).chain([value]).filter_map(json::unquoted) {
                self.found.extend(self.graded(secrecy, range_in(text, string)));
            }
        }
        Some(())
    }
}
