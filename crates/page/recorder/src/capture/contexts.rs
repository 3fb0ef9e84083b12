//! What the calls of one tool on one page have in common, worked out once.

use std::cell::RefCell;
use std::rc::Rc;

use machvive_bridge::hub::Registration;
use machvive_log::{Context, content_key};
use machvive_mask::Scope;
use machvive_model::Descriptor;
use rustc_hash::FxHashMap;
use wasm_bindgen::prelude::*;

use crate::masking::with_masker;
use crate::{flow, open_log, visit};

#[wasm_bindgen]
extern "C" {
    type Location;
    #[wasm_bindgen(thread_local_v2, js_name = location)]
    static LOCATION: Location;
    #[wasm_bindgen(method, getter)]
    fn href(this: &Location) -> JsValue;
}

/// What each call of a tool starts with.
#[derive(Clone)]
pub struct ToolContext {
    pub context: Rc<Context>,
    pub scope: Scope,
    pub is_form: bool,
}

struct Known {
    registration: Registration,
    tool: ToolContext,
}

/// The page's URL, masked, while the address and the count of known secrets are these.
#[derive(Default)]
struct Url {
    href: JsValue,
    learnt: usize,
    masked: String,
}

thread_local! {
    static TOOLS: RefCell<FxHashMap<String, Known>> = RefCell::default();
    static URL: RefCell<Url> = RefCell::default();
}

fn with_url<T>(read: impl FnOnce(&str) -> T) -> T {
    let href = LOCATION.with(Location::href);
    URL.with_borrow_mut(|url| {
        let learnt = || with_masker(|masker| masker.learnt());
        if url.href != href || url.learnt != learnt() {
            let masked = flow::mask_address(&href.as_string().unwrap_or_default());
            *url = Url { href, learnt: learnt(), masked };
        }
        read(&url.masked)
    })
}

/// For a call that starts now, in `flow` or in none.
pub fn of(tool: &Registration, flow: &str) -> ToolContext {
    let name = tool.name();
    TOOLS.with_borrow_mut(|tools| {
        if tools.get(&name).is_some_and(|known| known.registration != *tool) {
            tools.remove(&name);
        }
        if !tools.contains_key(&name) {
            for log in open_log::capturing() {
                let is_in_use = |key: &str| tools.values().any(|known| known.tool.context.descriptor == key);
                log.logs_as_they_are().prune_descriptors(is_in_use);
            }
        }
        let known = &mut tools.entry(name).or_insert_with_key(|name| get_to_know(tool, name)).tool;
        on_this_page(&mut known.context);
        if known.context.flow != flow {
            flow.clone_into(&mut Rc::make_mut(&mut known.context).flow);
        }
        known.clone()
    })
}

fn get_to_know(tool: &Registration, name: &str) -> Known {
    let descriptor = with_masker(|masker| masker.mask_descriptor(&tool.descriptor_json()));
    let key = content_key(&descriptor);
    open_log::capturing().for_each(|log| log.logs_as_they_are().descriptors.restore(&key, &descriptor));
    let Descriptor { stable_key, form, .. } = Descriptor::from_json(&descriptor);
    let stable_key = stable_key.unwrap_or_default();
    let context = Context { descriptor: key, stable_key, ..Rc::unwrap_or_clone(by_name_alone(name.to_owned())) };
    let scope = Scope::for_descriptor(&descriptor).with_names(tool.secret_params().unwrap_or_default());
    Known {
        registration: tool.clone(),
        tool: ToolContext { context: Rc::new(context), scope, is_form: form.is_some() },
    }
}

/// Gives `context` the page's URL as it is now, with every known secret masked.
pub fn on_this_page(context: &mut Rc<Context>) {
    with_url(|url| {
        if context.url != url {
            url.clone_into(&mut Rc::make_mut(context).url);
        }
    });
}

pub fn by_name_alone(tool: String) -> Rc<Context> {
    let (url, visit) = (with_url(str::to_owned), visit::id().to_owned());
    Rc::new(Context { tool, url, visit, ..Context::default() })
}

pub fn forget(tool: &Registration) {
    TOOLS.with_borrow_mut(|tools| tools.remove(&tool.name()));
}

/// For a log that starts to capture, and has none of the descriptors.
pub fn forget_all() {
    TOOLS.take();
}
