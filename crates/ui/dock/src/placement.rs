//! Dragging and resizing a floating frame, and remembering where it was left.
//!
//! The style sheet clamps the frame to the viewport, so no stored place or window size can strand it.

use crate::{
    dom::{self, Elements},
    geometry::Geometry,
};
use gloo_events::{EventListener, EventListenerOptions};
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, KeyboardEvent, PointerEvent, Storage};

const KEY_STEP: i32 = 24;

struct Drag {
    edges: String,
    from: (i32, i32),
    start: Geometry,
}

pub struct Placement {
    frame: HtmlElement,
    /// Empty while the dock is inline.
    storage_key: RefCell<String>,
    drag: RefCell<Option<Drag>>,
    moved: Cell<bool>,
}

impl Placement {
    pub fn new(frame: &HtmlElement) -> Rc<Self> {
        Rc::new(Self { frame: frame.clone(), storage_key: RefCell::default(), drag: None.into(), moved: false.into() })
    }

    /// Goes to the place remembered under `name`. An inline dock has none.
    pub fn restore(&self, name: Option<String>) {
        let key = name.map(|name| format!("machvive-webmcp:dock:{name}")).unwrap_or_default();
        if self.storage_key.replace(key.clone()) != key {
            self.apply(storage().and_then(|storage| Geometry::parse(&storage.get_item(&key).ok()??)));
        }
    }

    pub fn listen(self: &Rc<Self>, elements: &Elements) -> impl Iterator<Item = EventListener> + use<> {
        let on = |target: &HtmlElement, kind: &'static str, handle: fn(&Self, &Event)| {
            let placement = Rc::clone(self);
            let options = EventListenerOptions::enable_prevent_default();
            EventListener::new_with_options(target, kind, options, move |event| handle(&placement, event))
        };
        [
            on(&self.frame, "pointerdown", |this, event| _ = this.start_drag(event.unchecked_ref())),
            on(&self.frame, "pointermove", |this, event| this.continue_drag(event.unchecked_ref())),
            on(&self.frame, "lostpointercapture", |this, _| this.end_drag()),
            on(&elements.grip, "keydown", |this, event| this.step(event.unchecked_ref())),
            on(&elements.grip, "click", |this, _| this.put_back()),
            on(&elements.bar, "dblclick", |this, _| this.put_back()),
        ]
        .into_iter()
    }

    fn start_drag(&self, event: &PointerEvent) -> Option<()> {
        if event.button() != 0 || self.storage_key.borrow().is_empty() {
            return None;
        }
        let target: Element = event.target()?.unchecked_into();
        let handle = target.closest(".dock-edge, .dock-bar, button").ok()?.filter(|near| near.local_name() == "div")?;
        event.prevent_default();
        handle.set_pointer_capture(event.pointer_id()).ok()?;
        let edges = handle.get_attribute("data-edge").unwrap_or_default();
        self.drag.replace(Some(Drag { edges, from: (event.client_x(), event.client_y()), start: self.measure() }));
        Some(())
    }

    fn continue_drag(&self, event: &PointerEvent) {
        if let Some(Drag { edges, from, start }) = &*self.drag.borrow() {
            let by = (event.client_x() - from.0, event.client_y() - from.1);
            self.moved.set(true);
            self.apply(Some(start.dragged(edges, by, viewport())));
        }
    }

    fn end_drag(&self) {
        if self.drag.take().is_some() && self.moved.take() {
            self.remember();
        }
    }

    fn step(&self, event: &KeyboardEvent) {
        let by = match event.key().as_str() {
            "ArrowLeft" => (-KEY_STEP, 0),
            "ArrowRight" => (KEY_STEP, 0),
            "ArrowUp" => (0, -KEY_STEP),
            "ArrowDown" => (0, KEY_STEP),
            _ => return,
        };
        event.prevent_default();
        self.apply(Some(self.measure().dragged(if event.shift_key() { "se" } else { "" }, by, viewport())));
        self.remember();
    }

    fn put_back(&self) {
        self.apply(None);
        _ = storage().map(|storage| storage.remove_item(&self.storage_key.borrow()));
    }

    fn remember(&self) {
        _ = storage().map(|storage| storage.set_item(&self.storage_key.borrow(), &self.measure().to_stored()));
    }

    fn measure(&self) -> Geometry {
        let frame = &self.frame;
        let (width, height) = (frame.offset_width(), frame.offset_height());
        Geometry { left: frame.offset_left(), top: frame.offset_top(), width, height }
    }

    fn apply(&self, geometry: Option<Geometry>) {
        dom::set(&self.frame, "data-placed", geometry.map(|_| ""));
        let Some(Geometry { left, top, width, height }) = geometry else { return };
        for (name, pixels) in [("--left", left), ("--top", top), ("--width", width), ("--height", height)] {
            _ = self.frame.style().set_property(name, &format!("{pixels}px"));
        }
    }
}

fn storage() -> Option<Storage> {
    dom::window().local_storage().ok()?
}

fn viewport() -> (i32, i32) {
    let window = dom::window();
    let [width, height] = [window.inner_width(), window.inner_height()].map(|size| size.ok()?.as_f64());
    (width.unwrap_or_default() as i32, height.unwrap_or_default() as i32)
}
