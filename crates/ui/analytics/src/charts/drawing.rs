use crate::insights::chart::{HEIGHT, Histogram, PITCH};
use leptos::prelude::*;

/// Paths with their classes, stretched over whatever box the style sheet gives them.
#[component]
pub fn Drawing(width: usize, paths: Vec<(&'static str, String)>) -> impl IntoView {
    let path = |(class, outline): (&'static str, String)| view! { class = "mv", <path class=class d=outline /> };
    view! { class = "mv",
        <svg class="chart" viewBox=format!("0 0 {width} {HEIGHT}") preserveAspectRatio="none" aria-hidden="true">
            {paths.into_iter().map(path).collect_view()}
        </svg>
    }
}

/// A histogram without axes, with its errors in red.
#[component]
pub fn Sparkline(histogram: Histogram) -> impl IntoView {
    let [calls, errors] = histogram.paths();
    let paths = vec![("ink-ok", calls), ("ink-error", errors)];
    view! { class = "mv", <Drawing width=histogram.calls.len() * PITCH paths /> }
}
