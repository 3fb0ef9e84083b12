//! Calls and registrations over time. Dragging zooms, and a click opens the nearest call.

use super::ToolLimit;
use super::drawing::{Drawing, Sparkline};
use crate::insights::timeline::{Lane, STEPS, Timeline, nearest_call};
use crate::insights::{Span, chart::blocks};
use crate::state::{Panel, Period};
use crate::widgets::{Button, Section};
use crate::{calls::NothingShown, clock};
use js_sys::Date;
use leptos::prelude::*;
use machvive_kit::{Glyph, format};
use machvive_model::query::{RegistrationEvent, RegistrationKind};
use web_sys::{Element, PointerEvent};

/// As a share of the width: a shorter drag is a click, and a click reaches calls this far away.
const CLICK_REACH: f64 = 0.015;
const LISTED_REGISTRATIONS: usize = 50;

#[derive(Clone, Copy)]
struct Chart {
    panel: Panel,
    timeline: Memo<Timeline>,
    /// Where a drag began and where it is, as shares of the width.
    drag: RwSignal<Option<(f64, f64)>>,
}

impl Chart {
    fn span(self) -> Span {
        self.timeline.read().span
    }

    /// Shows the time between two shares of the present width.
    fn zoom(self, from: f64, to: f64) {
        self.panel.filter.zoom_to(Span::around([from, to].map(|share| self.span().at(share))));
    }

    fn open_nearest(self, tool: &str, share: f64) {
        let (feed, span) = (self.panel.feed, self.span());
        if let Some(position) = nearest_call(&feed.dataset(), tool, span.at(share), span.length() * CLICK_REACH) {
            self.panel.open_call(feed.ids().swap_remove(position));
        }
    }
}

#[component]
pub fn TimelineTab() -> impl IntoView {
    let panel = Panel::current();
    let events = Memo::new(move |_| registrations(panel));
    let timeline = Memo::new(move |_| {
        let now = panel.feed.paused_at.get().unwrap_or_else(Date::now);
        let (from, to) = panel.filter.bounds(now);
        let span = from.map(|from| Span::around([from, to.unwrap_or(now)]));
        Timeline::of(&panel.feed.dataset(), &events.read(), span)
    });
    let chart = Chart { panel, timeline, drag: RwSignal::new(None) };
    view! { class = "mv",
        <Show when=move || !timeline.read().lanes.is_empty() fallback=NothingShown>
            <div class="scroll sections">
                <Section title="Calls over time" controls=move || view! { class = "mv", <ZoomButtons chart /> }>
                    <Lanes chart />
                </Section>
                <Registrations events />
            </div>
        </Show>
    }
}

/// The log keeps those of this visit only.
fn registrations(panel: Panel) -> Vec<RegistrationEvent> {
    let (feed, filter, log) = (panel.feed, panel.filter, panel.log());
    feed.track();
    if filter.visit.get().is_some_and(|visit| visit != log.visit()) {
        return Vec::new();
    }
    let (tool, until) = (filter.tool.get(), feed.paused_at.get().unwrap_or(f64::MAX));
    let mut events = log.registrations();
    events.retain(|event| event.at <= until && tool.as_ref().is_none_or(|tool| *tool == event.tool));
    events
}

#[component]
fn ZoomButtons(chart: Chart) -> impl IntoView {
    let zoom = move |glyph: Glyph, label, from, to| {
        view! { class = "mv", <Button class="ghost small square" glyph label repeats=true on_press=move || chart.zoom(from, to) /> }
    };
    view! { class = "mv",
        {zoom(Glyph::CHEVRON_LEFT, "Earlier", -0.5, 0.5)}
        {zoom(Glyph::CHEVRON_RIGHT, "Later", 0.5, 1.5)}
        {zoom(Glyph::PLUS, "Zoom in", 0.25, 0.75)}
        <Button class="ghost small" label="Show all" on_press=move || chart.panel.filter.period.set(Period::Any) />
    }
}

#[component]
fn Lanes(chart: Chart) -> impl IntoView {
    let Chart { timeline, drag, .. } = chart;
    let tools = Memo::new(move |_| timeline.read().lanes.iter().map(|lane| lane.tool.clone()).collect::<Vec<_>>());
    let tick = move |share: f64| {
        view! { class = "mv", <span>{move || clock::on_axis(chart.span().at(share), chart.span().length())}</span> }
    };
    let dragged =
        move |pick: fn(f64, f64) -> f64| format!("{}%", drag.get().map_or(0.0, |(from, to)| pick(from, to) * 100.0));
    view! { class = "mv",
        <div class="lanes">
            <div class="lane activity">
                <p class="faint">"Peak " {move || format::counted(timeline.read().activity.peak() as usize, "call")}</p>
                <Track chart>{move || view! { class = "mv", <Sparkline histogram=timeline.read().activity.clone() /> }}</Track>
            </div>
            <div class="axis figures">{[0.0, 0.5, 1.0].map(tick)}</div>
            <For each=move || tools.get() key=String::clone let:tool>
                <ToolLane chart tool />
            </For>
            <div class="brush" hidden=move || drag.read().is_none()>
                <div style:left=move || dragged(f64::min) style:width=move || dragged(|from, to| (to - from).abs()) />
            </div>
        </div>
        <ul class="legend">
            <li class="ink-ok">"OK"</li>
            <li class="ink-error">"Error"</li>
            <li class="ink-unfinished">"Unfinished"</li>
            <li class="ink-registered">"Registered"</li>
            <li class="hint">"Drag to zoom. Click a call to open it."</li>
        </ul>
        <ToolLimit tools />
    }
}

#[component]
fn ToolLane(chart: Chart, tool: String) -> impl IntoView {
    let tool = StoredValue::new(tool);
    let lane =
        Memo::new(move |_| chart.timeline.read().lanes.iter().find(|lane| lane.tool == *tool.read_value()).cloned());
    let marks = |lane: &Lane| {
        let paths = vec![
            ("ink-registered", blocks(&lane.registered)),
            ("ink-unfinished call-mark", blocks(&lane.unfinished)),
            ("ink-ok call-mark", blocks(&lane.ok)),
            ("ink-error call-mark", blocks(&lane.failed)),
        ];
        view! { class = "mv", <Drawing width=STEPS paths /> }
    };
    view! { class = "mv",
        <div class="lane" data-tool=tool.get_value()>
            <button type="button" class="lane-name" title=tool.get_value() on:click=move |_| chart.panel.show_calls_of(tool.get_value())>
                <span class="ellipsis">{tool.get_value()}</span>
                <span class="faint figures">{move || lane.read().as_ref().map(|lane| format::count(lane.count))}</span>
            </button>
            <Track chart tool>{move || lane.read().as_ref().map(marks)}</Track>
        </div>
    }
}

/// The area of a lane that takes drags and clicks.
#[component]
fn Track(chart: Chart, #[prop(optional)] tool: Option<StoredValue<String>>, children: Children) -> impl IntoView {
    let drag = chart.drag;
    let share = |event: &PointerEvent| {
        let area = event_target::<Element>(event).get_bounding_client_rect();
        ((f64::from(event.client_x()) - area.left()) / area.width()).clamp(0.0, 1.0)
    };
    let on_down = move |event: PointerEvent| {
        if event.button() == 0 {
            _ = event_target::<Element>(&event).set_pointer_capture(event.pointer_id());
            drag.set(Some((share(&event), share(&event))));
        }
    };
    let on_move = move |event: PointerEvent| {
        if let Some((from, _)) = drag.get() {
            drag.set(Some((from, share(&event))));
        }
    };
    let on_up = move |_| {
        let Some((from, to)) = drag.write().take() else { return };
        if (to - from).abs() >= CLICK_REACH {
            chart.zoom(from, to);
        } else if let Some(tool) = tool {
            chart.open_nearest(&tool.get_value(), to);
        }
    };
    view! { class = "mv",
        <div class="track" on:pointerdown=on_down on:pointermove=on_move on:pointerup=on_up on:pointercancel=move |_| drag.set(None)>
            {children()}
        </div>
    }
}

#[component]
fn Registrations(events: Memo<Vec<RegistrationEvent>>) -> impl IntoView {
    let line = |event: &RegistrationEvent| {
        let came = event.kind == RegistrationKind::Registered;
        view! { class = "mv",
            <li>
                <span class="faint figures">{clock::precise(event.at)}</span>
                <span class="ellipsis">{event.tool.clone()}</span>
                <span class="badge" class:accent=came>{if came { "registered" } else { "unregistered" }}</span>
            </li>
        }
    };
    view! { class = "mv",
        <Show when=move || !events.read().is_empty()>
            <Section title="Latest registrations of this visit">
                <ol class="events">{move || events.read().iter().rev().take(LISTED_REGISTRATIONS).map(line).collect_view()}</ol>
            </Section>
        </Show>
    }
}
