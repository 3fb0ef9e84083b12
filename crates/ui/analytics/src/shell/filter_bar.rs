//! Search, filters and pause.

use super::filter_menus::FilterMenus;
use crate::state::{Panel, Tab};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};

const TYPING_PAUSE_MS: u32 = 100;

#[component]
pub fn FilterBar() -> impl IntoView {
    let panel = Panel::current();
    let filter = panel.filter;
    let unfolded = RwSignal::new(false);
    // A flow is read whole, so only the search applies to it.
    let is_on_flows = move || panel.is_on(Tab::Flows);
    view! { class = "mv",
        <div class="filter-bar" hidden=move || panel.is_on(Tab::Replay)>
            <div class="filter-line">
                <SearchBox />
                <button
                    type="button"
                    class="btn compact unfold"
                    title="Filters"
                    hidden=is_on_flows
                    aria-expanded=move || unfolded.get().to_string()
                    on:click=move |_| unfolded.set(!unfolded.get())
                >
                    <Icon glyph=Glyph::FILTER />
                    <span class="btn-label">"Filters"</span>
                    <span class="badge accent" hidden=move || filter.chosen() == 0>{move || filter.chosen()}</span>
                </button>
                <PauseButton />
            </div>
            <div class="filters" class:unfolded=unfolded hidden=is_on_flows>
                <FilterMenus />
            </div>
        </div>
    }
}

#[component]
fn SearchBox() -> impl IntoView {
    let panel = Panel::current();
    let text = panel.filter.text;
    let typing = StoredValue::new_local(None);
    let on_input = move |event| {
        let typed = event_target_value(&event);
        typing.set_value(Some(Timeout::new(TYPING_PAUSE_MS, move || text.set(typed))));
    };
    let is_on_flows = move || panel.is_on(Tab::Flows);
    let placeholder = move || match is_on_flows() {
        true => "Search this flow’s steps, requests and console",
        false => "Search values, errors, requests and notes",
    };
    view! { class = "mv",
        <label class="search">
            <Icon glyph=Glyph::SEARCH />
            <input
                type="search"
                placeholder=placeholder
                aria-label=move || if is_on_flows() { "Search steps" } else { "Search calls" }
                prop:value=move || text.get()
                on:input=on_input
            />
        </label>
    }
}

#[component]
fn PauseButton() -> impl IntoView {
    let panel = Panel::current();
    let is_paused = move || panel.feed.paused_at.read().is_some();
    let face = move || {
        let (glyph, label) = if is_paused() { (Glyph::PLAY, "Resume") } else { (Glyph::PAUSE, "Pause") };
        view! { class = "mv", <Icon glyph /> <span class="btn-label">{label}</span> }
    };
    view! { class = "mv",
        <button
            type="button"
            class="btn compact"
            class:paused=is_paused
            title="Holds the view still. Calls are still recorded."
            on:click=move |_| panel.set_paused(!is_paused())
        >
            {face}
        </button>
    }
}
