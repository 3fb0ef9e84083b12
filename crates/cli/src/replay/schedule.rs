//! Runs flows side by side, but keeps in order those that use the same data on a server.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError, RwLock, RwLockWriteGuard, mpsc};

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

    /// Works on each flow, and hands over the results in the flows' order.
    pub fn run<Done: Send>(
        &self,
        work: impl Fn(&Turn) -> Result<Done> + Sync,
        mut take: impl FnMut(Done) -> Result<()>,
    ) -> Result<()> {
        std::thread::scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            for _ in 0..self.jobs.min(self.uses.len()) {
                let (sender, work) = (sender.clone(), &work);
                scope.spawn(move || {
                    std::iter::from_fn(|| self.claim()).try_for_each(|turn| sender.send((turn.flow, work(&turn))).ok())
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

    fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The flows among these that come before `flow` and conflict with it.
    fn blockers(&self, flow: usize, among: &BTreeSet<usize>) -> impl Iterator<Item = usize> {
        among.range(..flow).copied().filter(move |&other| self.uses[other].conflicts_with(&self.uses[flow]))
    }

    /// Waits for a flow that can begin. `None` when all have begun.
    fn claim(&self) -> Option<Turn<'_>> {
        let mut queue = self.queue();
        while !queue.waiting.is_empty() {
            let can_begin = |&flow: &usize| {
                // The flows that write take longest together, so the next one gets its tab ready meanwhile.
                let tolerated = usize::from(self.uses[flow].writes);
                self.blockers(flow, &queue.waiting).next().is_none()
                    && self.blockers(flow, &queue.running).count() <= tolerated
            };
            let writer = queue.waiting.iter().copied().find(|&flow| self.uses[flow].writes).filter(can_begin);
            if let Some(flow) = writer.or_else(|| queue.waiting.iter().copied().find(can_begin)) {
                queue.waiting.remove(&flow);
                queue.running.insert(flow);
                return Some(Turn { schedule: self, flow, server: Cell::new(None) });
            }
            queue = self.flow_ended.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        None
    }
}

/// A flow that has begun. Dropping this ends its turn, even in a panic.
pub struct Turn<'a> {
    schedule: &'a Schedule,
    pub flow: usize,
    server: Cell<Option<RwLockWriteGuard<'a, ()>>>,
}

impl Turn<'_> {
    /// Waits until the flow may use the server.
    pub fn wait(&self) {
        let Self { schedule, flow, server } = self;
        let is_blocked = |queue: &mut Queue| schedule.blockers(*flow, &queue.running).next().is_some();
        drop(schedule.flow_ended.wait_while(schedule.queue(), is_blocked));
        if schedule.uses[*flow].writes {
            server.set(server.take().or_else(|| schedule.server.write().ok()));
        }
    }

    /// Lets the flows that wait for this one go on.
    pub fn end(&self) {
        self.server.take();
        self.schedule.queue().running.remove(&self.flow);
        self.schedule.flow_ended.notify_all();
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.end();
    }
}
