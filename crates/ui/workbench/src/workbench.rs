use leptos::ev::KeyboardEvent;
use leptos::task::{spawn_local, tick};
use leptos::{html, prelude::*};
use machvive_kit::{JsonTree, Notice, Tabs, Tone, js};

use crate::Session;
use crate::fields::{Fields, TYPING_FORM, focus_first};
use crate::history::History;
use crate::outcome::CallView;
use crate::raw::RawJson;
use crate::run_bar::RunBar;

const TABS: &[&str] = &["Form", "JSON", "Schema", "History"];
pub(crate) const FORM_TAB: usize = 0;
pub(crate) const JSON_TAB: usize = 1;
const SCHEMA_TAB: usize = 2;

/// A session that view closures can copy.
pub(crate) type Current = StoredValue<Session>;

/// A tool's form, Run and the result. It fills a flex column, inside the CSS size container `panel`.
#[component]
pub fn Workbench(
    session: Session,
    /// Shown above the form.
    #[prop(optional)]
    children: Option<Children>,
) -> impl IntoView {
    let tab = RwSignal::from(session.tab.clone());
    let schema_fault = RwSignal::from(session.schema_fault.clone());
    let registered = RwSignal::from(session.registered.clone());
    let leaving = session.clone();
    on_cleanup(move || leaving.flush());
    let session = StoredValue::new(session);
    let form = NodeRef::<html::Form>::new();

    let run = Callback::new(move |anyway| {
        let (session, form) = (session.get_value(), form.get_untracked());
        spawn_local(async move {
            if !session.run(anyway).await {
                if session.tab.get_untracked() != JSON_TAB && session.tab.get_untracked() != FORM_TAB {
                    session.tab.set(FORM_TAB);
                }
                tick().await;
                form.inspect(|form| focus_first(form, &["[aria-invalid=true]", ".refused :is(input, select, button)"]));
            }
        });
    });
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && (event.ctrl_key() || event.meta_key()) && !event.is_composing() {
            event.prevent_default();
            run.run(false);
        }
    };
    let gone = || view! { class = "mv", <Notice tone=Tone::Warning>"This tool is no longer registered. Your input is kept."</Notice> };
    let unchecked = |fault: String| {
        view! { class = "mv",
            <Notice tone=Tone::Error>{fault} <br /> "Input is not checked against the schema. You can still run the tool from JSON."</Notice>
        }
    };
    let page = move || match tab.get() {
        FORM_TAB => view! { class = "mv", <Fields session /> }.into_any(),
        JSON_TAB => view! { class = "mv", <RawJson session /> }.into_any(),
        SCHEMA_TAB => schema_tree(&session.get_value()),
        _ => view! { class = "mv", <History session /> }.into_any(),
    };
    view! { class = "mv",
        <div class="workbench" on:keydown=on_key on:submit=|event| event.prevent_default()>
            <form class="bench-input" part="form" novalidate=true autocomplete="off" node_ref=form>
                <div class="scroll">
                    {children.map(|children| children())}
                    <Tabs label="Input" names=TABS selected=tab />
                    <div class="bench-page" role="tabpanel" aria-label=move || TABS[tab.get()]>
                        {move || (!registered.get()).then(gone)}
                        {move || schema_fault.get().map(unchecked)}
                        {page}
                    </div>
                </div>
                <RunBar session run />
            </form>
            <form id=TYPING_FORM novalidate=true autocomplete="off" hidden=true />
            <CallView session />
        </div>
    }
}

fn schema_tree(session: &Session) -> AnyView {
    session.definition.track();
    let value = js::get(&session.input.borrow().tool.listed, "inputSchema");
    if value.is_undefined() {
        return view! { class = "mv", <p class="muted">"This tool has no inputSchema."</p> }.into_any();
    }
    view! { class = "mv", <div class="well"><JsonTree value rows=80 /></div> }.into_any()
}
