//! Captures tool calls and keeps them in IndexedDB. `js/call-log.ts` wraps [`api::Recorder`] as `CallLog`.
//!
//! The page's code runs whenever a value is read or an event is fired, and may call us again. So nothing is borrowed
//! while that can happen.

mod api;
mod book;
mod capture;
mod data_layer;
mod describe;
mod js;
mod local;
mod masking;
mod storage;
mod text;
mod visit;
