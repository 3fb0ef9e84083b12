//! Search, filters and pause.

use crate::clock;
use crate::contracts::{list, text};
use crate::reactive::{live, memo, memo_boxed};
use crate::state::{CUSTOM_PERIOD, Panel, Tab};
use crate::widgets::button;
use gloo_timers::callback::Timeout;
use js_sys::Date;
use leptos::prelude::*;
use machvive_kit::{Glyph, Icon, js};
use wasm_bindgen::JsValue;
use web_sys::Url;

const TYPING_PAUSE_MS: u32 = 100;
/// A menu offers this many tools or visits, the latest ones. Search finds the rest.
const MOST_CHOICES: usize = 500;

/// A value and its label.
type Choice = (String, String);

const STATUSES: &[(&str, &str)] = &[
    ("ok", "OK"),
    ("error", "Error"),
    ("pending", "Pending"),
    ("cancelled", "Cancelled"),
    ("interrupted", "Interrupted"),
    ("seen", "Seen only"),
];
const CALLERS: &[(&str, &str)] =
    &[("agent", "Outside agent"), ("script", "Page script"), ("inspector", "Inspector"), ("replay", "Replay")];
const PERIODS: &[(&str, &str)] = &[
    ("1", "Last minute"),
    ("15", "Last 15 minutes"),
    ("60", "Last hour"),
    ("1440", "Last 24 hours"),
    (CUSTOM_PERIOD, "Between…"),
];

pub fn filter_bar(panel: Panel) -> AnyView {
    let (filter, paused_at) = (panel.filter(), panel.feed().paused_at);
    let unfolded = RwSignal::new(false);
    let is_paused = move || paused_at.get().is_some();
    let typing = StoredValue::new_local(None);
    let on_input = move |event| {
        let text = event_target_value(&event);
        typing.set_value(Some(Timeout::new(TYPING_PAUSE_MS, move || filter.text.set(text))));
    };
    let pause_face = move || {
        let (glyph, label) = if is_paused() { (Glyph::PLAY, "Resume") } else { (Glyph::PAUSE, "Pause") };
        view! { class = "mv", <Icon glyph /> <span class="btn-label">{label}</span> }.into_any()
    };
    view! { class = "mv",
        <div class="filter-bar" hidden=move || panel.is_on(Tab::Replay)>
            <div class="filter-line">
                <label class="search">
                    <Icon glyph=Glyph::SEARCH />
                    <input
                        type="search"
                        placeholder="Search params, results, errors and notes"
                        aria-label="Search calls"
                        prop:value=move || filter.text.get()
                        on:input=on_input
                    />
                </label>
                <button
                    type="button"
                    class="btn compact unfold"
                    title="Filters"
                    aria-expanded=move || unfolded.get().to_string()
                    on:click=move |_| unfolded.set(!unfolded.get())
                >
                    <Icon glyph=Glyph::FILTER />
                    <span class="btn-label">"Filters"</span>
                    <span class="badge accent" hidden=move || filter.chosen() == 0>{live(move || filter.chosen().to_string())}</span>
                </button>
                <button
                    type="button"
                    class="btn compact"
                    class:paused=is_paused
                    title="Holds the view still. Calls are still recorded."
                    on:click=move |_| panel.set_paused(!is_paused())
                >
                    {live(pause_face)}
                </button>
            </div>
            <div class="filters" class:unfolded=move || unfolded.get()>
                {menu(panel, "Tool", "All tools", filter.tool, tools)}
                {menu(panel, "Status", "Any status", filter.status, |_| owned(STATUSES))}
                {menu(panel, "Caller", "Any caller", filter.caller, |_| owned(CALLERS))}
                {menu(panel, "Visit", "All visits", filter.visit, visits)}
                {menu(panel, "Time", "Any time", filter.period, |_| owned(PERIODS))}
                <div class="between" hidden=move || filter.period.get() != CUSTOM_PERIOD>
                    {moment("From", filter.from, 0.0)}
                    {moment("To", filter.to, 999.0)}
                </div>
                <div hidden=move || !filter.is_active()>
                    {button("ghost small", Glyph::CLOSE, "Reset", move || filter.reset())}
                </div>
            </div>
        </div>
    }
    .into_any()
}

fn menu(
    panel: Panel,
    label: &'static str,
    any: &'static str,
    chosen: RwSignal<String>,
    choices: fn(Panel) -> Vec<Choice>,
) -> AnyView {
    // Redrawn only when the choices change, so that a call coming in does not close an open menu.
    let choices = memo(move || {
        let (mut choices, chosen) = (choices(panel), chosen.get());
        choices.insert(0, (String::new(), any.to_owned()));
        if choices.iter().all(|(value, _)| *value != chosen) {
            choices.push((chosen.clone(), chosen));
        }
        choices
    });
    let option = move |(value, label): Choice| {
        let own = value.clone();
        view! { class = "mv", <option value=value prop:selected=move || chosen.get() == own>{label}</option> }
            .into_any()
    };
    view! { class = "mv",
        <select aria-label=label class:chosen=move || !chosen.get().is_empty() on:change=move |event| chosen.set(event_target_value(&event))>
            {live(move || choices.get().into_iter().map(option).collect::<Vec<_>>())}
        </select>
    }
    .into_any()
}

/// The input counts in seconds; `milliseconds` says which end of that second is meant.
fn moment(label: &'static str, at: RwSignal<Option<f64>>, milliseconds: f64) -> AnyView {
    let typed = StoredValue::new(None);
    let on_change = move |event| {
        typed.set_value(clock::parse(&event_target_value(&event)).map(|second| second + milliseconds));
        at.set(typed.get_value());
    };
    // Writing back what was just typed would reset the part of the date that is being edited.
    let value = memo_boxed(Box::new(move |shown: Option<&String>| match (at.get(), shown) {
        (at, Some(shown)) if at.is_some() && at == typed.get_value() => shown.clone(),
        (at, _) => at.map(clock::for_input).unwrap_or_default(),
    }));
    view! { class = "mv",
        <label>{label} <input type="datetime-local" step="1" prop:value=move || value.get() on:change=on_change /></label>
    }
    .into_any()
}

fn owned(choices: &[(&str, &str)]) -> Vec<Choice> {
    choices.iter().map(|&(value, label)| (value.to_owned(), label.to_owned())).collect()
}

fn tools(panel: Panel) -> Vec<Choice> {
    let names = list(&panel.feed().facets.get(), "tools");
    let names = names.slice(names.length().saturating_sub(MOST_CHOICES as u32), names.length());
    names.sort().iter().filter_map(|name| name.as_string()).map(|name| (name.clone(), name)).collect()
}

fn visits(panel: Panel) -> Vec<Choice> {
    let visits = list(&panel.feed().facets.get(), "visits");
    visits.iter().rev().take(MOST_CHOICES).map(|visit| (text(&visit, "id"), panel.visit_name(&visit))).collect()
}

impl Panel {
    /// Names one of the `visits` of the log's facets.
    pub fn visit_name(self, visit: &JsValue) -> String {
        if text(visit, "id") == self.log().visit() {
            return "This visit".to_owned();
        }
        let began = js::get(visit, "startedAt");
        let path = Url::new(&text(visit, "url")).map(|url| url.pathname()).unwrap_or_default();
        format!("{} {path}", clock::brief(Date::new(&began).get_time()))
    }
}

/// Who made a call, in words.
pub fn caller_name(caller: &str) -> &'static str {
    CALLERS.iter().find(|(value, _)| *value == caller).map_or("", |(_, name)| name)
}
