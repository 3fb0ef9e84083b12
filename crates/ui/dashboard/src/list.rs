//! The tools, grouped by risk, with search.

use std::collections::HashSet;

use leptos::{ev, html, prelude::*};
use machvive_kit::{Empty, Glyph, Icon, Tabs};
use machvive_openapi::dashboard::{Overview, State, ToolRow};
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::risk::{self, RISKS};
use crate::store::{Page, Store};
use crate::switch::Switch;

const VIEWS: &[&str] = &["All", "On", "Off", "Findings"];
/// The broken tools come first, and then a group for each risk.
const GROUPS: usize = 1 + RISKS.len();

#[component]
pub fn ToolList(store: Store) -> impl IntoView {
    let (query, view_index) = (RwSignal::new(String::new()), RwSignal::new(0));
    let matching =
        Memo::new(move |_| store.with_overview(|overview| matches(overview, &query.read(), view_index.get())));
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
        let current = store.page.with_untracked(|page| keys.iter().position(|key| Some(key) == page.tool()));
        let Some(key) = current.map_or(Some(0), |at| at.checked_add_signed(step)).and_then(|at| keys.get(at)) else {
            return;
        };
        store.go_to(Page::Tool(key.clone()));
        if let Some(row) = document().get_element_by_id(&row_id(key)) {
            _ = row.unchecked_into::<HtmlElement>().focus();
        }
    };
    let is_empty = move || matching.read().iter().all(Vec::is_empty);
    let advice = move || match store.with_overview(|overview| overview.tools.is_empty()) {
        true => "Add an operation to the document.",
        false => "Try other words, or another view.",
    };

    view! { class = "mv",
        <nav class="tools" aria-label="Tools" on:keydown=on_key>
            <div class="finder">
                <label class="search">
                    <Icon glyph=Glyph::SEARCH />
                    <input
                        type="search"
                        node_ref=search
                        aria-label="Search tools"
                        placeholder="Search tools and routes"
                        on:input=move |event| query.set(event_target_value(&event))
                    />
                    <kbd aria-hidden="true">"/"</kbd>
                </label>
                <Tabs label="Show" names=VIEWS selected=view_index segmented=true />
            </div>
            <div class="scroll" node_ref=scroller tabindex="0">
                <button type="button" class="overview-link" aria-current=move || store.page.read().tool().is_none().then_some("true") on:click=move |_| store.go_to(Page::Overview)>
                    <Icon glyph=Glyph::CHART />
                    "Overview"
                </button>
                {(0..GROUPS).map(|group| view! { class = "mv", <Group store group matching /> }).collect_view()}
                <Show when=is_empty>
                    <Empty glyph=Glyph::SEARCH title="No tools here">{advice}</Empty>
                </Show>
            </div>
        </nav>
    }
}

/// The keys of the tools to show, for each group.
fn matches(overview: &Overview, query: &str, view_index: usize) -> [Vec<String>; GROUPS] {
    let (query, mut groups) = (query.to_lowercase(), <[Vec<String>; GROUPS]>::default());
    let broken = overview.absent.iter().filter(|row| matches!(row.state, State::Broken(_)));
    for (group, row) in broken.map(|row| (0, row)).chain(overview.tools.iter().map(|row| (1 + row.risk as usize, row)))
    {
        let has_findings = group == 0 || row.errors + row.warnings > 0;
        let in_view = [true, row.is_enabled(), !row.is_enabled(), has_findings][view_index];
        if in_view && query.split_whitespace().all(|word| row.text.contains(word)) {
            groups[group].push(row.key.clone());
        }
    }
    groups
}

#[component]
fn Group(store: Store, group: usize, matching: Memo<[Vec<String>; GROUPS]>) -> impl IntoView {
    let label = group.checked_sub(1).map(|index| risk::label(RISKS[index]));
    let (class, title, tone) =
        label.map_or(("broken-group", "Broken", "broken"), |it| ("risk-group", it.title, it.tone));
    let count = Memo::new(move |_| matching.read()[group].len());
    // Every row is drawn once and a search only hides some, which keeps typing quick among thousands.
    let keys = move || store.with_overview(|overview| matches(overview, "", 0))[group].clone();
    let shown = Memo::new(move |_| matching.read()[group].iter().cloned().collect::<HashSet<_>>());
    view! { class = "mv",
        <details class=format!("tool-group {class}") open hidden=move || count.get() == 0>
            <summary>
                <span class=format!("dot {tone}")></span>
                {title}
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
    let is_selected = Memo::new(move |_| store.page.read().tool() == Some(&key));
    let tabindex = Signal::derive(move || if is_selected.get() { 0 } else { -1 });
    let label = move || {
        let ToolRow { name, method, path, state, errors, warnings, .. } = row.get();
        let (tone, noun, number) = if errors > 0 { ("err", "error", errors) } else { ("warn", "warning", warnings) };
        let said = format!("{number} {noun}{}", if number == 1 { "" } else { "s" });
        let (text, title) = match state {
            State::Blocked(reason) => ("Blocked".to_owned(), reason),
            _ => (number.to_string(), said),
        };
        let badge = view! { class = "mv", <span class=format!("badge {tone}") title=title><Icon glyph=Glyph::ALERT />{text}</span> };
        view! { class = "mv",
            <span class="name ellipsis">{name}</span>
            <code class="route ellipsis"><b>{method}</b> " " {path}</code>
            {(number > 0).then_some(badge)}
        }
    };
    view! { class = "mv",
        <li class="tool-row" hidden=move || !shown.read().contains(&row.read().key) class:selected=is_selected class:off=move || !row.read().is_enabled()>
            <button
                type="button"
                class="open"
                id=id
                tabindex=tabindex
                aria-current=move || is_selected.get().then_some("true")
                on:click=move |_| store.go_to(Page::Tool(row.get_untracked().key))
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
