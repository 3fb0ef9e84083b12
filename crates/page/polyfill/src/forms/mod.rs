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

pub use calls::{release, run};
pub use infer::{on_activated, on_cancelled};
pub use params::secret_params;
pub use submission::Submission;
pub use watch::catch_up;

use crate::call::Call;
use crate::js::{self, FromJs, ToJs, Value, record};
use crate::page::{Page, Registry, page};
use crate::tool::Tool;
use crate::{observers, registration, registry};

record! {
    /// What we know about a document's forms.
    Forms {
        /// An element's [`Form`], in a `WeakMap`.
        known / set_known: Value,
        /// A `WeakRef` to each element that is a tool, or may become one unseen, inside a shadow root.
        followed / set_followed: Value,
        update_due / set_update_due: bool,
        watch / set_watch: watch::Watch,
        /// A submit event's [`Submission`], in a `WeakMap`.
        submissions / set_submissions: Value,
        /// The one listener for all the events of forms.
        listener / set_listener: Value,
        patched / set_patched: bool,
    }
}

record! {
    /// A `<form>` that has had a `toolname`.
    Form {
        element / set_element: Value,
        weak / set_weak: Value,
        tool / set_tool: Option<Tool>,
        /// Its definition may have changed.
        stale / set_stale: bool,
        /// The call that it is serving.
        call / set_call: Option<Call>,
        /// The controls that have changed in this task.
        changed / set_changed: Option<Value>,
        /// The params last inferred for an outside agent.
        inferred / set_inferred: Value,
    }
}

fn forms() -> Forms {
    Forms(page().forms().to_js())
}

pub fn install(page: Page) {
    let forms = Forms(js::object()).set_known(js::new("WeakMap", &[])).set_followed(js::new("Set", &[]));
    page.set_forms(Some(forms.set_submissions(js::new("WeakMap", &[]))));
    forms.set_listener(js::reaction(forms, calls::on_event));
    calls::listen(js::window());
    submission::install();
    watch::install(forms);
}

pub fn any() -> bool {
    forms().followed().count("size") > 0
}

fn each(action: fn(Form)) {
    let followed = forms().followed();
    for weak in followed.values() {
        match Form::of(weak.call("deref", &[])) {
            Some(form) => action(form),
            None => _ = followed.call1("delete", weak),
        }
    }
}

/// Takes out the forms that have left, which is immediate, and plans the update of those that have changed.
fn review() {
    each(|form| {
        if form.is_declared() {
            if form.stale() && !forms().update_due() {
                js::post(forms().set_update_due(true), |_, _| settle());
            }
            return;
        }
        form.retire();
        // A shadow root reports its own changes, but not that its host has been connected.
        if !form.has_attributes() || !dom::is_shadow_root(form.root()) {
            forms().followed().call1("delete", form.weak());
        }
    });
}

/// Takes out every form that has left by now.
pub fn sweep() {
    catch_up();
    review();
}

/// Brings every form's tool up to date now.
pub fn settle() {
    catch_up();
    forms().set_update_due(false);
    each(|form| {
        if form.stale() && form.is_declared() {
            form.set_stale(false).update();
        }
    });
}

impl Form {
    fn of(element: Value) -> Option<Self> {
        FromJs::from_js(forms().known().call1("get", element))
    }

    /// Follows `element`, whose definition is to be read again.
    fn follow(element: Value) -> Self {
        let form = Self::of(element).unwrap_or_else(|| {
            let form = Self(js::object()).set_element(element).set_weak(js::new("WeakRef", &[element]));
            forms().known().call("set", &[element, form.0]);
            form
        });
        forms().followed().call1("add", form.weak());
        watch::watch_all_attributes(element);
        calls::patch_submit_methods();
        // These events do not leave a shadow root.
        if dom::is_shadow_root(form.root()) {
            calls::listen(form.root());
        }
        form.set_stale(true)
    }

    fn attribute(self, name: &'static str) -> Value {
        dom::attribute(self.element(), name)
    }

    fn root(self) -> Value {
        dom::form_method(self.element(), "getRootNode", &[])
    }

    fn has_attributes(self) -> bool {
        self.attribute("toolname").is_string() && self.attribute("tooldescription").is_string()
    }

    /// Whether it is in our document, with the attributes of a tool.
    pub fn is_declared(self) -> bool {
        let member = |name| dom::form_member(self.element(), name);
        member("isConnected").truthy() && member("ownerDocument").is(page().document()) && self.has_attributes()
    }

    pub fn submits_itself(self) -> bool {
        self.attribute("toolautosubmit").is_string()
    }

    /// Ends its registration, if it has one.
    pub fn retire(self) {
        let Some(tool) = self.tool() else { return };
        self.set_tool(None).set_stale(true);
        calls::interrupt(self);
        registration::remove(tool, js::undefined());
    }

    fn update(self) {
        let tool = Tool::new()
            .set_form(Some(self))
            .set_name(self.attribute("toolname"))
            .set_title(self.attribute("tooltitle"))
            .set_description(self.attribute("tooldescription"))
            .set_schema(schema::of(self).to_json().ok().to_js());
        if let Some(current) = self.tool().filter(|current| registration::is_registered(*current)) {
            let registration = current.registration();
            if registration.get("descriptor").is(tool.descriptor_text()) {
                // A text input that becomes a password input has the same schema.
                let secrets = registration.get("secretParams").call1("concat", secret_params(self));
                registration.set("secretParams", js::global("Array").call1("from", js::new("Set", &[secrets])));
                return;
            }
        }
        self.retire();
        self.set_stale(false);
        if let Err(error) = registration::check_name(tool.name()) {
            return observers::refuse(tool.name(), error);
        }
        self.set_tool(Some(tool));
        if Registry::current() == Registry::Own {
            registry::confirm(tool);
        }
        registration::admit(tool);
    }
}
