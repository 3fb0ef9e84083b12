use leptos::prelude::*;
use machvive_model::{Body, Request, duration_text, json};

use crate::{Disclosure, Json, JsonTree, LongText, format};

/// More of an address than any row has room for.
const ADDRESS_BYTES: usize = 300;

/// A request on one line, which opens to its whole address and its bodies.
#[component]
pub(super) fn RequestRow(request: Request, open: bool) -> impl IntoView {
    let status = match (request.status, &request.failure) {
        (_, Some(_)) => view! { class = "mv", <span class="badge err">"Failed"</span> }.into_any(),
        (Some(status), None) => view! { class = "mv", <HttpStatus status /> }.into_any(),
        (None, None) => view! { class = "mv", <span class="badge">"No answer"</span> }.into_any(),
    };
    let origin = window().location().origin().unwrap_or_default();
    let address = json::prefix(short_address(&request.url, &origin), ADDRESS_BYTES).to_owned();
    let summary = view! { class = "mv",
        {status}
        <span class="request-line mono ellipsis"><strong>{request.method.clone()}</strong> " " {address}</span>
        <span class="request-time figures">{request.duration_ms.map(duration_text)}</span>
    }
    .into_any();
    let has_failed = request.has_failed();
    view! { class = "mv",
        <div class="request" class:failed=has_failed>
            <Disclosure summary open><RequestDetail request=request.clone() /></Disclosure>
        </div>
    }
}

#[component]
pub(super) fn HttpStatus(status: u16) -> impl IntoView {
    view! { class = "mv", <span class="badge" class:ok={(200..300).contains(&status)} class:err={status >= 400}>{status}</span> }
}

#[component]
fn RequestDetail(request: Request) -> impl IntoView {
    let Request { url, status, failure, sent, received, .. } = request;
    let unanswered = (status.is_none() && failure.is_none()).then(|| {
        view! { class = "mv", <p class="evidence-note">"The page aborted it, or it still ran when the step was over."</p> }
    });
    view! { class = "mv",
        <pre class="muted"><LongText text=url.into() first=600 /></pre>
        {failure.map(|reason| view! { class = "mv", <p class="thrown-message">{reason}</p> })}
        {unanswered}
        {sent.map(|body| view! { class = "mv", <BodyView label="Sent" body /> })}
        {received.map(|body| view! { class = "mv", <BodyView label="Received" body /> })}
    }
}

#[component]
fn BodyView(label: &'static str, body: Body) -> impl IntoView {
    let size = body.text.as_ref().map(|text| format::bytes(text.len()));
    let size = size.map(|size| if body.cut { format!("the first {size}") } else { size });
    let caption =
        [Some(label.to_owned()), body.content_type, size].into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let note = |words: &'static str| view! { class = "mv", <p class="evidence-note">{words}</p> }.into_any();
    let content = match body.text {
        None if body.cut => note("A limit of the recorder left this body out."),
        None => note("This body was not recorded."),
        Some(text) if text.is_empty() => note("Empty"),
        Some(text) => match Json::parse(&text) {
            Some(value) => view! { class = "mv", <JsonTree value rows=16 /> }.into_any(),
            None => view! { class = "mv", <pre><LongText text=text.into() first=1000 /></pre> }.into_any(),
        },
    };
    view! { class = "mv", <div class="well"><p class="block-kind">{caption}</p> {content}</div> }
}

/// An address without this page's origin, or else without its scheme.
fn short_address<'a>(url: &'a str, origin: &str) -> &'a str {
    let path = url.strip_prefix(origin).filter(|path| path.starts_with('/'));
    path.or(url.strip_prefix("https://")).or(url.strip_prefix("http://")).unwrap_or(url)
}
