//! The polyfill's hub, as `js/contracts/hub.ts` describes it: the page's tools, their calls, and word of both.

use std::any::Any;
use std::rc::Rc;

use js_sys::{Array, Function, JsString, Object, Promise};
pub use machvive_model::hub::{CallEnding, HubStatus, UnreachableFrame, UnreachableReason};
use machvive_model::{Caller, Descriptor};
use serde_wasm_bindgen::from_value;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Element, Window};

use crate::names::Names;

#[wasm_bindgen]
extern "C" {
    /// The way to the page's tools, on any registry.
    #[derive(Clone)]
    pub type Hub;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Hub) -> String;
    /// Whether a promise given to `waitForToolsUntil` is pending. [`Hub::watch_tools`] tells of a change.
    #[wasm_bindgen(method, getter, js_name = expectsTools)]
    pub fn expects_tools(this: &Hub) -> bool;
    #[wasm_bindgen(method)]
    fn observe(this: &Hub, observer: &JsValue) -> Function;
    #[wasm_bindgen(method, js_name = onToolsChanged)]
    fn on_tools_changed(this: &Hub, listener: &JsValue) -> Function;
    #[wasm_bindgen(method, js_name = listTools)]
    fn list_tools(this: &Hub) -> Promise;
    #[wasm_bindgen(method, js_name = unreachableFrames)]
    fn list_unreachable_frames(this: &Hub) -> Promise;
    #[wasm_bindgen(method)]
    fn invoke(this: &Hub, tool: &JsValue, params: &JsValue, caller: &str, signal: &AbortSignal) -> Promise;
    /// `navigator.modelContext.callTool`, with the caller that the log should show.
    #[wasm_bindgen(method, js_name = callTool)]
    pub fn call_tool(this: &Hub, name: &str, params: &JsValue, caller: &str) -> Promise;

    /// One registration. Values are equal when they stand for the same one.
    #[derive(Clone, Debug, PartialEq)]
    pub type Registration;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Registration) -> String;
    /// The JSON text of its [`Descriptor`].
    #[wasm_bindgen(method, getter = descriptor)]
    pub fn descriptor_json(this: &Registration) -> String;
    /// For a form: the names of its inputs that hold a password, a card or a one-time code.
    #[wasm_bindgen(method, getter = secretParams)]
    pub fn secret_params(this: &Registration) -> Option<Vec<String>>;
    /// For a form: how many controls it needs that have no name.
    #[wasm_bindgen(method, getter = unnamedControls)]
    pub fn unnamed_controls(this: &Registration) -> Option<u32>;

    /// A tool that the page can call.
    #[derive(Clone, Debug)]
    pub type ListedTool;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &ListedTool) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn title(this: &ListedTool) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn description(this: &ListedTool) -> String;
    /// The JSON text of its [`Descriptor`].
    #[wasm_bindgen(method, getter = descriptor)]
    pub fn descriptor_json(this: &ListedTool) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &ListedTool) -> String;
    /// The window that holds the tool. It may be of another origin, and then has nothing to read.
    #[wasm_bindgen(method, getter)]
    pub fn window(this: &ListedTool) -> Window;
    /// For another frame's tool: that frame's path, or its origin where that is not ours.
    #[wasm_bindgen(method, getter)]
    pub fn frame(this: &ListedTool) -> Option<String>;
    /// `None` for a tool that we could not wrap, and for one of another origin.
    #[wasm_bindgen(method, getter)]
    pub fn registration(this: &ListedTool) -> Option<Registration>;

    /// How a call made by [`Hub::run`] ended.
    #[derive(Clone, Debug)]
    pub type Outcome;
    #[wasm_bindgen(method, getter = ending)]
    fn ending_name(this: &Outcome) -> JsValue;
    /// The result, the error or the reason, as [`Outcome::ending`] says.
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Outcome) -> JsValue;
    /// Exactly what an agent receives. `None` after a failure, and where the agent gets `null`.
    #[wasm_bindgen(method, getter)]
    pub fn text(this: &Outcome) -> Option<String>;
    /// How long `execute` took. `None` for a tool that we could not wrap.
    #[wasm_bindgen(method, getter = durationMs)]
    pub fn duration_ms(this: &Outcome) -> Option<f64>;
    /// The number that this page's observers got, if they saw the call start.
    #[wasm_bindgen(method, getter)]
    pub fn call(this: &Outcome) -> Option<CallNumber>;

    type Callbacks;
    #[wasm_bindgen(method, setter)]
    fn set_registered(this: &Callbacks, callback: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_unregistered(this: &Callbacks, callback: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_refused(this: &Callbacks, callback: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_started(this: &Callbacks, callback: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_waiting(this: &Callbacks, callback: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_ended(this: &Callbacks, callback: &JsValue);
    #[wasm_bindgen(method, setter)]
    fn set_seen(this: &Callbacks, callback: &JsValue);
}

/// Counts the calls of one document, from 1.
pub type CallNumber = u32;

/// A call whose tool is about to run.
pub struct CallStart {
    pub call: CallNumber,
    pub tool: Registration,
    pub params: JsValue,
    pub caller: Caller,
    /// The params' JSON text, where the registry has it already.
    pub text: Option<JsString>,
}

/// A call that is over.
pub struct CallEnd {
    pub call: CallNumber,
    pub ending: CallEnding,
    pub value: JsValue,
    /// An object result's JSON text, where the registry needed it. Serialising again would run the page's getters twice.
    pub text: Option<JsString>,
}

/// Hears of registrations and calls in this document. A method may be entered again while it runs the page's code.
pub trait Observer: 'static {
    /// Also told, at once, of each tool that is registered already.
    fn registered(&self, _tool: Registration) {}
    fn unregistered(&self, _tool: Registration) {}
    /// Also told, at once, of the latest refusals so far.
    fn refused(&self, _name: String, _reason: String) {}
    fn started(&self, _start: CallStart) {}
    /// A call has filled `form`, and waits for a person to submit it. The wait lasts until [`Self::ended`].
    fn waiting(&self, _call: CallNumber, _form: Element) {}
    /// Once for each start.
    fn ended(&self, _end: CallEnd) {}
    /// A tool ran that was registered before any script of ours.
    fn seen(&self, _name: String) {}
}

impl Hub {
    /// Whose registry holds the tools, or why there is none.
    pub fn registry(&self) -> HubStatus {
        from_value(self.status().into()).unwrap_or(HubStatus::Blocked)
    }

    /// Every tool that the page can call, sorted by name, those that frames of other origins expose to it included.
    pub async fn tools(&self) -> Vec<ListedTool> {
        let listed = JsFuture::from(self.list_tools()).await.map(Array::unchecked_from_js).unwrap_or_default();
        listed.into_iter().map(JsCast::unchecked_into).collect()
    }

    /// The frames of other origins from which [`Self::tools`] has nothing.
    pub async fn unreachable_frames(&self) -> Vec<UnreachableFrame> {
        let frames = JsFuture::from(self.list_unreachable_frames()).await;
        frames.ok().and_then(|frames| from_value(frames).ok()).unwrap_or_default()
    }

    /// Runs a tool through the registry, as an agent would. The call is sent at once, before the future is polled.
    pub fn run(
        &self,
        tool: &ListedTool,
        params: &JsValue,
        caller: Caller,
        signal: &AbortSignal,
    ) -> impl Future<Output = Outcome> + use<> {
        let outcome = JsFuture::from(self.invoke(tool, params, caller.as_str(), signal));
        async { outcome.await.expect_throw("invoke never rejects").unchecked_into() }
    }

    /// Calls back whenever [`Self::tools`] may have changed.
    pub fn watch_tools(&self, listener: impl Fn() + 'static) -> Subscription {
        let listener = Closure::<dyn Fn()>::new(listener);
        Subscription::new(self.on_tools_changed(listener.as_ref()), Box::new(listener))
    }

    /// Tells `observer` of registrations and calls.
    pub fn watch(&self, observer: Rc<impl Observer>) -> Subscription {
        let (observer, closures) = js_observer(observer);
        Subscription::new(self.observe(&observer), closures)
    }
}

/// `observer` as the object that the hub takes, and the closures that must live for as long as it is used.
pub fn js_observer(observer: Rc<impl Observer>) -> (JsValue, Box<dyn Any>) {
    let it = observer.clone();
    let registered = Closure::<dyn Fn(_)>::new(move |tool| it.registered(tool));
    let it = observer.clone();
    let unregistered = Closure::<dyn Fn(_)>::new(move |tool| it.unregistered(tool));
    let it = observer.clone();
    let refused = Closure::<dyn Fn(_, _)>::new(move |name, reason| it.refused(name, reason));
    let it = observer.clone();
    let callers = Names::new(|name| name.as_string().as_deref().and_then(Caller::from_name).unwrap_or(Caller::Script));
    let started = Closure::<dyn Fn(_, _, _, _, _)>::new(move |call, tool, params, caller, text| {
        it.started(CallStart { call, tool, params, caller: callers.read(caller), text });
    });
    let it = observer.clone();
    let waiting = Closure::<dyn Fn(_, _)>::new(move |call, form| it.waiting(call, form));
    let it = observer.clone();
    let endings = Names::new(read_ending);
    let ended = Closure::<dyn Fn(_, _, _, _)>::new(move |call, ending, value, text| {
        it.ended(CallEnd { call, ending: endings.read(ending), value, text });
    });
    let seen = Closure::<dyn Fn(_)>::new(move |name| observer.seen(name));

    let callbacks: Callbacks = Object::new().unchecked_into();
    callbacks.set_registered(registered.as_ref());
    callbacks.set_unregistered(unregistered.as_ref());
    callbacks.set_refused(refused.as_ref());
    callbacks.set_started(started.as_ref());
    callbacks.set_waiting(waiting.as_ref());
    callbacks.set_ended(ended.as_ref());
    callbacks.set_seen(seen.as_ref());
    let closures = (registered, unregistered, refused, started, waiting, ended, seen);
    (callbacks.into(), Box::new(closures))
}

impl ListedTool {
    /// What the page says about the tool. One whose schemas nest too deeply to read comes without them.
    pub fn descriptor(&self) -> Descriptor {
        Descriptor::from_json(&self.descriptor_json())
    }
}

impl Registration {
    /// As [`ListedTool::descriptor`].
    pub fn descriptor(&self) -> Descriptor {
        Descriptor::from_json(&self.descriptor_json())
    }
}

impl Outcome {
    pub fn ending(&self) -> CallEnding {
        read_ending(self.ending_name())
    }
}

fn read_ending(name: JsValue) -> CallEnding {
    from_value(name).unwrap_or(CallEnding::Threw)
}

/// Holds a callback for as long as JavaScript may call it.
#[must_use = "dropping this unsubscribes"]
pub struct Subscription {
    undo: Function,
    _callback: Box<dyn Any>,
}

impl Subscription {
    /// `undo` is what subscribing `callback` returned.
    pub fn new(undo: Function, callback: Box<dyn Any>) -> Self {
        Self { undo, _callback: callback }
    }
}

impl Drop for Subscription {
    fn drop(&mut self) {
        _ = self.undo.call0(&JsValue::UNDEFINED);
    }
}
