//! Figures for each tool, and what the audit finds in their results.

use super::{bars, limit_remark};
use crate::calls::nothing_shown;
use crate::contracts::{json, parsed, validator::Validator};
use crate::insights::summary::{Figures, Summary};
use crate::reactive::{live, memo};
use crate::state::{Panel, Tab};
use crate::task::Scope;
use crate::widgets::{audit, findings_list, section};
use gloo_timers::future::TimeoutFuture;
use js_sys::{Array, Date, JsString};
use leptos::prelude::*;
use machvive_kit::{Notice, Tone, browser::next_frame, format, js};
use std::sync::Arc;
use wasm_bindgen::prelude::*;

const AUDITED_CALLS: usize = 50;
/// Of each tool's calls, once their JSON text is this long.
const AUDITED_CHARACTERS: u32 = 2_000_000;
const AUDIT_REST_MS: f64 = 500.0;

/// A heading, and how to read that figure.
type Column = (&'static str, fn(&Figures) -> String);

const FIGURES: [Column; 4] = [
    ("Calls", |figures| format::count(figures.count)),
    ("Error rate", |figures| or_dash(figures.error_rate, percent)),
    ("p50", |figures| or_dash(figures.p50, format::duration)),
    ("p95", |figures| or_dash(figures.p95, format::duration)),
];

fn or_dash(figure: Option<f64>, write: fn(f64) -> String) -> String {
    figure.map_or_else(|| "–".to_owned(), write)
}

/// Never rounds a rate to none or to all.
fn percent(rate: f64) -> String {
    match (rate * 1000.0).round() as usize {
        0 if rate > 0.0 => "<0.1%".to_owned(),
        1000 if rate < 1.0 => ">99.9%".to_owned(),
        tenths if tenths % 10 == 0 => format!("{}%", tenths / 10),
        tenths => format!("{}.{}%", tenths / 10, tenths % 10),
    }
}

impl Panel {
    pub fn show_calls_of(self, tool: &str) {
        self.filter().tool.set(tool.to_owned());
        self.selection().reading.set(false);
        self.go_to(Tab::Calls);
        self.focus(&["#calls"]);
    }
}

pub fn summary(panel: Panel) -> AnyView {
    let summary = memo(move || Summary::of(&panel.feed().calls().columns()));
    let is_empty = memo(move || summary.read().total.count == 0);
    let tile = move |(name, read): (&'static str, fn(&Figures) -> String)| {
        view! { class = "mv", <div><dt>{name}</dt><dd>{live(move || read(&summary.read().total))}</dd></div> }
            .into_any()
    };
    let draw = move || match is_empty.get() {
        true => nothing_shown(panel),
        false => view! { class = "mv",
            <div class="scroll sections">
                <dl class="tiles figures">{FIGURES.into_iter().map(tile).collect::<Vec<_>>()}</dl>
                {table(panel, summary)}
                {section("Audit of results", None, findings(panel))}
            </div>
        }
        .into_any(),
    };
    live(draw)
}

fn table(panel: Panel, summary: Memo<Summary>) -> AnyView {
    let tools = memo(move || summary.read().tools.iter().map(|(name, _)| name.clone()).collect::<Vec<_>>());
    let row = move |(index, tool): (usize, String)| {
        let cell = move |class: &'static str, draw: Box<dyn Fn(&Figures) -> AnyView + Send>| {
            let content = move || summary.read().tools.get(index).map(|(_, figures)| draw(figures));
            view! { class = "mv", <td class=class>{live(content)}</td> }.into_any()
        };
        let figures = FIGURES.into_iter().map(|(_, read)| cell("", Box::new(move |figures| read(figures).into_any())));
        let has_errors = move || summary.read().tools.get(index).is_some_and(|(_, figures)| figures.errors > 0);
        let name = tool.clone();
        view! { class = "mv",
            <tr data-tool=tool.clone() class:failing=has_errors>
                <th scope="row">
                    <button type="button" class="ellipsis" title=tool.clone() on:click=move |_| panel.show_calls_of(&name)>{tool.clone()}</button>
                </th>
                {figures.collect::<Vec<_>>()}
                {cell("spark", Box::new(|figures| bars(&figures.activity)))}
                {cell("spark", Box::new(|figures| bars(&figures.durations)))}
            </tr>
        }
        .into_any()
    };
    let headings = ["Tool"].into_iter().chain(FIGURES.map(|(name, _)| name)).chain(["Over time", "Fast to slow"]);
    let heading = |name: &'static str| view! { class = "mv", <th scope="col">{name}</th> }.into_any();
    view! { class = "mv",
        <table class="tools figures" aria-label="Figures for each tool">
            <thead><tr>{headings.map(heading).collect::<Vec<_>>()}</tr></thead>
            <tbody>{live(move || tools.get().into_iter().enumerate().map(row).collect::<Vec<_>>())}</tbody>
        </table>
        {limit_remark(tools)}
    }
    .into_any()
}

fn findings(panel: Panel) -> AnyView {
    // The JSON text of the findings, so that equal ones are not drawn again.
    let found = RwSignal::new(JsValue::UNDEFINED);
    let failure = RwSignal::new(String::new());
    Scope::current().spawn(async move {
        if let Err(error) = keep_auditing(panel, found).await {
            failure.set(format!("Not checked: {}", js::message(&error)));
        }
    });
    let steady = memo(move || found.get());
    let draw = move || match (failure.get(), parsed(&steady.get()).dyn_into::<Array>()) {
        (failure, _) if !failure.is_empty() => {
            view! { class = "mv", <Notice tone=Tone::Warning>{failure}</Notice> }.into_any()
        }
        (_, Ok(findings)) if findings.length() > 0 => findings_list(&findings),
        (_, Ok(_)) => {
            let words = format!("Nothing found in the latest {AUDITED_CALLS} calls of each tool.");
            view! { class = "mv", <Notice tone=Tone::Ok>{words}</Notice> }.into_any()
        }
        (_, Err(_)) => view! { class = "mv", <p class="faint">"Checking…"</p> }.into_any(),
    };
    live(draw)
}

/// Audits each tool's latest calls, and again whenever the calls on show have changed.
async fn keep_auditing(panel: Panel, found: RwSignal<JsValue>) -> Result<(), JsValue> {
    next_frame().await;
    let validator: Validator = panel.part("validator").await?;
    let mut audited = std::sync::Weak::new();
    loop {
        let (calls, began) = (panel.feed().calls(), Date::now());
        if !audited.ptr_eq(&Arc::downgrade(&calls)) {
            audited = Arc::downgrade(&calls);
            let columns = calls.columns();
            let mut findings = Array::new();
            for latest in columns.latest_of_each_tool(AUDITED_CALLS) {
                let mut length = 0;
                let entries = latest.into_iter().map(|age| panel.log().get_json(&calls.id(age)));
                let entries = entries.filter(JsValue::is_string).take_while(|json| {
                    let has_room = length < AUDITED_CHARACTERS;
                    length += json.unchecked_ref::<JsString>().length();
                    has_room
                });
                findings = findings.concat(&audit(&validator, &entries.collect())?);
                TimeoutFuture::new(0).await;
            }
            found.set(json(&findings));
        }
        drop(calls);
        TimeoutFuture::new(((Date::now() - began) * 10.0).max(AUDIT_REST_MS) as u32).await;
    }
}
