//! The Timeline and Tools tabs. `machvive-insights` works out what they draw.

mod summary;
mod timeline;

pub use summary::summary;
pub use timeline::timeline;

use crate::insights::MOST_TOOLS;
use crate::insights::chart::{HEIGHT, Histogram, PITCH};
use leptos::prelude::*;

/// Paths with their classes, stretched over whatever box the style sheet gives them.
fn drawing(width: usize, paths: Vec<(&'static str, String)>) -> AnyView {
    let path =
        |(class, outline): (&'static str, String)| view! { class = "mv", <path class=class d=outline /> }.into_any();
    view! { class = "mv",
        <svg class="chart" viewBox=format!("0 0 {width} {HEIGHT}") preserveAspectRatio="none" aria-hidden="true">
            {paths.into_iter().map(path).collect::<Vec<_>>()}
        </svg>
    }
    .into_any()
}

fn bars(histogram: &Histogram) -> AnyView {
    let [calls, errors] = histogram.paths();
    drawing(histogram.calls.len() * PITCH, vec![("ink-ok", calls), ("ink-error", errors)])
}

/// Says so when there may be more tools than rows.
fn limit_remark(tools: Memo<Vec<String>>) -> AnyView {
    view! { class = "mv",
        <p class="faint" hidden=move || { tools.read().len() < MOST_TOOLS }>
            {format!("Only the {MOST_TOOLS} busiest tools are listed. Filter or search to see others.")}
        </p>
    }
    .into_any()
}
