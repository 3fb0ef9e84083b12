//! Text and JSON as HTML, in which the page's own text stays text.

use std::fmt::{self, Display, Write};

use machvive_mask as mask;
use machvive_replay::values::shorten;
use serde_json::Value;

/// The embedded recording has all of a longer text.
const LONGEST_TEXT: usize = 20_000;

/// A value under a heading.
pub fn section(out: &mut String, label: &str, value: &Value) -> fmt::Result {
    write!(out, "<section class=\"{label}\"><h3>{label}</h3>")?;
    block(out, value)?;
    write!(out, "</section>")
}

/// A text as it is, and any other value as coloured JSON.
pub fn block(out: &mut String, value: &Value) -> fmt::Result {
    *out += "<pre>";
    match value {
        Value::String(plain) => text(out, plain)?,
        other => json(out, other, 0)?,
    }
    write!(out, "</pre>")
}

fn json(out: &mut String, value: &Value, depth: usize) -> fmt::Result {
    let (members, open, close): (Vec<_>, _, _) = match value {
        Value::Object(members) => (members.iter().map(|(key, member)| (Some(key), member)).collect(), '{', '}'),
        Value::Array(items) => (items.iter().map(|item| (None, item)).collect(), '[', ']'),
        Value::String(_) => {
            *out += "<q>";
            text(out, &value.to_string())?;
            return write!(out, "</q>");
        }
        other => return write!(out, "<i>{other}</i>"),
    };
    out.push(open);
    for (index, (key, member)) in members.iter().enumerate() {
        write!(out, "{}\n{}", if index == 0 { "" } else { "," }, "  ".repeat(depth + 1))?;
        if let Some(key) = key {
            write!(out, "\"{}\": ", Escaped(key))?;
        }
        json(out, member, depth + 1)?;
    }
    if !members.is_empty() {
        write!(out, "\n{}", "  ".repeat(depth))?;
    }
    out.write_char(close)
}

/// Text with its placeholders marked.
pub fn text(out: &mut String, text: &str) -> fmt::Result {
    let text = shorten(text, LONGEST_TEXT);
    let mut at = 0;
    for range in mask::placeholders(&text) {
        write!(out, "{}<mark>{}</mark>", Escaped(&text[at..range.start]), Escaped(&text[range.clone()]))?;
        at = range.end;
    }
    write!(out, "{}", Escaped(&text[at..]))
}

/// Text that is safe inside an element or a quoted attribute.
pub struct Escaped<'a>(pub &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&html_escape::encode_double_quoted_attribute(self.0))
    }
}
