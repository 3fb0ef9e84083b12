use leptos::prelude::*;
use machvive_model::query::Trouble;

use crate::{Glyph, Icon};

/// A badge for each thing that went wrong around a step, although its status may be `ok`.
#[component]
pub fn TroubleBadges(
    troubles: Vec<Trouble>,
    /// Shows only the icons, for a narrow row. The words stay in a tooltip and for screen readers.
    #[prop(optional)]
    compact: bool,
) -> impl IntoView {
    let badge = move |trouble| {
        let (class, glyph, words) = match trouble {
            Trouble::ReportsFailure => ("badge trouble warn", Glyph::ALERT, "Reports a failure"),
            Trouble::RequestFailed => ("badge trouble err", Glyph::NETWORK, "Request failed"),
            Trouble::PageThrew => ("badge trouble err", Glyph::BUG, "Page threw"),
        };
        view! { class = "mv",
            <span class=class title=words><Icon glyph /> <span class:visually-hidden=compact>{words}</span></span>
        }
    };
    troubles.into_iter().map(badge).collect_view()
}
