//! Finds tool forms, and notices their changes, in the document and in shadow roots.
//!
//! A `MutationObserver` costs the page a record for each mutation. So a busy tree without tool forms is left alone
//! for a moment at a time, and searched once afterwards.

use super::{Form, Forms, dom, forms};
use crate::js::{self, Fallible, Invocation, ToJs, Value, args, record};
use crate::page::page;

const TOOL_FORM: &str = "form[toolname]";
const CONTROL: &str = "input,select,textarea,button,fieldset,output";
const ATTRIBUTES: &str = "toolname tooldescription tooltitle toolautosubmit toolparamdescription name type form \
    required disabled readonly multiple pattern min max step value aria-description autocomplete";

/// Past this many records, one search of the tree is cheaper than a look at each.
const MANY_RECORDS: u32 = 100;
/// A tree is busy when it makes this many records within `REST_MS`, and then rests for as long.
const BUSY_RECORDS: f64 = 500.0;
const REST_MS: f64 = 100.0;

record! {
    /// The observer of one tree.
    Watch {
        root / set_root: Value,
        observer / set_observer: Value,
        options / set_options: Value,
        resting / set_resting: bool,
        /// How many records have come since `since`.
        records / set_records: f64,
        since / set_since: f64,
    }
}

pub fn install(forms: Forms) {
    let filter = ATTRIBUTES.to_js().call1("split", " ");
    let options = js::object().set("subtree", true).set("childList", true).set("attributeFilter", filter);
    let watch = Watch::new(page().document(), options);
    forms.set_watch(watch);
    watch.resume();
    js::patch(js::prototype("Element"), "attachShadow", attach_shadow);
    // Roots that are there already, and those that the parser makes from templates, pass no patch.
    find_open_roots(watch, js::undefined());
    js::listen(watch.root(), "DOMContentLoaded", js::reaction(watch, find_open_roots));
}

/// Inside a tool form, any attribute of a control makes the browser read the definition again.
pub fn watch_all_attributes(form: Value) {
    let options = js::object().set("subtree", true).set("attributes", true);
    forms().watch().observer().call("observe", &[form, options]);
}

fn attach_shadow(invocation: &Invocation) -> Fallible {
    let root = invocation.forward()?;
    watch_shadow_root(root);
    Ok(root)
}

fn watch_shadow_root(root: Value) {
    // The map of forms doubles as the mark of a root that is watched.
    let known = forms().known();
    if !known.has(root) {
        known.call("set", args![root, js::null()]);
        Watch::new(root, forms().watch().options()).resume();
    }
}

fn find_open_roots(watch: Watch, _: Value) {
    fn search(tree: Value) {
        for element in tree.call1("querySelectorAll", "*").items() {
            if let Some(root) = element.get("shadowRoot").present().filter(|root| dom::is_shadow_root(*root)) {
                watch_shadow_root(root);
                search(root);
            }
        }
    }
    search(watch.root());
    catch_up();
}

/// Deals now with the document's mutations that its observer has not reported yet.
pub fn catch_up() {
    let Some(watch) = page().forms().map(Forms::watch) else { return };
    if watch.resting() {
        watch.resume();
        return super::settle();
    }
    let records = watch.observer().call("takeRecords", &[]);
    if records.length() > 0 {
        watch.read(records);
    }
}

impl Watch {
    fn new(root: Value, options: Value) -> Self {
        let watch = Self(js::object()).set_root(root).set_options(options);
        let on_records = js::reaction(watch, |watch, records| {
            watch.read(records);
            watch.rest_if_busy(records.length());
        });
        watch.set_observer(js::new("MutationObserver", &[on_records]))
    }

    fn resume(self) {
        self.set_resting(false).observer().call("observe", &[self.root(), self.options()]);
        if self.search() {
            super::review();
        }
    }

    /// Follows every tool form in the tree, and says whether there is one.
    fn search(self) -> bool {
        let found = self.root().call1("querySelectorAll", TOOL_FORM);
        found.items().map(Form::follow).count() > 0
    }

    fn read(self, records: Value) {
        if records.length() > MANY_RECORDS {
            self.search();
        } else {
            records.items().for_each(read_record);
        }
        super::review();
    }

    fn rest_if_busy(self, records: u32) {
        let now = js::global("performance").call("now", &[]).number().unwrap_or(0.0);
        if now - self.since() > REST_MS {
            self.set_since(now).set_records(0.0);
        }
        self.set_records(self.records() + f64::from(records));
        if self.records() < BUSY_RECORDS || super::any() {
            return;
        }
        self.set_resting(true).observer().call("disconnect", &[]);
        let wake = js::reaction(self, |watch, _| {
            if watch.resting() {
                watch.resume();
            }
        });
        js::window().call("setTimeout", args![wake, REST_MS]);
    }
}

fn contains(node: Value, selector: &'static str) -> bool {
    dom::is(node, selector) || dom::form_method(node, "querySelector", args![selector]).truthy()
}

fn is_element(node: Value) -> bool {
    // A form's control can hide any member, but is truthy too.
    node.get("localName").truthy()
}

fn mark_stale(element: Value) {
    if let Some(form) = Form::of(element) {
        form.set_stale(true);
    }
}

fn mark_all_stale() {
    super::each(|form| _ = form.set_stale(true));
}

fn read_record(record: Value) {
    let target = record.get("target");
    if let Some(attribute) = record.get("attributeName").present() {
        if dom::is(target, TOOL_FORM) && attribute.matches("^tool") {
            Form::follow(target);
        } else if attribute.is("form") {
            mark_all_stale();
        } else if dom::is(target, CONTROL) {
            mark_stale(target.get("form"));
        }
        return;
    }
    let had_forms = super::any();
    for node in record.get("addedNodes").items().filter(|node| is_element(*node)) {
        // A form that is a tool already has been moved, which registers it anew.
        if dom::is(node, TOOL_FORM) {
            Form::follow(node).retire();
        }
        for element in dom::form_method(node, "querySelectorAll", args![TOOL_FORM]).items() {
            Form::follow(element).retire();
        }
    }
    if !had_forms {
        return;
    }
    // The browser misses a script's changes to options, but has all of those in the markup.
    if page().document().get("readyState").is("loading") {
        mark_stale(dom::closest(target, "select").or(js::object()).get("form"));
    }
    for &list in &["addedNodes", "removedNodes"] {
        for node in record.get(list).items().filter(|node| is_element(*node) && contains(*node, CONTROL)) {
            if contains(node, "[form]") {
                mark_all_stale();
            }
            mark_stale(dom::closest(target, "form"));
        }
    }
}
