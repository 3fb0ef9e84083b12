//! What a page says about a tool, and the forms in which we pass that on.
//!
//! This is the model's `Descriptor`, held in JavaScript's strings: a schema may be large, and we never look inside it.

use js_sys::{Function, JsString, Symbol};
use machvive_model::Annotations;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::Window;

use crate::js::define::{self, Visibility};
use crate::js::{self, Fallible, Js};

#[wasm_bindgen]
extern "C" {
    /// A tool as any registry lists it, or the value of [`Definition::to_json`]. A registry's may hold anything.
    #[derive(Clone)]
    pub type Described;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn title(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn description(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = inputSchema)]
    fn input_schema(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = outputSchema)]
    fn output_schema(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn annotations(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn form(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn window(this: &Described) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn source(this: &Described) -> JsValue;
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Definition {
    pub name: String,
    pub title: Option<Js<JsString>>,
    pub description: Js<JsString>,
    pub annotations: Option<Annotations>,
    pub stable_key: Option<String>,
    pub form: Option<Js>,
    /// JSON text, as is the next.
    #[serde(skip)]
    pub input_schema: Option<JsString>,
    #[serde(skip)]
    pub output_schema: Option<JsString>,
}

impl Definition {
    pub fn new(name: String, title: Option<JsString>, description: JsString) -> Self {
        let title = title.filter(|title| title.length() > 0).map(|title| Js(title.to_well_formed()));
        let (annotations, stable_key, form, input_schema, output_schema) = Default::default();
        Self { name, title, description: Js(description), annotations, stable_key, form, input_schema, output_schema }
    }

    /// Adds what we know of a form, which no registry lists.
    pub fn with_form_of(self, ours: Option<Described>) -> Self {
        Self { form: ours.map(|ours| Js(ours.form())), ..self }
    }

    /// The JSON text of the model's `Descriptor`.
    pub fn to_json(&self) -> JsString {
        let head = js::to_json(&js::to_js(self)).ok().flatten().unwrap_or_else(|| "{}".into());
        let mut text = head.slice(0, head.length() - 1);
        for (key, schema) in [(r#","inputSchema":"#, &self.input_schema), (r#","outputSchema":"#, &self.output_schema)]
        {
            if let Some(schema) = schema {
                text = text.concat(&key.into()).concat(schema);
            }
        }
        text.concat(&"}".into())
    }
}

/// Where the SDKs leave a tool's `stableKey`, on its `execute`.
pub fn stable_key_symbol() -> Symbol {
    Symbol::for_("machvive.stableKey")
}

pub fn stable_key_of(execute: &Function) -> Option<String> {
    js::member(execute, &stable_key_symbol()).as_string()
}

/// Reads each hint once, in the browser's order.
pub fn read_annotations(hint: &dyn Fn(&str) -> Fallible) -> Fallible<Annotations> {
    Ok(Annotations {
        consequential_hint: hint("consequentialHint")?.is_truthy(),
        debugging: hint("debugging")?.is_truthy(),
        read_only_hint: hint("readOnlyHint")?.is_truthy(),
        untrusted_content_hint: hint("untrustedContentHint")?.is_truthy(),
    })
}

/// The members of a descriptor that the page is given, in the order of `getTools`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PageDescriptor<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    annotations: Option<Js>,
    description: Js,
    #[serde(skip_serializing_if = "Option::is_none")]
    input_schema: Option<Js>,
    name: Js,
    #[serde(skip_serializing_if = "Option::is_none")]
    origin: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_schema: Option<Js>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<Js>,
    #[serde(skip_serializing_if = "Option::is_none")]
    window: Option<Js<Window>>,
}

impl Described {
    /// A fresh copy of the descriptor whose JSON text this is.
    pub fn parse(text: &JsValue) -> Option<Self> {
        let described: Self = js::present(js::parse_json(text))?.unchecked_into();
        (described.name().is_string() && described.description().is_string()).then_some(described)
    }

    /// The window that holds a listed tool, where the registry says so.
    pub fn holder(&self) -> Option<Window> {
        js::present(self.source()).or_else(|| js::present(self.window())).map(JsCast::unchecked_into)
    }

    pub fn title_text(&self) -> JsString {
        self.title().dyn_into().unwrap_or_else(|_| "".into())
    }

    pub fn description_text(&self) -> JsString {
        self.description().dyn_into().unwrap_or_else(|_| "".into())
    }

    /// Reads a listed tool of any generation: schemas may be text, and absent members `null`.
    pub fn to_definition(&self) -> Definition {
        let schema = |value| {
            let value = Some(js::parse_json(&value)).filter(JsValue::is_object).unwrap_or(value);
            js::to_json(&js::present(value)?).ok()?
        };
        let hints = js::present(self.annotations());
        Definition {
            annotations: hints.and_then(|hints| read_annotations(&|hint| Ok(js::member(&hints, &hint.into()))).ok()),
            input_schema: schema(self.input_schema()),
            output_schema: schema(self.output_schema()),
            ..Definition::new(
                self.name().as_string().unwrap_or_default(),
                Some(self.title_text()),
                self.description_text(),
            )
        }
    }

    /// As `navigator.modelContext.tools` has it.
    pub fn to_plain(&self) -> JsValue {
        js::to_js(&self.for_page())
    }

    /// As our own `getTools` gives it.
    pub fn to_registered(&self, origin: &str, window: &Window) -> Self {
        let (plain, title) = (self.for_page(), Some(Js(self.title_text().into())));
        let tool =
            js::to_js(&PageDescriptor { origin: Some(origin), title, window: Some(Js(window.clone())), ..plain });
        // Hidden, since on the browsers that have it, it is a getter that a copy of the tool lacks.
        define::value(&tool, &"source".into(), window, Visibility::Writable);
        tool.unchecked_into()
    }

    fn for_page(&self) -> PageDescriptor<'static> {
        let object = |value: JsValue| value.is_object().then_some(Js(value));
        PageDescriptor {
            annotations: object(self.annotations()),
            description: Js(self.description()),
            input_schema: object(self.input_schema()),
            name: Js(self.name()),
            origin: None,
            output_schema: object(self.output_schema()),
            title: Some(self.title()).filter(JsValue::is_string).map(Js),
            window: None,
        }
    }
}
