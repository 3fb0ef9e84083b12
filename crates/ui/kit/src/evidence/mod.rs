//! What the page did around one step.

mod request;
mod trouble;

use leptos::prelude::*;
use machvive_model::{ConsoleLevel, ConsoleLine, Dialog, DialogKind, EffectKind, Effects, Landing};
use serde_json::Value;

use crate::{JsonTree, LongText, ThrownView, format, paged::paged};
use request::{HttpStatus, RequestRow};
pub use trouble::TroubleBadges;

/// How much of a console line or of new text is drawn at first.
const LINE_START: u32 = 600;

/// A step's requests, errors, console lines, dialogs, landing and new text. It draws nothing where there are none.
#[component]
pub fn Evidence(effects: Effects) -> impl IntoView {
    let failed = effects.failed_requests().count();
    let first_failure = effects.requests.iter().position(|request| request.has_failed());
    let Effects { requests, console, errors, dialogs, landed, text, removed, emptied, cut, calls: _, socket: _ } =
        effects;
    let section = |kind, title, length: usize, failed: usize, rows: AnyView| {
        let is_cut = cut.contains(&kind);
        (length > 0 || is_cut).then(|| view! { class = "mv", <Section title length failed is_cut>{rows}</Section> })
    };

    let length = requests.len();
    let rows = paged(requests.into_iter().enumerate().collect(), move |(index, request)| {
        view! { class = "mv", <RequestRow request=request.clone() open=first_failure == Some(*index) /> }
    });
    let requests = section(EffectKind::Requests, "Requests", length, failed, rows);
    // What failed comes first. A failed request is more often the cause of an error than its result.
    let (failed_requests, other_requests) = if failed > 0 { (requests, None) } else { (None, requests) };
    let error = |thrown: &_| view! { class = "mv", <ThrownView thrown=Clone::clone(thrown) stack_open=false /> };
    let errors = section(EffectKind::Errors, "Uncaught errors", errors.len(), 0, paged(errors, error));
    let console = section(EffectKind::Console, "Console", console.len(), 0, paged(console, console_row));
    let dialogs = section(EffectKind::Dialogs, "Dialogs", dialogs.len(), 0, paged(dialogs, dialog_row));
    let text = section(EffectKind::Text, "Text that appeared", text.len(), 0, paged(text, |text| text_row(text)));
    let gone = |title, texts: Vec<String>| {
        let length = texts.len();
        (length > 0)
            .then(|| view! { class = "mv", <Section title length>{paged(texts, |text| gone_row(text))}</Section> })
    };
    let removed = gone("Text that went away", removed.iter().map(|text| text.replace('\n', " ")).collect());
    let emptied = gone("Emptied", emptied.iter().map(ToString::to_string).collect());
    let landed =
        landed.map(|landing| view! { class = "mv", <Section title="Landed on"><LandingRow landing /></Section> });
    view! { class = "mv",
        <div class="evidence">
            {failed_requests} {errors} {console} {other_requests} {dialogs} {landed} {text} {removed} {emptied}
        </div>
    }
}

#[component]
fn Section(
    title: &'static str,
    #[prop(optional)] length: usize,
    #[prop(optional)] failed: usize,
    #[prop(optional)] is_cut: bool,
    children: Children,
) -> impl IntoView {
    let length =
        (length > 1).then(|| view! { class = "mv", <span class="faint figures">{format::count(length)}</span> });
    let failed =
        (failed > 0).then(|| view! { class = "mv", <span class="badge err">{format::count(failed)} " failed"</span> });
    let cut =
        is_cut.then(|| view! { class = "mv", <p class="evidence-note">"A limit of the recorder left some out."</p> });
    view! { class = "mv",
        <div role="group" aria-label=title>
            <p class="evidence-title"><span class="eyebrow">{title}</span> {length} {failed}</p>
            <div class="evidence-rows">{children()}</div>
            {cut}
        </div>
    }
}

fn console_row(line: &ConsoleLine) -> AnyView {
    let (badge, level) = match line.level {
        ConsoleLevel::Error => ("badge err", "error"),
        ConsoleLevel::Warn => ("badge warn", "warn"),
    };
    let text = line.text.as_str().into();
    view! { class = "mv",
        <div class="evidence-row"><span class=badge>{level}</span> <pre><LongText text first=LINE_START /></pre></div>
    }
    .into_any()
}

fn dialog_row(dialog: &Dialog) -> AnyView {
    let (kind, accepted, refused) = match dialog.kind {
        DialogKind::Alert => ("alert", "Closed", "Closed"),
        DialogKind::Confirm => ("confirm", "Accepted", "Cancelled"),
        DialogKind::Prompt => ("prompt", "Accepted", "Cancelled"),
    };
    let answer = match (&dialog.answer, dialog.accepted) {
        (Some(answer), true) => format!("Answered “{answer}”"),
        (None, true) => accepted.to_owned(),
        (_, false) => refused.to_owned(),
    };
    let text = dialog.message.as_str().into();
    view! { class = "mv",
        <div class="evidence-row">
            <span class="badge">{kind}</span>
            <div><p><LongText text first=LINE_START /></p> <p class="evidence-note">{answer}</p></div>
        </div>
    }
    .into_any()
}

fn text_row(text: &str) -> AnyView {
    let text = text.into();
    view! { class = "mv", <p class="evidence-row appeared"><LongText text first=LINE_START /></p> }.into_any()
}

fn gone_row(text: &str) -> AnyView {
    view! { class = "mv", <p class="evidence-row muted">{text.to_owned()}</p> }.into_any()
}

#[component]
fn LandingRow(landing: Landing) -> impl IntoView {
    let Landing { url, status, title, json_ld, .. } = landing;
    let json_ld = (!json_ld.is_empty()).then(|| {
        view! { class = "mv", <p class="evidence-note">"JSON-LD"</p> <JsonTree value=Value::Array(json_ld) rows=0 /> }
    });
    view! { class = "mv",
        <div class="evidence-row">
            {status.map(|status| view! { class = "mv", <HttpStatus status /> })}
            <div><p>{title}</p> <pre class="muted"><LongText text=url.into() first=LINE_START /></pre> {json_ld}</div>
        </div>
    }
}
