//! How a verdict looks.

use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};

use crate::session::Verdict;

impl Verdict {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Succeeded => "Succeeded",
            Self::Submitted => "Submitted",
            Self::ReportsFailure => "Reports a failure",
            Self::Failed => "Failed",
            Self::Cancelled => "Cancelled",
            Self::Interrupted => "No answer",
        }
    }

    /// The result's `data-status`.
    pub(super) fn status(self) -> &'static str {
        match self {
            Self::Succeeded | Self::Submitted | Self::ReportsFailure => "ok",
            Self::Failed => "error",
            Self::Cancelled => "cancelled",
            Self::Interrupted => "interrupted",
        }
    }
}

#[component]
pub(crate) fn VerdictBadge(verdict: Verdict) -> impl IntoView {
    let (class, glyph) = match verdict {
        Verdict::Succeeded | Verdict::Submitted => ("badge ok", Glyph::CHECK),
        Verdict::ReportsFailure => ("badge warn", Glyph::ALERT),
        Verdict::Failed => ("badge err", Glyph::ALERT),
        Verdict::Cancelled => ("badge", Glyph::STOP),
        Verdict::Interrupted => ("badge", Glyph::CLOCK),
    };
    view! { class = "mv", <span class=class><Icon glyph /> {verdict.words()}</span> }
}
