//! Statistics, timelines and chart geometry over logged calls. It is plain Rust, tested natively.

pub mod chart;
mod dataset;
mod span;
pub mod summary;
pub mod timeline;

pub use dataset::{Call, Dataset, MOST_TOOLS};
pub use span::Span;
