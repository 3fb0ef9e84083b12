//! When a log reads and writes its storage. It works in rounds, one at a time: a round writes, then reads.
//!
//! This is a state machine with no I/O. The page tells it what happened, and does what it answers.

use machvive_model::query::StorageState;

/// A first change is saved almost at once. Those that follow it are gathered for longer.
pub const FIRST_DELAY_MS: u32 = 10;
pub const BUSY_DELAY_MS: u32 = 200;
/// How long a change may wait for a call with which to share its write.
pub const LAZY_DELAY_MS: u32 = 1000;
pub const MAX_RETRY_DELAY_MS: u32 = 30_000;

/// What the page is to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub enum Next {
    Nothing,
    /// Call [`Saver::hurry`] after this many milliseconds.
    SetTimer(u32),
    /// Cancel any timer, and run a round.
    RunRound,
    /// Everything is saved.
    Rest,
}

/// What someone waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Flush,
    Newest,
    Load,
}

/// How much a round reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    Nothing,
    Newest,
    Whole,
}

/// What is left to do when a round is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backlog {
    Empty,
    Changes,
    Requests,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Phase {
    #[default]
    Idle,
    /// A timer is set, for changes that can wait.
    Gathering,
    Waiting,
    Working,
}

#[derive(Debug, Default)]
pub struct Saver {
    phase: Phase,
    storage: StorageState,
    was_cleared: bool,
    is_loaded: bool,
    /// Storage may hold what this tab has not read.
    is_behind: bool,
    /// When a round last used storage.
    last_use_ms: Option<f64>,
    /// Rounds in a row that storage refused.
    failures: u32,
}

impl Saver {
    pub fn storage(&self) -> StorageState {
        self.storage
    }

    /// Whether the site's storage has been cleared under this page.
    pub fn was_cleared(&self) -> bool {
        self.was_cleared
    }

    /// Whether the log has the stored calls, or as many as could be read.
    pub fn is_loaded(&self) -> bool {
        self.is_loaded
    }

    /// Whether a timer is set.
    pub fn is_waiting(&self) -> bool {
        matches!(self.phase, Phase::Gathering | Phase::Waiting)
    }

    /// Whether a round will soon save any further change, so that [`Self::changed`] has nothing to add.
    pub fn is_due(&self) -> bool {
        self.phase == Phase::Working || self.phase == Phase::Waiting && self.last_use_ms.is_some()
    }

    /// The log has changed.
    pub fn changed(&mut self, now_ms: f64) -> Next {
        // Opening the database takes a while, which the browser can spend while the page is busy.
        if self.last_use_ms.is_none() { self.hurry() } else { self.soon(now_ms) }
    }

    /// The log has a change that can wait: an action, an effect, or a call's start that a journal holds too.
    pub fn changed_lazily(&mut self) -> Next {
        match self.phase {
            _ if self.last_use_ms.is_none() => self.hurry(),
            Phase::Idle => {
                self.phase = Phase::Gathering;
                Next::SetTimer(LAZY_DELAY_MS)
            }
            Phase::Gathering | Phase::Waiting | Phase::Working => Next::Nothing,
        }
    }

    /// There may be work, and nobody waits for it.
    pub fn soon(&mut self, now_ms: f64) -> Next {
        if matches!(self.phase, Phase::Waiting | Phase::Working) {
            return Next::Nothing;
        }
        self.phase = Phase::Waiting;
        let is_busy = self.last_use_ms.is_some_and(|last| now_ms - last < BUSY_DELAY_MS.into());
        Next::SetTimer(if is_busy { BUSY_DELAY_MS } else { FIRST_DELAY_MS })
    }

    /// The timer has fired, or someone waits.
    pub fn hurry(&mut self) -> Next {
        match std::mem::replace(&mut self.phase, Phase::Working) {
            Phase::Working => Next::Nothing,
            Phase::Idle | Phase::Gathering | Phase::Waiting => Next::RunRound,
        }
    }

    /// Storage holds, or soon will, what this tab has not read.
    pub fn fell_behind(&mut self) {
        self.is_behind = true;
    }

    /// Storage is not what this tab last saw, so someone has cleared it.
    pub fn found_cleared(&mut self) {
        self.was_cleared = true;
    }

    /// The browser has closed the database to delete it.
    pub fn database_closed(&mut self) {
        (self.was_cleared, self.storage) = (true, StorageState::Cleared);
    }

    /// Whether this round writes. A flush tries storage that is in trouble, so that its answer is current.
    pub fn must_write(&self, requests: &[Request], has_changes: bool) -> bool {
        has_changes || requests.contains(&Request::Flush) && self.storage != StorageState::Saving
    }

    /// What this round reads. Ask after its write, which may find that another tab wrote.
    pub fn must_read(&self, requests: &[Request]) -> Read {
        if if self.is_loaded { self.is_behind } else { requests.contains(&Request::Load) } {
            Read::Whole
        } else if requests.contains(&Request::Newest) {
            Read::Newest
        } else {
            Read::Nothing
        }
    }

    /// The round has the stored index, and is about to read every page that it names.
    pub fn reading_whole(&mut self) {
        self.is_behind = false;
    }

    /// The round has used storage. `refusal` is the state in which storage refused.
    pub fn used_storage(&mut self, now_ms: f64, wrote: bool, refusal: Option<StorageState>) {
        self.last_use_ms = Some(now_ms);
        self.failures = if refusal.is_some() { self.failures + 1 } else { 0 };
        self.is_behind |= refusal.is_some();
        self.storage = match refusal {
            Some(state) => state,
            // A read shows that storage is not blocked, but not that it has room.
            None if wrote || self.storage == StorageState::Blocked => StorageState::Saving,
            None => self.storage,
        };
    }

    /// The round has answered a request to load. Says whether that was the first.
    pub fn loaded(&mut self) -> bool {
        !std::mem::replace(&mut self.is_loaded, true)
    }

    pub fn round_ended(&mut self, backlog: Backlog) -> Next {
        let has_work = backlog == Backlog::Changes || self.is_loaded && self.is_behind;
        let (phase, next) = match backlog {
            Backlog::Requests => (Phase::Working, Next::RunRound),
            _ if !has_work => (Phase::Idle, Next::Rest),
            _ if self.failures == 0 => (Phase::Waiting, Next::SetTimer(BUSY_DELAY_MS)),
            _ => (Phase::Waiting, Next::SetTimer((500 << self.failures.min(6)).min(MAX_RETRY_DELAY_MS))),
        };
        self.phase = phase;
        next
    }
}
