//! The state of one document.
//!
//! All of it lives in JavaScript objects: other frames read it, and the guard still has it after a trap.

use core::cell::Cell;

use crate::forms::Forms;
use crate::js::{self, FromJs, ToJs, Value, args, record};
use crate::registry::Interface;
use crate::tool::Tool;

/// The number changes with the shape of the records, because frames may load different releases.
const PAGE_KEY: &str = "machvive.page.1";

/// Whose registry holds the tools.
#[derive(Clone, Copy, PartialEq)]
pub enum Registry {
    Own,
    Native,
    /// Another polyfill's.
    Foreign,
}

static REGISTRY: js::Local<Cell<Registry>> = js::Local(Cell::new(Registry::Own));

impl Registry {
    /// The registry of this document.
    pub fn current() -> Self {
        REGISTRY.0.get()
    }
}

record! {
    /// What we know about a document.
    Page {
        window / set_window: Value,
        document / set_document: Value,
        origin / set_origin: Value,
        hub / set_hub: Value,
        /// `document.modelContext`, once we are installed.
        context / set_context: Value,
        /// The methods of a registry that is not ours, as they were before we patched them.
        originals / set_originals: Value,
        /// The tools whose calls we can see, by name.
        tools: Value,
        /// The registry's other tools, as last listed.
        others / set_others: Value,
        refresh_due / set_refresh_due: bool,
        /// The listener that asks for a new listing.
        on_change / set_on_change: Value,
        /// Calls that a script has sent through the browser's registry, and that have not come out of it yet.
        expected / set_expected: Value,
        /// The name of the tool whose `toolactivated` is still to come.
        activating / set_activating: Value,
        /// Runs a call that our registry accepted, in this document's own realm.
        deliver / set_deliver: Value,
        observers / set_observers: Value,
        change_listeners / set_change_listeners: Value,
        refusals / set_refusals: Value,
        last_call / set_last_call: f64,
        /// The CLI or an exported test drives this page, and has said so before any script ran.
        replaying / set_replaying: bool,
        warned / set_warned: bool,
        interface / set_interface: Interface,
        forms / set_forms: Option<Forms>,
    }
}

pub fn page() -> Page {
    Page(js::from_guard("page"))
}

impl Page {
    pub fn initialise(self) -> Self {
        let is_file = js::global("location").get("protocol").is("file:");
        self.set_window(js::window())
            .set_document(js::global("document"))
            .set_origin(if is_file { "file://".to_js() } else { js::global("origin") })
            .set_replaying(js::window().at(js::symbol("machvive.replaying")).is(true))
            .set_others(js::array(&[]))
            .set_expected(js::new("Set", &[]))
            .set_observers(js::array(&[]))
            .set_change_listeners(js::new("Set", &[]))
            .set_refusals(js::array(&[]))
    }

    /// Lets the other frames of this origin find the page.
    pub fn publish(self) {
        js::define(self.document(), js::symbol(PAGE_KEY), js::object().set("value", self));
    }

    /// The page in `window`, if it is of our origin and has loaded us.
    pub fn of(window: Value) -> Option<Self> {
        if window.is(js::window()) {
            Some(page())
        } else {
            FromJs::from_js(window.get("document").at(js::symbol(PAGE_KEY)))
        }
    }

    pub fn set_registry(self, registry: Registry) {
        REGISTRY.0.set(registry);
        let status = match registry {
            Registry::Own => "polyfill",
            Registry::Native => "native",
            Registry::Foreign => "foreign",
        };
        self.hub().set("status", status);
    }

    pub fn tool(self, name: Value) -> Option<Tool> {
        FromJs::from_js(self.tools().call1("get", name))
    }

    /// Fires an event of `class` at `document.modelContext`.
    pub fn fire(self, class: &'static str, event: &'static str, tool_name: Value) {
        let event = self.window().get(class).construct(args![event, js::object().set("toolName", tool_name)]).ok();
        js::prototype("EventTarget").get("dispatchEvent").apply(self.context(), args![event]);
    }
}
