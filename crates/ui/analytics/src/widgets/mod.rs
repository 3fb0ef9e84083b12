//! Small pieces that several tabs use.

mod controls;
mod findings;
mod virtual_list;

pub use controls::{button, on_plain_key, section, status_badge, status_icon};
pub use findings::{audit, findings_list};
pub use virtual_list::{Scroller, VirtualList};
