//! The tools, grouped by risk, with search.

use std::collections::HashSet;

use leptos::{ev, html, prelude::*};
use machvive_kit::{Empty, Glyph, Icon, Tabs};
use machvive_openapi::{Risk, dashboard::ToolRow};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::risk::{self, RISKS};
use crate::store::Store;
use crate::switch::Switch;

const VIEWS: &[&str] = &["All", "On", "Off", "Findings"];

#[component]
pub fn ToolList(store: Store) -> impl IntoView {
    let (query, view_index) = (RwSignal::new(String::new()), RwSignal::new(0));
    let matching =
        Memo::new(move |_| store.with_overview(|overview| matches(&overview.tools, &query.read(), view_index.get())));
    let (search, scroller) = (NodeRef::<html::Input>::new(), NodeRef::<html::Div>::new());
    Effect::new(move || {
        query.track();
        view_index.track();
        scroller.get_untracked().inspect(|scroller| scroller.set_scroll_top(0));
    });

    window_event_listener(ev::keydown, move |event| {
        let is_typing =
            document().active_element().is_some_and(|focused| focused.matches("input, textarea, select") == Ok(true));
        if event.key() == "/" && !is_typing {
            event.prevent_default();
            search.get_untracked().inspect(|search| _ = search.focus());
        }
    });
    let on_key = move |event: KeyboardEvent| {
        let step = match event.key().as_str() {
            "ArrowDown" => 1,
            "ArrowUp" => -1,
            _ => return,
        };
        event.prevent_default();
        let keys = matching.read_untracked().concat();
        let current =
            store.selected.with_untracked(|selected| keys.iter().position(|key| Some(key) == selected.as_ref()));
        let Some(key) = current.map_or(Some(0), |at| at.checked_add_signed(step)).and_then(|at| keys.get(at)) else {
            return;
        };
        store.select(Some(key.clone()));
        if let Some(row) = document().get_element_by_id(&row_id(key)) {
            _ = row.unchecked_into::<HtmlElement>().focus();
        }
    };
    let is_empty = move || matching.read().iter().all(Vec::is_empty);

    view! { class = "mv",
        <nav class="tools" aria-label="Tools" on:keydown=on_key>
            <div class="finder">
                <label class="search">
                    <Icon glyph=Glyph::SEARCH />
                    <input
                        type="search"
                        node_ref=search
                        aria-label="Search tools"
                        placeholder="Search names, routes and descriptions"
                        on:input=move |event| query.set(event_target_value(&event))
                    />
                    <kbd aria-hidden="true">"/"</kbd>
                </label>
                <Tabs label="Show" names=VIEWS selected=view_index segmented=true />
            </div>
            <div class="scroll" node_ref=scroller tabindex="0">
                {RISKS.map(|risk| view! { class = "mv", <Group store risk matching /> })}
                <Show when=is_empty>
                    <Empty glyph=Glyph::SEARCH title="No tools here">"Try other words, or another view."</Empty>
                </Show>
            </div>
        </nav>
    }
}

/// The keys of the tools to show, for each risk.
fn matches(tools: &[ToolRow], query: &str, view_index: usize) -> [Vec<String>; 3] {
    let query = query.to_lowercase();
    let is_shown = |row: &&ToolRow| {
        let in_view = [true, row.enabled, !row.enabled, row.errors + row.warnings > 0][view_index];
        in_view && query.split_whitespace().all(|word| row.text.contains(word))
    };
    RISKS.map(|risk| tools.iter().filter(|row| row.risk == risk).filter(is_shown).map(|row| row.key.clone()).collect())
}

#[component]
fn Group(store: Store, risk: Risk, matching: Memo<[Vec<String>; 3]>) -> impl IntoView {
    let group = risk as usize;
    let count = Memo::new(move |_| matching.read()[group].len());
    // Every row is drawn once and a search only hides some, which keeps typing quick among thousands.
    let keys = move || store.with_overview(|overview| matches(&overview.tools, "", 0))[group].clone();
    let shown = Memo::new(move |_| matching.read()[group].iter().cloned().collect::<HashSet<_>>());
    view! { class = "mv",
        <details class="risk-group" open hidden=move || count.get() == 0>
            <summary>
                <span class=format!("dot {}", risk::label(risk).tone)></span>
                {risk::label(risk).title}
                <span class="faint figures">{count}</span>
                <span class="spacer"></span>
                <Icon glyph=Glyph::CHEVRON_DOWN />
            </summary>
            <ul>
                <For each=keys key=String::clone children=move |key| view! { class = "mv", <Row store key shown /> } />
            </ul>
        </details>
    }
}

#[component]
fn Row(store: Store, key: String, shown: Memo<HashSet<String>>) -> impl IntoView {
    let row = store.row(&key);
    let id = row_id(&key);
    let is_selected = Memo::new(move |_| store.selected.read().as_ref() == Some(&key));
    let tabindex = Signal::derive(move || if is_selected.get() { 0 } else { -1 });
    let label = move || {
        let ToolRow { name, method, path, errors, warnings, .. } = row.get();
        let (tone, noun, number) = if errors > 0 { ("err", "error", errors) } else { ("warn", "warning", warnings) };
        let said = format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
        let badge = view! { class = "mv", <span class=format!("badge {tone}") title=said><Icon glyph=Glyph::ALERT />{number}</span> };
        view! { class = "mv",
            <span class="name ellipsis">{name}</span>
            <code class="route ellipsis"><b>{method}</b> " " {path}</code>
            {(number > 0).then_some(badge)}
        }
    };
    view! { class = "mv",
        <li class="tool-row" hidden=move || !shown.read().contains(&row.read().key) class:selected=is_selected class:off=move || !row.read().enabled>
            <button
                type="button"
                class="open"
                id=id
                tabindex=tabindex
                aria-current=move || is_selected.get().then_some("true")
                on:click=move |_| store.select(Some(row.read_untracked().key.clone()))
            >
                {label}
            </button>
            <Switch store row tabindex />
        </li>
    }
}

fn row_id(key: &str) -> String {
    format!("tool-{key}")
}
