//! One tool: its route, findings and description, beside a form that runs it.

use leptos::{prelude::*, task::spawn_local};
use machvive_bridge::validator::Finding;
use machvive_kit::{Empty, Glyph, Icon, IconButton, Notice, Tone};
use machvive_model::Descriptor;
use machvive_workbench::{Findings, Workbench};
use serde_json::{Value, json};

use crate::description::Description;
use crate::model::{Detail, Line};
use crate::runner::Runner;
use crate::server::ask;
use crate::store::Store;
use crate::switch::Switch;

#[component]
pub fn ToolPage(store: Store, runner: Runner, key: String) -> impl IntoView {
    let line = store.line(&key);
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
        Ok(()) => Some(view! { class = "mv", <About store line detail /><TryIt store runner detail /> }.into_any()),
        Err(reason) => Some(
            view! { class = "mv", <Empty glyph=Glyph::ALERT title="Cannot show this tool">{reason}</Empty> }.into_any(),
        ),
    };
    view! { class = "mv",
        <Title store line />
        <div class="columns">{body}</div>
    }
}

#[component]
fn Title(store: Store, line: RwSignal<Line>) -> impl IntoView {
    // Odd pieces are placeholders.
    let piece = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.to_owned().into_any(),
        _ => view! { class = "mv", <var>{format!("{{{piece}}}")}</var> }.into_any(),
    };
    let path = move || line.read().path.split(['{', '}']).enumerate().map(piece).collect_view();
    view! { class = "mv",
        <div class="title" hidden=move || line.read().name.is_empty()>
            <span class="back"><IconButton glyph=Glyph::CHEVRON_LEFT label="All tools" on:click=move |_| store.select(None) /></span>
            <div>
                <h2>
                    {move || line.read().name.clone()}
                    <span class=move || format!("badge {}", line.read().risk.tone())>{move || line.read().risk.title()}</span>
                </h2>
                <code class="route"><b>{move || line.read().method.clone()}</b> " " {path}</code>
            </div>
            <span class="muted state">{move || if line.read().enabled { "Enabled" } else { "Disabled" }}</span>
            <Switch store line />
        </div>
    }
}

#[component]
fn About(store: Store, line: RwSignal<Line>, detail: Memo<Detail>) -> impl IntoView {
    let on_switch = Callback::new(move |(rule, off): (String, bool)| {
        let mut rules = detail.read_untracked().rules_off.clone();
        rules.retain(|other| *other != rule);
        rules.extend(off.then_some(rule));
        store.edit(&line.read_untracked().key, json!({ "rulesOff": rules }));
    });
    let findings = move || {
        let findings: Vec<Finding> = serde_json::from_value(detail.read().findings.clone()).unwrap_or_default();
        let off = detail.read().rules_off.clone();
        let is_clean = findings.is_empty();
        view! { class = "mv",
            <p class="clean" hidden=!is_clean><Icon glyph=Glyph::CHECK />"The audit found nothing."</p>
            <Findings findings off on_switch />
        }
    };
    let fact = |(term, text): (String, String)| view! { class = "mv", <li><code>{term}</code><span class="muted">{text}</span></li> };
    view! { class = "mv",
        <div class="about">
            <Show when=move || detail.read().guarded>
                <Notice tone=Tone::Warning>"This looks like an auth or admin route, so it is off by default."</Notice>
            </Show>
            <Description store line detail />
            <section><h3 class="eyebrow">"Findings"</h3>{findings}</section>
            <section>
                <h3 class="eyebrow">"Request"</h3>
                <ul class="table">{move || request_facts(&detail.read().route).into_iter().map(fact).collect_view()}</ul>
            </section>
            <section>
                <h3 class="eyebrow">"Stable key"</h3>
                <code>{move || line.read().key.clone()}</code>
            </section>
        </div>
    }
}

/// Each part of the input, and where the request carries it.
fn request_facts(route: &Value) -> Vec<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let param = |param: &Value| {
        let name = param.get("key").map(|_| format!("as {}", text(&param["name"])));
        let explode =
            param["explode"].as_bool().map(|explode| if explode { "exploded" } else { "not exploded" }.to_owned());
        let how = [
            param.get("in").map(text),
            name,
            param.get("style").map(text),
            explode,
            param.get("contentType").map(text),
        ];
        (text(param.get("key").unwrap_or(&param["name"])), how.into_iter().flatten().collect::<Vec<_>>().join(" · "))
    };
    let body = &route["body"];
    let fields = body["fields"].as_array().into_iter().flatten().chain(body.get("key"));
    let fields = fields.map(|field| (text(field), format!("body · {}", text(&body["contentType"]))));
    let facts: Vec<_> = route["params"].as_array().into_iter().flatten().map(param).chain(fields).collect();
    if facts.is_empty() { vec![(text(&route["method"]), "no params and no body".to_owned())] } else { facts }
}

#[component]
fn TryIt(store: Store, runner: Runner, detail: Memo<Detail>) -> impl IntoView {
    // An edited description must not reset the form.
    let tool = Memo::new(move |_| {
        let Detail { descriptor, route, .. } = &*detail.read();
        (Descriptor { description: String::new(), ..Descriptor::from_json(&descriptor.to_string()) }, route.clone())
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
