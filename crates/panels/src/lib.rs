//! Both panels in one wasm module, so that a page loads Leptos and the shared components once.

pub use machvive_analytics::Analytics;
pub use machvive_inspector::Inspector;
