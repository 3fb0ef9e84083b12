//! Replays against a scripted page, on a clock that jumps ahead to whatever is waited for.

mod answers;
mod flows;
mod opening;
mod remains;
mod stage;
mod varying;
mod writes;
