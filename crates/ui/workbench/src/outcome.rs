use gloo_timers::callback::Interval;
use js_sys::{Array, JsString};
use leptos::prelude::*;
use machvive_kit::{
    CopyButton, Glyph, Icon, IconButton, JsonTree, LongText, Notice, ResultView, Tabs, Tone, format, js,
};
use send_wrapper::SendWrapper;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, Blob, Element};

use crate::call::{Call, Ending, Outcome, now};
use crate::fields::focus_first;
use crate::workbench::Current;

const CLOCK_TICK_MS: u32 = 100;

/// The latest call: its clock while it runs, then its result or error.
#[component]
pub(crate) fn CallView(session: Current) -> impl IntoView {
    let call = RwSignal::from(session.get_value().call.clone());
    let view = RwSignal::new(0);
    let announcement = move || match &*call.read() {
        Call::Ended { outcome, .. } => verdict(outcome.ending).2,
        _ => "",
    };
    let content = move || match call.get() {
        Call::None => view! { class = "mv",
            <p class="bench-idle"><Icon glyph=Glyph::PLAY /> "Run the tool to see its result here."</p>
        }
        .into_any(),
        Call::Running { since, cancel } => {
            let form = session.get_value().input.borrow().tool.form();
            running(since, cancel, form.is_some_and(|form| js::get(&form, "autosubmit").is_falsy()))
        }
        Call::Ended { duration_ms, outcome } => ended(duration_ms, outcome, view),
    };
    view! { class = "mv", {content} <span class="visually-hidden" role="status">{announcement}</span> }
}

fn running(since: f64, cancel: SendWrapper<AbortController>, awaits_submit: bool) -> AnyView {
    let elapsed = RwSignal::new(0.0);
    StoredValue::new_local(Interval::new(CLOCK_TICK_MS, move || _ = elapsed.try_set(now() - since)));
    let on_cancel = move |event: leptos::ev::MouseEvent| {
        let workbench = event_target::<Element>(&event).closest(".workbench").ok().flatten();
        workbench.inspect(|workbench| focus_first(workbench, &["[part=run]"]));
        cancel.abort();
    };
    view! { class = "mv",
        <div class="bench-result" part="result" data-status="running">
            <div class="result-head">
                <span class="badge accent"><span class="spinner" /> "Running"</span>
                <span class="muted figures" role="timer">{move || format::duration(elapsed.get().max(now() - since))}</span>
                <span class="spacer" />
                <button type="button" class="btn small danger" on:click=on_cancel><Icon glyph=Glyph::STOP /> "Cancel"</button>
            </div>
            <p class="result-body muted" hidden=!awaits_submit>"The page's form is filled in. The call ends when you submit it."</p>
        </div>
    }
    .into_any()
}

/// A status for tests and styles, a glyph and words.
fn verdict(ending: Ending) -> (&'static str, Glyph, &'static str) {
    match ending {
        Ending::Returned => ("ok", Glyph::CHECK, "Succeeded"),
        Ending::Submitted => ("ok", Glyph::CHECK, "Submitted"),
        Ending::Cancelled => ("cancelled", Glyph::STOP, "Cancelled"),
        Ending::ReportedError | Ending::Threw | Ending::Unserialisable => ("error", Glyph::ALERT, "Failed"),
    }
}

fn ended(duration_ms: f64, outcome: SendWrapper<Outcome>, view: RwSignal<usize>) -> AnyView {
    let (status, glyph, words) = verdict(outcome.ending);
    let size = outcome.text.is_string().then(|| Blob::new_with_str_sequence(&Array::of1(&outcome.text)).ok()).flatten();
    let size = size.map(|blob| format!(" · {}", format::bytes(blob.size() as usize))).unwrap_or_default();
    let open = RwSignal::new(true);
    let copied = outcome.clone();
    let copy = move || match copied.text.is_string() {
        true => copied.text.clone(),
        false => js::stack(&copied.value).unwrap_or_else(|| js::message(&copied.value)).into(),
    };
    let body = move || if view.get() == 0 { result(&outcome) } else { as_received(&outcome) };
    view! { class = "mv",
        <div class="bench-result" class:collapsed=move || !open.get() part="result" data-status=status>
            <div class="result-head">
                <span class="badge" class:ok=status == "ok" class:err=status == "error"><Icon glyph /> {words}</span>
                <span class="muted figures">{format::duration(duration_ms)} {size}</span>
                <span class="spacer" />
                <div class="result-tools">
                    <Tabs label="View of the result" names=&["Result", "Agent text"] selected=view segmented=true />
                    <CopyButton text=copy />
                </div>
                <IconButton
                    glyph=Glyph::CHEVRON_DOWN
                    label="Show the result"
                    small=true
                    attr:aria-expanded=move || open.get().to_string()
                    on:click=move |_| open.set(!open.get())
                />
            </div>
            <div class="result-body scroll" role="tabpanel" aria-label="Result" tabindex="0">{body}</div>
        </div>
    }
    .into_any()
}

fn result(outcome: &Outcome) -> AnyView {
    let value = outcome.value.clone();
    match outcome.ending {
        Ending::Returned => view! { class = "mv", <ResultView value /> }.into_any(),
        Ending::ReportedError => view! { class = "mv",
            <Notice tone=Tone::Error>"The tool reported a failure with " <code>"isError"</code> "."</Notice>
            <ResultView value />
        }
        .into_any(),
        Ending::Threw => thrown(value),
        Ending::Unserialisable => {
            view! { class = "mv", {note("The tool ran, but its result cannot be turned into JSON.")} {thrown(value)} }
                .into_any()
        }
        Ending::Cancelled => {
            note("The call was cancelled. The tool's signal was aborted; what it had done already stays done.")
        }
        Ending::Submitted => note("The form was submitted the default way, so there is no result."),
    }
}

fn thrown(error: JsValue) -> AnyView {
    let name = js::get(&error, "name").as_string().map(|name| format!("{name}: "));
    let text = JsString::from(js::message(&error));
    let detail = match js::stack(&error) {
        Some(stack) => {
            Some(view! { class = "mv", <pre class="well stack"><LongText text=stack.into() /></pre> }.into_any())
        }
        None => (error.is_object() && name.is_none())
            .then(|| view! { class = "mv", <div class="well"><JsonTree value=error /></div> }.into_any()),
    };
    let message = view! { class = "mv", <LongText text /> }.into_any();
    view! { class = "mv", <Notice tone=Tone::Error><strong>{name}</strong> {message}</Notice> {detail} }.into_any()
}

fn as_received(outcome: &Outcome) -> AnyView {
    match (outcome.text.clone().dyn_into::<JsString>(), outcome.ending) {
        (Ok(text), _) => view! { class = "mv", <pre class="well"><LongText text /></pre> }.into_any(),
        (_, Ending::Submitted | Ending::Returned) => note("An agent receives null."),
        (_, Ending::Cancelled) => note("An agent receives no text: its call rejects with the reason that it gave."),
        _ => note(
            "An agent receives no text: its call rejects with an UnknownError. To tell it why, return the message.",
        ),
    }
}

fn note(words: &'static str) -> AnyView {
    view! { class = "mv", <p class="muted">{words}</p> }.into_any()
}
