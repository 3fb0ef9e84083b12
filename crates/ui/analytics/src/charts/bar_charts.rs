//! Calls by time and by duration, with axes. A click on a bar lists its calls.

use crate::clock;
use crate::insights::chart::{Histogram, stacked_heights};
use crate::insights::summary::{ACTIVITY_BUCKETS, DURATION_BUCKETS, Summary};
use crate::state::Panel;
use crate::widgets::Section;
use leptos::prelude::*;
use machvive_kit::format::{count, counted};
use machvive_model::duration_text;

/// The log's bounds are inclusive, and a bucket ends just before the next one begins.
const JUST_UNDER_MS: f64 = 0.001;

/// A label, and where it stands as a share of the axis.
type Tick = (f64, String);

#[component]
pub fn TimeChart(summary: Memo<Summary>) -> impl IntoView {
    let panel = Panel::current();
    let span = Memo::new(move |_| summary.read().span);
    let part = move |bucket| span.get().part(bucket, ACTIVITY_BUCKETS);
    let moment = move |at| clock::on_axis(at, span.get().length());
    view! { class = "mv",
        <BarChart
            title="Calls over time"
            histogram=Memo::new(move |_| summary.read().total.activity.clone())
            ticks=Signal::derive(move || [0.0, 1.0].map(|share| (share, moment(span.get().at(share)))).to_vec())
            name=Callback::new(move |bucket| format!("From {}", moment(part(bucket).from)))
            on_pick=Callback::new(move |bucket| {
                panel.filter.zoom_to(part(bucket));
                panel.show_list();
            })
        />
    }
}

#[component]
pub fn DurationChart(summary: Memo<Summary>) -> impl IntoView {
    let panel = Panel::current();
    let bounds = |bucket: usize| (DURATION_BUCKETS[bucket], DURATION_BUCKETS.get(bucket + 1).copied());
    let round = |milliseconds| duration_text(milliseconds).replace(".0", "");
    let name = move |bucket| match bounds(bucket) {
        (_, Some(end)) if bucket == 0 => format!("Under {}", round(end)),
        (start, Some(end)) => format!("{} to {}", round(start), round(end)),
        (start, None) => format!("{} or more", round(start)),
    };
    let tick = |bucket: usize| (bucket as f64 / DURATION_BUCKETS.len() as f64, round(DURATION_BUCKETS[bucket]));
    let ticks: Vec<Tick> = (1..DURATION_BUCKETS.len()).step_by(3).map(tick).collect();
    view! { class = "mv",
        <BarChart
            title="Calls by duration"
            histogram=Memo::new(move |_| summary.read().total.durations.clone())
            ticks=Signal::stored(ticks)
            name=Callback::new(name)
            on_pick=Callback::new(move |bucket| {
                let (start, end) = bounds(bucket);
                panel.filter.limit_duration(Some(start), end.map(|end| end - JUST_UNDER_MS));
                panel.show_list();
            })
        />
    }
}

#[component]
fn BarChart(
    title: &'static str,
    histogram: Memo<Histogram>,
    ticks: Signal<Vec<Tick>>,
    /// Says what a bucket covers.
    name: Callback<usize, String>,
    on_pick: Callback<usize>,
) -> impl IntoView {
    let peak = Memo::new(move |_| histogram.read().peak());
    let bar = move |bucket: usize| {
        let calls = move || histogram.read().calls[bucket];
        let errors = move || histogram.read().errors[bucket];
        let heights = move || stacked_heights(calls(), errors(), peak.get()).map(|height| format!("{height}%"));
        let words = move || format!("{}: {}", name.run(bucket), counted(calls() as usize, "call"));
        view! { class = "mv",
            <button type="button" title=words aria-label=words disabled=move || calls() == 0 on:click=move |_| on_pick.run(bucket)>
                <span class="ink-ok" style:height=move || heights()[0].clone() />
                <span class="ink-error" style:height=move || heights()[1].clone() />
            </button>
        }
    };
    let tick = |(share, label): Tick| {
        let (left, shift) = (format!("{}%", share * 100.0), if share.fract() == 0.0 { share } else { 0.5 });
        view! { class = "mv", <span style:left=left style:translate=format!("{}%", shift * -100.0)>{label}</span> }
    };
    let buckets = histogram.read_untracked().calls.len();
    view! { class = "mv",
        <Section title>
            <div class="bar-chart figures" role="group" aria-label=title>
                <div class="y-axis"><span>{move || count(peak.get() as usize)}</span><span>"0"</span></div>
                <div class="bars">{(0..buckets).map(bar).collect_view()}</div>
                <div class="x-axis">{move || ticks.get().into_iter().map(tick).collect_view()}</div>
            </div>
        </Section>
    }
}
