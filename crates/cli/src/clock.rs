//! The time of day, and time that has passed.

use std::time::{Duration, Instant, SystemTime};

use machvive_flow::Millis;
use machvive_model::Time;

pub fn now() -> Time {
    Time::from_millis(SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64)
}

/// Milliseconds since 1970 that never go back, for the core crates, which have no clock.
#[derive(Clone, Copy)]
pub struct Clock {
    started: Instant,
    started_at: Time,
}

impl Clock {
    pub fn start() -> Self {
        Self { started: Instant::now(), started_at: now() }
    }

    pub fn read(self) -> Millis {
        self.started_at.millis() as Millis + millis(self.started.elapsed())
    }

    /// How long it is until it reads `time`.
    pub fn until(self, time: Millis) -> Duration {
        duration(time - self.read())
    }
}

pub fn millis(duration: Duration) -> Millis {
    duration.as_micros() as f64 / 1000.0
}

/// Zero for a negative time, and at most a day.
pub fn duration(millis: Millis) -> Duration {
    Duration::try_from_secs_f64(millis.min(86_400_000.0) / 1000.0).unwrap_or_default()
}
