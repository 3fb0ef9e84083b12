//! Typed WebMCP tools for Rust and Leptos apps.
