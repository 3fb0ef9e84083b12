//! The DOM, reached through prototypes: a form's controls hide its members, and frameworks hide a control's.

use js_sys::{Array, JsString, Object, Reflect};
use wasm_bindgen::prelude::*;
use web_sys::{Event, EventInit};

use crate::{js, page};

#[wasm_bindgen]
extern "C" {
    /// A form control or an `<option>`. It may have been made in another frame, so it is never cast by its class.
    #[derive(Clone, PartialEq)]
    pub type Control;
    #[wasm_bindgen(method, getter, js_name = "type")]
    pub fn kind(this: &Control) -> JsValue;
    #[wasm_bindgen(method, setter, js_name = "type")]
    pub fn set_kind(this: &Control, kind: &str);
    #[wasm_bindgen(method, getter)]
    pub fn value(this: &Control) -> JsValue;
    #[wasm_bindgen(method, setter)]
    pub fn set_value(this: &Control, value: &JsValue);
    #[wasm_bindgen(method, setter, js_name = defaultValue)]
    pub fn set_default_value(this: &Control, value: &str);
    #[wasm_bindgen(method, getter, js_name = valueAsNumber)]
    pub fn value_as_number(this: &Control) -> JsValue;
    #[wasm_bindgen(method, getter)]
    pub fn checked(this: &Control) -> bool;
    #[wasm_bindgen(method, getter)]
    pub fn selected(this: &Control) -> bool;
    #[wasm_bindgen(method, getter, js_name = selectedIndex)]
    pub fn selected_index(this: &Control) -> i32;
    #[wasm_bindgen(method, getter)]
    pub fn options(this: &Control) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = textContent)]
    pub fn text_content(this: &Control) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = validationMessage)]
    pub fn validation_message(this: &Control) -> JsValue;
    #[wasm_bindgen(method, js_name = cloneNode)]
    pub fn clone_node(this: &Control) -> Control;
    #[wasm_bindgen(method, catch)]
    pub fn focus(this: &Control) -> Result<(), JsValue>;

    /// Any node. A form's control or a custom element may hide these members with anything.
    type Node;
    #[wasm_bindgen(method, getter, catch)]
    fn form(this: &Node) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter, catch)]
    fn labels(this: &Node) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter, catch, js_name = shadowRoot)]
    fn shadow_root(this: &Node) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, getter, js_name = localName)]
    fn local_name(this: &Node) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = nodeName)]
    fn node_name(this: &Node) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = childNodes)]
    fn child_nodes(this: &Node) -> JsValue;
    #[wasm_bindgen(method, getter, js_name = parentElement)]
    fn parent_element(this: &Node) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn data(this: &Node) -> JsValue;
    #[wasm_bindgen(method, catch, js_name = querySelectorAll)]
    fn query_all(this: &Node, selector: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_namespace = ["Element", "prototype", "getAttribute"], js_name = call, catch)]
    fn try_attribute(element: &JsValue, name: &str) -> Result<Option<JsString>, JsValue>;
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "matches"], js_name = call, catch)]
    fn try_matches(element: &JsValue, selector: &str) -> Result<bool, JsValue>;
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "closest"], js_name = call, catch)]
    fn try_closest(element: &JsValue, selector: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = ["Element", "prototype", "querySelectorAll"], js_name = call, catch)]
    fn try_descendants(element: &JsValue, selector: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_namespace = ["Node", "prototype", "getRootNode"], js_name = call)]
    pub fn root_of(node: &JsValue) -> JsValue;
    #[wasm_bindgen(js_namespace = ["Node", "prototype", "contains"], js_name = call)]
    pub fn contains(node: &JsValue, other: &JsValue) -> bool;
    #[wasm_bindgen(js_namespace = ["HTMLFormElement", "prototype", "requestSubmit"], js_name = call, catch)]
    pub fn request_submit(form: &JsValue, button: Option<&Control>) -> Result<(), JsValue>;
}

/// The items of a `NodeList` or a collection, as they are now.
pub fn items(list: &JsValue) -> Vec<JsValue> {
    if list.is_object() { Array::from(list).to_vec() } else { Vec::new() }
}

/// `form[name]`, even if a control is called `name`.
pub fn form_member(form: &JsValue, name: &str) -> JsValue {
    js::get_as(&js::prototype("HTMLFormElement"), name, form).unwrap_or_default()
}

pub fn attribute(element: &JsValue, name: &str) -> Option<JsString> {
    try_attribute(element, name).ok().flatten()
}

/// An attribute that is not empty.
pub fn filled_attribute(element: &JsValue, name: &str) -> Option<JsString> {
    attribute(element, name).filter(|text| text.length() > 0)
}

/// An attribute's text, or nothing.
pub fn attribute_text(element: &JsValue, name: &str) -> String {
    attribute(element, name).map(String::from).unwrap_or_default()
}

pub fn is_element(node: &JsValue) -> bool {
    // A form's control can hide this member, but is truthy too.
    node.is_object() && node.unchecked_ref::<Node>().local_name().is_truthy()
}

pub fn matches(node: &JsValue, selector: &str) -> bool {
    is_element(node) && try_matches(node, selector).unwrap_or(false)
}

pub fn closest(node: &JsValue, selector: &str) -> Option<JsValue> {
    js::present(is_element(node).then(|| try_closest(node, selector).ok())??)
}

pub fn parent_of(control: &JsValue) -> JsValue {
    control.unchecked_ref::<Node>().parent_element()
}

/// The elements inside an element that match `selector`.
pub fn descendants(element: &JsValue, selector: &str) -> Vec<JsValue> {
    items(&try_descendants(element, selector).unwrap_or_default())
}

/// The elements of a document or a shadow root that match `selector`.
pub fn search(tree: &JsValue, selector: &str) -> Vec<JsValue> {
    items(&tree.unchecked_ref::<Node>().query_all(selector).unwrap_or_default())
}

/// The form that owns a control.
pub fn form_of(control: &JsValue) -> JsValue {
    control.unchecked_ref::<Node>().form().unwrap_or_default()
}

pub fn is_shadow_root(node: &JsValue) -> bool {
    node.is_instance_of::<web_sys::ShadowRoot>()
}

/// The open shadow roots in a document or a shadow root, at any depth.
pub fn open_shadow_roots(tree: &JsValue) -> Vec<JsValue> {
    let mut roots = Vec::new();
    // No selector finds the hosts, but these common elements cannot be one.
    for element in search(tree, ":not(a,b,i,br,li,tr,td,img,input,label,option,button,svg,path)") {
        if let Some(root) = element.unchecked_ref::<Node>().shadow_root().ok().filter(is_shadow_root) {
            roots.push(root.clone());
            roots.extend(open_shadow_roots(&root));
        }
    }
    roots
}

/// The form's controls that match `selector`. `form.elements` leaves image buttons out; this does not.
pub fn controls(form: &JsValue, selector: &str) -> Vec<JsValue> {
    search(&root_of(form), selector).into_iter().filter(|control| form_of(control) == *form).collect()
}

pub fn is_submit_button(control: &JsValue) -> bool {
    let kind = || control.unchecked_ref::<Control>().kind();
    matches(control, "button:enabled,input:enabled") && (kind() == "submit" || kind() == "image")
}

/// The form's first submit button that is not disabled.
pub fn submit_button(form: &JsValue) -> Option<Control> {
    controls(form, "button,[type=submit],[type=image]").into_iter().find(is_submit_button).map(JsCast::unchecked_into)
}

/// Strips ASCII white space; `str::trim` would take no-break spaces too.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|character| matches!(character, '\t'..='\r' | ' '))
}

impl Control {
    /// Sets a property past the setter that React puts on a control, so that React takes the change for a user's.
    pub fn assign(&self, property: &str, value: &JsValue) {
        _ = Reflect::set_with_receiver(&Object::get_prototype_of(self), &property.into(), value, self);
    }

    pub fn fire(&self, event: &str) {
        let init = EventInit::new();
        init.set_bubbles(true);
        init.set_composed(event == "input");
        if let Ok(event) = Event::new_with_event_init_dict(event, &init) {
            _ = page::dispatch(self, &event);
        }
    }

    /// The text of its labels, without that of the controls inside them.
    pub fn label_text(&self) -> Option<JsString> {
        let labels = items(&self.unchecked_ref::<Node>().labels().unwrap_or_default());
        let texts: Vec<_> = labels.iter().map(|label| trim(&own_text(label.unchecked_ref())).to_owned()).collect();
        Some(texts.join("; ")).filter(|text| !text.is_empty()).map(JsString::from)
    }
}

fn own_text(node: &Node) -> String {
    let text_of = |child: JsValue| {
        let child: Node = child.unchecked_into();
        if child.node_name() == "#text" {
            child.data().as_string().unwrap_or_default()
        } else if child.labels().is_ok_and(|labels| labels.is_truthy()) {
            String::new()
        } else {
            own_text(&child)
        }
    };
    items(&node.child_nodes()).into_iter().map(text_of).collect()
}
