//! What a call answered.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_kit::{LongText, Notice, ResultView, ThrownView, Tone};

use crate::json_input::remarks;
use crate::session::{Answer, Verdict};
use crate::workbench::Current;

const MAX_VIOLATIONS_LISTED: usize = 10;

/// The result or the error. A masked result is not held to the output schema, which its placeholders may break.
#[component]
pub(super) fn AnswerBody(session: Current, answer: Arc<Answer>, is_masked: bool) -> impl IntoView {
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
    let output = answer.output().filter(|_| !is_masked);
    view! { class = "mv",
        {remark}
        {output.map(|output| view! { class = "mv", <OutputCheck session output /> })}
        {answer.thrown.clone().map(|thrown| view! { class = "mv", <ThrownView thrown /> })}
        {answer.result.clone().map(|value| view! { class = "mv", <ResultView value /> })}
    }
}

/// Flags the JSON text `output` if it breaks the tool's `outputSchema`.
#[component]
fn OutputCheck(session: Current, output: String) -> impl IntoView {
    let checked = RwSignal::new(Ok(Vec::new()));
    let session = session.get_value();
    if let Some(schema) = session.read(|input| input.definition.output_schema().map(str::to_owned)) {
        spawn_local(async move {
            let validator = session.host.validator().await;
            checked.try_set(validator.and_then(|validator| validator.compile(&schema)?.check(&output)));
        });
    }
    move || match checked.get() {
        Ok(violations) if violations.is_empty() => ().into_any(),
        Ok(violations) => {
            let listed = violations.into_iter().take(MAX_VIOLATIONS_LISTED);
            let listed: Vec<_> = listed.map(|violation| (violation.pointer, violation.message)).collect();
            view! { class = "mv",
                <Notice tone=Tone::Warning>
                    <p>"The result breaks the tool's " <code>"outputSchema"</code> "."</p>
                    <ul>{remarks(listed)}</ul>
                </Notice>
            }
            .into_any()
        }
        Err(fault) => {
            view! { class = "mv", <p class="muted">"The result is not checked against the outputSchema. " {fault}</p> }
                .into_any()
        }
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
