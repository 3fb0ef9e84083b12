//! One tool: its route, findings and description, beside a form that runs it.

use leptos::{prelude::*, task::spawn_local};
use machvive_audit::Rule;
use machvive_kit::{Empty, Glyph, Icon, IconButton, Notice, Tone};
use machvive_model::Descriptor;
use machvive_openapi::dashboard::{Detail, Edit, InputPlace, ToolRow};
use machvive_workbench::{Findings, Workbench};

use crate::description::Description;
use crate::risk;
use crate::runner::Runner;
use crate::server::ask;
use crate::store::Store;
use crate::switch::Switch;

#[component]
pub fn ToolPage(store: Store, runner: Runner, key: String) -> impl IntoView {
    let row = store.row(&key);
    let answer = RwSignal::new(None::<Result<Detail, String>>);
    Effect::new(move || {
        let (revision, path) = (store.revision.get(), format!("/api/tools/{key}"));
        spawn_local(async move {
            let new = ask(&path, None).await;
            let is_latest = revision == store.revision.get_untracked();
            // A passing failure is reported above the page, and must not take the form away.
            answer.try_update(|answer| {
                if answer.is_none() || (is_latest && new.is_ok()) {
                    *answer = Some(new);
                }
            });
        });
    });
    let state =
        Memo::new(move |_| answer.read().as_ref().map(|answer| answer.as_ref().map(drop).map_err(String::clone)));
    let detail = Memo::new(move |_| answer.get().and_then(Result::ok).unwrap_or_default());

    let body = move || match state.get()? {
        Ok(()) => Some(view! { class = "mv", <About store row detail /><TryIt store runner detail /> }.into_any()),
        Err(reason) => Some(
            view! { class = "mv", <Empty glyph=Glyph::ALERT title="Cannot show this tool">{reason}</Empty> }.into_any(),
        ),
    };
    view! { class = "mv",
        <Title store row />
        <div class="columns">{body}</div>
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
            <span class="back"><IconButton glyph=Glyph::CHEVRON_LEFT label="All tools" on_click=move || store.select(None) /></span>
            <div>
                <h2>
                    {move || row.read().name.clone()}
                    <span class=move || format!("badge {}", risk::label(row.read().risk).tone)>{move || risk::label(row.read().risk).title}</span>
                </h2>
                <code class="route"><b>{move || row.read().method.clone()}</b> " " {path}</code>
            </div>
            <span class="muted state">{move || if row.read().enabled { "Enabled" } else { "Disabled" }}</span>
            <Switch store row />
        </div>
    }
}

#[component]
fn About(store: Store, row: RwSignal<ToolRow>, detail: Memo<Detail>) -> impl IntoView {
    let on_switch = Callback::new(move |(rule, off): (String, bool)| {
        let mut rules = detail.read_untracked().rules_off.clone();
        rules.retain(|other| other.id() != rule);
        rules.extend(rule.parse::<Rule>().ok().filter(|_| off));
        store.edit(&row.read_untracked().key, Edit { rules_off: Some(rules), ..Edit::default() });
    });
    let findings = move || {
        let findings = detail.read().findings.clone();
        let off = detail.read().rules_off.iter().map(Rule::to_string).collect();
        let is_clean = findings.is_empty();
        view! { class = "mv",
            <p class="clean" hidden=!is_clean><Icon glyph=Glyph::CHECK />"The audit found nothing."</p>
            <Findings findings off on_switch />
        }
    };
    view! { class = "mv",
        <div class="about">
            <Show when=move || detail.read().guarded>
                <Notice tone=Tone::Warning>"This looks like an auth or admin route, so it is off by default."</Notice>
            </Show>
            <Description store row detail />
            <section><h3 class="eyebrow">"Findings"</h3>{findings}</section>
            <section>
                <h3 class="eyebrow">"Request"</h3>
                <ul class="table">{move || input_places(&detail.read().inputs)}</ul>
            </section>
            <section>
                <h3 class="eyebrow">"Stable key"</h3>
                <code>{move || row.read().key.clone()}</code>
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

#[component]
fn TryIt(store: Store, runner: Runner, detail: Memo<Detail>) -> impl IntoView {
    // An edited description must not reset the form.
    let tool = Memo::new(move |_| {
        let Detail { descriptor, route, .. } = &*detail.read();
        (Descriptor { description: String::new(), ..descriptor.clone() }, route.clone())
    });
    let workbench = move || {
        let (descriptor, route) = tool.get();
        let session = untrack(|| runner.session(&descriptor, &route));
        view! { class = "mv", <Workbench session /> }
    };
    view! { class = "mv",
        <section class="try" aria-label="Try it">
            <Show when=move || store.with_overview(|overview| overview.base_url.is_none())>
                <Notice tone=Tone::Warning>"To run tools, start " <code>"machvive dev"</code> " with " <code>"--base-url"</code> "."</Notice>
            </Show>
            {workbench}
        </section>
    }
}
