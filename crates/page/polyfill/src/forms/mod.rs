//! Declarative tools: `<form toolname tooldescription>`.
//!
//! Forms are followed on every registry, so that observers know them. Only in ours do we also fill and submit them.

mod calls;
mod dom;
mod fill;
mod infer;
mod params;
mod schema;
mod submission;
mod watch;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use js_sys::{Object, WeakMap, WeakRef};
use serde::Serialize;
use wasm_bindgen::prelude::*;

pub use calls::{release, run};
pub use dom::{matches, open_shadow_roots, search};
pub use infer::{on_activated, on_cancelled};
pub use watch::catch_up;

use crate::definition::Definition;
use crate::js::{self, Js, tasks};
use crate::tools::{self, Tool, ToolKind};
use crate::{observers, page};
use calls::FormCall;
use params::Groups;

/// A `<form>` that is a tool, or is about to be one.
pub struct Form {
    id: u32,
    element: JsValue,
    tool: RefCell<Option<Rc<Tool>>>,
    /// Its definition may have changed.
    is_stale: Cell<bool>,
    /// The call that it is serving.
    call: RefCell<Option<Rc<FormCall>>>,
    inference: infer::Inference,
}

#[derive(Default)]
struct Forms {
    last_id: u32,
    /// By rising id.
    followed: Vec<Rc<Form>>,
    /// Tool forms in shadow roots outside the document. A root reports its changes, but not that its host has come.
    disconnected: Vec<WeakRef>,
}

thread_local! {
    static FORMS: RefCell<Forms> = RefCell::default();
    /// The id that each element was last followed under.
    static IDS: WeakMap = WeakMap::new();
    static IS_UPDATE_DUE: Cell<bool> = const { Cell::new(false) };
}

pub fn install() {
    calls::listen(&page::window());
    submission::install();
    watch::install();
}

/// Whether the page has a tool form, or one that may become a tool unseen.
pub fn any() -> bool {
    FORMS.with_borrow(|forms| !forms.followed.is_empty() || !forms.disconnected.is_empty())
}

fn followed() -> Vec<Rc<Form>> {
    FORMS.with_borrow(|forms| forms.followed.clone())
}

/// Takes out the forms that have left, which is immediate, and plans the update of those that have changed.
fn review() {
    let disconnected = FORMS.with_borrow_mut(|forms| std::mem::take(&mut forms.disconnected));
    for element in disconnected.iter().filter_map(WeakRef::deref) {
        if Form::of(&element).is_none() {
            Form::follow(&element);
        }
    }
    for form in followed() {
        if !form.is_declared() {
            form.forget();
        } else if form.is_stale.get() && !IS_UPDATE_DUE.replace(true) {
            tasks::post(settle);
        }
    }
}

/// Takes out every form that has left by now.
pub fn sweep() {
    catch_up();
    review();
}

/// Brings every form's tool up to date now.
pub fn settle() {
    catch_up();
    IS_UPDATE_DUE.set(false);
    for form in followed() {
        if form.is_stale.get() && form.is_declared() {
            form.update();
        }
    }
}

impl Form {
    fn of(element: &JsValue) -> Option<Rc<Self>> {
        let id = IDS.with(|ids| ids.get(element.unchecked_ref())).as_f64()? as u32;
        FORMS.with_borrow(|forms| {
            Some(forms.followed[forms.followed.binary_search_by_key(&id, |form| form.id).ok()?].clone())
        })
    }

    /// Follows `element`, whose definition is to be read again.
    fn follow(element: &JsValue) -> Rc<Self> {
        let form = Self::of(element).unwrap_or_else(|| Self::add(element));
        form.is_stale.set(true);
        watch::watch_all_attributes(element);
        calls::patch_submit_methods();
        // These events do not leave a shadow root.
        if dom::is_shadow_root(&dom::root_of(element)) {
            calls::listen(&dom::root_of(element));
        }
        form
    }

    fn add(element: &JsValue) -> Rc<Self> {
        FORMS.with_borrow_mut(|forms| {
            forms.last_id += 1;
            IDS.with(|ids| ids.set(element.unchecked_ref(), &forms.last_id.into()));
            let (tool, is_stale, call, inference) = Default::default();
            let form = Rc::new(Self { id: forms.last_id, element: element.clone(), tool, is_stale, call, inference });
            forms.followed.push(form.clone());
            form
        })
    }

    fn forget(self: &Rc<Self>) {
        self.retire();
        let may_return_unseen = self.has_attributes() && dom::is_shadow_root(&dom::root_of(&self.element));
        FORMS.with_borrow_mut(|forms| {
            if let Ok(index) = forms.followed.binary_search_by_key(&self.id, |form| form.id) {
                forms.followed.remove(index);
                forms
                    .disconnected
                    .extend(may_return_unseen.then(|| WeakRef::new(self.element.unchecked_ref::<Object>())));
            }
        });
    }

    fn tool(&self) -> Option<Rc<Tool>> {
        self.tool.borrow().clone()
    }

    fn call(&self) -> Option<Rc<FormCall>> {
        self.call.borrow().clone()
    }

    fn has_attributes(&self) -> bool {
        dom::matches(&self.element, "[toolname][tooldescription]")
    }

    /// Whether it is in our document, with the attributes of a tool.
    pub fn is_declared(&self) -> bool {
        let member = |name| dom::form_member(&self.element, name);
        member("isConnected").is_truthy()
            && member("ownerDocument") == JsValue::from(page::document())
            && self.has_attributes()
    }

    fn submits_itself(&self) -> bool {
        dom::matches(&self.element, "[toolautosubmit]")
    }

    /// Ends its registration, if it has one.
    pub fn retire(&self) {
        let Some(tool) = self.tool.take() else { return };
        self.is_stale.set(true);
        calls::interrupt(self);
        tools::remove(&tool, &JsValue::UNDEFINED);
    }

    fn update(self: &Rc<Self>) {
        let groups = Groups::of(&self.element);
        let tool = Tool::new(&self.definition(&groups), ToolKind::Form(Rc::downgrade(self)));
        let mut secrets = groups.secret_names();
        let current = self.tool().filter(Tool::is_registered).map(|current| current.registration.clone());
        if let Some(current) = current.filter(|current| current.descriptor() == tool.registration.descriptor()) {
            // The schema stays as it is when a password input becomes a text input, and its value stays a secret.
            let earlier = current.secret_params().unwrap_or_default();
            secrets.retain(|name| !earlier.contains(name));
            current.set_secret_params([earlier, secrets].concat());
            current.set_unnamed_controls(groups.unnamed);
            return self.is_stale.set(false);
        }
        self.retire();
        self.is_stale.set(false);
        if let Err(error) = tools::check_name(&tool.name) {
            return observers::refused(&tool.name, &error);
        }
        tool.registration.set_secret_params(secrets);
        tool.registration.set_unnamed_controls(groups.unnamed);
        let tool = Rc::new(tool);
        self.tool.replace(Some(tool.clone()));
        tools::add(&tool);
    }

    fn definition(&self, groups: &Groups) -> Definition {
        #[derive(Serialize)]
        struct FormTraits {
            autosubmit: bool,
        }
        let attribute = |name| dom::attribute(&self.element, name);
        let description = attribute("tooldescription").unwrap_or_else(|| "".into());
        Definition {
            input_schema: schema::of_form(groups),
            form: Some(Js(js::to_js(&FormTraits { autosubmit: self.submits_itself() }))),
            ..Definition::new(dom::attribute_text(&self.element, "toolname"), attribute("tooltitle"), description)
        }
    }
}
