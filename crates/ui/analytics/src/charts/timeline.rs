//! Calls and registrations over time. Dragging zooms, and a click opens the nearest call.

use super::{bars, drawing, limit_remark};
use crate::contracts::{number, text};
use crate::insights::timeline::{Lane, Registration, STEPS, Timeline, nearest_call};
use crate::insights::{Span, chart::blocks};
use crate::reactive::{live, memo};
use crate::state::{Panel, Tab};
use crate::widgets::{button, section};
use crate::{calls::nothing_shown, clock};
use js_sys::Date;
use leptos::{prelude::*, task::tick};
use machvive_kit::{Glyph, format};
use web_sys::{Element, PointerEvent};

/// As a share of the width: a shorter drag is a click, and a click reaches calls this far away.
const SLACK: f64 = 0.015;
const LISTED_REGISTRATIONS: usize = 50;

#[derive(Clone, Copy)]
struct Chart {
    panel: Panel,
    timeline: Memo<Timeline>,
    /// Where a drag began and where it is, as shares of the width.
    drag: RwSignal<Option<(f64, f64)>>,
}

pub fn timeline(panel: Panel) -> AnyView {
    let (feed, filter) = (panel.feed(), panel.filter());
    let events = memo(move || registrations(panel));
    let timeline = memo(move || {
        let now = feed.paused_at.get().unwrap_or_else(Date::now);
        let (from, to) = filter.bounds(now);
        let span = from.map(|from| Span::around([from, to.unwrap_or(now)].into_iter()));
        Timeline::of(&feed.calls().columns(), &events.read(), span)
    });
    let chart = Chart { panel, timeline, drag: RwSignal::new(None) };
    let is_empty = memo(move || timeline.read().lanes.is_empty());
    let draw = move || match is_empty.get() {
        true => nothing_shown(panel),
        false => view! { class = "mv",
            <div class="scroll sections">
                {section("Calls over time", Some(zoom_buttons(chart)), lanes(chart))}
                {live(move || registration_list(&events.read()))}
            </div>
        }
        .into_any(),
    };
    live(draw)
}

/// The log keeps those of this visit only.
fn registrations(panel: Panel) -> Vec<Registration> {
    let (feed, filter, log) = (panel.feed(), panel.filter(), panel.log());
    feed.calls();
    let (tool, visit, until) = (filter.tool.get(), filter.visit.get(), feed.paused_at.get().unwrap_or(f64::MAX));
    if !visit.is_empty() && visit != log.visit() {
        return Vec::new();
    }
    let events = log.registrations().into_iter().map(|event| Registration {
        tool: text(&event, "tool"),
        registered: text(&event, "kind") == "registered",
        at: number(&event, "at"),
    });
    events.filter(|event| event.at <= until && (tool.is_empty() || event.tool == tool)).collect()
}

impl Chart {
    fn span(self) -> Span {
        self.timeline.read().span
    }

    /// Shows the time between two shares of the present width.
    fn zoom(self, from: f64, to: f64) {
        let span = self.span();
        self.panel.filter().zoom_to(Span::around([span.at(from), span.at(to)].into_iter()));
    }

    fn open_nearest(self, tool: &str, share: f64) {
        let (panel, span) = (self.panel, self.span());
        let calls = panel.feed().calls();
        let Some(position) = nearest_call(&calls.columns(), tool, span.at(share), span.length() * SLACK) else {
            return;
        };
        let index = calls.len() - 1 - position;
        panel.selection().open(calls.id(index));
        panel.go_to(Tab::Calls);
        panel.focus(&[".detail"]);
        panel.spawn(async move {
            tick().await;
            panel.feed().reveal(index);
        });
    }

    /// The area of a lane that takes drags and clicks.
    fn track(self, tool: String, content: Box<dyn Fn() -> Option<AnyView> + Send>) -> AnyView {
        let drag = self.drag;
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
            let Some((from, to)) = drag.get() else { return };
            drag.set(None);
            if (to - from).abs() < SLACK { self.open_nearest(&tool, to) } else { self.zoom(from, to) }
        };
        view! { class = "mv",
            <div class="track" on:pointerdown=on_down on:pointermove=on_move on:pointerup=on_up on:pointercancel=move |_| drag.set(None)>
                {live(content)}
            </div>
        }
        .into_any()
    }
}

fn zoom_buttons(chart: Chart) -> AnyView {
    let period = chart.panel.filter().period;
    view! { class = "mv",
        {button("ghost small square", Glyph::CHEVRON_LEFT, "Earlier", move || chart.zoom(-0.5, 0.5))}
        {button("ghost small square", Glyph::CHEVRON_RIGHT, "Later", move || chart.zoom(0.5, 1.5))}
        {button("ghost small square", Glyph::PLUS, "Zoom in", move || chart.zoom(0.25, 0.75))}
        {button("ghost small plain", Glyph::SEARCH, "Show all", move || period.set(String::new()))}
    }
    .into_any()
}

fn lanes(chart: Chart) -> AnyView {
    let Chart { panel, timeline, drag } = chart;
    let tools = memo(move || timeline.read().lanes.iter().map(|lane| lane.tool.clone()).collect::<Vec<_>>());
    let lane = move |(index, tool): (usize, String)| {
        let calls = move || timeline.read().lanes.get(index).map(|lane| format::count(lane.count));
        let name = tool.clone();
        view! { class = "mv",
            <div class="lane" data-tool=tool.clone()>
                <button type="button" class="lane-name" title=tool.clone() on:click=move |_| panel.show_calls_of(&name)>
                    <span class="ellipsis">{tool.clone()}</span>
                    <span class="faint figures">{live(calls)}</span>
                </button>
                {chart.track(tool.clone(), Box::new(move || timeline.read().lanes.get(index).map(marks)))}
            </div>
        }
        .into_any()
    };
    let tick_label = move |share: f64| {
        let moment = move || match chart.span() {
            span if span.length() < 20_000.0 => clock::precise(span.at(share)),
            span => clock::brief(span.at(share)),
        };
        view! { class = "mv", <span>{live(moment)}</span> }.into_any()
    };
    let edge = move |pick: fn(f64, f64) -> f64| {
        format!("{}%", drag.get().map_or(0, |(from, to)| (pick(from, to) * 100.0).round() as usize))
    };
    view! { class = "mv",
        <div class="lanes">
            <div class="lane activity">
                <p class="faint">{live(move || format!("Peak {}", format::counted(timeline.read().activity.peak() as usize, "call")))}</p>
                {chart.track(String::new(), Box::new(move || Some(bars(&timeline.read().activity))))}
            </div>
            <div class="axis figures">{[0.0, 0.5, 1.0].into_iter().map(tick_label).collect::<Vec<_>>()}</div>
            {live(move || tools.get().into_iter().enumerate().map(lane).collect::<Vec<_>>())}
            <div class="brush" hidden=move || drag.read().is_none()>
                <div style:left=move || edge(f64::min) style:width=move || edge(|from, to| (to - from).abs()) />
            </div>
        </div>
        <ul class="legend">
            <li class="ink-ok">"OK"</li>
            <li class="ink-error">"Error"</li>
            <li class="ink-unfinished">"Unfinished"</li>
            <li class="ink-registered">"Registered"</li>
            <li class="hint">"Drag to zoom. Click a call to open it."</li>
        </ul>
        {limit_remark(tools)}
    }
    .into_any()
}

fn marks(lane: &Lane) -> AnyView {
    let layers = [
        ("ink-registered", &lane.registered),
        ("ink-unfinished call-mark", &lane.unfinished),
        ("ink-ok call-mark", &lane.ok),
        ("ink-error call-mark", &lane.failed),
    ];
    drawing(STEPS, layers.into_iter().map(|(class, steps)| (class, blocks(steps))).collect())
}

fn registration_list(events: &[Registration]) -> Option<AnyView> {
    let line = |event: &Registration| {
        view! { class = "mv",
            <li>
                <span class="faint figures">{clock::precise(event.at)}</span>
                <span class="ellipsis">{event.tool.clone()}</span>
                <span class="badge" class:accent=event.registered>{if event.registered { "registered" } else { "unregistered" }}</span>
            </li>
        }
        .into_any()
    };
    let lines: Vec<_> = events.iter().rev().take(LISTED_REGISTRATIONS).map(line).collect();
    (!lines.is_empty()).then(|| {
        section(
            "Latest registrations of this visit",
            None,
            view! { class = "mv", <ol class="events">{lines}</ol> }.into_any(),
        )
    })
}
