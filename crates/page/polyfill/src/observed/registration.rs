//! The page's `registerTool`, on its way to a registry that is not ours.
//!
//! The registry reads the page's own objects, through views that note each value. Two members differ: `execute` is
//! wrapped, and `signal` is one of ours that follows the page's, so that `navigator.modelContext` can unregister too.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use js_sys::{Array, JsString, Map, Object, Reflect};
use machvive_model::ToolName;
use machvive_model::hub::HubStatus;
use wasm_bindgen::prelude::*;
use web_sys::{AbortController, AbortSignal};

use super::{calls, twin};
use crate::definition::{self, Definition};
use crate::guard::{self, Handler, Invocation};
use crate::js::events::{abort_controller, check_signal};
use crate::js::{self, Fallible};
use crate::tools::{self, Tool, ToolKind};
use crate::{forms, idl, navigator, observers, page};

type Replace = Box<dyn Fn(&str, JsValue) -> Fallible>;

/// One of the page's dictionaries, and what the registry has read of it.
struct Reads {
    original: JsValue,
    values: Map,
}

impl Reads {
    fn new(original: JsValue) -> Rc<Self> {
        Rc::new(Self { original, values: Map::new() })
    }

    /// What to give the registry. `replace` has each member that it reads, and gives the value that it gets.
    fn view(self: &Rc<Self>, replace: Replace) -> JsValue {
        if !js::is_object(&self.original) {
            return self.original.clone();
        }
        let reads = self.clone();
        guard::read_through(&self.original, move |key, value| {
            let Some(name) = key.as_string() else { return Ok(value) };
            // The registry would make the same text, and the page's `toString` is to run only once.
            let is_text = matches!(name.as_str(), "name" | "title" | "description") && js::is_object(&value);
            let value = if is_text { js::to_text(&value)?.into() } else { value };
            reads.values.set(&key, &value);
            replace(&name, value)
        })
    }

    /// A member as the registry read it. One that this registry does not know is read without running a getter.
    fn get(&self, key: &str) -> JsValue {
        Some(self.values.get(&key.into()))
            .filter(|it| !it.is_undefined())
            .unwrap_or_else(|| js::peek(&self.original, key))
    }

    fn text(&self, key: &str) -> Option<JsString> {
        Some(self.get(key)).filter(|value| !value.is_undefined()).and_then(|value| js::to_text(&value).ok())
    }
}

/// One call of `registerTool`.
struct Attempt {
    definition: Rc<Reads>,
    annotations: OnceCell<Rc<Reads>>,
    handler: OnceCell<Handler>,
    /// The schemas that the browser has read, each with its JSON text once the browser has asked for that.
    schemas: RefCell<Vec<(String, Option<JsString>)>>,
    signal: OnceCell<AbortSignal>,
    lifetime: AbortController,
    /// Shared with the wrapper around `execute`, which is made first.
    tool: Rc<OnceCell<Rc<Tool>>>,
}

pub fn register_tool(invocation: &Invocation) -> Fallible {
    if !super::is_for_this_document(invocation) {
        return invocation.forward();
    }
    forms::catch_up();
    let attempt = Rc::new(Attempt {
        definition: Reads::new(invocation.argument(0)),
        annotations: OnceCell::new(),
        handler: OnceCell::new(),
        schemas: RefCell::default(),
        signal: OnceCell::new(),
        lifetime: abort_controller(),
        tool: Rc::default(),
    });
    let answer = invocation.forward_with(&attempt.arguments(invocation));
    // The registry has the last word, but `navigator.modelContext` lists a tool at once.
    if answer.is_ok() && attempt.is_likely_accepted() {
        attempt.list();
    }
    super::follow(answer, move |answer| match answer {
        Ok(()) => attempt.list(),
        Err(error) => attempt.refuse(error),
    })
}

impl Attempt {
    fn arguments(self: &Rc<Self>, invocation: &Invocation) -> Array {
        let arguments = Array::from(&invocation.arguments);
        if arguments.length() > 0 {
            let attempt = self.clone();
            arguments.set(0, self.definition.view(Box::new(move |key, value| Ok(attempt.tool_member(key, value)))));
            let options = js::present(invocation.argument(1)).unwrap_or_else(options_without_signal);
            let attempt = self.clone();
            arguments.set(1, Reads::new(options).view(Box::new(move |key, value| Ok(attempt.option(key, value)))));
        }
        arguments
    }

    fn tool_member(self: &Rc<Self>, key: &str, value: JsValue) -> JsValue {
        match key {
            "name" => tools::release_name(&value.as_string().unwrap_or_default()),
            "execute" if value.is_function() => {
                let handler = self.handler.get_or_init(|| tools::new_handler(value.unchecked_ref(), None));
                return calls::wrap(handler, value.unchecked_ref(), self.tool.clone()).into();
            }
            // Another polyfill may keep these objects, and has its own rules for them.
            _ if page::status() == HubStatus::Foreign => {}
            "annotations" => return self.annotations.get_or_init(|| Reads::new(value)).view(Box::new(|_, it| Ok(it))),
            "inputSchema" | "outputSchema" => return self.schema(key, value),
            _ => {}
        }
        value
    }

    /// What the browser gets for a schema, whose text we keep when the browser serialises it.
    fn schema(self: &Rc<Self>, key: &str, schema: JsValue) -> JsValue {
        let (attempt, original, index) = (self.clone(), schema.clone(), self.schemas.borrow().len());
        let to_json = guard::method("toJSON", 0, move |_| {
            let text = js::to_json(&original)?;
            attempt.schemas.borrow_mut()[index].1.clone_from(&text);
            Ok(js::parse_json(&text.into()))
        });
        let Some(twin) = twin::new(&schema, &to_json) else { return schema };
        self.schemas.borrow_mut().push((key.to_owned(), None));
        twin
    }

    fn option(&self, key: &str, value: JsValue) -> JsValue {
        if key != "signal" || !(value.is_undefined() || idl::is_signal(&value)) {
            return value;
        }
        if let Some(signal) = js::present(value) {
            _ = self.signal.set(signal.unchecked_into());
        }
        self.follow_signal();
        self.lifetime.signal().into()
    }

    /// Aborts our signal if the page's has aborted, and says whether either has.
    fn follow_signal(&self) -> bool {
        if let Err(reason) = check_signal(self.signal.get()) {
            self.lifetime.abort_with_reason(&reason);
        }
        self.lifetime.signal().aborted()
    }

    fn name(&self) -> String {
        self.definition.text("name").map(String::from).unwrap_or_default()
    }

    fn is_likely_accepted(&self) -> bool {
        let name = self.name();
        name.parse::<ToolName>().is_ok()
            && tools::find(&name).is_none()
            && self.definition.text("description").is_some_and(|description| description.length() > 0)
            && self.schemas.borrow().iter().all(|(_, text)| text.is_some())
    }

    fn list(&self) {
        let Some(handler) = self.handler.get() else { return };
        if self.follow_signal() || self.tool.get().is_some() {
            return;
        }
        let tool = Rc::new(Tool {
            signal: self.signal.get().cloned(),
            lifetime: Some(self.lifetime.clone()),
            ..Tool::new(&self.definition(), ToolKind::Standard(handler.clone()))
        });
        tools::add(self.tool.get_or_init(|| tool));
        navigator::announce_change();
    }

    fn definition(&self) -> Definition {
        let given = &self.definition;
        let hints = Some(given.get("annotations")).filter(|hints| !hints.is_undefined());
        let hints = hints.map(|hints| self.annotations.get().cloned().unwrap_or_else(|| Reads::new(hints)));
        let description = given.text("description").unwrap_or_else(|| "".into());
        Definition {
            annotations: hints.and_then(|hints| definition::read_annotations(&|hint| Ok(hints.get(hint))).ok()),
            stable_key: definition::stable_key_of(given.get("execute").unchecked_ref()),
            input_schema: self.schema_text("inputSchema"),
            output_schema: self.schema_text("outputSchema"),
            ..Definition::new(self.name(), given.text("title"), description)
        }
    }

    fn schema_text(&self, key: &str) -> Option<JsString> {
        let kept = self.schemas.borrow().iter().find_map(|(name, text)| text.clone().filter(|_| name == key));
        kept.or_else(|| js::to_json(&Some(self.definition.get(key)).filter(js::is_object)?).ok()?)
    }

    fn refuse(&self, error: &JsValue) {
        // A registration that its owner took back was not refused.
        if !self.follow_signal() {
            observers::refused(&self.name(), error);
        }
        if let Some(tool) = self.tool.get() {
            tools::withdraw(tool, error);
        }
    }
}

/// Options that have the key, for a registry that copies them before it reads.
fn options_without_signal() -> JsValue {
    let options = Object::new();
    _ = Reflect::set(&options, &"signal".into(), &JsValue::UNDEFINED);
    options.into()
}
