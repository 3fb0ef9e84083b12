//! The frame around a panel: inline, or a floating overlay with a launcher.
//!
//! It has no Leptos in it, so a page whose panels are closed loads none.

mod dock;
mod dom;
mod geometry;
mod hotkey;
mod isolation;
mod modal;
mod neighbours;
mod placement;

pub use dock::Dock;
