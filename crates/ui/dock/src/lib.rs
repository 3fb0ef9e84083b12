//! The frame around the panels: inline, floating, or docked to an edge of the window.
//!
//! Each element draws its own [`pane`] in its own shadow root, so that its parts and tokens work. The floating panes
//! take their place from one [`dock`], and each draws the same tabs, so that they look and act as one frame.
//!
//! There is no Leptos here, so a page whose panels are closed loads none.

mod controls;
mod dialogs;
mod dock;
mod dom;
mod dragging;
mod drawing;
mod elements;
mod fixed_elements;
mod geometry;
mod handle;
mod hotkey;
mod isolation;
mod layout;
mod memory;
mod page_room;
mod pane;
mod stand_in;
mod subscriptions;

pub use handle::PaneHandle;
