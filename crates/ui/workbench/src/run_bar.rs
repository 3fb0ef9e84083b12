use leptos::prelude::*;
use leptos::task::spawn_local;
use machvive_kit::{CopyButton, Glyph, Icon, IconButton, format};

use crate::code::call_as_code;
use crate::workbench::{Current, FORM_TAB, JSON_TAB};

/// Run, and the actions on the input as a whole. `run` is told whether to send invalid input.
#[component]
pub(crate) fn RunBar(session: Current, run: Callback<bool>) -> impl IntoView {
    let tab = RwSignal::from(session.get_value().tab.clone());
    let is_running = Memo::new(move |_| session.get_value().is_running());
    let cannot_run = move || (is_running.get() || !session.get_value().registered.get()).to_string();
    let show_input = move || {
        if tab.get_untracked() > JSON_TAB {
            tab.set(FORM_TAB);
        }
    };
    let fill_example = move |_| {
        show_input();
        let session = session.get_value();
        spawn_local(async move {
            session.judged().await;
            session.change(|form, judge| form.fill_example(judge));
        });
    };
    let reset = move |_| {
        show_input();
        session.get_value().change(|form, judge| form.reset(judge));
    };
    let code = move || {
        let session = session.get_value();
        let input = session.without_secrets(Some(&"<secret>".into()));
        call_as_code(&session.input.borrow().tool.name, &input).into()
    };
    let on_apple = window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"));
    view! { class = "mv",
        <Refusal session run />
        <div class="run-bar">
            <button
                type="button"
                class="btn primary"
                part="run"
                aria-keyshortcuts="Control+Enter Meta+Enter"
                aria-disabled=cannot_run
                title=if on_apple { "⌘ Enter" } else { "Ctrl+Enter" }
                on:click=move |_| run.run(false)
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
            <IconButton glyph=Glyph::UNDO label="Reset the form" small=true on:click=reset />
        </div>
    }
}

/// How many problems keep the input from running, with the way past them.
#[component]
fn Refusal(session: Current, run: Callback<bool>) -> impl IntoView {
    let refusal = Memo::new(move |_| {
        let session = session.get_value();
        let in_json = session.tab.get() == JSON_TAB;
        session.watch(|input| match in_json && input.raw_fault().is_some() {
            true => (1, false),
            false if input.shows_errors || (in_json && input.raw.is_some()) => (input.problems.len(), input.faithful),
            false => (0, false),
        })
    });
    let is_shown = Memo::new(move |_| refusal.get().0 > 0);
    let strip = move || {
        view! { class = "mv",
            <div class="refusal">
                <Icon glyph=Glyph::ALERT />
                <span class="spacer">{move || format!("{} in the input", format::counted(refusal.get().0, "problem"))}</span>
                <button
                    type="button"
                    class="btn small"
                    title="Agents can send invalid input too"
                    hidden=move || !refusal.get().1
                    on:click=move |_| run.run(true)
                >
                    "Send anyway"
                </button>
            </div>
        }
    };
    view! { class = "mv", <div role="status">{move || is_shown.get().then(strip)}</div> }
}
