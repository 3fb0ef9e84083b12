//! Keeps what the user does in a panel from the page's hotkeys, click-outside handlers and focus traps.
//!
//! Most listeners hear an event as it bubbles, so it is stopped at the pane's root. Focus traps capture events on the
//! document instead, before they reach us. Those are stopped at the window, and a copy goes to the pane alone.

use js_sys::{Array, Function, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventTarget, FocusEvent};

use crate::{
    dialogs::ANY_DIALOG,
    dock::Dock,
    dom,
    pane::Pane,
    subscriptions::{Listener, Phase},
};

const CONTAINED: &str = "keydown keypress keyup beforeinput input compositionstart compositionupdate compositionend \
    click auxclick dblclick contextmenu mousedown mouseup pointerdown pointerup touchstart touchmove touchend wheel \
    focusin focusout copy cut paste dragenter dragover dragleave drop";

/// What focus traps and click-outside handlers capture.
pub const CAPTURED: [&str; 12] = [
    "focus",
    "blur",
    "focusin",
    "focusout",
    "keydown",
    "pointerdown",
    "pointerup",
    "mousedown",
    "mouseup",
    "touchstart",
    "touchend",
    "click",
];

/// The members that a copy of one of those keeps.
const COPIED: &str = "bubbles cancelable composed view detail relatedTarget key code keyCode repeat isComposing ctrlKey \
    shiftKey altKey metaKey button buttons clientX clientY screenX screenY pointerId pointerType isPrimary";

/// The methods by which a listener keeps an event from having its effect.
const CANCELLERS: [&str; 3] = ["preventDefault", "stopPropagation", "stopImmediatePropagation"];

pub fn contain_events(root: &EventTarget) -> impl Iterator<Item = Listener> {
    let contained = CONTAINED.split(' ').map(|kind| Listener::new(root, kind, Phase::Bubble, Event::stop_propagation));
    contained.chain([Listener::new(root, "click", Phase::Capture, allow_cancelling)])
}

pub fn began_in(event: &Event, pane: &Pane) -> bool {
    event.composed_path().includes(&pane.elements.root, 0)
}

/// Runs at the window, before any listener on the document.
pub fn hide_from_page(dock: &Dock, event: &Event) {
    let panes = dock.floating_panes();
    if !panes.iter().any(|pane| began_in(event, pane)) {
        let next = event.dyn_ref().and_then(FocusEvent::related_target).filter(|_| event.type_() == "focusout");
        if next.is_some_and(|next| panes.iter().any(|pane| pane.is_known_as(&next))) {
            hide_where_focus_goes(event);
        }
    } else if event.type_() == "click" {
        // A copy would tick a checkbox a second time. So the page hears the click, but cannot cancel it.
        forbid_cancelling(event);
    } else {
        replace_with_copy(event, "composed", &JsValue::FALSE);
    }
}

/// The page's element is told that the focus left the window, as when it goes to DevTools. A dialog is told nothing,
/// since some traps would take the focus back even then.
fn hide_where_focus_goes(event: &Event) {
    if dom::origin_of(event).into_iter().flat_map(dom::ancestors).any(|near| dom::matches(&near, ANY_DIALOG)) {
        event.stop_immediate_propagation();
    } else {
        replace_with_copy(event, "relatedTarget", &JsValue::NULL);
    }
}

/// Stops an event, and sends its target a copy with one member changed. What the browser does by default still happens.
fn replace_with_copy(event: &Event, member: &str, value: &JsValue) {
    let (Some(target), Ok(copy)) = (dom::origin_of(event), copy_with(event, member, value)) else { return };
    event.stop_immediate_propagation();
    if target.dispatch_event(&copy) == Ok(false) {
        event.prevent_default();
    }
}

/// Every kind of event takes its own members as the options of its constructor.
fn copy_with(event: &Event, member: &str, value: &JsValue) -> Result<Event, JsValue> {
    let options = Object::new();
    for name in COPIED.split(' ').map(JsValue::from) {
        Reflect::set(&options, &name, &Reflect::get(event, &name)?)?;
    }
    Reflect::set(&options, &member.into(), value)?;
    Ok(Reflect::construct(&event.constructor(), &Array::of2(&event.type_().into(), &options))?.unchecked_into())
}

fn forbid_cancelling(event: &Event) {
    // `Function.prototype` is a function that does nothing.
    let nothing: Function = Object::get_prototype_of(&Object::new().constructor()).unchecked_into();
    for name in CANCELLERS {
        _ = Reflect::set(event, &name.into(), &nothing);
    }
}

fn allow_cancelling(event: &Event) {
    for name in CANCELLERS {
        _ = Reflect::delete_property(event, &name.into());
    }
}
