//! The Timeline and Tools tabs. `insights` works out what they draw.

mod audit;
mod bar_charts;
mod drawing;
mod summary;
mod timeline;

pub use summary::ToolsTab;
pub use timeline::TimelineTab;

use crate::insights::MOST_TOOLS;
use leptos::prelude::*;

/// Says so when there may be more tools than rows.
#[component]
fn ToolLimit(tools: Memo<Vec<String>>) -> impl IntoView {
    view! { class = "mv",
        <p class="faint" hidden=move || { tools.read().len() < MOST_TOOLS }>
            {format!("Only the {MOST_TOOLS} busiest tools are listed. Filter or search to see others.")}
        </p>
    }
}
