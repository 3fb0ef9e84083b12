//! How a status or a caller is shown.

use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};
use machvive_model::{Caller, Status, query::Trouble};

/// An icon and a colour. The icon's shape tells a status as well as its colour does.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    pub glyph: Glyph,
    /// A class of the kit's badges.
    tone: &'static str,
}

impl Look {
    pub const GOOD: Self = Self { glyph: Glyph::CHECK, tone: "ok" };
    pub const BAD: Self = Self { glyph: Glyph::CLOSE, tone: "err" };
    pub const WARNING: Self = Self { glyph: Glyph::ALERT, tone: "warn" };
    pub const STOPPED: Self = Self { glyph: Glyph::STOP, tone: "warn" };
    pub const RUNNING: Self = Self { glyph: Glyph::CLOCK, tone: "accent" };
    pub const NEUTRAL: Self = Self { glyph: Glyph::MORE, tone: "" };

    pub fn with(self, glyph: Glyph) -> Self {
        Self { glyph, ..self }
    }

    /// A call that is `ok` although something went wrong gets a warning, and no tick.
    pub fn of_call(status: Status, troubles: &[Trouble]) -> Self {
        match status {
            Status::Ok if troubles.is_empty() => Self::GOOD,
            Status::Ok | Status::Interrupted => Self::WARNING,
            Status::Error => Self::BAD,
            Status::Cancelled => Self::STOPPED,
            Status::Pending => Self::RUNNING,
            Status::Seen => Self::NEUTRAL.with(Glyph::EYE),
        }
    }
}

impl From<Status> for Look {
    fn from(status: Status) -> Self {
        Self::of_call(status, &[])
    }
}

/// A round mark.
#[component]
pub fn Mark(#[prop(into)] look: Look) -> impl IntoView {
    view! { class = "mv", <span class=format!("badge mark {}", look.tone)><Icon glyph=look.glyph /></span> }
}

/// Words in the colour of a look.
#[component]
pub fn Badge(#[prop(into, default = Look::NEUTRAL)] look: Look, #[prop(into)] words: String) -> impl IntoView {
    view! { class = "mv", <span class=format!("badge {}", look.tone)>{words}</span> }
}

pub fn caller_name(caller: Caller) -> &'static str {
    match caller {
        Caller::Agent => "Outside agent",
        Caller::Script => "Page script",
        Caller::Inspector => "Inspector",
        Caller::Replay => "Replay",
    }
}

/// Whether the log saw such a call end.
pub fn has_duration(status: Status) -> bool {
    matches!(status, Status::Ok | Status::Error | Status::Cancelled)
}
