//! What a call answered.

use std::sync::Arc;

use leptos::prelude::*;
use machvive_kit::{LongText, Notice, ResultView, ThrownView, Tone};

use super::output_check::OutputCheck;
use crate::session::{Answer, Verdict};
use crate::workbench::Current;

/// The result or the error.
#[component]
pub(super) fn AnswerBody(session: Current, answer: Arc<Answer>) -> impl IntoView {
    let remark = match (answer.verdict, &answer.result) {
        (Verdict::Failed, Some(_)) => {
            view! { class = "mv", <Notice tone=Tone::Error>"The tool reported a failure with " <code>"isError"</code> "."</Notice> }.into_any()
        }
        (Verdict::ReportsFailure, _) => view! { class = "mv",
            <Notice tone=Tone::Warning>"The result reports a failure, but it has no " <code>"isError"</code> ", so an agent is told that the call worked."</Notice>
        }
        .into_any(),
        (Verdict::Cancelled, _) => note("The call was cancelled. The tool's signal was aborted; what it had done already stays done."),
        (Verdict::Submitted, _) => note("The form was submitted the default way, so there is no result."),
        (Verdict::Interrupted, _) => note("The page went away before the tool answered."),
        _ if answer.unserialisable => note("The tool ran, but its result cannot be turned into JSON."),
        (_, None) if answer.thrown.is_none() => note("No result was kept of this call."),
        _ => ().into_any(),
    };
    view! { class = "mv",
        {remark}
        {answer.result.clone().map(|result| view! { class = "mv", <OutputCheck session result /> })}
        {answer.thrown.clone().map(|thrown| view! { class = "mv", <ThrownView thrown /> })}
        {answer.result.clone().map(|value| view! { class = "mv", <ResultView value /> })}
    }
}

/// Exactly what an agent receives.
#[component]
pub(super) fn AgentText(answer: Arc<Answer>) -> AnyView {
    match (answer.text.as_deref(), answer.verdict) {
        (Some(text), _) => {
            let text = text.into();
            view! { class = "mv", <pre class="well"><LongText text /></pre> }.into_any()
        }
        (_, Verdict::Cancelled) => note("An agent receives no text: its call rejects with the reason that it gave."),
        (_, Verdict::Failed) => note(
            "An agent receives no text: its call rejects with an UnknownError. To tell it why, return the message.",
        ),
        _ => note("An agent receives null."),
    }
}

fn note(words: &'static str) -> AnyView {
    view! { class = "mv", <p class="muted">{words}</p> }.into_any()
}
