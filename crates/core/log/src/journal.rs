//! Unsaved changes as one small text, which a page that is going away can still write to localStorage.

use std::rc::Rc;

use super::lines::{Parser, Writer, lines, push_numbers, read_numbers};
use super::row::cut_members;
use super::{Action, Changes, Descriptors, Head, Row};

/// localStorage is the page's, and has about 5 MB in all.
pub const MAX_BYTES: usize = 512_000;

const VERSION: i64 = 1;

/// The body of a call for whose values there was no room.
const NO_ROOM: &str = r#"{"params":"[cut as the page closed]"}"#;

/// Writes consolidated changes in at most `room` bytes. Values are cut, the largest first, before any call is left out.
pub fn encode(changes: &Changes, descriptors: &Descriptors, room: usize) -> String {
    // For each attempt: the largest value that is kept whole.
    for most in [usize::MAX, 64 << 10, 8 << 10, 1024, 128] {
        if let Some(text) = attempt(changes, descriptors, Some(most), 0, room) {
            return text;
        }
    }
    let mut left_out = 0;
    loop {
        match attempt(changes, descriptors, None, left_out, room) {
            None if left_out < changes.list.len() => left_out += (changes.list.len() - left_out).div_ceil(8),
            text => return text.unwrap_or_default(),
        }
    }
}

fn attempt(
    changes: &Changes,
    descriptors: &Descriptors,
    most: Option<usize>,
    left_out: usize,
    room: usize,
) -> Option<String> {
    let mut writer = Writer::default();
    let evicted = changes.evicted as i64 + left_out as i64;
    push_numbers(&mut writer.out, &[VERSION, changes.clear_through.unwrap_or(-1), evicted]);
    writer.out.push('\n');
    let mut keys = Vec::new();
    for (action, row) in &changes.list[left_out..] {
        let mark = if *action == Action::Delete { "x" } else { "" };
        match most.filter(|_| *action != Action::Delete) {
            Some(most) if row.body().len() <= most => writer.push(mark, &row.head, row.text()),
            most => {
                // Should the whole call reach IndexedDB after all, its higher revision wins.
                let head = Head { revision: row.revision.saturating_sub(1), ..row.head.clone() };
                let body = most.map(|most| cut_members(row.body(), most)).unwrap_or_default();
                writer.push(mark, &head, &[row.id(), "\t", row.duration(), "\t", &body].concat());
            }
        }
        if !keys.contains(&&row.context.descriptor) {
            keys.push(&row.context.descriptor);
        }
        if writer.out.len() > room {
            return None;
        }
    }
    for key in keys {
        if let Some(json) = descriptors.get(key).filter(|json| writer.out.len() + key.len() + json.len() + 3 <= room) {
            writer.out.extend(["#", key, "\t", json, "\n"]);
        }
    }
    Some(writer.out)
}

/// Reads a journal, and adds its descriptors to the others. `None` if it is of another version.
pub fn decode(text: &str, descriptors: &mut Descriptors) -> Option<Changes> {
    let mut lines = lines(text);
    let mut header = [0; 3];
    read_numbers(lines.next()?, &mut header)?;
    let [VERSION, clear_through, evicted] = header else { return None };
    let mut parser = Parser::default();
    let mut list = Vec::new();
    for line in lines {
        if let Some((key, json)) = line.strip_prefix('#').and_then(|line| line.split_once('\t')) {
            descriptors.restore(key, json);
            continue;
        }
        let (action, line) = line.strip_prefix('x').map_or((Action::Offer, line), |line| (Action::Delete, line));
        let Some(mut row) = parser.read(line) else { continue };
        if row.body().is_empty() {
            row = Row::new(row.head.clone(), row.id(), row.duration(), NO_ROOM);
        }
        list.push((action, Rc::new(row)));
    }
    Some(Changes { clear_through: (clear_through >= 0).then_some(clear_through), list, evicted: evicted as u64 })
}
