use leptos::ev::KeyboardEvent;
use leptos::task::spawn_local;
use leptos::{html, prelude::*};
use machvive_kit::{Notice, Tabs, Tone};

use crate::fields::{Fields, TYPING_FORM};
use crate::history::History;
use crate::json_input::JsonInput;
use crate::result::CallView;
use crate::run_bar::RunBar;
use crate::schemas::Schemas;
use crate::session::{Checks, Registration, Tab};
use crate::{Session, focus};

/// A session that view closures can copy.
pub(crate) type Current = StoredValue<Session>;

/// A tool's form, Run and the result. It fills a flex column, inside the CSS size container `panel`.
#[component]
pub fn Workbench(
    session: Session,
    /// What the user is told while the session has no tool.
    #[prop(default = "This tool is no longer registered.")]
    absence: &'static str,
    /// Shown above the form.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let leaving = session.clone();
    on_cleanup(move || leaving.flush());
    let session = StoredValue::new(session);
    let form = NodeRef::<html::Form>::new();

    let run = Callback::new(move |checks| {
        let (session, form) = (session.get_value(), form.get_untracked());
        spawn_local(async move {
            if session.run(checks).await.is_err() {
                session.show_input();
                focus::drawn().await;
                form.and_then(|form| focus::refused(&form));
            }
        });
    });
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() {
            event.prevent_default();
            run.run(Checks::Apply);
        }
    };
    let has_form =
        Memo::new(move |_| session.read_value().watch(|input| input.registration != Registration::NeverSeen));
    let no_form = || {
        view! { class = "mv",
            <div class="bench-page"><Notice>"This page has not registered this tool. Its last call is shown."</Notice></div>
        }
    };
    view! { class = "mv",
        <div class="workbench" on:keydown=on_key on:submit=|event| event.prevent_default()>
            <form class="bench-input" part="form" novalidate=true autocomplete="off" node_ref=form>
                <div class="scroll">
                    {children.map(|children| children())}
                    <Show when=move || has_form.get() fallback=no_form><InputViews session absence /></Show>
                </div>
                <Show when=move || has_form.get()><RunBar session run /></Show>
            </form>
            <form id=TYPING_FORM novalidate=true autocomplete="off" hidden=true />
            <CallView session />
        </div>
    }
}

#[component]
fn InputViews(session: Current, absence: &'static str) -> impl IntoView {
    let selected = RwSignal::from(session.read_value().tab.clone());
    let tab = Memo::new(move |_| Tab::ALL[selected.get()]);
    let page = move || match tab.get() {
        Tab::Form => view! { class = "mv", <Fields session /> }.into_any(),
        Tab::Json => view! { class = "mv", <JsonInput session /> }.into_any(),
        Tab::Schema => view! { class = "mv", <Schemas session /> }.into_any(),
        Tab::History => view! { class = "mv", <History session /> }.into_any(),
    };
    view! { class = "mv",
        <Tabs label="Input" names=Tab::NAMES selected />
        <div class="bench-page" role="tabpanel" aria-label=move || Tab::NAMES[selected.get()]>
            <InputNotices session absence />
            {page}
        </div>
    }
}

/// What the user should know before running the tool.
#[component]
fn InputNotices(session: Current, absence: &'static str) -> impl IntoView {
    let is_removed =
        Memo::new(move |_| session.read_value().watch(|input| input.registration == Registration::Removed));
    let schema_fault = Memo::new(move |_| session.read_value().watch(|input| input.schema_fault.clone()));
    let left_out = Memo::new(move |_| session.read_value().watch(|input| input.secrets_to_enter()));

    let removed = move || view! { class = "mv", <Notice tone=Tone::Warning>{absence} " Your input is kept."</Notice> };
    let unchecked = |fault: String| {
        view! { class = "mv",
            <Notice tone=Tone::Error>{fault} <br /> "Input is not checked against the schema. You can still run the tool from JSON."</Notice>
        }
    };
    let secrets = |pointers: Vec<String>| {
        let names: Vec<_> = pointers.iter().map(|at| at.strip_prefix('/').unwrap_or("part of the JSON")).collect();
        let names = names.join(", ");
        (!pointers.is_empty()).then(|| {
            view! { class = "mv", <Notice>"Secrets are never stored, so this was left out: " <code>{names}</code> ". Enter it again."</Notice> }
        })
    };
    view! { class = "mv",
        {move || is_removed.get().then(removed)}
        {move || schema_fault.get().map(unchecked)}
        {move || secrets(left_out.get())}
    }
}
