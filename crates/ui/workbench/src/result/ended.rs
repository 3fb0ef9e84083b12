//! A call that is over: made on this page, or before it loaded.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_kit::outgoing::CopyButton;
use machvive_kit::{Evidence, Glyph, Icon, Tabs, TroubleBadges, format};
use machvive_model::query::Trouble;
use machvive_model::{Effects, Entry, Status, duration_text, json};
use serde_json::Value;

use super::body::{AgentText, AnswerBody};
use super::logged::LoggedCall;
use super::verdict::VerdictBadge;
use crate::session::{Answer, LastCall};
use crate::workbench::Current;

/// `view` is 0 for the result, and 1 for the text that an agent got.
#[component]
pub(super) fn EndedCall(
    session: Current,
    answer: Arc<Answer>,
    params: Arc<Value>,
    log_id: Option<String>,
    view: RwSignal<usize>,
) -> impl IntoView {
    let logged = LoggedCall::follow(session, Signal::stored(log_id));
    view! { class = "mv", <ResultFrame session answer params logged view=Some(view) /> }
}

/// The tab's last call as the log has it, or else as it was copied for this page.
#[component]
pub(super) fn EarlierCall(session: Current, call: LastCall) -> impl IntoView {
    let (id, has_searched) = (RwSignal::new(None), RwSignal::new(false));
    let (log, copy) = (session.read_value().host.log(), call.copy.clone());
    spawn_local(async move {
        if let Some(log) = log {
            log.ready().await;
            id.try_set(call.find_in(&log));
        }
        has_searched.try_set(true);
    });
    let logged = LoggedCall::follow(session, id.into());
    let answer = Memo::new(move |_| {
        let unanswered = || Entry { status: Status::Interrupted, ..Entry::default() };
        let entry = logged.entry().or_else(|| json::read(copy.as_ref()?).ok()).unwrap_or_else(unanswered);
        has_searched.get().then(|| Arc::new(Answer::of_entry(&entry)))
    });
    move || {
        answer
            .get()
            .map(|answer| view! { class = "mv", <ResultFrame session answer params=Arc::default() logged view=None /> })
    }
}

/// A call of an earlier page has no `view`, since the text that an agent got is not kept.
#[component]
fn ResultFrame(
    session: Current,
    answer: Arc<Answer>,
    params: Arc<Value>,
    logged: LoggedCall,
    view: Option<RwSignal<usize>>,
) -> impl IntoView {
    let verdict = answer.verdict;
    let facts = [
        answer.duration_ms.map(duration_text),
        answer.text.as_ref().map(|text| format::bytes(text.len())),
        view.is_none().then(|| "earlier call".to_owned()),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let effects = Memo::new(move |_| logged.effects());
    let troubles = move || {
        effects.read().as_ref().map(|effects| view! { class = "mv", <TroubleBadges troubles=troubles(effects) /> })
    };
    let open = RwSignal::new(true);

    let answer = StoredValue::new(answer);
    let copy = move || session.get_value().cleared_answer(&answer.read_value(), &params);
    let body = move || match view.map(|view| view.get()) {
        Some(1) => view! { class = "mv", <AgentText answer=answer.get_value() /> }.into_any(),
        _ => view! { class = "mv", <AnswerBody session answer=answer.get_value() /> }.into_any(),
    };
    let switch = view.map(|selected| {
        view! { class = "mv", <Tabs label="View of the result" names=&["Result", "Agent text"] selected segmented=true /> }
    });
    view! { class = "mv",
        <div class="bench-result" class:collapsed=move || !open.get() part="result" data-status=verdict.status()>
            <div class="result-head">
                <VerdictBadge verdict />
                <span class="muted figures">{facts}</span>
                {troubles}
                <span class="spacer" />
                <div class="result-tools">
                    {switch}
                    <span class="spacer" />
                    <LogLink session logged />
                    <CopyButton text=copy />
                </div>
                <button
                    type="button"
                    class="btn ghost square small result-toggle"
                    aria-label="Show the result"
                    aria-expanded=move || open.get().to_string()
                    on:click=move |_| open.set(!open.get())
                >
                    <Icon glyph=Glyph::CHEVRON_DOWN />
                </button>
            </div>
            <div class="result-body scroll" role="tabpanel" aria-label="Result" tabindex="0">
                {body}
                {move || effects.get().map(|effects| view! { class = "mv", <Evidence effects /> })}
            </div>
        </div>
    }
}

/// Opens the call in the analytics panel, where the page has one.
#[component]
fn LogLink(session: Current, logged: LoggedCall) -> impl IntoView {
    let show = move |_| _ = logged.id.get_untracked().map(|id| session.get_value().host.show_call(&id));
    let is_offered = Memo::new(move |_| logged.exists() && session.read_value().host.can_show_calls());
    move || {
        is_offered.get().then(|| {
            view! { class = "mv", <button type="button" class="btn ghost small" on:click=show><Icon glyph=Glyph::LIST /> "Show in log"</button> }
        })
    }
}

fn troubles(effects: &Effects) -> Vec<Trouble> {
    let request = effects.failed_requests().next().map(|_| Trouble::RequestFailed);
    request.into_iter().chain(effects.errors.first().map(|_| Trouble::PageThrew)).collect()
}
