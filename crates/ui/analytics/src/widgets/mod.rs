//! Small pieces that several tabs use.

mod button;
mod copy_json;
mod findings;
mod menu;
mod section;
mod status;
mod virtual_list;

pub use button::{Button, on_plain_key};
pub use copy_json::{CopyJson, indented};
pub use findings::{Findings, audit};
pub use menu::{Choice, Menu};
pub use section::{Fact, Section};
pub use status::{Badge, Look, Mark, caller_name, has_duration};
pub use virtual_list::{Scroller, VirtualList};
