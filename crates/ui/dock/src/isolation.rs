//! Keeps what the user does in a panel from the page's hotkeys, click-outside handlers and focus traps.

use gloo_events::EventListener;
use web_sys::{Event, EventTarget};

const CONTAINED: &str = "keydown keypress keyup beforeinput input compositionstart compositionupdate compositionend \
    click auxclick dblclick contextmenu mousedown mouseup pointerdown pointerup touchstart touchmove touchend wheel \
    focusin focusout copy cut paste dragenter dragover dragleave drop";

pub fn contain_events(root: &EventTarget) -> impl Iterator<Item = EventListener> {
    CONTAINED.split(' ').map(|kind| EventListener::new(root, kind, Event::stop_propagation))
}
