//! From DOM events to edits, and where the focus goes after one.

use leptos::task::{spawn_local, tick};
use machvive_form::{Edit, FieldId};
use machvive_kit::js;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Event, HtmlElement, HtmlInputElement};

use crate::Session;

/// The id of an empty form beside the real one.
pub(crate) const TYPING_FORM: &str = "typing";

/// The element that an event is for, its field and its `data-action`.
fn source(event: &Event) -> Option<(Element, FieldId, String)> {
    let element = event.target()?.unchecked_into::<Element>().closest("[data-for]").ok()??;
    let id = element.get_attribute("data-for")?.parse().ok()?;
    let action = element.get_attribute("data-action").unwrap_or_default();
    Some((element, id, action))
}

pub(super) fn on_input(session: &Session, event: &Event) -> Option<()> {
    let (element, id, action) = source(event)?;
    let value = js::get(&element, "value").as_string()?;
    let edit = match action.as_str() {
        "rename" => Edit::Rename(value),
        "pick" => Edit::Pick(value.parse().ok()?),
        "toggle" => Edit::Toggle(value),
        _ if js::get(&element, "type") == "checkbox" => {
            Edit::Input(js::get(&element, "checked").is_truthy().to_string())
        }
        _ => Edit::Input(value),
    };
    session.edit(id, edit);
    // A condition may have given the field new elements.
    refocus_if_removed(element, vec![format!("#f{id}")])
}

pub(super) fn on_click(session: &Session, event: &Event) -> Option<()> {
    let (button, id, action) = source(event)?;
    let inside = |field: &str| format!("[data-field='{field}'] :is(input, select, textarea, .group-action)");
    let own = |field: &str, action: &str| format!("[data-for='{field}'][data-action={action}]:enabled");
    let field = id.to_string();
    let same = vec![own(&field, &action), own(&field, "remove"), inside(&field)];
    let (edit, next) = match action.as_str() {
        "empty" => (Edit::Empty, same),
        "null" => (Edit::Null, same),
        "clear" => (Edit::Clear, same),
        "open" => (Edit::Open, same),
        "up" => (Edit::MoveUp, [vec![own(&field, "up"), own(&field, "down")], same].concat()),
        "down" => (Edit::MoveDown, [vec![own(&field, "down"), own(&field, "up")], same].concat()),
        "add" => (Edit::Add, Vec::new()),
        "remove" => {
            let parent = button.closest("[data-field]").ok()??.parent_element()?.closest("[data-field]").ok()??;
            let parent = parent.get_attribute("data-field")?;
            (Edit::Remove, vec![own(&parent, "add"), inside(&parent)])
        }
        _ => return None,
    };
    session.edit(id, edit);
    let newest = || session.fields.view(id)?.children.last().map(FieldId::to_string);
    let next = if next.is_empty() { newest().map(|child| vec![own(&child, "rename"), inside(&child)])? } else { next };
    focus_when_drawn(button.closest(".fields").ok()??, next, None);
    Some(())
}

/// At each key, Chromium's autofill reads every control of the focused one's form. So that one gets another form.
pub(super) fn on_focus(event: &Event) -> Option<()> {
    let element = event.target()?.unchecked_into::<Element>();
    element.matches("input, textarea").ok()?.then(|| element.set_attribute("form", TYPING_FORM))?.ok()
}

/// An `input` would turn pasted line breaks into spaces, so the field becomes a text area first.
pub(super) fn on_paste(session: &Session, event: &Event) -> Option<()> {
    let (element, id, action) = source(event)?;
    let pasted = event.unchecked_ref::<ClipboardEvent>().clipboard_data()?.get_data("text").ok()?;
    let input = element.dyn_ref::<HtmlInputElement>().filter(|input| action.is_empty() && input.type_() == "text")?;
    if !pasted.trim_end().contains('\n') {
        return None;
    }
    event.prevent_default();
    let text = js::display(&js::get(input, "value"));
    let (start, end) = (input.selection_start().ok()??, input.selection_end().ok()??);
    let (before, after) = (String::from(text.slice(0, start)), String::from(text.slice(end, text.length())));
    session.edit(id, Edit::Input(format!("{before}{pasted}{after}")));
    refocus_if_removed(element, vec![format!("#f{id}")])
}

fn refocus_if_removed(element: Element, selectors: Vec<String>) -> Option<()> {
    focus_when_drawn(element.closest(".fields").ok()??, selectors, Some(element));
    Some(())
}

fn focus_when_drawn(fields: Element, selectors: Vec<String>, unless_kept: Option<Element>) {
    spawn_local(async move {
        tick().await;
        if !unless_kept.is_some_and(|element| element.is_connected()) {
            focus_first(&fields, &selectors.iter().map(String::as_str).collect::<Vec<_>>());
        }
    });
}

/// Focuses what the first selector that finds anything finds.
pub(crate) fn focus_first(within: &Element, selectors: &[&str]) {
    if let Some(found) = selectors.iter().find_map(|selector| within.query_selector(selector).ok()?) {
        _ = found.unchecked_into::<HtmlElement>().focus();
    }
}
