//! Leptos components and browser helpers that the panels share.
//!
//! Every `view!` starts with `class = "mv",`. That keeps Leptos from compiling static children to `innerHTML`,
//! which a page with Trusted Types refuses.

pub mod browser;
mod copy_button;
pub mod format;
mod icon;
mod json_tree;
mod long_text;
mod messages;
mod result_view;
mod tabs;

pub use copy_button::CopyButton;
pub use icon::{Glyph, Icon, IconButton};
pub use json_tree::JsonTree;
pub use long_text::LongText;
pub use machvive_bridge::{hub, js};
pub use messages::{Empty, Notice, Tone};
pub use result_view::ResultView;
pub use tabs::Tabs;
