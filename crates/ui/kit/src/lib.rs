//! Leptos components and browser helpers that the panels share.
//!
//! Every `view!` starts with `class = "mv",`. That keeps Leptos from compiling static children to `innerHTML`,
//! which a page with Trusted Types refuses.

pub mod browser;
mod disclosure;
mod evidence;
pub mod format;
mod icon;
mod json;
mod json_tree;
mod long_text;
mod messages;
pub mod outgoing;
mod paged;
mod result;
mod tabs;
mod thrown;

pub use disclosure::Disclosure;
pub use evidence::{Evidence, TroubleBadges};
pub use icon::{Glyph, Icon, IconButton};
pub use json::Json;
pub use json_tree::JsonTree;
pub use long_text::LongText;
pub use messages::{Empty, Notice, Tone};
pub use result::ResultView;
pub use tabs::Tabs;
pub use thrown::ThrownView;
