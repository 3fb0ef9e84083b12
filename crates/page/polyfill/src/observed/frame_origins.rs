//! The origins of frames whose `<iframe>` does not tell them: one that has redirected, or is inside another origin's.
//!
//! A browser lists a frame's tools only to a caller that names its origin, and vouches for a message's origin.

use std::cell::RefCell;

use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Window};

use crate::js::events;
use crate::registry::Message;
use crate::{frames, listing, page};

thread_local!(static LEARNT: RefCell<Vec<String>> = RefCell::default());

pub fn install() {
    events::listen(&page::window(), "message", &events::listener(|event| on_message(event.unchecked_ref())));
}

pub fn learnt() -> Vec<String> {
    LEARNT.with_borrow(Vec::clone)
}

/// A frame that has loaded us answers, and the tools are then listed again.
pub fn ask(window: &Window) {
    _ = window.post_message(&Message::Hello.seal(), "*");
}

fn on_message(event: &MessageEvent) {
    let Some(message) = Message::open(event.data().unchecked_ref()).filter(|_| event.is_trusted()) else { return };
    // The page's own listeners expect only its own messages.
    event.stop_immediate_propagation();
    let (origin, sender) = (event.origin(), event.source().map(JsCast::unchecked_into::<Window>));
    let Some(sender) = sender.filter(frames::is_in_this_page) else { return };
    if let Message::Hello = message {
        // It says nothing but who sends it.
        _ = sender.post_message(&Message::ToolChange.seal(), "*");
    } else if !learnt().contains(&origin) {
        LEARNT.with_borrow_mut(|origins| origins.push(origin));
        listing::tell_listeners();
    }
}
