//! What the audit finds in each tool's latest results.

use crate::widgets::{Findings, Section, audit};
use crate::{state::Panel, task::Scope};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use leptos::{either::EitherOf4, prelude::*};
use machvive_bridge::validator::{Finding, ValidatorPart};
use machvive_kit::{Notice, Tone, browser::next_frame};
use std::sync::{Arc, Weak};

const AUDITED_CALLS: usize = 50;
/// No further call of a tool is read once their JSON text is this long.
const AUDITED_BYTES: usize = 2_000_000;
const LEAST_REST_MS: f64 = 500.0;
const REST_PER_WORK: f64 = 10.0;

#[derive(Clone, PartialEq)]
enum Audit {
    Running,
    Found(Vec<Finding>),
    Failed(String),
}

#[component]
pub fn AuditOfResults() -> impl IntoView {
    let panel = Panel::current();
    let latest = RwSignal::new(Audit::Running);
    Scope::current().spawn(async move {
        let Err(message) = keep_auditing(panel, latest).await;
        latest.set(Audit::Failed(message));
    });
    let audit = Memo::new(move |_| latest.get());
    let draw = move || match audit.get() {
        Audit::Running => EitherOf4::A(view! { class = "mv", <p class="faint">"Checking…"</p> }),
        Audit::Failed(message) => {
            EitherOf4::B(view! { class = "mv", <Notice tone=Tone::Warning>"Not checked: " {message}</Notice> })
        }
        Audit::Found(findings) if findings.is_empty() => EitherOf4::C(view! { class = "mv",
            <Notice tone=Tone::Ok>{format!("Nothing found in the latest {AUDITED_CALLS} calls of each tool.")}</Notice>
        }),
        Audit::Found(findings) => EitherOf4::D(view! { class = "mv", <Findings findings /> }),
    };
    view! { class = "mv", <Section title="Audit of results">{draw}</Section> }
}

/// Audits again whenever the calls on show have changed.
async fn keep_auditing(panel: Panel, latest: RwSignal<Audit>) -> Result<std::convert::Infallible, String> {
    next_frame().await;
    let validator = panel.services().validator().await.map_err(|failure| failure.message)?;
    let mut audited = Weak::new();
    loop {
        let (calls, began) = (Arc::downgrade(&panel.feed.calls()), Date::now());
        if !audited.ptr_eq(&calls) {
            audited = calls;
            latest.set(Audit::Found(audit_latest(panel, &validator).await?));
        }
        TimeoutFuture::new(((Date::now() - began) * REST_PER_WORK).max(LEAST_REST_MS) as u32).await;
    }
}

/// Lets the page run between two tools.
async fn audit_latest(panel: Panel, validator: &ValidatorPart) -> Result<Vec<Finding>, String> {
    let (log, ids) = (panel.log(), panel.feed.ids());
    let mut findings = Vec::new();
    for positions in panel.feed.dataset().latest_of_each_tool(AUDITED_CALLS) {
        let mut bytes = 0;
        let entries = positions.into_iter().filter_map(|position| log.entry_json(&ids[position])).take_while(|json| {
            let has_room = bytes < AUDITED_BYTES;
            bytes += json.len();
            has_room
        });
        findings.extend(audit(validator, &log, &entries.collect::<Vec<_>>())?);
        TimeoutFuture::new(0).await;
    }
    Ok(findings)
}
