//! Typed WebMCP tools for Rust and Leptos apps.
//!
//! A tool's input type gives its schema, and its async function gives its result. The crate uses whatever
//! `document.modelContext` the page has, and installs nothing.
//!
//! ```
//! use leptos::prelude::*;
//! use machvive_sdk::{Tool, use_tool_when};
//! use schemars::JsonSchema;
//! use serde::Deserialize;
//!
//! #[derive(Deserialize, JsonSchema)]
//! struct Remove {
//!     /// How many to take out.
//!     count: u32,
//! }
//!
//! #[component]
//! fn Cart(items: RwSignal<u32>) -> impl IntoView {
//!     let remove = move |Remove { count }| async move {
//!         let left = items.get_untracked().checked_sub(count).ok_or("The cart has fewer items than that.")?;
//!         items.set(left);
//!         Ok::<_, &str>(format!("{left} left."))
//!     };
//!     let tool = Tool::new("cart.remove", "remove_items", "Takes items out of the cart.", remove);
//!     use_tool_when(move || items.get() != 0, tool);
//!     view! { <p>{items} " items"</p> }
//! }
//! ```

#[cfg(feature = "leptos")]
mod hooks;
mod registration;
mod tool;

#[cfg(feature = "leptos")]
pub use hooks::{use_tool, use_tool_when};
pub use registration::{RegisterError, Registration};
pub use tool::{NoInput, Tool};
