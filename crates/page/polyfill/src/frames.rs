//! The page's other frames: those of our origin that have loaded us, and the `<iframe>`s of other origins.

use js_sys::{Function, Map, Reflect, Symbol};
use machvive_model::hub::UnreachableReason;
use serde::Serialize;
use wasm_bindgen::prelude::*;
use web_sys::{Document, Window};

use crate::call::Request;
use crate::guard::{self, TOOL_RECORDS};
use crate::js::define::{self, Visibility};
use crate::js::{self, Js};
use crate::tools::ToolRecord;
use crate::{forms, observed, origin, page, registry};

/// The number changes with the shape of [`Frame`], because frames may load different releases.
const FRAME_KEY: &str = "machvive.frame.2";

#[wasm_bindgen]
extern "C" {
    /// What a document that has loaded us offers to the others of its origin.
    #[derive(Clone, PartialEq)]
    pub type Frame;
    #[wasm_bindgen(method, getter)]
    pub fn window(this: &Frame) -> Window;
    #[wasm_bindgen(method, getter)]
    pub fn origin(this: &Frame) -> String;
    #[wasm_bindgen(method, getter)]
    fn tools(this: &Frame) -> Map;
    /// In our own registry: takes a `Message` from the window `sender`.
    #[wasm_bindgen(method, catch)]
    pub fn receive(this: &Frame, message: &JsValue, sender: &Window) -> Result<(), JsValue>;
    /// Over another registry: a call is on its way. The result is told, as `(value, isRejected)`, how it was answered.
    #[wasm_bindgen(method, catch)]
    pub fn expect(this: &Frame, request: &Request) -> Result<Option<Function>, JsValue>;

    /// A window of any origin, of whose members the page may have replaced some.
    type AnyWindow;
    #[wasm_bindgen(method, getter, catch)]
    fn document(this: &AnyWindow) -> Result<Option<Document>, JsValue>;
    #[wasm_bindgen(method, getter)]
    fn closed(this: &AnyWindow) -> bool;
    #[wasm_bindgen(method, getter)]
    fn top(this: &AnyWindow) -> Option<Window>;

    type IFrame;
    #[wasm_bindgen(method, getter, js_name = contentWindow)]
    fn content_window(this: &IFrame) -> Option<Window>;
    #[wasm_bindgen(method, getter)]
    fn src(this: &IFrame) -> String;
    #[wasm_bindgen(method, js_name = getAttribute)]
    fn attribute(this: &IFrame, name: &str) -> Option<String>;
}

/// Lets the other frames of this origin find this one.
pub fn publish() {
    #[derive(Serialize)]
    struct Members {
        window: Js<Window>,
        origin: String,
        tools: Js<Map>,
        receive: Js<Function>,
        expect: Js<Function>,
    }
    let frame = Members {
        window: Js(page::window()),
        origin: page::origin(),
        tools: Js(TOOL_RECORDS.with(Map::clone)),
        receive: Js(guard::method("receive", 2, registry::receive_from_frame)),
        expect: Js(guard::method("expect", 1, observed::expect_from_frame)),
    };
    define::value(&page::document(), &Symbol::for_(FRAME_KEY), &js::to_js(&frame), Visibility::Hidden);
}

impl Frame {
    /// The frame in `window`, if it is of our origin and has loaded us.
    pub fn of(window: &Window) -> Option<Self> {
        js::present(js::member(document_of(window)?.as_ref(), &Symbol::for_(FRAME_KEY))).map(JsCast::unchecked_into)
    }

    pub fn tool(&self, name: &str) -> Option<ToolRecord> {
        js::present(self.tools().get(&name.into())).map(JsCast::unchecked_into)
    }

    pub fn all_tools(&self) -> impl Iterator<Item = ToolRecord> + use<> {
        self.tools().values().into_iter().flatten().map(JsCast::unchecked_into)
    }
}

/// `None` for a window of another origin.
pub fn document_of(window: &Window) -> Option<Document> {
    window.unchecked_ref::<AnyWindow>().document().ok().flatten()
}

/// Whether the frame has been removed.
pub fn is_closed(window: &Window) -> bool {
    window.unchecked_ref::<AnyWindow>().closed()
}

fn top(window: &Window) -> Option<Window> {
    window.unchecked_ref::<AnyWindow>().top()
}

/// Whether `window` is one of this tab's frames, and not a pop-up or an opener.
pub fn is_in_this_page(window: &Window) -> bool {
    top(window).is_some_and(|theirs| Some(theirs) == top(&page::window()))
}

/// The page's windows of every origin, in tree order.
pub fn all_windows() -> Vec<Window> {
    let ours = page::window();
    let mut windows = with_descendants(top(&ours).unwrap_or_else(page::window));
    // A frame inside a shadow root is not among its parent's children.
    if !windows.contains(&ours) {
        windows.extend(with_descendants(ours));
    }
    windows
}

/// A window and the frames inside it, in tree order.
pub fn with_descendants(window: Window) -> Vec<Window> {
    let children = (0..).map_while(|index| js::present(Reflect::get_u32(&window, index).ok()?));
    let descendants = children.flat_map(|child| with_descendants(child.unchecked_into()));
    [window.clone()].into_iter().chain(descendants).collect()
}

/// Every frame of our origin that has loaded us, this one included, in tree order.
pub fn same_origin() -> Vec<Frame> {
    all_windows().iter().filter_map(Frame::of).collect()
}

/// An `<iframe>` of another origin, in a document of ours.
pub struct Embedded {
    pub window: Window,
    /// Of its `src`.
    pub origin: String,
    /// What `allow` lists for `tools`: the origins to which the frame may go and keep them, or `*`.
    pub allowed: Vec<String>,
    /// Why it can expose no tools, if its attributes say so.
    pub obstacle: Option<UnreachableReason>,
}

/// It searches for the shadow roots each time: `forms::watch` knows only this document's, and cannot list them.
pub fn embedded() -> Vec<Embedded> {
    let mut frames = Vec::new();
    for document in all_windows().iter().filter_map(document_of).map(JsValue::from) {
        for tree in forms::open_shadow_roots(&document).iter().chain([&document]) {
            let elements = forms::search(tree, "iframe");
            frames.extend(elements.iter().filter_map(|element| element.unchecked_ref::<IFrame>().to_embedded()));
        }
    }
    frames
}

impl IFrame {
    fn to_embedded(&self) -> Option<Embedded> {
        let window = self.content_window().filter(|window| document_of(window).is_none())?;
        let policy = self.attribute("allow").unwrap_or_default();
        let allowed: Option<Vec<String>> = policy.split(';').find_map(|rule| {
            let mut words = rule.split_ascii_whitespace();
            (words.next() == Some("tools") && !rule.contains("'none'")).then(|| words.map(str::to_owned).collect())
        });
        let obstacle = if allowed.is_none() {
            Some(UnreachableReason::NotAllowed)
        } else if self.attribute("sandbox").is_some_and(|flags| !flags.contains("allow-same-origin")) {
            Some(UnreachableReason::Sandboxed)
        } else {
            None
        };
        let origin = origin::of(&self.src()).unwrap_or_else(|| origin::OPAQUE.into());
        Some(Embedded { window, origin, allowed: allowed.unwrap_or_default(), obstacle })
    }
}

/// Whether `window` may use tools, as far as the `<iframe>`s that we can see say.
pub fn may_use_tools(window: &Window, embedded: &[Embedded]) -> bool {
    let mut lineage = std::iter::successors(Some(window.clone()), |child| {
        child.parent().ok().flatten().filter(|parent| parent != child && parent.is_object())
    });
    !lineage.any(|window| embedded.iter().any(|frame| frame.window == window && frame.obstacle.is_some()))
}
