//! Statistics, timelines and chart geometry over logged calls, for the analytics panel.

pub mod chart;
mod columns;
pub mod summary;
pub mod timeline;

pub use columns::{Call, Columns, Ending, MOST_TOOLS, Span};
