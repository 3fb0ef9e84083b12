//! Rows as lines of text, for a stored page and for the journal. `docs/formats.md` describes them.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::{Context, Head, Row};
use machvive_model::json::push_digits;
use machvive_model::{Caller, Status};

/// Appends each number and a tab.
pub(super) fn push_numbers(out: &mut String, numbers: &[i64]) {
    for number in numbers {
        if *number < 0 {
            out.push('-');
        }
        match number.unsigned_abs() {
            digit @ 0..=9 => out.push(char::from(b'0' + digit as u8)),
            number => push_digits(out, number, 10, 1),
        }
        out.push('\t');
    }
}

/// Fills `numbers` from the start of a line, and returns the rest.
pub(super) fn read_numbers<'a>(line: &'a str, numbers: &mut [i64]) -> Option<&'a str> {
    let mut bytes = line.bytes();
    for number in numbers {
        let (mut sign, mut value) = (1, 0_i64);
        loop {
            match bytes.next()? {
                b'\t' => break,
                b'-' => sign = -1,
                digit @ b'0'..=b'9' => value = value.checked_mul(10)?.checked_add(i64::from(digit - b'0'))?,
                _ => return None,
            }
        }
        *number = sign * value;
    }
    line.get(line.len() - bytes.len()..)
}

/// Each line, without its line feed.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    memchr::memchr_iter(b'\n', text.as_bytes()).map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// Writes rows, and each context once, before the first row that has it.
#[derive(Default)]
pub(super) struct Writer {
    pub out: String,
    contexts: FxHashMap<*const Context, usize>,
    started: i64,
}

impl Writer {
    /// Writes a row with this text in place of its own.
    pub fn push(&mut self, mark: &str, head: &Head, text: &str) {
        let next = self.contexts.len();
        let index = *self.contexts.entry(Rc::as_ptr(&head.context)).or_insert(next);
        if index == next {
            let Context { tool, url, visit, descriptor, stable_key } = &*head.context;
            self.out.extend(["@", tool, "\t", url, "\t", visit, "\t", descriptor, "\t", stable_key, "\n"]);
        }
        let (started, order) = head.position;
        let since = started - std::mem::replace(&mut self.started, started);
        let caller = head.caller.map_or(0, |caller| caller as i64 + 1);
        self.out.push_str(mark);
        push_numbers(
            &mut self.out,
            &[since, order.into(), head.revision.into(), head.status as i64, caller, index as i64],
        );
        self.out.push_str(text);
        self.out.push('\n');
    }
}

/// The inverse of [`Writer`].
#[derive(Default)]
pub(super) struct Parser {
    contexts: Vec<Rc<Context>>,
    started: i64,
}

impl Parser {
    /// The row, unless the line holds a context or is damaged.
    pub fn read(&mut self, line: &str) -> Option<Row> {
        if let Some(fields) = line.strip_prefix('@') {
            let mut fields = fields.split('\t');
            let mut next = || fields.next().unwrap_or_default().to_owned();
            let context = Context { tool: next(), url: next(), visit: next(), descriptor: next(), stable_key: next() };
            self.contexts.push(Rc::new(context));
            return None;
        }
        let mut numbers = [0; 6];
        let text = read_numbers(line, &mut numbers)?;
        let [since, order, revision, status, caller, context] = numbers;
        self.started = self.started.checked_add(since)?;
        let head = Head {
            position: (self.started, order as u32),
            revision: revision as u32,
            status: *Status::ALL.get(status as usize)?,
            caller: Caller::ALL.get((caller - 1) as usize).copied(),
            context: self.contexts.get(context as usize)?.clone(),
        };
        Row::from_text(head, text)
    }
}

/// A stored page's text.
pub fn encode_page(rows: &[Rc<Row>]) -> String {
    let mut writer = Writer::default();
    writer.out.reserve(rows.iter().map(|row| row.bytes()).sum::<usize>() + 1024);
    rows.iter().for_each(|row| writer.push("", &row.head, row.text()));
    writer.out
}

/// The inverse of [`encode_page`].
pub fn decode_page(text: &str) -> Rc<[Rc<Row>]> {
    let mut parser = Parser::default();
    lines(text).filter_map(|line| parser.read(line)).map(Rc::new).collect::<Vec<_>>().into()
}
