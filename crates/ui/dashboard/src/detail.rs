//! One tool: its route, findings and description, beside a form that runs it.

use leptos::{prelude::*, task::spawn_local};
use machvive_audit::Rule;
use machvive_kit::{Empty, Glyph, Icon, IconButton, Notice};
use machvive_openapi::Risk;
use machvive_openapi::dashboard::{Detail, Edit, InputPlace, State, ToolRow};
use machvive_workbench::Findings;

use crate::description::Description;
use crate::risk::{self, RiskChoice};
use crate::runner::Runner;
use crate::server::ask;
use crate::status::{StateLabel, StateReason};
use crate::store::{Page, Store};
use crate::switch::Switch;
use crate::try_it::TryIt;

#[component]
pub fn ToolPage(store: Store, runner: Runner, key: String) -> impl IntoView {
    let (row, key) = (store.row(&key), StoredValue::new(key));
    // The latest that could be read. It outlasts its tool, so that the form keeps what was entered.
    let latest = RwSignal::new(None::<Detail>);
    Effect::new(move || {
        let (load, path) = (store.loads.get(), format!("/api/tools/{}", key.read_value()));
        if row.read_untracked().is_present() {
            spawn_local(async move {
                // The bar above the page reports a failure, since the overview fails too.
                let new = ask(&path, None).await.ok().filter(|_| load == store.loads.get_untracked());
                new.map(|new| latest.try_set(Some(new)));
            });
        }
    });
    let has_detail = Memo::new(move |_| latest.read().is_some());
    let detail = Memo::new(move |_| latest.get().unwrap_or_default());
    let is_current = Memo::new(move |_| row.read().is_present() && store.unreadable.read().is_none());

    let without_detail = move || {
        view! { class = "mv",
            <div class="about">
                <StateReason store row />
                <Show when=move || row.read().key.is_empty()>
                    <Empty glyph=Glyph::SEARCH title="This tool is gone">
                        <p>"The document has no tool with the key " <code>{key.get_value()}</code> "."</p>
                        <button type="button" class="btn" on:click=move |_| store.go_to(Page::Start)>"Show all tools"</button>
                    </Empty>
                </Show>
            </div>
        }
    };
    view! { class = "mv",
        <Title store row />
        <div class="columns">
            <Show when=move || has_detail.get() fallback=without_detail>
                <About store key=key.get_value() row detail is_current />
                <TryIt runner storage_key=store.storage_key(&key.read_value()) detail is_current />
            </Show>
        </div>
    }
}

#[component]
fn Title(store: Store, row: RwSignal<ToolRow>) -> impl IntoView {
    // Odd pieces are placeholders.
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { class = "mv", <var>{format!("{{{piece}}}")}</var> }.into_any(),
    };
    let path = move || row.read().path.split(['{', '}']).enumerate().map(piece).collect_view();
    view! { class = "mv",
        <div class="title" hidden=move || row.read().name.is_empty()>
            <span class="back"><IconButton glyph=Glyph::CHEVRON_LEFT label="All tools" on_click=move || store.go_to(Page::Start) /></span>
            <div>
                <h2>
                    {move || row.read().name.clone()}
                    <span hidden=move || !row.read().is_present() class=move || format!("badge {}", risk::label(row.read().risk).tone)>{move || risk::label(row.read().risk).title}</span>
                </h2>
                <code class="route"><b>{move || row.read().method.clone()}</b> " " {path}</code>
            </div>
            <StateLabel store row />
            <Switch store row />
        </div>
    }
}

#[component]
fn About(
    store: Store,
    key: String,
    row: RwSignal<ToolRow>,
    detail: Memo<Detail>,
    is_current: Memo<bool>,
) -> impl IntoView {
    let on_switch = Callback::new(move |(rule, off): (String, bool)| {
        // Silencing this rule would switch the tool on, which takes the question.
        if off && rule == Rule::UnacknowledgedDestructive.id() {
            return store.awaiting.set(Some(row.get_untracked()));
        }
        let mut rules = detail.read_untracked().rules_off.clone();
        rules.retain(|other| other.id() != rule);
        rules.extend(rule.parse::<Rule>().ok().filter(|_| off));
        store.edit(&row.read_untracked().key, Edit { rules_off: Some(rules), ..Edit::default() });
    });
    let findings = move || {
        if !is_current.get() {
            return view! { class = "mv", <p class="muted">"Not audited, since the tool cannot be read now."</p> }
                .into_any();
        }
        let findings = detail.read().findings.clone();
        let off = detail.read().rules_off.iter().map(Rule::to_string).collect();
        let is_clean = findings.is_empty();
        view! { class = "mv",
            <p class="clean" hidden=!is_clean><Icon glyph=Glyph::CHECK />"The audit found nothing."</p>
            <Findings findings off on_switch />
        }
        .into_any()
    };
    let caution = move || {
        let is_idle_read = row.read().state == State::Disabled && row.read().risk == Risk::Read;
        let reason = detail.read().caution.clone().filter(|_| is_idle_read)?;
        Some(
            view! { class = "mv", <Notice>{format!("This tool only reads, but is off by default ({reason}).")}</Notice> },
        )
    };
    view! { class = "mv",
        <div class="about">
            <StateReason store row />
            {caution}
            <Description store key=key.clone() detail />
            <section><h3 class="eyebrow">"Findings"</h3>{findings}</section>
            <Show when=move || is_current.get()><RiskChoice store row detail /></Show>
            <section>
                <h3 class="eyebrow">"Request"</h3>
                <ul class="table">{move || input_places(&detail.read().inputs)}</ul>
            </section>
            <section>
                <h3 class="eyebrow">"Stable key"</h3>
                <code>{key}</code>
            </section>
        </div>
    }
}

fn input_places(inputs: &[InputPlace]) -> AnyView {
    let item = |InputPlace { property, place }| view! { class = "mv", <li><code>{property}</code><span class="muted">{place}</span></li> };
    match inputs {
        [] => view! { class = "mv", <li class="muted">"It has no params and no body."</li> }.into_any(),
        _ => inputs.iter().cloned().map(item).collect_view().into_any(),
    }
}
