//! Every tool that the page can call, in one form on every registry, and word of each change.

use std::cell::{Cell, RefCell};

use js_sys::{Array, Function, JsString};
use machvive_model::hub::{HubStatus, UnreachableFrame, UnreachableReason};
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Event, Window};

use crate::definition::Described;
use crate::frames::{self, Frame};
use crate::guard::{self, Callback, Invocation};
use crate::js::{self, Fallible, Js, events, tasks};
use crate::observed::frame_origins;
use crate::tools::{self, Registration};
use crate::{forms, navigator, observed, origin, page, registry};

/// A listing takes time for each tool, so a long list is refreshed less often.
const TOOLS_PER_MS_OF_DELAY: usize = 10;

#[wasm_bindgen]
extern "C" {
    /// A `ListedTool` of `js/contracts/hub.ts`.
    pub type ListedTool;
    #[wasm_bindgen(method, getter)]
    pub fn name(this: &ListedTool) -> String;
    #[wasm_bindgen(method, getter)]
    fn descriptor(this: &ListedTool) -> JsString;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &ListedTool) -> String;
    #[wasm_bindgen(method, getter)]
    pub fn window(this: &ListedTool) -> Window;
    /// The very object that the registry listed, which is all that its `executeTool` is sure to take.
    #[wasm_bindgen(method, getter)]
    pub fn handle(this: &ListedTool) -> JsValue;
}

#[derive(Clone, Copy, PartialEq)]
pub enum Reach {
    SameOrigin,
    /// Also the tools that frames of other origins expose to ours.
    Exposed,
}

/// A tool whose handler we do not hold: a form, a frame's tool, or one that is older than our script.
#[derive(Clone, PartialEq)]
pub struct OtherTool {
    pub name: String,
    pub descriptor: JsString,
    pub is_in_this_frame: bool,
}

thread_local! {
    static LISTENERS: RefCell<Vec<Function>> = RefCell::default();
    static OTHER_TOOLS: RefCell<Vec<OtherTool>> = RefCell::default();
    /// The windows of other origins whose tools were last listed. No event says when one is removed.
    static EXPOSING_WINDOWS: RefCell<Vec<Window>> = RefCell::default();
    static IS_REFRESH_DUE: Cell<bool> = const { Cell::new(false) };
    static ON_CHANGE: Function = events::listener(|_| changed());
    static ON_LOAD: Function = events::listener(on_load);
}

/// Follows the registry's changes from now on.
pub fn follow_changes() {
    ON_CHANGE.with(|listener| events::listen(&page::context().into(), "toolchange", listener));
    changed();
}

/// `hub.onToolsChanged`.
pub fn on_tools_changed(invocation: &Invocation) -> Fallible {
    let listener: Function = invocation.argument(0).unchecked_into();
    LISTENERS.with_borrow_mut(|listeners| listeners.push(listener.clone()));
    ON_LOAD.with(|on_load| events::listen(&page::document(), "load", on_load));
    let undo = move |_, _| LISTENERS.with_borrow_mut(|listeners| listeners.retain(|other| *other != listener));
    Ok(Callback::new(undo).into_function().into())
}

pub fn tell_listeners() {
    for listener in LISTENERS.with_borrow(Vec::clone) {
        _ = listener.call0(&JsValue::UNDEFINED);
    }
}

/// A frame that has loaded another document has other tools, and may be out of reach.
fn on_load(event: Event) {
    if forms::matches(&event.target().into(), "iframe") {
        tell_listeners();
    }
}

/// Notices the frames of other origins that have been removed. The document has changed.
pub fn check_frames() {
    registry::forget_closed_peers();
    if EXPOSING_WINDOWS.with_borrow(|windows| windows.iter().any(frames::is_closed)) {
        EXPOSING_WINDOWS.take();
        tell_listeners();
    }
}

fn changed() {
    tell_listeners();
    if !IS_REFRESH_DUE.replace(true) {
        tasks::after_ms((tools::count() / TOOLS_PER_MS_OF_DELAY) as i32, refresh_other_tools);
    }
}

/// As last listed.
pub fn other_tools() -> Vec<OtherTool> {
    OTHER_TOOLS.with_borrow(Vec::clone)
}

fn refresh_other_tools() {
    IS_REFRESH_DUE.set(false);
    // Alone in our own registry, a page has no other tools but its forms.
    if page::has_own_registry() && frames::all_windows().len() == 1 && !forms::any() {
        return set_other_tools(Vec::new());
    }
    // A tool of ours that leaves before the answer comes is no stranger's.
    let names = tools::all().into_iter().filter(|tool| tool.handler().is_some()).map(|tool| tool.name.clone());
    let held: js_sys::Set = js_sys::Set::new(&names.map(JsValue::from).collect::<Array>());
    let is_other = move |tool: &Described| {
        let is_held = held.has(&tool.name()) || tools::find_script(&name_of(tool)).is_some();
        !is_held || !page::is_this_window(&holder_of(tool))
    };
    guard::when_settled(&list_where(Reach::SameOrigin, Box::new(is_other)), |listed| {
        set_other_tools(read_list(listed).map(to_other_tool).collect());
    });
}

fn to_other_tool(tool: ListedTool) -> OtherTool {
    let is_in_this_frame = page::is_this_window(&tool.window());
    if !is_in_this_frame {
        // A frame's tools leave with it, and no `toolchange` says so.
        ON_CHANGE.with(|listener| events::listen(&tool.window(), "pagehide", listener));
    }
    OtherTool { name: tool.name(), descriptor: tool.descriptor(), is_in_this_frame }
}

fn set_other_tools(others: Vec<OtherTool>) {
    if OTHER_TOOLS.replace(others.clone()) != others {
        tell_listeners();
        navigator::announce_change();
    }
}

/// A promise of the [`ListedTool`]s, which never rejects.
pub fn list(reach: Reach) -> JsValue {
    list_where(reach, Box::new(|_| true))
}

/// The tools in what [`list`] resolved to.
pub fn read_list(listed: Fallible) -> impl Iterator<Item = ListedTool> {
    listed.ok().and_then(|listed| listed.dyn_into::<Array>().ok()).into_iter().flatten().map(JsCast::unchecked_into)
}

fn list_where(reach: Reach, is_wanted: Box<dyn Fn(&Described) -> bool>) -> JsValue {
    let listed = match (page::context(), page::has_own_registry(), reach) {
        (None, ..) => Array::new().into(),
        (_, true, Reach::SameOrigin) => registry::same_origin_tools().into(),
        (_, true, Reach::Exposed) => registry::reachable_tools(),
        (_, false, Reach::SameOrigin) => observed::get_tools(Vec::new()),
        (_, false, Reach::Exposed) => observed::get_tools(origins_around()),
    };
    guard::then(&listed, move |listed| {
        forms::settle();
        // A registry that cannot list has at least the tools that we gave it.
        let listed =
            listed.ok().filter(Array::is_array).map_or_else(registry::same_origin_tools, JsCast::unchecked_into);
        let listed = listed.into_iter().filter(JsValue::is_object).map(Described::unchecked_from_js);
        Ok(listed.filter(is_wanted).map(to_listed).collect::<Array>().into())
    })
}

/// The origins of the frames inside and around this one, which a browser wants named before it lists their tools.
fn origins_around() -> Vec<String> {
    let ancestors = js::member(&page::window().location(), &"ancestorOrigins".into());
    let ancestors = js::present(ancestors).map(|list| Array::from(&list)).into_iter().flatten();
    let embedded = frames::embedded().into_iter().filter(|frame| frame.obstacle.is_none());
    let embedded = embedded.flat_map(|frame| [vec![frame.origin], frame.allowed].concat());
    let origins = embedded.filter_map(|url| origin::of(&url)).chain(ancestors.filter_map(|origin| origin.as_string()));
    let origins = origins.chain(frame_origins::learnt());
    origins.filter(|origin| origin::is_trustworthy(origin)).collect()
}

fn name_of(tool: &Described) -> String {
    tool.name().as_string().unwrap_or_default()
}

fn holder_of(tool: &Described) -> Window {
    tool.holder().unwrap_or_else(page::window)
}

fn to_listed(tool: Described) -> JsValue {
    #[derive(Serialize)]
    struct Members {
        name: String,
        title: Js<JsString>,
        description: Js<JsString>,
        descriptor: Js<JsString>,
        origin: String,
        window: Js<Window>,
        frame: Option<String>,
        registration: Option<Js<Registration>>,
        handle: Js<Described>,
    }
    let (name, window) = (name_of(&tool), holder_of(&tool));
    let origin = tool.origin().as_string().unwrap_or_else(page::origin);
    let record = Frame::of(&window).and_then(|frame| frame.tool(&name));
    let descriptor = match &record {
        Some(record) if record.handler().is_some() => record.registration().descriptor(),
        // Of a form, the registry's schema is the one that agents see.
        _ => {
            let ours = record.as_ref().and_then(|record| Described::parse(&record.registration().descriptor()));
            tool.to_definition().with_form_of(ours).to_json()
        }
    };
    let frame = (!page::is_this_window(&window)).then(|| path_of(&window).unwrap_or_else(|| origin.clone()));
    js::to_js(&Members {
        name,
        title: Js(tool.title_text()),
        description: Js(tool.description_text()),
        descriptor: Js(descriptor),
        origin,
        window: Js(window),
        frame,
        registration: record.map(|record| Js(record.registration())),
        handle: Js(tool),
    })
}

/// `None` for a window of another origin, which is then watched for its removal.
fn path_of(window: &Window) -> Option<String> {
    let path = frames::document_of(window).and_then(|_| window.location().pathname().ok());
    if path.is_none() && !EXPOSING_WINDOWS.with_borrow(|windows| windows.contains(window)) {
        EXPOSING_WINDOWS.with_borrow_mut(|windows| windows.push(window.clone()));
    }
    path
}

/// The frames that may use tools, on an origin that no `<iframe>` of ours names.
fn strays(embedded: &[frames::Embedded]) -> impl Iterator<Item = Window> {
    let frames = embedded.iter().filter(|frame| frame.obstacle.is_none());
    frames.flat_map(|frame| {
        let may_be_anywhere = frame.allowed.iter().any(|origin| origin.contains('*'));
        frames::with_descendants(frame.window.clone()).into_iter().skip(usize::from(!may_be_anywhere))
    })
}

/// `hub.unreachableFrames`.
pub fn unreachable_frames(_: &Invocation) -> Fallible {
    let is_elsewhere = |tool: &Described| !page::is_this_window(&holder_of(tool));
    Ok(guard::then(&list_where(Reach::Exposed, Box::new(is_elsewhere)), |listed| {
        let reached: Vec<_> = read_list(listed).map(|tool| tool.window()).collect();
        let embedded = frames::embedded();
        if page::status() == HubStatus::Native {
            strays(&embedded).filter(|window| !reached.contains(window)).for_each(|window| frame_origins::ask(&window));
        }
        let unreached = embedded.into_iter().filter(|frame| !reached.contains(&frame.window));
        let describe = |frame: frames::Embedded| {
            let reason = frame.obstacle.unwrap_or(UnreachableReason::NothingExposed);
            js::to_js(&UnreachableFrame { origin: frame.origin, reason })
        };
        Ok(unreached.map(describe).collect::<Array>().into())
    }))
}
