//! The call log's logic, with no browser in it: rows, limits, the stored format, queries, import and export.

mod changes;
mod commit;
mod descriptors;
mod export;
mod flows;
mod import;
mod index;
pub mod journal;
mod limits;
mod lines;
mod logs;
mod masking;
mod members;
mod memory;
mod people;
pub mod query;
mod row;
pub mod saver;
mod search;

pub use changes::{Change, Changes, Clearing, Write};
pub use commit::{Commit, Page, Pages, Scrub, Unread, plan};
pub use descriptors::Descriptors;
pub use export::Export;
pub use import::Import;
pub use index::{DescriptorInfo, Index, PageInfo};
pub use limits::Limits;
pub use lines::{decode_page, encode_page};
pub use logs::{Logs, Section};
pub use masking::mask_and_cut;
pub use members::{CallValue, JsonText, Members, TextEntry};
pub use memory::Log;
pub use people::CONTEXT_BYTES;
pub use row::{CallKey, Context, Contexts, Head, Position, Row};
pub use search::Search;

/// When params hold a new secret, it is masked in this many of the newest calls, or this many bytes of them.
const RESCAN_CALLS: usize = 10_000;
const RESCAN_BYTES: usize = 8 << 20;

/// A short name that the same text always gets.
pub fn content_key(text: &str) -> String {
    let mut key = String::new();
    machvive_model::json::push_digits(&mut key, siphasher::sip::SipHasher24::new().hash(text.as_bytes()), 36, 13);
    key
}
