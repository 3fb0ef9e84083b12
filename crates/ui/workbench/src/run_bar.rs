use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_kit::outgoing::CopyButton;
use machvive_kit::{Glyph, Icon, IconButton, format};

use crate::session::{Checks, Registration, Tab};
use crate::workbench::Current;

/// Run, and the actions on the input as a whole.
#[component]
pub(crate) fn RunBar(session: Current, run: Callback<Checks>) -> impl IntoView {
    let can_run = Memo::new(move |_| {
        let session = session.get_value();
        !session.is_running() && session.watch(|input| input.registration == Registration::Present)
    });
    let fill_example = move |_| {
        let session = session.get_value();
        session.show_input();
        spawn_local(async move {
            session.judged().await;
            session.replace(|form, judge| form.fill_example(judge));
        });
    };
    let reset = move || {
        let session = session.get_value();
        session.show_input();
        session.replace(|form, judge| form.reset(judge));
    };
    let code = move || session.get_value().cleared_code();
    let on_apple = window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"));
    view! { class = "mv",
        <Refusal session run />
        <div class="run-bar">
            <button
                type="button"
                class="btn primary"
                part="run"
                aria-keyshortcuts="Control+Enter Meta+Enter"
                aria-disabled=move || (!can_run.get()).to_string()
                title=if on_apple { "⌘ Enter" } else { "Ctrl+Enter" }
                on:click=move |_| run.run(Checks::Apply)
            >
                <Icon glyph=Glyph::PLAY />
                "Run"
            </button>
            <kbd aria-hidden="true">{if on_apple { "⌘ Enter" } else { "Ctrl Enter" }}</kbd>
            <span class="spacer" />
            <button type="button" class="btn ghost small" on:click=fill_example>
                <Icon glyph=Glyph::SPARKLE />
                "Fill example"
            </button>
            <CopyButton label="Copy as code" text=code />
            <IconButton glyph=Glyph::UNDO label="Reset the form" small=true on_click=reset />
        </div>
    }
}

#[derive(Clone, Copy, Default, PartialEq)]
struct Problems {
    count: usize,
    /// The input can be sent in spite of them.
    can_send: bool,
}

/// How many problems keep the input from running, with the way past them.
#[component]
fn Refusal(session: Current, run: Callback<Checks>) -> impl IntoView {
    let problems = Memo::new(move |_| {
        let session = session.get_value();
        let in_json = Tab::ALL[session.tab.get()] == Tab::Json;
        session.watch(|input| {
            let shows_errors = input.fields.iter().any(|field| field.error.is_some());
            match in_json && input.json_fault().is_some() {
                true => Problems { count: 1, can_send: false },
                false if shows_errors || (in_json && input.typed_json.is_some()) => {
                    Problems { count: input.problems.len(), can_send: input.faithful }
                }
                false => Problems::default(),
            }
        })
    });
    let is_shown = Memo::new(move |_| problems.get().count > 0);
    let strip = move || {
        view! { class = "mv",
            <div class="refusal">
                <Icon glyph=Glyph::ALERT />
                <span class="spacer">{move || format!("{} in the input", format::counted(problems.get().count, "problem"))}</span>
                <button
                    type="button"
                    class="btn small"
                    title="Agents can send invalid input too"
                    hidden=move || !problems.get().can_send
                    on:click=move |_| run.run(Checks::SendAnyway)
                >
                    "Send anyway"
                </button>
            </div>
        }
    };
    view! { class = "mv", <div role="status">{move || is_shown.get().then(strip)}</div> }
}
