use std::collections::BTreeMap;
use std::rc::Rc;

use machvive_log::journal::{self, Journal, WriteAhead};
use machvive_log::*;
use machvive_model::Time;
use serde_json::json;

const NOW: Time = Time::from_millis(1_000_000);

fn call(number: i64, bytes: usize) -> Rc<Row> {
    row(number, bytes, None)
}

fn row(number: i64, bytes: usize, imported_at: Option<Time>) -> Rc<Row> {
    let entry =
        json!({ "id": number, "tool": "look\t\"é\"", "startedAt": number, "params": { "text": "x".repeat(bytes) } });
    let share = |context| Rc::new(Context { imported_at, ..context });
    Rc::new(Row::from_entry(TextEntry::parse(&entry.to_string()).unwrap(), 0, share))
}

fn members(members: serde_json::Value) -> Members {
    let mut entry = json!({ "tool": "" });
    entry.as_object_mut().unwrap().extend(members.as_object().unwrap().clone());
    serde_json::from_str::<TextEntry>(&entry.to_string()).unwrap().into()
}

fn key_of(row: &Row) -> CallKey {
    CallKey { id: row.id().into(), tool: row.context().tool.as_str().into(), position: row.head.position }
}

fn starts(rows: &[Rc<Row>]) -> Vec<i64> {
    rows.iter().map(|row| row.started_at().millis()).collect()
}

fn entries<'a>(rows: impl IntoIterator<Item = &'a Rc<Row>>) -> Vec<String> {
    rows.into_iter().map(|row| row.to_json()).collect()
}

/// What IndexedDB would hold.
#[derive(Default)]
struct Stored {
    index: String,
    pages: BTreeMap<u64, String>,
}

impl Stored {
    fn index(&self) -> Index {
        Index::decode(&self.index).unwrap_or_default()
    }

    fn save(&mut self, log: &mut Log) {
        log.begin_save();
        self.apply(log.being_saved(), log.limits());
        log.end_save(true);
    }

    fn apply(&mut self, changes: &Changes, limits: Limits) {
        let mut read = Pages::default();
        let commit = loop {
            match plan(&self.index(), &read, changes, limits, NOW, &mut |_| None) {
                Ok(commit) => break commit,
                Err(Unread(ids)) => read.extend(ids.into_iter().map(|id| (id, decode_page(&self.pages[&id])))),
            }
        };
        self.pages.retain(|id, _| !commit.deleted.contains(id));
        self.pages.extend(commit.written.iter().map(|(id, rows)| (*id, encode_page(rows))));
        self.index = commit.index.encode();
        assert_eq!(self.pages.len(), commit.index.pages.len());
    }

    fn rows(&self) -> Vec<Rc<Row>> {
        self.index().pages.iter().flat_map(|page| decode_page(&self.pages[&page.id]).to_vec()).collect()
    }
}

#[test]
fn storage_holds_what_memory_does_after_any_changes() {
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let limits = Limits::default();
        let (mut log, mut stored) = (Log::new(limits, true), Stored::default());
        for _ in 0..300 {
            let number = random.i64(1..200);
            match random.u8(..40) {
                0 => log.clear(Time::from_millis(200)),
                1 => _ = log.undo(),
                2..8 => _ = log.remove(|row| row.id() == number.to_string()),
                12..16 => {
                    let note = members(json!({ "note": random.u32(..).to_string() }));
                    log.write(Write::Amend, Rc::new(key_of(&call(number, 0)).amendment(&note)));
                }
                8..12 => stored.save(&mut log),
                _ => log.write(Write::Put, call(number, random.usize(..20_000))),
            }
        }
        log.begin_save();
        stored.apply(log.being_saved(), limits);
        stored.apply(log.being_saved(), limits);
        assert!(entries(&stored.rows()) == entries(log.rows()), "seed {seed}");
    }
}

#[test]
fn two_tabs_share_one_limit_and_the_oldest_calls_go() {
    let limits = Limits { rows: 50, ..Limits::default() };
    let mut stored = Stored::default();
    for round in 0..10 {
        for tab in 0..2 {
            let mut log = Log::new(limits, true);
            (0..10).for_each(|turn| log.write(Write::Put, call(round * 20 + turn * 2 + tab, 9000)));
            stored.save(&mut log);
        }
    }
    assert!(stored.rows().iter().map(|row| row.started_at().millis()).eq(150..200));
    assert_eq!(stored.index().evicted, 150);
}

#[test]
fn the_oldest_large_values_are_cut_before_any_call_goes() {
    let limits = Limits { bytes: 500_000, ..Limits::default() };
    let (mut log, mut stored) = (Log::new(limits, true), Stored::default());
    for number in 0..30 {
        log.write(Write::Put, call(number, 100_000));
        stored.save(&mut log);
    }
    for rows in [stored.rows(), log.rows().iter().cloned().collect()] {
        assert_eq!(rows.len(), 30);
        assert!(rows.iter().map(|row| row.bytes()).sum::<usize>() <= limits.bytes);
        assert!(rows[0].to_json().contains("[cut from 100011 bytes]") && rows[29].to_json().len() > 100_000);
    }
}

#[test]
fn a_journal_cuts_values_before_it_leaves_calls_out() {
    let through_journal = |rows: &[Rc<Row>], room| {
        let (mut left, mut next) = (Logs::new(Limits::default(), true), Logs::new(Limits::default(), true));
        left.calls.write_all(Write::Capture, rows.to_vec());
        let text = Journal::of(&left, Vec::new()).encode(&left.descriptors, room);
        assert!(text.len() <= room && journal::adopt(&text, &mut next));
        next.calls.at_risk()
    };
    let rows = [call(1, 10), call(2, 900_000), call(3, 10)];
    let kept = entries(through_journal(&rows, journal::MAX_BYTES).list.iter().map(|(_, row)| row));
    assert_eq!([&kept[0], &kept[2]], [&rows[0].to_json(), &rows[2].to_json()]);
    assert!(kept[1].contains("[cut from 900011 bytes]"));

    let many: Vec<_> = (0..100).map(|number| call(number, 10)).collect();
    let few = through_journal(&many, 2000);
    assert_eq!(few.list.len() as u64 + few.evicted, 100);
    assert_eq!(few.list.last().unwrap().1.id(), "99");
}

#[test]
fn an_entry_comes_back_from_storage_with_every_member() {
    let recording = include_str!("../../../../tests/fixtures/recording-1.json");
    let mut entries = machvive_model::Recording::parse(recording).unwrap().entries;
    entries[0].flow = Some("a flow".into());
    entries[0].effects = Some(Box::default());
    entries[0].other.insert("theirs".into(), json!([1]));
    let to_row = |entry| Row::from_entry(TextEntry::parse(&json!(entry).to_string()).unwrap(), 0, Rc::new);
    let rows: Vec<_> = entries.iter().map(to_row).map(Rc::new).collect();
    let read: Vec<_> = decode_page(&encode_page(&rows)).iter().map(|row| row.entry().unwrap()).collect();
    assert_eq!(entries, read);
}

#[test]
fn calls_that_another_tab_made_before_a_clear_do_not_survive_it() {
    let mut stored = Stored::default();
    let (mut clearing, mut other) = (Log::new(Limits::default(), true), Log::new(Limits::default(), true));
    other.write_all(Write::Capture, [call(10, 1), call(30, 1)]);
    clearing.clear(Time::from_millis(20));
    stored.save(&mut clearing);
    stored.save(&mut other);
    assert_eq!(starts(&stored.rows()), [30]);

    // An undo or an import is meant to bring older calls.
    other.write(Write::Put, call(5, 1));
    stored.save(&mut other);
    assert_eq!(starts(&stored.rows()), [5, 30]);
}

#[test]
fn a_call_that_was_removed_while_it_ran_stays_away_until_an_undo() {
    let (mut log, mut stored) = (Log::new(Limits::default(), true), Stored::default());
    let started = call(1, 1);
    log.write(Write::Capture, started.clone());
    stored.save(&mut log);
    log.remove(|_| true);
    stored.save(&mut log);
    log.write(Write::Update, Rc::new(started.with_members(started.head.revised(), &members(json!({ "result": 7 })))));
    stored.save(&mut log);
    assert!(log.rows().is_empty() && stored.rows().is_empty());
    log.undo();
    assert!(log.rows()[0].to_json().contains(r#""result":7"#));
}

#[test]
fn a_later_page_amends_a_call_before_or_after_it_has_the_journal() {
    for amends_first in [true, false] {
        let (mut left, mut next) = (Logs::new(Limits::default(), true), Logs::new(Limits::default(), true));
        left.calls.write(Write::Capture, call(1, 1));
        let text = Journal::of(&left, Vec::new()).encode(&left.descriptors, journal::MAX_BYTES);
        let amendment = Rc::new(key_of(&call(1, 1)).amendment(&members(json!({ "result": [] }))));
        assert!(amends_first || journal::adopt(&text, &mut next));
        next.calls.write(Write::Amend, amendment);
        assert!(!amends_first || journal::adopt(&text, &mut next));
        let mut stored = Stored::default();
        stored.save(&mut next.calls);
        assert!(entries(&stored.rows())[0].ends_with(r#""params":{"text":"x"},"result":[]}"#));
    }
}

#[test]
fn an_imported_call_is_as_old_as_its_import() {
    let (mut log, mut stored) = (Log::new(Limits { rows: 4, ..Limits::default() }, true), Stored::default());
    let mut after = |rows: Vec<Rc<Row>>| {
        rows.into_iter().for_each(|row| log.write(Write::Put, row));
        stored.save(&mut log);
        assert_eq!(entries(&stored.rows()), entries(log.rows()));
        starts(&stored.rows())
    };
    after((100..104).map(|number| call(number, 30_000)).collect());
    assert_eq!(after([1, 2].map(|number| row(number, 1, Some(Time::from_millis(150)))).into()), [1, 2, 102, 103]);
    assert_eq!(after(vec![call(200, 1), call(201, 1)]), [1, 2, 200, 201]);
    assert_eq!(after(vec![call(202, 1)]), [2, 200, 201, 202]);
}

#[test]
fn a_log_that_is_short_of_room_drops_bodies_before_calls() {
    let mut log = Log::new(Limits { bytes: 100_000, ..Limits::default() }, false);
    let request = json!({ "method": "GET", "url": "/a", "status": 500, "received": { "text": "x".repeat(30_000) } });
    for number in 0..10 {
        let started = call(number, 1);
        let with_effects = members(json!({ "effects": { "requests": [request] } }));
        log.write(Write::Put, Rc::new(started.with_members(started.head.clone(), &with_effects)));
    }
    assert_eq!(log.rows().len(), 10);
    assert!(log.rows()[0].to_json().contains(r#""status":500,"received":{"cut":true}"#));
}

#[test]
fn only_the_first_calls_of_a_burst_are_written_ahead() {
    let mut write_ahead = WriteAhead::default();
    assert_eq!((0..1000).filter(|_| write_ahead.allows(5000.0)).count(), 20);
    assert!((1..100).all(|turn| write_ahead.allows(5000.0 + f64::from(turn) * 100.0)));
}
