//! Frames of other origins that have our registry too: `exposedTo` and `fromOrigins`.
//!
//! A document says hello only once it exposes a tool or asks for another origin's. From then on, each side keeps the
//! other's copy of the tools that are exposed to it current. The browser vouches for each message's origin.

use std::cell::RefCell;

use js_sys::{Function, Math, WeakSet};
use wasm_bindgen::prelude::*;
use web_sys::{Event, MessageEvent, Window};

use super::messages::{self, Address, Envelope, Message};
use super::{describe_all, outgoing};
use crate::definition::Described;
use crate::js::{events, tasks};
use crate::{frames, listing, origin, page, tools};

/// How long a listing waits for a frame that may not have loaded us.
const GREETING_TIMEOUT_MS: i32 = 1000;

#[wasm_bindgen]
extern "C" {
    type PageTransitionEvent;
    #[wasm_bindgen(method, getter)]
    fn persisted(this: &PageTransitionEvent) -> JsValue;
}

/// One document of another origin.
#[derive(Clone, PartialEq)]
pub struct Peer {
    pub window: Window,
    pub origin: String,
    document_id: f64,
}

#[derive(Default)]
struct Peers {
    /// Each with the JSON text of the descriptors that it exposes to us.
    known: Vec<(Peer, Vec<JsValue>)>,
    /// The windows whose tools we have asked for and not got.
    awaited: Vec<Window>,
    waiting: Vec<Box<dyn FnOnce()>>,
}

thread_local! {
    static PEERS: RefCell<Peers> = RefCell::default();
    static GREETED: WeakSet = WeakSet::new();
    static DOCUMENT_ID: f64 = Math::random();
    static SAY_GOODBYE: Function = events::listener(|event| {
        if is_leaving_for_good(&event) {
            known().iter().for_each(|peer| peer.send(Message::Goodbye));
        }
    });
}

pub fn install() {
    events::listen(&page::window(), "message", &events::listener(|event| on_message(event.unchecked_ref())));
}

/// Whether a `pagehide` event ends its document, which may instead wait in the back/forward cache.
pub fn is_leaving_for_good(pagehide: &Event) -> bool {
    pagehide.is_trusted() && pagehide.unchecked_ref::<PageTransitionEvent>().persisted().is_falsy()
}

fn post(window: &Window, origin: &str, message: Message) {
    if let Some(envelope) = message.for_other_origin().map(Message::seal) {
        envelope.set_sender(DOCUMENT_ID.with(f64::clone));
        _ = window.post_message(&envelope, origin);
    }
}

impl Peer {
    pub fn send(&self, message: Message) {
        post(&self.window, &self.origin, message);
    }

    fn send_tools(&self) {
        let exposed = tools::all().into_iter().filter(|tool| tool.exposed_to.contains(&self.origin));
        self.send(Message::Tools(exposed.map(|tool| tool.registration.descriptor().into()).collect()));
    }
}

fn known() -> Vec<Peer> {
    PEERS.with_borrow(|peers| peers.known.iter().map(|(peer, _)| peer.clone()).collect())
}

pub fn find(window: &Window, origin: &str) -> Option<Peer> {
    known().into_iter().find(|peer| peer.window == *window && peer.origin == origin)
}

/// Fresh descriptors of the tools that the wanted origins expose to us.
pub fn tools(is_wanted: &dyn Fn(&String) -> bool) -> Vec<Described> {
    forget_closed();
    let known = PEERS.with_borrow(|peers| peers.known.clone());
    let wanted = known.iter().filter(|(peer, _)| is_wanted(&peer.origin));
    wanted.flat_map(|(peer, texts)| describe_all(texts, &peer.origin, &peer.window)).collect()
}

/// The windows among these that could be peers, and are not yet.
fn strangers(windows: Vec<Window>) -> impl Iterator<Item = Window> {
    let (known, embedded) = (known(), frames::embedded());
    windows.into_iter().filter(move |window| {
        let is_known = known.iter().any(|peer| peer.window == *window);
        !is_known && frames::document_of(window).is_none() && frames::may_use_tools(window, &embedded)
    })
}

/// Asks each window for its tools, once. One that loads us later and has tools to expose says hello itself.
pub fn greet(windows: Vec<Window>) {
    for window in strangers(windows).filter(|window| !GREETED.with(|greeted| greeted.has(window))) {
        GREETED.with(|greeted| greeted.add(&window));
        post(&window, "*", Message::Hello);
        await_tools(window);
    }
}

/// A tool that is exposed to `origins` has come or gone.
pub fn share_tools_with(origins: &[String]) {
    if !origins.is_empty() {
        known().iter().filter(|peer| origins.contains(&peer.origin)).for_each(Peer::send_tools);
        strangers(frames::all_windows()).for_each(|window| post(&window, "*", Message::Hello));
    }
}

/// Runs `task` once the frames that we have asked have answered, or have had their time.
pub fn when_known(task: impl FnOnce() + 'static) {
    PEERS.with_borrow_mut(|peers| peers.waiting.push(Box::new(task)));
    run_waiting_tasks();
}

fn await_tools(window: Window) {
    PEERS.with_borrow_mut(|peers| peers.awaited.push(window.clone()));
    tasks::after_ms(GREETING_TIMEOUT_MS, move || stop_awaiting(&window));
}

fn stop_awaiting(window: &Window) {
    PEERS.with_borrow_mut(|peers| peers.awaited.retain(|other| other != window));
    run_waiting_tasks();
}

fn run_waiting_tasks() {
    if PEERS.with_borrow(|peers| peers.awaited.is_empty()) {
        PEERS.with_borrow_mut(|peers| std::mem::take(&mut peers.waiting)).into_iter().for_each(|task| task());
    }
}

fn on_message(event: &MessageEvent) {
    let origin = event.origin();
    if !event.is_trusted() || origin == page::origin() {
        return;
    }
    let envelope: Envelope = event.data().unchecked_into();
    let Some(message) = Message::open(&envelope) else { return };
    // The page's own listeners expect only its own messages.
    event.stop_immediate_propagation();
    let Some(document_id) = envelope.sender().as_f64().filter(|_| origin != origin::OPAQUE) else { return };
    if let Message::Goodbye = message {
        // A document that is gone is no longer the event's source.
        return forget(&|peer| peer.origin == origin && peer.document_id == document_id);
    }
    if let Some(window) = event.source() {
        receive(message, Peer { window: window.unchecked_into(), origin, document_id });
    }
}

fn receive(message: Message, peer: Peer) {
    if !known().contains(&peer) {
        if !frames::is_in_this_page(&peer.window) || !frames::may_use_tools(&peer.window, &frames::embedded()) {
            return;
        }
        meet(&peer);
    }
    match message.for_other_origin() {
        Some(Message::Tools(texts)) => keep_tools(&peer, texts),
        Some(Message::ToolChange) | None => {}
        Some(message) => messages::receive(message, Address::OtherOrigin(peer)),
    }
}

/// Sends a new peer our tools, which makes it send us its own.
fn meet(peer: &Peer) {
    forget(&|earlier| earlier.window == peer.window);
    PEERS.with_borrow_mut(|peers| peers.known.push((peer.clone(), Vec::new())));
    SAY_GOODBYE.with(|listener| events::listen(&page::window(), "pagehide", listener));
    peer.send_tools();
    await_tools(peer.window.clone());
}

fn keep_tools(peer: &Peer, texts: Vec<JsValue>) {
    let has_changed = PEERS.with_borrow_mut(|peers| {
        let kept = peers.known.iter_mut().find(|(known, _)| known == peer);
        kept.is_some_and(|(_, kept)| std::mem::replace(kept, texts.clone()) != texts)
    });
    stop_awaiting(&peer.window);
    if has_changed {
        page::fire("Event", "toolchange", None);
    }
}

/// Forgets the peers whose frames have been removed.
pub fn forget_closed() {
    forget(&|peer| frames::is_closed(&peer.window));
}

fn forget(is_gone: &dyn Fn(&Peer) -> bool) {
    for gone in known().into_iter().filter(is_gone) {
        PEERS.with_borrow_mut(|peers| peers.known.retain(|(peer, _)| *peer != gone));
        outgoing::fail_calls_to(&Address::OtherOrigin(gone));
        listing::tell_listeners();
    }
}
