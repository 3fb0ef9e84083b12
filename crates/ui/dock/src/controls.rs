//! What the launcher, the title bar and the hotkeys do. These are the user's acts, so the focus follows them.

use std::rc::Rc;

use wasm_bindgen::prelude::*;
use web_sys::{CustomEvent, Event, EventTarget, HtmlElement, KeyboardEvent};

use crate::{
    dock::Dock,
    dom,
    hotkey::KeyPress,
    layout::Layout,
    pane::Pane,
    subscriptions::{Listener, Phase},
};

#[wasm_bindgen]
extern "C" {
    type PageTransitionEvent;
    #[wasm_bindgen(method, getter)]
    fn persisted(this: &PageTransitionEvent) -> Option<bool>;

    type TurboMorph;
    #[wasm_bindgen(method, getter, js_name = attributeName)]
    fn attribute_name(this: &TurboMorph) -> Option<String>;
}

pub fn listen(dock: &Rc<Dock>, pane: &Rc<Pane>) -> Vec<Listener> {
    let on = |target: &EventTarget, kind, handle: fn(&Dock, &Rc<Pane>, &Event)| {
        let (dock, pane) = (Rc::clone(dock), Rc::clone(pane));
        Listener::new(target, kind, Phase::Bubble, move |event| handle(&dock, &pane, event))
    };
    let elements = &pane.elements;
    let mut listeners = vec![
        on(&elements.launcher, "click", |dock, pane, _| toggle(dock, pane)),
        // The page keeps its focus, so that closing can give it back.
        on(&elements.launcher, "mousedown", |_, _, event| event.prevent_default()),
        on(&elements.close, "click", |dock, pane, _| close_all(dock, pane)),
        on(&elements.side_by_side, "click", |dock, _, _| toggle_side_by_side(dock)),
        on(&elements.tabs, "click", pick_tab),
        on(&elements.tabs, "keydown", pick_tab_by_key),
        on(&elements.root, "keydown", close_on_escape),
        on(&elements.body, "focusin", |dock, pane, _| _ = pane.is_shown().then(|| dock.put_in_front(pane))),
    ];
    listeners.extend(elements.modes.iter().map(|(_, button)| on(button, "click", pick_mode)));
    listeners
}

/// Side by side, it closes this panel alone. It opens beside the others where the frame is wide enough.
fn toggle(dock: &Dock, pane: &Rc<Pane>) {
    match dock.shown_panes().len() {
        1 if pane.is_shown() => return close_all(dock, pane),
        _ if pane.is_shown() => return pane.set_open(false),
        0 => _ = dock.opener.replace(dom::focused()),
        _ => {}
    }
    dock.put_in_front(pane);
    pane.set_open(true);
    dock.arrange();
    if !pane.is_shown() {
        dock.dialogs.borrow_mut().disregard_current();
        dock.arrange();
    }
    dock.floating_panes()
        .iter()
        .filter(|other| !other.is_shown() && pane.is_shown())
        .for_each(|other| other.set_open(false));
    _ = pane.elements.frame.focus();
}

fn close_all(dock: &Dock, pane: &Pane) {
    let opener = dock.opener.take().filter(|opener| opener.is_connected() && !dom::matches(opener, "body"));
    let had_focus = dock.shown_panes().iter().any(|pane| pane.elements.has_focus());
    dock.floating_panes().iter().for_each(|pane| pane.set_open(false));
    if had_focus {
        _ = opener.map_or_else(|| pane.elements.launcher.clone(), JsCast::unchecked_into).focus();
    }
}

fn show_alone(dock: &Dock, pane: &Rc<Pane>) {
    dock.put_in_front(pane);
    pane.set_open(true);
    dock.floating_panes().iter().filter(|other| !Rc::ptr_eq(other, pane)).for_each(|other| other.set_open(false));
    dock.arrange();
}

fn toggle_side_by_side(dock: &Dock) {
    let tabs = dock.tabs();
    if dock.shown_panes().len() > 1 {
        dock.front_pane().inspect(|pane| show_alone(dock, pane));
    } else if let Some(layout) = dock.screen().and_then(|screen| dock.layout().widened_for(tabs.len(), screen)) {
        let front = dock.front_pane();
        dock.set_layout(layout);
        tabs.iter().for_each(|pane| pane.set_open(true));
        front.inspect(|pane| dock.put_in_front(pane));
    }
    _ = dock.shown_panes().last().map(|pane| pane.elements.side_by_side.focus());
}

fn pick_mode(dock: &Dock, pane: &Rc<Pane>, event: &Event) {
    let is_pressed = |button: &HtmlElement| event.current_target().as_ref() == Some(button.as_ref());
    let Some(index) = pane.elements.modes.iter().position(|(_, button)| is_pressed(button)) else { return };
    dock.set_layout(Layout { mode: pane.elements.modes[index].0, ..dock.layout() });
    _ = dock.shown_panes().last().map(|pane| pane.elements.modes[index].1.focus());
}

fn pick_tab(dock: &Dock, pane: &Rc<Pane>, event: &Event) {
    let target = dom::origin_of(event);
    pane.elements
        .tab_buttons()
        .position(|tab| tab.contains(target.as_deref()))
        .inspect(|&index| go_to_tab(dock, index));
}

fn pick_tab_by_key(dock: &Dock, pane: &Rc<Pane>, event: &Event) {
    let tabs = dock.tabs();
    let Some(current) = tabs.iter().position(|other| Rc::ptr_eq(other, pane)) else { return };
    let next = match key_press(event).map(KeyboardEvent::key).as_deref() {
        Some("ArrowRight") => (current + 1) % tabs.len(),
        Some("ArrowLeft") => (current + tabs.len() - 1) % tabs.len(),
        Some("Home") => 0,
        Some("End") => tabs.len() - 1,
        _ => return,
    };
    event.prevent_default();
    go_to_tab(dock, next);
}

fn go_to_tab(dock: &Dock, index: usize) {
    let Some(pane) = dock.tabs().into_iter().nth(index) else { return };
    show_alone(dock, &pane);
    _ = pane.elements.tab_buttons().nth(index).map(|tab| tab.unchecked_into::<HtmlElement>().focus());
}

fn close_on_escape(dock: &Dock, pane: &Rc<Pane>, event: &Event) {
    if pane.is_shown() && key_press(event).is_some_and(|event| event.key() == "Escape") && !event.default_prevented() {
        // The default would also close the page's dialog.
        event.prevent_default();
        close_all(dock, pane);
    }
}

pub fn toggle_on_hotkey(dock: &Dock, event: &Event) {
    let Some(press) = key_press(event).map(KeyPress::of) else { return };
    let panes = dock.floating_panes();
    if let Some(pane) = panes.iter().find(|pane| pane.hotkey().is_some_and(|hotkey| hotkey.matches(&press))) {
        event.prevent_default();
        event.stop_immediate_propagation();
        toggle(dock, pane);
    }
}

/// Autofill fires `keydown` events that have no key.
fn key_press(event: &Event) -> Option<&KeyboardEvent> {
    event.dyn_ref::<KeyboardEvent>().filter(|event| !event.is_composing() && !event.repeat())
}

/// Whether a `pageshow` brings the page back from the back/forward cache.
pub fn is_from_cache(event: &Event) -> bool {
    event.unchecked_ref::<PageTransitionEvent>().persisted() == Some(true)
}

/// When Turbo refreshes a page in place, it would set `open` as the server's HTML has it.
pub fn keep_open_through_morph(dock: &Dock, event: &Event) {
    let is_ours =
        event.target().is_some_and(|target| dock.floating_panes().iter().any(|pane| pane.is_known_as(&target)));
    let morph = event.dyn_ref().map(CustomEvent::detail).filter(|detail| is_ours && detail.is_object());
    if morph.and_then(|morph| morph.unchecked_into::<TurboMorph>().attribute_name()).as_deref() == Some("open") {
        event.prevent_default();
    }
}
