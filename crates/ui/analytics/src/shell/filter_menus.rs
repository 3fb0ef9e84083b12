//! The menus that narrow and sort the calls.

use crate::state::{Length, Outcome, Panel, Period};
use crate::widgets::{Button, Choice, Menu, caller_name};
use crate::{address, clock};
use leptos::prelude::*;
use machvive_kit::Glyph;
use machvive_model::query::{Order, Trouble, VisitSummary};
use machvive_model::{Caller, Status};

/// A menu offers this many tools or visits, the latest ones. Search finds the rest.
const MOST_CHOICES: usize = 500;

#[component]
pub fn FilterMenus() -> impl IntoView {
    let panel = Panel::current();
    let filter = panel.filter;
    view! { class = "mv",
        <Menu label="Tool" choices=Signal::derive(move || tools(panel)) chosen=filter.tool />
        <Menu label="Status" choices=outcomes() chosen=filter.outcome />
        <Menu label="Caller" choices=callers() chosen=filter.caller />
        <Menu label="Visit" choices=Signal::derive(move || visits(panel)) chosen=filter.visit />
        <Menu label="Time" choices=periods() chosen=filter.period />
        <div class="between" hidden=move || filter.period.get() != Period::Between>
            <MomentField label="From" at=filter.from milliseconds=0.0 />
            <MomentField label="To" at=filter.to milliseconds=999.0 />
        </div>
        <Menu label="Duration" choices=lengths() chosen=filter.length />
        <div class="between" hidden=move || filter.length.get() != Length::Between>
            <DurationField label="At least" milliseconds=filter.min_ms />
            <DurationField label="At most" milliseconds=filter.max_ms />
        </div>
        <Menu label="Order" choices=orders() chosen=filter.order />
        <div hidden=move || !filter.is_active()>
            <Button class="ghost small" glyph=Glyph::CLOSE label="Reset" on_press=move || filter.reset() />
        </div>
    }
}

#[component]
fn MomentField(
    label: &'static str,
    at: RwSignal<Option<f64>>,
    /// The input counts in seconds. This says which end of that second is meant.
    milliseconds: f64,
) -> impl IntoView {
    let typed = StoredValue::new(None);
    let on_change = move |event| {
        typed.set_value(clock::parse(&event_target_value(&event)).map(|second| second + milliseconds));
        at.set(typed.get_value());
    };
    // Writing back what was just typed would reset the part of the date that is being edited.
    let value = Memo::new(move |shown: Option<&String>| match (at.get(), shown) {
        (at, Some(shown)) if at.is_some() && at == typed.get_value() => shown.clone(),
        (at, _) => at.map(clock::for_input).unwrap_or_default(),
    });
    view! { class = "mv",
        <label>{label} <input type="datetime-local" step="1" prop:value=move || value.get() on:change=on_change /></label>
    }
}

#[component]
fn DurationField(label: &'static str, milliseconds: RwSignal<Option<f64>>) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    // What was typed stays as it is, such as `1.0` on the way to `1.05`.
    let value = move || match milliseconds.get() {
        bound if bound == typed.read_untracked().parse().ok() => typed.get_untracked(),
        bound => bound.map(|bound| bound.to_string()).unwrap_or_default(),
    };
    let on_input = move |event| {
        typed.set(event_target_value(&event));
        milliseconds.set(typed.read().parse().ok());
    };
    view! { class = "mv",
        <label>{label} <input inputmode="decimal" size="7" prop:value=value on:input=on_input /> "ms"</label>
    }
}

fn outcomes() -> Vec<Choice<Outcome>> {
    let status = |status: Status| {
        let label = match status {
            Status::Ok => "OK",
            Status::Error => "Error",
            Status::Pending => "Pending",
            Status::Cancelled => "Cancelled",
            Status::Interrupted => "Interrupted",
            Status::Seen => "Seen only",
        };
        Choice::new(Outcome::Status(status), status.as_str(), label)
    };
    let troubles = [
        Choice::new(Outcome::Trouble(Trouble::ReportsFailure), "reportsFailure", "Reports a failure"),
        Choice::new(Outcome::Trouble(Trouble::RequestFailed), "requestFailed", "Request failed"),
        Choice::new(Outcome::Trouble(Trouble::PageThrew), "pageThrew", "Page threw"),
    ];
    [Choice::new(Outcome::Any, "", "Any status")].into_iter().chain(Status::ALL.map(status)).chain(troubles).collect()
}

fn callers() -> Vec<Choice<Option<Caller>>> {
    let callers = [Caller::Agent, Caller::Script, Caller::Inspector, Caller::Replay];
    let callers = callers.map(|caller| Choice::new(Some(caller), caller.as_str(), caller_name(caller)));
    [Choice::new(None, "", "Any caller")].into_iter().chain(callers).collect()
}

fn periods() -> Vec<Choice<Period>> {
    let last = |minutes: u32, label| Choice::new(Period::LastMinutes(minutes), minutes.to_string(), label);
    vec![
        Choice::new(Period::Any, "", "Any time"),
        last(1, "Last minute"),
        last(15, "Last 15 minutes"),
        last(60, "Last hour"),
        last(1440, "Last 24 hours"),
        Choice::new(Period::Between, "custom", "Between…"),
    ]
}

fn lengths() -> Vec<Choice<Length>> {
    let at_least = |least: u32, label| Choice::new(Length::AtLeastMs(least), least.to_string(), label);
    vec![
        Choice::new(Length::Any, "", "Any duration"),
        at_least(100, "100 ms or more"),
        at_least(1000, "1 s or more"),
        at_least(10_000, "10 s or more"),
        Choice::new(Length::Between, "custom", "Lasting…"),
    ]
}

fn orders() -> Vec<Choice<Order>> {
    vec![
        Choice::new(Order::Newest, "newest", "Newest first"),
        Choice::new(Order::Oldest, "oldest", "Oldest first"),
        Choice::new(Order::Slowest, "slowest", "Slowest first"),
        Choice::new(Order::Fastest, "fastest", "Fastest first"),
    ]
}

/// The chosen tool is offered even after its last call has gone.
fn tools(panel: Panel) -> Vec<Choice<Option<String>>> {
    let mut names: Vec<_> = panel.feed.facets.read().tools.iter().rev().take(MOST_CHOICES).cloned().collect();
    names.extend(panel.filter.tool.get());
    names.sort();
    names.dedup();
    let tools = names.into_iter().map(|name| Choice::new(Some(name.clone()), &name, &name));
    [Choice::new(None, "", "All tools")].into_iter().chain(tools).collect()
}

fn visits(panel: Panel) -> Vec<Choice<Option<String>>> {
    let facets = panel.feed.facets.read();
    let latest = facets.visits.iter().rev().take(MOST_CHOICES);
    let gone = panel.filter.visit.get().filter(|chosen| latest.clone().all(|visit| visit.id != *chosen));
    let gone = gone.map(|id| Choice::new(Some(id.clone()), id, "An earlier visit"));
    let visits = latest.map(|visit| Choice::new(Some(visit.id.clone()), &visit.id, panel.visit_name(visit)));
    [Choice::new(None, "", "All visits")].into_iter().chain(visits).chain(gone).collect()
}

impl Panel {
    pub fn visit_name(self, visit: &VisitSummary) -> String {
        match visit.id == self.log().visit() {
            true => "This visit".to_owned(),
            false => format!("{} {}", clock::brief(clock::millis(visit.started_at)), address::path(&visit.url)),
        }
    }
}
