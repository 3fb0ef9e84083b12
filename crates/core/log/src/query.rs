//! Filters and searches the log, and describes the result to a list or a chart.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Context, Row};
use machvive_model::json::{self, push_digits, push_key, push_member, push_text_member};
use machvive_model::{Caller, Status, Time};

/// Every member that is set must match. Texts are JSON-escaped.
#[derive(Default)]
pub struct Filter<'a> {
    pub tool: Option<String>,
    pub status: Option<Status>,
    pub caller: Option<Caller>,
    pub visit: Option<String>,
    pub from: Option<i64>,
    pub to: Option<i64>,
    pub search: Option<&'a Search>,
}

impl Filter<'_> {
    /// Whether the row passes.
    pub fn matches(&self, row: &Row) -> bool {
        self.status.is_none_or(|status| status == row.status)
            && self.caller.is_none_or(|caller| Some(caller) == row.caller)
            && self.from.is_none_or(|from| row.position.0 >= from)
            && self.to.is_none_or(|to| row.position.0 <= to)
            && self.tool.as_ref().is_none_or(|tool| *tool == row.context.tool)
            && self.visit.as_ref().is_none_or(|visit| *visit == row.context.visit)
            && self.search.is_none_or(|search| search.matches(row))
    }
}

/// A full-text search. Rows remember its verdict, so repeating it on a live log reads only the new ones.
pub struct Search {
    /// The text, in lower case.
    pub text: String,
    number: u32,
    needles: Vec<Needle>,
}

impl Search {
    /// `lower` and `upper` are the text in those cases. `number` is above 0, and no earlier search's.
    pub fn new(lower: &str, upper: &str, number: u32) -> Self {
        let mut needles = vec![Needle::new(lower, upper)];
        // Rows are JSON text, in which the quotes and line breaks of a string are escaped.
        if json::escape(lower) != lower {
            needles.push(Needle::new(&json::escape(lower), &json::escape(upper)));
        }
        Self { text: lower.to_owned(), number, needles }
    }

    fn matches(&self, row: &Row) -> bool {
        if row.searched.get().0 != self.number {
            let Context { tool, url, .. } = &*row.context;
            let found =
                self.needles.iter().any(|needle| needle.is_in(row.text()) || needle.is_in(tool) || needle.is_in(url));
            row.searched.set((self.number, found));
        }
        row.searched.get().1
    }
}

/// Horspool's search, with either case accepted at each byte.
struct Needle {
    bytes: Vec<[u8; 2]>,
    skips: [u8; 256],
}

impl Needle {
    fn new(lower: &str, upper: &str) -> Self {
        let upper = if upper.len() == lower.len() { upper.to_owned() } else { lower.to_ascii_uppercase() };
        let bytes: Vec<_> = lower.bytes().zip(upper.bytes()).map(<[u8; 2]>::from).collect();
        let mut skips = [bytes.len().clamp(1, 255) as u8; 256];
        for (cases, to_end) in bytes.iter().zip((1..bytes.len()).rev()) {
            cases.iter().for_each(|byte| skips[usize::from(*byte)] = to_end.min(255) as u8);
        }
        Self { bytes, skips }
    }

    fn is_in(&self, text: &str) -> bool {
        let Some(&[last_lower, last_upper]) = self.bytes.last() else { return true };
        let (text, mut end) = (text.as_bytes(), self.bytes.len() - 1);
        while end < text.len() {
            let byte = text[end];
            if byte == last_lower || byte == last_upper {
                let window = &text[end + 1 - self.bytes.len()..];
                if self.bytes.iter().zip(window).all(|([lower, upper], byte)| byte == lower || byte == upper) {
                    return true;
                }
            }
            end += usize::from(self.skips[usize::from(byte)]);
        }
        false
    }
}

/// A JSON list with one item for each of `items`.
pub fn json_list<T>(items: impl Iterator<Item = T>, mut push: impl FnMut(T, &mut String)) -> String {
    let mut out = String::from("[");
    for item in items {
        if out.len() > 1 {
            out.push(',');
        }
        push(item, &mut out);
    }
    out + "]"
}

/// Appends what a list shows of a call.
pub fn push_list_row(row: &Row, out: &mut String) {
    row.push_summary(out);
    let start = json::prefix(row.body(), 170);
    push_member(out, "preview", &json::quote(json::member(start, "params").unwrap_or_default()));
    let has_note = json::member(row.body(), "note").is_some_and(|note| note.len() > 2);
    push_member(out, "hasNote", if has_note { "true" } else { "false" });
    out.push('}');
}

/// Numbers the distinct values of one member of the rows' contexts, in order of first use.
/// Returns each row's number, and the first row with each value.
pub fn distinct(rows: &[Rc<Row>], member: fn(&Context) -> &str) -> (Vec<u32>, Vec<&Row>) {
    let mut places: FxHashMap<&str, usize> = FxHashMap::default();
    let mut firsts = Vec::new();
    let mut numbers = Vec::with_capacity(rows.len());
    for row in rows {
        let place = *places.entry(member(&row.context)).or_insert(firsts.len());
        if place == firsts.len() {
            firsts.push(&**row);
        }
        numbers.push(place as u32);
    }
    (numbers, firsts)
}

/// A JSON list of the rows' tools.
pub fn tools_json(rows: &[&Row]) -> String {
    json_list(rows.iter(), |row, out| out.extend(["\"", &row.context.tool, "\""]))
}

/// The tools and visits that a filter can choose from.
pub fn facets_json(rows: &[Rc<Row>]) -> String {
    let (numbers, firsts) = distinct(rows, |context| &context.visit);
    let mut counts = vec![0; firsts.len()];
    numbers.iter().for_each(|number| counts[*number as usize] += 1);
    let visits = firsts.into_iter().zip(counts).filter(|(first, _)| !first.context.visit.is_empty());
    let visits = json_list(visits, |(first, count), out| {
        out.extend(["{\"id\":\"", &first.context.visit, "\",\"url\":\"", &first.context.url, "\""]);
        push_text_member(out, "startedAt", &Time::from_millis(first.position.0).to_string());
        push_key(out, "count");
        push_digits(out, count, 10, 1);
        out.push('}');
    });
    ["{\"tools\":", &tools_json(&distinct(rows, |context| &context.tool).1), ",\"visits\":", &visits, "}"].concat()
}

/// A duration, near enough for a chart. The standard parser is exact, and a tenth of the whole module's size.
pub fn approximate(number: &str) -> f64 {
    let (mut value, mut scale, mut in_fraction) = (0.0, 1.0, false);
    for (at, byte) in number.bytes().enumerate() {
        match byte {
            b'0'..=b'9' => {
                value = value * 10.0 + f64::from(byte - b'0');
                scale *= if in_fraction { 10.0 } else { 1.0 };
            }
            b'.' => in_fraction = true,
            _ => return value / scale * 10_f64.powi(number[at + 1..].parse::<i64>().unwrap_or(0) as i32),
        }
    }
    value / scale
}
