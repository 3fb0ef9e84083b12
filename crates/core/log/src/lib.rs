//! The call log's logic, with no browser in it: rows, limits, the stored format, queries, import and export.

mod changes;
mod commit;
mod descriptors;
mod foreign;
mod index;
pub mod journal;
mod lines;
mod memory;
mod parse;
pub mod query;
mod row;
mod transfer;

use std::rc::Rc;

pub use changes::{Action, Change, Changes};
pub use commit::{Commit, Page, Pages, Scrub, Unread, plan};
pub use descriptors::Descriptors;
pub use foreign::mask_recording;
pub use index::{DescriptorInfo, Index, PageInfo};
pub use lines::{decode_page, encode_page};
pub use memory::Log;
pub use parse::EntryParser;
pub use row::{Context, Head, Position, Row, push_masked};
pub use transfer::{Export, Import};

/// The highest limit that can be set.
pub const MAX_CALLS: usize = 250_000;

/// When params hold a new secret, it is masked in this many of the newest calls, or this many bytes of them.
pub const LOOK_BACK_CALLS: usize = 10_000;
/// See [`LOOK_BACK_CALLS`].
pub const LOOK_BACK_BYTES: usize = 8 << 20;

/// How much a log may hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub calls: usize,
    pub bytes: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self { calls: 10_000, bytes: 128_000_000 }
    }
}

impl Limits {
    /// A log that is over its bytes is brought down to this, so that it is not over again with the next call.
    fn low_water(self) -> usize {
        self.bytes - self.bytes / 16
    }
}

/// A short name that the same text always gets.
pub fn content_key(text: &str) -> String {
    let mut key = String::new();
    machvive_model::json::push_digits(&mut key, siphasher::sip::SipHasher24::new().hash(text.as_bytes()), 36, 13);
    key
}

/// Cuts large values, from the first row on, until `excess` bytes are freed or none is left. Returns the bytes freed.
fn cut_oldest(rows: &mut dyn Iterator<Item = &mut Rc<Row>>, excess: usize) -> usize {
    let mut freed = 0;
    for row in rows.filter(|row| row.is_large()) {
        let smaller = row.with_large_values_cut();
        freed += row.bytes() - smaller.bytes();
        *row = Rc::new(smaller);
        if freed >= excess {
            break;
        }
    }
    freed
}
