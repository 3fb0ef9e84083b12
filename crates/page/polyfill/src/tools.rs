//! The tools of this document whose calls we can see, on any registry.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use js_sys::{Function, JsString, Map};
use machvive_model::ToolName;
use rustc_hash::FxHashMap;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use crate::definition::Definition;
use crate::forms::Form;
use crate::guard::{Handler, Reply, TOOL_RECORDS};
use crate::js::events::{AbortWatch, check_signal};
use crate::js::{self, Fallible, Js};
use crate::{navigator, observers, page, registry};

#[wasm_bindgen]
extern "C" {
    /// A `Registration` of `js/contracts/hub.ts`.
    #[derive(Clone)]
    pub type Registration;
    #[wasm_bindgen(method, getter)]
    pub fn descriptor(this: &Registration) -> JsString;
    #[wasm_bindgen(method, getter, js_name = secretParams)]
    pub fn secret_params(this: &Registration) -> Option<Vec<String>>;
    #[wasm_bindgen(method, setter, js_name = secretParams)]
    pub fn set_secret_params(this: &Registration, names: Vec<String>);
    #[wasm_bindgen(method, setter, js_name = unnamedControls)]
    pub fn set_unnamed_controls(this: &Registration, count: u32);

    /// A `ToolRecord` of `js/polyfill/tools.ts`: what the guard and other frames know of a tool.
    pub type ToolRecord;
    #[wasm_bindgen(method, getter)]
    pub fn registration(this: &ToolRecord) -> Registration;
    #[wasm_bindgen(method, getter)]
    pub fn handler(this: &ToolRecord) -> Option<Handler>;
}

/// One registration.
pub struct Tool {
    pub name: String,
    pub registration: Registration,
    pub kind: ToolKind,
    /// The origins, other than ours, that may list and call it in our own registry.
    pub exposed_to: Vec<String>,
    /// The page's, whose abort unregisters the tool.
    pub signal: Option<AbortSignal>,
    /// Takes the tool out of a registry that is not ours.
    pub lifetime: Option<AbortController>,
    /// Of our own `registerTool`, which rejects if the tool leaves first.
    pub reply: Cell<Option<Reply>>,
    pub signal_watch: Cell<Option<AbortWatch>>,
}

pub enum ToolKind {
    /// Registered with `document.modelContext`.
    Standard(Handler),
    /// Registered with `navigator.modelContext`.
    Navigator(Handler),
    Form(Weak<Form>),
}

thread_local! {
    static TOOLS: RefCell<FxHashMap<String, Rc<Tool>>> = RefCell::default();
}

/// `definition` is the page's object, for a tool of `navigator.modelContext`.
pub fn new_handler(execute: &Function, definition: Option<&JsValue>) -> Handler {
    #[derive(Serialize)]
    struct Members {
        execute: Js<Function>,
        definition: Option<Js>,
    }
    js::to_js(&Members { execute: Js(execute.clone()), definition: definition.cloned().map(Js) }).unchecked_into()
}

impl Tool {
    pub fn new(definition: &Definition, kind: ToolKind) -> Self {
        #[derive(Serialize)]
        struct Members<'a> {
            name: &'a str,
            descriptor: Js<JsString>,
        }
        let registration = js::to_js(&Members { name: &definition.name, descriptor: Js(definition.to_json()) });
        Self {
            name: definition.name.clone(),
            registration: registration.unchecked_into(),
            kind,
            exposed_to: Vec::new(),
            signal: None,
            lifetime: None,
            reply: Cell::default(),
            signal_watch: Cell::default(),
        }
    }

    pub fn handler(&self) -> Option<&Handler> {
        match &self.kind {
            ToolKind::Standard(handler) | ToolKind::Navigator(handler) => Some(handler),
            ToolKind::Form(_) => None,
        }
    }

    pub fn form(&self) -> Option<Rc<Form>> {
        if let ToolKind::Form(form) = &self.kind { form.upgrade() } else { None }
    }

    pub fn is_registered(self: &Rc<Self>) -> bool {
        find(&self.name).is_some_and(|holder| Rc::ptr_eq(&holder, self))
    }

    fn record(&self) -> JsValue {
        #[derive(Serialize)]
        struct Members {
            registration: Js<Registration>,
            handler: Option<Js<Handler>>,
            signal: Option<Js<AbortSignal>>,
            lifetime: Option<Js<AbortController>>,
        }
        js::to_js(&Members {
            registration: Js(self.registration.clone()),
            handler: self.handler().cloned().map(Js),
            signal: self.signal.clone().map(Js),
            lifetime: self.lifetime.clone().map(Js),
        })
    }
}

pub fn find(name: &str) -> Option<Rc<Tool>> {
    TOOLS.with_borrow(|tools| tools.get(name).cloned())
}

/// The tool of that name, unless it is a form.
pub fn find_script(name: &str) -> Option<Rc<Tool>> {
    find(name).filter(|tool| tool.handler().is_some())
}

pub fn count() -> usize {
    TOOLS.with_borrow(FxHashMap::len)
}

/// In the order of registration.
pub fn all() -> Vec<Rc<Tool>> {
    let names = TOOL_RECORDS.with(Map::keys).into_iter().flatten();
    names.filter_map(|name| find(&name.as_string()?)).collect()
}

/// Fails unless `name` is valid and free.
pub fn check_name(name: &str) -> Fallible<()> {
    release_name(name);
    let problem = match name.parse::<ToolName>() {
        _ if find(name).is_some() => "Duplicate tool name",
        Err(_) => "Invalid tool name",
        Ok(_) => return Ok(()),
    };
    Err(js::dom_error("InvalidStateError", problem))
}

/// Takes out the tool called `name` if it has left and we have not heard: the page's listeners run ahead of ours.
pub fn release_name(name: &str) {
    let Some(holder) = find(name) else { return };
    if let Err(reason) = check_signal(holder.signal.as_ref()) {
        withdraw(&holder, &reason);
    } else if let Some(form) = holder.form().filter(|form| !form.is_declared()) {
        form.retire();
    }
}

/// Lists the tool, in place of any other of its name, and tells the observers.
pub fn add(tool: &Rc<Tool>) {
    if let Some(holder) = find(&tool.name) {
        remove(&holder, &JsValue::UNDEFINED);
    }
    TOOLS.with_borrow_mut(|tools| tools.insert(tool.name.clone(), tool.clone()));
    TOOL_RECORDS.with(|records| records.set(&tool.name.as_str().into(), &tool.record()));
    if let Some(signal) = &tool.signal {
        let watched = tool.clone();
        tool.signal_watch.set(Some(AbortWatch::new(signal, move |reason| withdraw(&watched, &reason))));
    }
    if page::has_own_registry() {
        registry::announce_change(tool);
    }
    observers::registered(&tool.registration);
}

/// Ends a registration, and says whether it had not ended. A `registerTool` that is pending rejects with `reason`.
pub fn remove(tool: &Rc<Tool>, reason: &JsValue) -> bool {
    if !tool.is_registered() {
        return false;
    }
    TOOLS.with_borrow_mut(|tools| tools.remove(&tool.name));
    TOOL_RECORDS.with(|records| records.delete(&tool.name.as_str().into()));
    tool.signal_watch.take();
    if let Some(lifetime) = &tool.lifetime {
        lifetime.abort_with_reason(reason);
    }
    if let Some(reply) = tool.reply.take() {
        reply.reject(reason);
    }
    if page::has_own_registry() {
        registry::announce_change(tool);
    }
    observers::unregistered(&tool.registration);
    true
}

/// As [`remove`], and fires `machvive-webmcp-change`.
pub fn withdraw(tool: &Rc<Tool>, reason: &JsValue) {
    if remove(tool, reason) {
        navigator::announce_change();
    }
}
