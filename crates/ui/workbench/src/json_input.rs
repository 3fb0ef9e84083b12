use leptos::prelude::*;
use machvive_form::json;

use crate::workbench::Current;

const MAX_LISTED: usize = 20;

/// A pointer, and what is wrong there.
type Remark = (String, String);

/// The whole input as JSON text, in step with the form both ways.
#[component]
pub(crate) fn JsonInput(session: Current) -> impl IntoView {
    let text = Memo::new(move |_| {
        session.read_value().watch(|input| input.typed_json.clone().unwrap_or_else(|| json::pretty(&input.value)))
    });
    let problems = Memo::new(move |_| {
        session.read_value().watch(|input| match input.json_fault() {
            Some(fault) => vec![(String::new(), fault)],
            None => {
                let listed = input.problems.iter().take(MAX_LISTED);
                listed.map(|problem| (problem.pointer.clone(), problem.message.clone())).collect()
            }
        })
    });
    let warnings = Memo::new(move |_| {
        session.read_value().watch(|input| {
            let warnings =
                input.fields.iter().filter_map(|field| Some((field.pointer.clone(), field.warning.clone()?)));
            warnings.take(MAX_LISTED).collect()
        })
    });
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
        <div id="raw-problems">
            <ul class="field-error">{move || remarks(problems.get())}</ul>
            <ul class="field-warning">{move || remarks(warnings.get())}</ul>
        </div>
    }
}

/// The items of a list.
fn remarks(remarks: Vec<Remark>) -> impl IntoView {
    let item = |(pointer, message): Remark| {
        let place = (!pointer.is_empty()).then(|| view! { class = "mv", <code>{pointer}</code> " " });
        view! { class = "mv", <li>{place} {message}</li> }
    };
    remarks.into_iter().map(item).collect_view()
}
