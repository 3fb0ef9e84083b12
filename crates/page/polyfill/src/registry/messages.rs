//! What the documents of our registry say to each other, and how it reaches them.
//!
//! A frame of our origin is called directly. One of another origin gets a `postMessage`, and is not trusted.

use js_sys::{JsString, Object};
use machvive_model::Caller;
use wasm_bindgen::prelude::*;

use super::{incoming, outgoing, peers};
use crate::call::Request;
use crate::frames::Frame;
use crate::guard::Invocation;
use crate::js::Fallible;
use crate::page;

pub enum Message {
    /// `number` is the caller's for this call.
    Call {
        number: u32,
        request: Request,
    },
    Cancel {
        number: u32,
    },
    Answer {
        number: u32,
        answer: Answer,
    },
    /// To our own origin: fire `toolchange`.
    ToolChange,
    /// To any window of another origin: "I have the polyfill. Have you?" It says nothing else.
    Hello,
    /// To another origin: the JSON text of each descriptor that is exposed to it.
    Tools(Vec<JsValue>),
    /// To another origin: this document is gone.
    Goodbye,
}

/// What a caller gets.
pub enum Answer {
    Text(JsString),
    Null,
    /// The message of an `UnknownError`.
    Failed(String),
}

#[wasm_bindgen]
extern "C" {
    /// A [`Message`] as an object. One from another origin may hold anything, so each member is checked as it is read.
    pub type Envelope;
    /// Which message it is. No page's own message has this member.
    #[wasm_bindgen(method, getter = machviveWebmcp)]
    fn kind(this: &Envelope) -> JsValue;
    #[wasm_bindgen(method, setter = machviveWebmcp)]
    fn set_kind(this: &Envelope, kind: &str);
    /// Tells the sending document from others in the same window.
    #[wasm_bindgen(method, getter)]
    pub fn sender(this: &Envelope) -> JsValue;
    #[wasm_bindgen(method, setter)]
    pub fn set_sender(this: &Envelope, sender: f64);
    #[wasm_bindgen(method, getter)]
    fn number(this: &Envelope) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_number(this: &Envelope, number: u32);
    #[wasm_bindgen(method, getter)]
    fn body(this: &Envelope) -> JsValue;
    #[wasm_bindgen(method, setter)]
    fn set_body(this: &Envelope, body: &JsValue);

    /// A [`Request`] that has not been checked.
    type UncheckedRequest;
    #[wasm_bindgen(method, getter)]
    fn name(this: &UncheckedRequest) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn input(this: &UncheckedRequest) -> JsValue;
}

impl Message {
    pub fn seal(self) -> Envelope {
        let (kind, number, body) = match self {
            Self::Call { number, request } => ("call", number, request.into()),
            Self::Cancel { number } => ("cancel", number, JsValue::NULL),
            Self::Answer { number, answer: Answer::Text(text) } => ("answer", number, text.into()),
            Self::Answer { number, answer: Answer::Null } => ("answer", number, JsValue::NULL),
            Self::Answer { number, answer: Answer::Failed(message) } => ("failure", number, message.into()),
            Self::ToolChange => ("toolchange", 0, JsValue::NULL),
            Self::Hello => ("hello", 0, JsValue::NULL),
            Self::Tools(texts) => ("tools", 0, texts.iter().collect::<js_sys::Array>().into()),
            Self::Goodbye => ("goodbye", 0, JsValue::NULL),
        };
        let envelope: Envelope = Object::new().unchecked_into();
        envelope.set_kind(kind);
        envelope.set_number(number);
        envelope.set_body(&body);
        envelope
    }

    /// `None` for anything that is not one of our messages.
    pub fn open(envelope: &Envelope) -> Option<Self> {
        let kind = envelope.is_object().then(|| envelope.kind().as_string())??;
        let (number, body) = (envelope.number().as_f64()? as u32, envelope.body());
        Some(match kind.as_str() {
            "call" => Self::Call { number, request: body.is_object().then_some(body)?.unchecked_into() },
            "cancel" => Self::Cancel { number },
            "answer" => Self::Answer { number, answer: body.dyn_into().map_or(Answer::Null, Answer::Text) },
            "failure" => Self::Answer { number, answer: Answer::Failed(body.as_string()?) },
            "toolchange" => Self::ToolChange,
            "hello" => Self::Hello,
            "tools" => Self::Tools(body.dyn_into::<js_sys::Array>().ok()?.to_vec()),
            "goodbye" => Self::Goodbye,
            _ => return None,
        })
    }

    /// The message with only what may pass between origins. To a tool, a caller of another origin is an agent.
    pub fn for_other_origin(self) -> Option<Self> {
        let Self::Call { number, request } = self else { return Some(self) };
        let given = request.unchecked_ref::<UncheckedRequest>();
        let request = Request::new(&given.name().as_string()?, Caller::Agent, None);
        request.set_input(Some(given.input().dyn_ref()?));
        Some(Self::Call { number, request })
    }
}

/// A document that has our registry.
#[derive(Clone, PartialEq)]
pub enum Address {
    Here,
    SameOrigin(Frame),
    OtherOrigin(peers::Peer),
}

impl Address {
    pub fn of_frame(frame: Frame) -> Self {
        if page::is_this_window(&frame.window()) { Self::Here } else { Self::SameOrigin(frame) }
    }

    pub fn send(&self, message: Message) {
        match self {
            Self::Here => receive(message, Self::Here),
            Self::SameOrigin(frame) => _ = frame.receive(&message.seal(), &page::window()),
            Self::OtherOrigin(peer) => peer.send(message),
        }
    }
}

/// `Frame.receive`.
pub fn receive_from_frame(invocation: &Invocation) -> Fallible {
    let message = Message::open(invocation.argument(0).unchecked_ref()).filter(|_| page::has_own_registry());
    if let (Some(message), Some(sender)) = (message, Frame::of(invocation.argument(1).unchecked_ref())) {
        receive(message, Address::SameOrigin(sender));
    }
    Ok(JsValue::UNDEFINED)
}

pub fn receive(message: Message, sender: Address) {
    match message {
        Message::Call { number, request } => incoming::run(sender, number, &request),
        Message::Cancel { number } => incoming::cancel(&sender, number),
        Message::Answer { number, answer } => outgoing::settle(&sender, number, answer),
        Message::ToolChange => page::fire("Event", "toolchange", None),
        Message::Hello | Message::Tools(_) | Message::Goodbye => {}
    }
}
