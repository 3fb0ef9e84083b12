use std::sync::Arc;

use leptos::ev::KeyboardEvent;
use leptos::{html, prelude::*};
use machvive_bridge::validator::Severity;
use machvive_kit::{Glyph, Icon, format};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement};

use crate::audit::Audit;
use crate::listing::Listing;
use crate::registry::Registry;

/// No row has room for more of a description.
const SUMMARY_CHARACTERS: usize = 80;

/// The search box and the tools that match it. The list is one tab stop, and arrow keys move through it.
#[component]
pub fn ToolList(registry: Registry, audit: Audit) -> impl IntoView {
    let list = NodeRef::<html::Div>::new();
    let matching = Memo::new(move |_| {
        let query = registry.query.read().to_lowercase();
        let tools = registry.tools.read();
        tools
            .iter()
            .flat_map(|tools| tools.iter())
            .map(|tool| &tool.listing)
            .filter(|tool| tool.matches(&query))
            .cloned()
            .collect::<Vec<_>>()
    });
    let selected = Memo::new(move |_| registry.selection.key());
    let tab_stop = Memo::new(move |_| {
        let (matching, selected) = (matching.read(), selected.get());
        matching
            .iter()
            .find(|tool| Some(&tool.key) == selected.as_ref())
            .or(matching.first())
            .map(|tool| tool.key.clone())
    });
    let pick = move |row: Element| {
        _ = row.unchecked_ref::<HtmlElement>().focus();
        registry.select(&row.get_attribute("data-key")?).map(drop)
    };
    let on_list_key = move |event: KeyboardEvent| {
        let row = row_of(&event)?;
        let next = match event.key().as_str() {
            "ArrowDown" | "ArrowRight" => row.next_element_sibling(),
            "ArrowUp" | "ArrowLeft" => row.previous_element_sibling(),
            "Home" => list.get()?.first_element_child(),
            "End" => list.get()?.last_element_child(),
            _ => return None,
        };
        event.prevent_default();
        pick(next?)
    };
    let on_search_key = move |event: KeyboardEvent| {
        match event.key().as_str() {
            "ArrowDown" | "Enter" => pick(list.get()?.first_element_child()?)?,
            "Escape" if !registry.query.read().is_empty() => registry.query.set(String::new()),
            _ => return None,
        }
        event.prevent_default();
        Some(())
    };
    Effect::new(move |_| {
        selected.get()?;
        reveal_selected(&*list.get()?)
    });

    let total = move || format::counted(registry.tools.read().as_ref().map_or(0, |tools| tools.len()), "tool");
    let row = move |tool: Arc<Listing>| view! { class = "mv", <ToolRow tool selected tab_stop audit /> };
    view! { class = "mv",
        <div class="tool-list">
            <div class="search">
                <Icon glyph=Glyph::SEARCH />
                <input
                    type="search"
                    aria-label="Search tools"
                    placeholder=move || format!("Search {}", total())
                    spellcheck="false"
                    prop:value=move || registry.query.get()
                    on:input=move |event| registry.query.set(event_target_value(&event))
                    on:keydown=move |event| _ = on_search_key(event)
                />
            </div>
            <div
                class="tools"
                role="listbox"
                aria-label="Tools"
                node_ref=list
                hidden=move || matching.read().is_empty()
                on:click=move |event| _ = row_of(&event).and_then(pick)
                on:keydown=move |event| _ = on_list_key(event)
            >
                <For each=move || matching.get() key=Arc::clone children=row />
            </div>
            <p class="no-match" role="status" hidden=move || !matching.read().is_empty()>
                {move || if registry.query.read().is_empty() { "No tools are registered." } else { "No tool matches." }}
            </p>
        </div>
    }
}

#[component]
fn ToolRow(
    tool: Arc<Listing>,
    selected: Memo<Option<String>>,
    tab_stop: Memo<Option<String>>,
    audit: Audit,
) -> impl IntoView {
    let key = StoredValue::new(tool.key.clone());
    let is = move |other: Memo<Option<String>>| other.read().as_ref() == Some(&*key.read_value());
    let findings = move || {
        let findings = audit.findings(Some(&key.read_value()));
        let errors = findings.iter().filter(|finding| finding.severity == Severity::Error).count();
        let (class, count, noun) =
            if errors > 0 { ("badge err", errors, "error") } else { ("badge warn", findings.len(), "warning") };
        let label = format!("Audit: {}", format::counted(count, noun));
        (count > 0).then(|| view! { class = "mv", <span class=class role="img" title=label.clone() aria-label=label><Icon glyph=Glyph::ALERT /> {count}</span> })
    };
    let summary = if tool.title.is_empty() { &tool.description } else { &tool.title };
    let summary: String = summary.chars().take(SUMMARY_CHARACTERS).collect();
    view! { class = "mv",
        <button
            type="button"
            class="tool"
            part="tool"
            role="option"
            data-tool=tool.name.clone()
            data-key=tool.key.clone()
            aria-selected=move || is(selected).to_string()
            tabindex=move || if is(tab_stop) { "0" } else { "-1" }
        >
            <span class="tool-name ellipsis">{tool.name.clone()}</span>
            {findings}
            <span class="tool-summary">{tool.badges()} <span class="ellipsis">{summary}</span></span>
        </button>
    }
}

fn row_of(event: &Event) -> Option<Element> {
    event.target()?.unchecked_into::<Element>().closest(".tool").ok()?
}

/// Scrolls the list alone; `scrollIntoView` would also move the page.
fn reveal_selected(list: &Element) -> Option<()> {
    let row = list.query_selector("[aria-selected=true]").ok()??.get_bounding_client_rect();
    let frame = list.get_bounding_client_rect();
    let overhang = |before: f64, after: f64| before.min(0.0) + after.max(0.0);
    list.scroll_by_with_x_and_y(
        overhang(row.left() - frame.left(), row.right() - frame.right()),
        overhang(row.top() - frame.top(), row.bottom() - frame.bottom()),
    );
    Some(())
}
