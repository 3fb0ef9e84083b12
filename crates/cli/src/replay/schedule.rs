//! Runs flows side by side, but keeps in order those that use the same data on a server.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Condvar, Mutex, PoisonError, RwLock, mpsc};

use anyhow::Result;
use machvive_replay::plan::ServerUse;

pub struct Schedule {
    jobs: usize,
    /// For each flow.
    uses: Vec<ServerUse>,
    queue: Mutex<Queue>,
    flow_ended: Condvar,
    /// A flow that changes data holds this for writing while it runs.
    server: RwLock<()>,
}

struct Queue {
    waiting: BTreeSet<usize>,
    running: BTreeSet<usize>,
}

impl Schedule {
    pub fn new(uses: Vec<ServerUse>, jobs: usize) -> Self {
        let queue = Mutex::new(Queue { waiting: (0..uses.len()).collect(), running: BTreeSet::new() });
        Self { jobs, uses, queue, flow_ended: Condvar::new(), server: RwLock::new(()) }
    }

    /// Whether another flow may have been changing the server's data while this one ran.
    pub fn may_be_disturbed(&self, flow: usize) -> bool {
        self.jobs > 1 && !self.uses[flow].writes && self.uses.iter().any(|other| other.writes)
    }

    /// Does a flow's work at a time when no other flow changes the server's data.
    pub fn undisturbed<T>(&self, flow: usize, work: impl FnOnce() -> T) -> T {
        let _server = self.may_be_disturbed(flow).then(|| self.server.read());
        work()
    }

    /// Works on each flow by its index, and hands over the results in that order.
    pub fn run<Done: Send>(
        &self,
        work: impl Fn(usize) -> Result<Done> + Sync,
        mut take: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..self.jobs.min(self.uses.len()) {
                let (sender, work) = (sender.clone(), &work);
                scope.spawn(move || {
                    std::iter::from_fn(|| self.claim()).try_for_each(|claim| {
                        let _server = self.uses[claim.flow].writes.then(|| self.server.write());
                        sender.send((claim.flow, work(claim.flow))).ok()
                    })
                });
            }
            drop(sender);
            let (mut early, mut due) = (BTreeMap::new(), 0);
            for (index, done) in receiver {
                early.insert(index, done);
                while let Some(done) = early.remove(&due) {
                    take(done?)?;
                    due += 1;
                }
            }
            Ok(())
        })
    }

    /// Waits for a flow that conflicts with no earlier one that has yet to end. `None` when all have begun.
    fn claim(&self) -> Option<Claim<'_>> {
        let mut queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        while !queue.waiting.is_empty() {
            let is_free = |&flow: &usize| {
                let mut earlier = queue.running.range(..flow).chain(queue.waiting.range(..flow));
                !earlier.any(|&other| self.uses[other].conflicts_with(&self.uses[flow]))
            };
            // The flows that write must follow each other, so each starts as soon as it can.
            let writer = queue.waiting.iter().copied().find(|&flow| self.uses[flow].writes).filter(is_free);
            if let Some(flow) = writer.or_else(|| queue.waiting.iter().copied().find(is_free)) {
                queue.waiting.remove(&flow);
                queue.running.insert(flow);
                return Some(Claim { schedule: self, flow });
            }
            queue = self.flow_ended.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

/// A flow that is running. The flows that wait for it go on when this is dropped, even by a panic.
struct Claim<'a> {
    schedule: &'a Schedule,
    flow: usize,
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        self.schedule.queue.lock().unwrap_or_else(PoisonError::into_inner).running.remove(&self.flow);
        self.schedule.flow_ended.notify_all();
    }
}
