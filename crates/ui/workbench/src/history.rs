use js_sys::Date;
use leptos::prelude::*;
use leptos::task::{spawn_local, tick};
use machvive_form::Source;
use machvive_kit::{Glyph, Icon, format};
use wasm_bindgen::prelude::*;

use crate::fields::focus_first;
use crate::saved::Run;
use crate::workbench::{Current, FORM_TAB};

const PREVIEW_CHARACTERS: usize = 200;

#[wasm_bindgen]
extern "C" {
    /// A `Date`, formatted in the user's locale.
    type LocalDate;

    #[wasm_bindgen(method, js_name = toLocaleString)]
    fn to_locale_string(this: &LocalDate) -> String;
}

/// Earlier runs; each loads its input back into the form.
#[component]
pub(crate) fn History(session: Current) -> impl IntoView {
    let row = move |run: Run| {
        let preview: String = run.input.to_string().chars().take(PREVIEW_CHARACTERS).collect();
        let (class, glyph, status) =
            if run.succeeded { ("badge ok", Glyph::CHECK, "Succeeded") } else { ("badge err", Glyph::CLOSE, "Failed") };
        let when = Date::new(&run.at.into()).unchecked_into::<LocalDate>().to_locale_string();
        let note = if run.partial { " · secrets left out" } else { "" };
        let facts = format!("{when} · {}{note}", format::duration(run.duration_ms));
        let load = move |event: leptos::ev::MouseEvent| {
            let form = event_target::<web_sys::Element>(&event).closest("form").ok().flatten();
            let session = session.get_value();
            let source = if run.partial { Source::Draft } else { Source::Exact };
            session.change(|form, judge| form.load(&run.input, source, judge));
            session.tab.set(FORM_TAB);
            spawn_local(async move {
                tick().await;
                form.inspect(|form| focus_first(form, &["[data-pointer]", "[part=run]"]));
            });
        };
        view! { class = "mv",
            <li>
                <button type="button" class="earlier-run" on:click=load>
                    <span class=class role="img" aria-label=status><Icon glyph /></span>
                    <code class="ellipsis">{preview}</code>
                    <span class="earlier-load">"Load"</span>
                    <span class="earlier-facts ellipsis figures">{facts}</span>
                </button>
            </li>
        }
    };
    move || {
        match session.get_value().runs.get() {
        runs if runs.is_empty() => {
            view! { class = "mv", <p class="muted">"No runs yet. Each one is kept here, to load back into the form."</p> }.into_any()
        }
        runs => view! { class = "mv", <ol class="earlier-runs">{runs.into_iter().map(row).collect_view()}</ol> }.into_any(),
    }
    }
}
