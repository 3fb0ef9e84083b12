//! Rows as lines of text, for a stored page and for the journal. `docs/formats.md` describes them.

use std::fmt::Write;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use machvive_model::json::{self, push_digits};
use machvive_model::{Caller, Status, Time};

use crate::{Context, Head, Position, Row};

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

/// The time with which the rest of a line starts, if it has one.
pub(super) fn read_time(rest: &str) -> Option<Time> {
    let mut millis = [0];
    read_numbers(rest, &mut millis).map(|_| Time::from_millis(millis[0]))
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
    contexts: FxHashMap<Rc<Context>, usize>,
    /// Most rows share a copy of their context, whose address is quicker to look up. Holding it keeps the address its own.
    copies: FxHashMap<*const Context, (usize, Rc<Context>)>,
    started: i64,
}

impl Writer {
    /// Writes a row, after `mark`.
    pub fn push(&mut self, mark: &str, row: &Row) {
        let Head { position, revision, status, duration_ms, caller, context } = &row.head;
        let index = self.index_of(context);
        let started = position.started_at.millis();
        let since = started - std::mem::replace(&mut self.started, started);
        let caller = caller.map_or(0, |caller| caller as i64 + 1);
        self.out.push_str(mark);
        let numbers = [since, position.turn.into(), (*revision).into(), *status as i64, caller, index as i64];
        push_numbers(&mut self.out, &numbers);
        json::push_escaped(&mut self.out, row.id());
        let duration = serde_json::Number::from_f64(*duration_ms).filter(|_| *duration_ms > 0.0).unwrap_or(0.into());
        _ = writeln!(self.out, "\t{duration}\t{}", row.body());
    }

    fn index_of(&mut self, context: &Rc<Context>) -> usize {
        if let Some((index, _)) = self.copies.get(&Rc::as_ptr(context)) {
            return *index;
        }
        let next = self.contexts.len();
        let index = *self.contexts.entry(context.clone()).or_insert(next);
        if index == next {
            self.push_context(context);
        }
        self.copies.insert(Rc::as_ptr(context), (index, context.clone()));
        index
    }

    fn push_context(&mut self, Context { tool, url, visit, descriptor, stable_key, flow, imported_at }: &Context) {
        self.out.push('@');
        for text in [tool, url, visit, descriptor, stable_key, flow] {
            json::push_escaped(&mut self.out, text);
            self.out.push('\t');
        }
        push_numbers(&mut self.out, imported_at.map(Time::millis).as_slice());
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
            let [tool, url, visit, descriptor, stable_key, flow] =
                std::array::from_fn(|_| json::unescape(fields.next().unwrap_or_default()).into_owned());
            let imported_at = fields.next().and_then(|millis| millis.parse().ok()).map(Time::from_millis);
            self.contexts.push(Rc::new(Context { tool, url, visit, descriptor, stable_key, flow, imported_at }));
            return None;
        }
        let mut numbers = [0; 6];
        let (id, rest) = read_numbers(line, &mut numbers)?.split_once('\t')?;
        let (duration, body) = rest.split_once('\t')?;
        let [since, turn, revision, status, caller, context] = numbers;
        self.started = self.started.checked_add(since)?;
        let head = Head {
            position: Position { started_at: Time::from_millis(self.started), turn: turn as u32 },
            revision: revision as u32,
            status: *Status::ALL.get(status as usize)?,
            duration_ms: serde_json::from_str(duration).unwrap_or_default(),
            caller: Caller::ALL.get((caller - 1) as usize).copied(),
            context: self.contexts.get(context as usize)?.clone(),
        };
        Some(Row::new(head, json::unescape(id), body))
    }
}

/// A stored page's text.
pub fn encode_page(rows: &[Rc<Row>]) -> String {
    let mut writer = Writer::default();
    writer.out.reserve(rows.iter().map(|row| row.bytes()).sum::<usize>() + 1024);
    rows.iter().for_each(|row| writer.push("", row));
    writer.out
}

/// The inverse of [`encode_page`].
pub fn decode_page(text: &str) -> Rc<[Rc<Row>]> {
    let mut parser = Parser::default();
    lines(text).filter_map(|line| parser.read(line)).map(Rc::new).collect::<Vec<_>>().into()
}
