//! Captures tool calls and keeps them in IndexedDB. `js/recorder/call-log.ts` wraps [`api::Recorder`] as `CallLog`.
//!
//! The page's code runs whenever a value is read or an event is fired, and may call us again. So nothing is borrowed
//! while that can happen.

mod api;
mod capture;
mod clock;
mod data_layer;
mod events;
mod flow;
mod local;
mod masking;
mod open_log;
mod outgoing;
mod storage;
mod visit;
