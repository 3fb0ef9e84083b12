//! Spreads the work on a large document over the machine's cores.

use std::num::NonZero;
use std::{panic, thread};

/// A thread is worth starting for this many operations.
const LEAST_PER_THREAD: usize = 100;

/// Calls `work` with runs of the items, each on a thread, and joins the results in the items' order.
pub(crate) fn in_runs<T: Sync, R: Send>(items: &[T], work: impl Fn(&[T]) -> Vec<R> + Sync) -> Vec<R> {
    let threads = thread::available_parallelism().map_or(1, NonZero::get).min(items.len() / LEAST_PER_THREAD);
    if threads < 2 {
        return work(items);
    }
    thread::scope(|scope| {
        let running: Vec<_> =
            items.chunks(items.len().div_ceil(threads)).map(|run| scope.spawn(|| work(run))).collect();
        running
            .into_iter()
            .flat_map(|thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
            .collect()
    })
}
