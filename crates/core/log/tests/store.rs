use std::collections::BTreeMap;
use std::rc::Rc;

use machvive_log::{
    Action, Changes, Descriptors, EntryParser, Index, Limits, Log, Pages, Row, Unread, decode_page, encode_page,
    journal, plan,
};
use serde_json::json;

fn call(number: i64, bytes: usize) -> Rc<Row> {
    let entry =
        json!({ "id": number, "tool": "look\t\"é\"", "startedAt": number, "params": { "text": "x".repeat(bytes) } });
    Rc::new(EntryParser::default().parse(&entry.to_string()).unwrap())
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

    fn save(&mut self, changes: &Changes, limits: Limits) {
        let mut read = Pages::default();
        let commit = loop {
            match plan(&self.index(), &read, changes, limits, None) {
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
                0 => log.clear(200),
                1 => drop(log.undo()),
                2..8 => drop(log.remove(&[number.to_string().as_str()].into_iter().collect())),
                8..12 => stored.save(&log.take_unsaved(), limits),
                _ => log.put(call(number, random.usize(..20_000))),
            }
        }
        let last = log.take_unsaved();
        stored.save(&last, limits);
        stored.save(&last, limits);
        assert!(entries(&stored.rows()) == entries(log.rows()), "seed {seed}");
    }
}

#[test]
fn two_tabs_share_one_limit_and_the_oldest_calls_go() {
    let limits = Limits { calls: 50, ..Limits::default() };
    let mut stored = Stored::default();
    for round in 0..10 {
        for tab in 0..2 {
            let mut log = Log::new(limits, true);
            (0..10).for_each(|turn| log.put(call(round * 20 + turn * 2 + tab, 9000)));
            stored.save(&log.take_unsaved(), limits);
        }
    }
    assert!(stored.rows().iter().map(|row| row.position.0).eq(150..200));
    assert_eq!(stored.index().evicted, 150);
}

#[test]
fn the_oldest_large_values_are_cut_before_any_call_goes() {
    let limits = Limits { bytes: 500_000, ..Limits::default() };
    let (mut log, mut stored) = (Log::new(limits, true), Stored::default());
    for number in 0..30 {
        log.put(call(number, 100_000));
        stored.save(&log.take_unsaved(), limits);
    }
    for rows in [stored.rows(), log.rows().iter().cloned().collect()] {
        assert_eq!(rows.len(), 30);
        assert!(rows.iter().map(|row| row.bytes()).sum::<usize>() <= limits.bytes);
        assert!(rows[0].body().contains("[cut from 100011 bytes]") && rows[29].body().len() > 100_000);
    }
}

#[test]
fn a_journal_cuts_values_before_it_leaves_calls_out() {
    let through_journal = |rows: &[Rc<Row>], room| {
        let changes =
            Changes { list: rows.iter().map(|row| (Action::Put, row.clone())).collect(), ..Changes::default() };
        let text = journal::encode(&changes, &Descriptors::default(), room);
        assert!(text.len() <= room);
        journal::decode(&text, &mut Descriptors::default()).unwrap()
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
