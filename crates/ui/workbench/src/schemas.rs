use leptos::prelude::*;
use machvive_kit::{Json, JsonTree};

use crate::workbench::Current;

/// The tool's input schema, and its output schema if it has one.
#[component]
pub(crate) fn Schemas(session: Current) -> impl IntoView {
    let schemas = Memo::new(move |_| {
        session.read_value().watch(|input| {
            [input.definition.input_schema(), input.definition.output_schema()].map(|schema| schema.map(str::to_owned))
        })
    });
    let tree = |title: &'static str, value: Json| {
        view! { class = "mv",
            <section class="schema" aria-label=title>
                <p class="eyebrow">{title}</p>
                <div class="well"><JsonTree value rows=80 /></div>
            </section>
        }
    };
    move || {
        let [input, output] = schemas.get().map(|schema| Json::parse(&schema?));
        let none =
            input.is_none().then(|| view! { class = "mv", <p class="muted">"This tool has no inputSchema."</p> });
        (none, input.map(|schema| tree("Input schema", schema)), output.map(|schema| tree("Output schema", schema)))
    }
}
