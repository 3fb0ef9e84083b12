//! The one stored record that says what the others hold.

use machvive_model::Time;

use super::Position;
use super::lines::{lines, push_numbers, read_numbers, read_time};

const VERSION: i64 = 1;

/// What the index knows of a page: a run of neighbouring calls in one record.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PageInfo {
    /// A page that changes gets a new id, so a page once read never goes stale.
    pub id: u64,
    pub count: usize,
    pub bytes: usize,
    /// Whether it has values that could be cut for room.
    pub large: bool,
    /// Whether any of its rows was imported.
    pub imported: bool,
    pub first: Position,
    pub last: Position,
}

/// What the index knows of a stored descriptor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DescriptorInfo {
    pub key: String,
    /// The start of the newest call that names it.
    pub last_used: Time,
}

/// The stored log's table of contents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Index {
    /// Random. It changes when the site's storage has been cleared.
    pub epoch: i64,
    /// Goes up with each write, and by one more for each page written.
    pub revision: u64,
    pub evicted: u64,
    /// When the log was last cleared. A tab that did not know must not store its earlier calls afterwards.
    pub cleared_at: Option<Time>,
    /// Oldest first.
    pub pages: Vec<PageInfo>,
    pub descriptors: Vec<DescriptorInfo>,
}

impl Index {
    /// The text to store.
    pub fn encode(&self) -> String {
        let mut out = String::new();
        push_numbers(&mut out, &[VERSION, self.epoch, self.revision as i64, self.evicted as i64]);
        push_numbers(&mut out, self.cleared_at.map(Time::millis).as_slice());
        for &PageInfo { id, count, bytes, large, imported, first, last } in &self.pages {
            out.push('\n');
            push_numbers(&mut out, &[id as i64, count as i64, bytes as i64, large.into()]);
            for position in [first, last] {
                push_numbers(&mut out, &[position.started_at.millis(), position.turn.into()]);
            }
            push_numbers(&mut out, imported.then_some(1).as_slice());
        }
        for descriptor in &self.descriptors {
            out.push_str("\n#");
            push_numbers(&mut out, &[descriptor.last_used.millis()]);
            out.push_str(&descriptor.key);
        }
        out + "\n"
    }

    /// The inverse of [`Self::encode`]. `None` if it is damaged or of another version.
    pub fn decode(text: &str) -> Option<Self> {
        let mut lines = lines(text);
        let mut numbers = [0; 8];
        let cleared_at = read_numbers(lines.next()?, &mut numbers[..4]).map(read_time)?;
        let [VERSION, epoch, revision, evicted, ..] = numbers else { return None };
        let mut index =
            Self { epoch, revision: revision as u64, evicted: evicted as u64, cleared_at, ..Self::default() };
        for line in lines {
            if let Some(line) = line.strip_prefix('#') {
                let key = read_numbers(line, &mut numbers[..1])?.to_owned();
                index.descriptors.push(DescriptorInfo { key, last_used: Time::from_millis(numbers[0]) });
                continue;
            }
            let imported = !read_numbers(line, &mut numbers)?.is_empty();
            let position = |millis, turn| Position { started_at: Time::from_millis(millis), turn: turn as u32 };
            let [id, count, bytes, large, first, first_turn, last, last_turn] = numbers;
            index.pages.push(PageInfo {
                id: id as u64,
                count: count as usize,
                bytes: bytes as usize,
                large: large == 1,
                imported,
                first: position(first, first_turn),
                last: position(last, last_turn),
            });
        }
        Some(index)
    }

    /// The last pages, enough of them for this many calls or bytes.
    pub fn newest(&self, calls: usize, bytes: usize) -> &[PageInfo] {
        &self.pages[newest_from(self.pages.iter(), calls, bytes)..]
    }
}

/// Where the last pages start that are enough for this many calls or bytes.
pub(super) fn newest_from<'a>(
    mut pages: impl DoubleEndedIterator<Item = &'a PageInfo>,
    calls: usize,
    bytes: usize,
) -> usize {
    let (mut seen_calls, mut seen_bytes) = (0, 0);
    while seen_calls < calls && seen_bytes < bytes {
        let Some(page) = pages.next_back() else { break };
        seen_calls += page.count;
        seen_bytes += page.bytes;
    }
    pages.count()
}
