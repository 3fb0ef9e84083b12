//! Finds tool forms, and notices their changes, in the document and in shadow roots.
//!
//! A `MutationObserver` costs the page a record for each mutation. So a busy tree without tool forms is left alone
//! for a moment at a time, and searched once afterwards.

use std::cell::Cell;

use js_sys::{Array, Function, WeakMap};
use wasm_bindgen::prelude::*;
use web_sys::{MutationObserver, MutationObserverInit, MutationRecord};

use super::{Form, dom};
use crate::guard::{Callback, Invocation};
use crate::js::{self, Fallible, define, events, tasks};
use crate::{listing, page};

const TOOL_FORM: &str = "form[toolname]";
const CONTROL: &str = "input,select,textarea,button,fieldset,output";
const ATTRIBUTES: &str = "toolname tooldescription tooltitle toolautosubmit toolparamdescription name type form \
    required disabled readonly multiple pattern min max step value aria-description autocomplete";

/// Past this many records, one search of the tree is cheaper than a look at each.
const MANY_RECORDS: u32 = 100;
/// The same for the nodes of one record, on a page without tool forms.
const MANY_NODES: u32 = 10;
/// The page is busy when it makes this many records within `REST_MS`. A tree then rests for as long.
const BUSY_RECORDS: u32 = 500;
const REST_MS: i32 = 100;

/// The observer of one tree. Only JavaScript holds that of a shadow root, so that the two are collected together.
#[derive(Clone)]
struct Watch {
    root: JsValue,
    observer: MutationObserver,
}

thread_local! {
    static DOCUMENT_WATCH: Watch = Watch::new(page::document().into());
    static IS_DOCUMENT_RESTING: Cell<bool> = const { Cell::new(false) };
    /// The root of each observer, and the observer of each root.
    static PARTNERS: WeakMap = WeakMap::new();
    static ON_RECORDS: Function = Callback::new(on_records).into_function();
    static OPTIONS: MutationObserverInit = tree_options();
    /// Since when we have counted records, and how many.
    static RECENT_RECORDS: Cell<(f64, u32)> = const { Cell::new((0.0, 0)) };
}

pub fn install() {
    document_watch().resume();
    define::patch(&js::prototype("Element"), "attachShadow", attach_shadow);
    // Roots that are there already, and those that the parser makes from templates, pass no patch.
    find_open_roots();
    events::listen(&page::document(), "DOMContentLoaded", &events::listener(|_| find_open_roots()));
}

fn document_watch() -> Watch {
    DOCUMENT_WATCH.with(Watch::clone)
}

fn tree_options() -> MutationObserverInit {
    let options = MutationObserverInit::new();
    options.set_subtree(true);
    options.set_child_list(true);
    options.set_attribute_filter(&ATTRIBUTES.split_ascii_whitespace().map(JsValue::from).collect::<Array>());
    options
}

/// Inside a tool form, any attribute of a control makes the browser read the definition again.
pub fn watch_all_attributes(form: &JsValue) {
    let options = MutationObserverInit::new();
    options.set_subtree(true);
    options.set_attributes(true);
    _ = document_watch().observer.observe_with_options(form.unchecked_ref(), &options);
}

fn attach_shadow(invocation: &Invocation) -> Fallible {
    invocation.forward().inspect(watch_shadow_root)
}

fn watch_shadow_root(root: &JsValue) {
    if root.is_object() && !PARTNERS.with(|partners| partners.has(root.unchecked_ref())) {
        Watch::new(root.clone()).resume();
    }
}

fn find_open_roots() {
    dom::open_shadow_roots(&page::document()).iter().for_each(watch_shadow_root);
    catch_up();
}

/// Deals now with the document's mutations that its observer has not reported yet.
pub fn catch_up() {
    if page::context().is_none() {
        return;
    }
    let watch = document_watch();
    if IS_DOCUMENT_RESTING.get() {
        watch.resume();
        return super::settle();
    }
    let records = watch.observer.take_records();
    if records.length() > 0 {
        watch.read(&records);
    }
}

fn on_records(records: JsValue, observer: JsValue) {
    let root = PARTNERS.with(|partners| partners.get(observer.unchecked_ref()));
    let (watch, records) = (Watch { root, observer: observer.unchecked_into() }, records.unchecked_into());
    watch.read(&records);
    if is_busy(records.length()) && !super::any() {
        watch.rest();
    }
}

fn is_busy(new_records: u32) -> bool {
    let (now, (since, count)) = (tasks::now_ms(), RECENT_RECORDS.get());
    let recent = if now - since > f64::from(REST_MS) { (now, new_records) } else { (since, count + new_records) };
    RECENT_RECORDS.set(recent);
    recent.1 >= BUSY_RECORDS
}

impl Watch {
    fn new(root: JsValue) -> Self {
        let observer = ON_RECORDS.with(MutationObserver::new).unwrap_throw();
        PARTNERS.with(|partners| partners.set(&observer, &root).set(root.unchecked_ref(), &observer));
        Self { root, observer }
    }

    fn is_document(&self) -> bool {
        self.root == JsValue::from(page::document())
    }

    fn resume(&self) {
        if self.is_document() {
            IS_DOCUMENT_RESTING.set(false);
        }
        _ = OPTIONS.with(|options| self.observer.observe_with_options(self.root.unchecked_ref(), options));
        if self.search() {
            super::review();
        }
    }

    fn rest(self) {
        self.observer.disconnect();
        if self.is_document() {
            IS_DOCUMENT_RESTING.set(true);
        }
        tasks::after_ms(REST_MS, move || {
            if IS_DOCUMENT_RESTING.get() || !self.is_document() {
                self.resume();
                listing::check_frames();
            }
        });
    }

    /// Follows every tool form in the tree, and says whether there is one.
    fn search(&self) -> bool {
        let found = dom::search(&self.root, TOOL_FORM);
        found.iter().for_each(|element| _ = Form::follow(element));
        !found.is_empty()
    }

    fn read(&self, records: &Array) {
        let each = records.iter().map(MutationRecord::unchecked_from_js);
        let adds_many = |record: MutationRecord| record.added_nodes().length() > MANY_NODES;
        if records.length() > MANY_RECORDS || !super::any() && each.clone().any(adds_many) {
            self.search();
        } else {
            each.for_each(|record| read_record(&record));
        }
        super::review();
        listing::check_frames();
    }
}

fn mark_stale(element: &JsValue) {
    if let Some(form) = Form::of(element) {
        form.is_stale.set(true);
    }
}

fn mark_all_stale() {
    super::followed().iter().for_each(|form| form.is_stale.set(true));
}

fn read_record(record: &MutationRecord) {
    let target = record.target().into();
    match record.attribute_name() {
        Some(name) if name.starts_with("tool") && dom::matches(&target, TOOL_FORM) => _ = Form::follow(&target),
        Some(name) if name == "form" => mark_all_stale(),
        Some(_) if dom::matches(&target, CONTROL) => mark_stale(&dom::form_of(&target)),
        Some(_) => {}
        None => read_child_changes(record, &target),
    }
}

/// `node` and the elements inside it, as far as they match `selector`.
fn matching(node: &JsValue, selector: &str) -> Vec<JsValue> {
    if !dom::is_element(node) {
        return Vec::new();
    }
    let itself = dom::matches(node, selector).then(|| node.clone());
    itself.into_iter().chain(dom::descendants(node, selector)).collect()
}

fn read_child_changes(record: &MutationRecord, parent: &JsValue) {
    let (had_forms, added) = (super::any(), dom::items(&record.added_nodes()));
    // A form that is a tool already has been moved, which registers it anew.
    added.iter().flat_map(|node| matching(node, TOOL_FORM)).for_each(|element| Form::follow(&element).retire());
    if !had_forms {
        return;
    }
    // The browser misses a script's changes to options, but has all of those in the markup.
    if let Some(select) = dom::closest(parent, "select").filter(|_| page::document().ready_state() == "loading") {
        mark_stale(&dom::form_of(&select));
    }
    for node in added.iter().chain(&dom::items(&record.removed_nodes())) {
        if !matching(node, CONTROL).is_empty() {
            if !matching(node, "[form]").is_empty() {
                mark_all_stale();
            }
            mark_stale(&dom::closest(parent, "form").unwrap_or_default());
        }
    }
}
