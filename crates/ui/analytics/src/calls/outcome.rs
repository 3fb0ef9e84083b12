//! How a call ended: its error, its result, or why it has neither.

use super::open_call::OpenCall;
use crate::shell::UNCAPTURED_ADVICE;
use crate::widgets::{CopyJson, Section};
use leptos::prelude::*;
use machvive_kit::{Notice, ResultView, ThrownView, Tone};
use machvive_model::{Entry, Status};

#[component]
pub fn CallOutcome(call: OpenCall) -> impl IntoView {
    let (remark, thrown) = (call.watch(remark), call.watch(Entry::thrown));
    let remark = move || remark.get().map(|(tone, words)| view! { class = "mv", <Notice tone>{words}</Notice> });
    let error = move || {
        let title = if call.status.get() == Status::Cancelled { "Reason" } else { "Error" };
        thrown
            .get()
            .map(|thrown| view! { class = "mv", <Section title><ThrownView thrown stack_open=false /></Section> })
    };
    let result = move || {
        let value = call.result.get()?;
        let copied = value.clone();
        Some(view! { class = "mv",
            <Section title="Result" controls=move || view! { class = "mv", <CopyJson value=copied /> }>
                <ResultView value />
            </Section>
        })
    };
    view! { class = "mv", {remark} {error} {result} }
}

fn remark<Json>(entry: &Entry<Json>) -> Option<(Tone, String)> {
    let (tone, words) = match entry.status {
        Status::Pending => (Tone::Info, "The tool is still running."),
        Status::Interrupted => (Tone::Info, "The page went away before the tool ended."),
        Status::Cancelled => (Tone::Info, "The caller cancelled this call."),
        Status::Seen => return Some((Tone::Info, format!("This call was seen but not captured. {UNCAPTURED_ADVICE}"))),
        _ if entry.edited => {
            (Tone::Warning, "The params were edited. What follows is the outcome of the original params.")
        }
        Status::Ok if entry.result.is_none() => (Tone::Info, "The call ended without a result."),
        Status::Ok if entry.reports_failure => {
            (Tone::Warning, "The result reports a failure, but an agent is told that the call worked.")
        }
        Status::Ok | Status::Error => return None,
    };
    Some((tone, words.to_owned()))
}
