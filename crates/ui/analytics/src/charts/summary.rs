//! Figures for all the calls on show, and for each tool.

use super::audit::AuditOfResults;
use super::bar_charts::{DurationChart, TimeChart};
use super::{ToolLimit, drawing::Sparkline};
use crate::calls::NothingShown;
use crate::insights::chart::Histogram;
use crate::insights::summary::{Figures, Summary};
use crate::state::Panel;
use leptos::prelude::*;
use machvive_kit::format;
use machvive_model::duration_text;

/// A heading, and how to read that figure.
type Column = (&'static str, fn(&Figures) -> String);

const FIGURES: [Column; 5] = [
    ("Calls", |figures| format::count(figures.count)),
    ("Error rate", |figures| or_dash(figures.error_rate, percent)),
    ("p50", |figures| or_dash(figures.p50, duration_text)),
    ("p95", |figures| or_dash(figures.p95, duration_text)),
    ("Max", |figures| or_dash(figures.max, duration_text)),
];

fn or_dash(figure: Option<f64>, write: fn(f64) -> String) -> String {
    figure.map_or_else(|| "–".to_owned(), write)
}

/// Never rounds a rate to none or to all.
fn percent(rate: f64) -> String {
    match (rate * 1000.0).round() / 10.0 {
        0.0 if rate > 0.0 => "<0.1%".to_owned(),
        100.0 if rate < 1.0 => ">99.9%".to_owned(),
        percent => format!("{percent}%"),
    }
}

#[component]
pub fn ToolsTab() -> impl IntoView {
    let panel = Panel::current();
    let summary = Memo::new(move |_| Summary::of(&panel.feed.dataset()));
    let tile = move |(name, read): Column| {
        view! { class = "mv", <div><dt>{name}</dt><dd>{move || read(&summary.read().total)}</dd></div> }
    };
    view! { class = "mv",
        <Show when=move || { summary.read().total.count > 0 } fallback=NothingShown>
            <div class="scroll sections">
                <dl class="tiles figures">{FIGURES.map(tile)}</dl>
                <div class="bar-charts">
                    <TimeChart summary />
                    <DurationChart summary />
                </div>
                <ToolTable summary />
                <AuditOfResults />
            </div>
        </Show>
    }
}

#[component]
fn ToolTable(summary: Memo<Summary>) -> impl IntoView {
    let tools = Memo::new(move |_| summary.read().tools.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>());
    let headings = ["Tool"].into_iter().chain(FIGURES.map(|(name, _)| name)).chain(["Over time", "Fast to slow"]);
    let headings = headings.map(|name| view! { class = "mv", <th scope="col">{name}</th> }).collect_view();
    view! { class = "mv",
        <table class="tools figures" aria-label="Figures for each tool">
            <thead><tr>{headings}</tr></thead>
            <tbody>
                <For each=move || tools.get() key=String::clone let:tool>
                    <ToolRow tool summary />
                </For>
            </tbody>
        </table>
        <ToolLimit tools />
    }
}

#[component]
fn ToolRow(tool: String, summary: Memo<Summary>) -> impl IntoView {
    let panel = Panel::current();
    let tool = StoredValue::new(tool);
    let figures = Memo::new(move |_| {
        summary.read().tools.iter().find(|(name, _)| *name == *tool.read_value()).map(|(_, figures)| figures.clone())
    });
    let cell = move |(_, read): Column| view! { class = "mv", <td>{move || figures.read().as_ref().map(read)}</td> };
    let spark = move |pick: fn(Figures) -> Histogram| {
        let draw = move || figures.get().map(|figures| view! { class = "mv", <Sparkline histogram=pick(figures) /> });
        view! { class = "mv", <td class="spark">{draw}</td> }
    };
    let has_errors = move || figures.read().as_ref().is_some_and(|figures| figures.errors > 0);
    view! { class = "mv",
        <tr data-tool=tool.get_value() class:failing=has_errors>
            <th scope="row">
                <button type="button" class="ellipsis" title=tool.get_value() on:click=move |_| panel.show_calls_of(tool.get_value())>
                    {tool.get_value()}
                </button>
            </th>
            {FIGURES.map(cell)}
            {spark(|figures| figures.activity)}
            {spark(|figures| figures.durations)}
        </tr>
    }
}
