use gloo_events::EventListener;
use js_sys::Date;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_model::duration_text;
use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::focus;
use crate::result::VerdictBadge;
use crate::session::{Run, Verdict};
use crate::workbench::Current;

const PREVIEW_CHARACTERS: usize = 200;

#[wasm_bindgen]
extern "C" {
    /// A `Date`, formatted in the user's locale.
    type LocalDate;

    #[wasm_bindgen(method, js_name = toLocaleString)]
    fn to_locale_string(this: &LocalDate) -> String;
}

/// Earlier runs, those of other tabs included.
#[component]
pub(crate) fn History(session: Current) -> impl IntoView {
    let current = session.get_value();
    current.load_runs();
    let runs = RwSignal::from(current.runs.clone());
    let on_storage = EventListener::new(&window(), "storage", move |_| current.load_runs());
    StoredValue::new_local(on_storage);
    move || {
        match runs.get() {
        runs if runs.is_empty() => {
            view! { class = "mv", <p class="muted">"No runs yet. Each one is kept here, to load back into the form."</p> }.into_any()
        }
        runs => {
            let rows = runs.into_iter().map(|run| view! { class = "mv", <EarlierRun session run /> });
            view! { class = "mv", <ol class="earlier-runs">{rows.collect_view()}</ol> }.into_any()
        }
    }
    }
}

/// A button that loads a run's input back into the form.
#[component]
fn EarlierRun(session: Current, run: Run) -> impl IntoView {
    let preview: String = run.input.to_string().chars().take(PREVIEW_CHARACTERS).collect();
    let verdict = run.verdict().unwrap_or(Verdict::Interrupted);
    let facts = [
        Some(Date::new(&run.at.into()).unchecked_into::<LocalDate>().to_locale_string()),
        run.verdict().map(|_| duration_text(run.duration_ms)),
        run.partial.then(|| "secrets left out".to_owned()),
    ];
    let facts = facts.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let load = move |event: MouseEvent| {
        let form = event_target::<Element>(&event).closest("form").ok().flatten();
        let (session, run) = (session.get_value(), run.clone());
        spawn_local(async move {
            session.load(&run.input, run.left_out).await;
            focus::drawn().await;
            form.and_then(|form| focus::first(&form, &["[data-pointer]", "[part=run]"]));
        });
    };
    view! { class = "mv",
        <li>
            <button type="button" class="earlier-run" on:click=load>
                <VerdictBadge verdict />
                <code class="ellipsis">{preview}</code>
                <span class="earlier-load">"Load"</span>
                <span class="earlier-facts ellipsis figures">{facts}</span>
            </button>
        </li>
    }
}
