use leptos::prelude::*;
use machvive_form::json;

use crate::workbench::Current;

const MAX_PROBLEMS_LISTED: usize = 20;

/// The whole input as JSON text, in step with the form both ways.
#[component]
pub(crate) fn RawJson(session: Current) -> impl IntoView {
    let text =
        move || session.get_value().watch(|input| input.raw.clone().unwrap_or_else(|| json::pretty(&input.value)));
    let problems = Memo::new(move |_| {
        session.get_value().watch(|input| match input.raw_fault() {
            Some(fault) => vec![(String::new(), fault)],
            None => {
                let listed = input.problems.iter().take(MAX_PROBLEMS_LISTED);
                listed.map(|problem| (problem.pointer.clone(), problem.message.clone())).collect()
            }
        })
    });
    let problem = |(pointer, message): (String, String)| {
        let place = (!pointer.is_empty()).then(|| view! { class = "mv", <code>{pointer}</code> " " });
        view! { class = "mv", <li class="field-error">{place} {message}</li> }
    };
    view! { class = "mv",
        <textarea
            class="mono raw-json"
            data-pointer=""
            aria-label="Input as JSON"
            aria-describedby="raw-problems"
            aria-invalid=move || (!problems.read().is_empty()).then_some("true")
            spellcheck="false"
            autocapitalize="off"
            rows="10"
            prop:value=text
            on:input=move |event| session.get_value().type_json(event_target_value(&event))
        />
        <ul id="raw-problems">{move || problems.get().into_iter().map(problem).collect_view()}</ul>
    }
}
