//! Logged calls: their format, masking, comparison, replay and reports.

pub mod cut;
#[cfg(feature = "replay")]
pub mod diff;
mod entry;
pub mod json;
pub mod log;
pub mod mask;
mod read;
mod recording;
#[cfg(feature = "replay")]
pub mod replay;
#[cfg(feature = "replay")]
pub mod report;
pub mod time;

pub use entry::{Caller, Entry, Status};
pub use read::{MAX_FILE_BYTES, MAX_FILE_DEPTH, ReadError, Reader, html_embed};
pub use recording::{Environment, Recording};

/// The string that is logged for JavaScript's `undefined`.
pub const UNDEFINED: &str = "[undefined]";

/// A stable sort whose code is in the module once, whatever is sorted.
fn sort_by<T: Clone>(items: &mut Vec<T>, compare: &dyn Fn(&T, &T) -> std::cmp::Ordering) {
    #[inline(never)]
    fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> std::cmp::Ordering) -> Vec<usize> {
        let mut indices: Vec<_> = (0..count).collect();
        indices.sort_unstable_by(|a, b| compare(*a, *b).then(a.cmp(b)));
        indices
    }
    if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        let indices = sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b]));
        *items = indices.into_iter().map(|index| items[index].clone()).collect();
    }
}
