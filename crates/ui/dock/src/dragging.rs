//! Moving and resizing the frame, by pointer and by keyboard.

use std::{cell::RefCell, rc::Rc};

use wasm_bindgen::JsCast;
use web_sys::{Element, Event, EventTarget, KeyboardEvent, PointerEvent};

use crate::{
    dock::Dock,
    dom,
    geometry::Rect,
    memory,
    pane::Pane,
    subscriptions::{Listener, Phase},
};

const KEY_STEP: i32 = 24;

struct Dragging {
    dock: Rc<Dock>,
    pane: Rc<Pane>,
    drag: RefCell<Option<Drag>>,
}

#[derive(Clone)]
struct Drag {
    sides: String,
    from: (i32, i32),
    start: Rect,
}

pub fn listen(dock: &Rc<Dock>, pane: &Rc<Pane>) -> [Listener; 6] {
    let dragging = Rc::new(Dragging { dock: Rc::clone(dock), pane: Rc::clone(pane), drag: None.into() });
    let on = |target: &EventTarget, kind, handle: fn(&Dragging, &Event) -> Option<()>| {
        let dragging = Rc::clone(&dragging);
        Listener::new(target, kind, Phase::Bubble, move |event| _ = handle(&dragging, event))
    };
    let (frame, grip) = (&pane.elements.frame, &pane.elements.grip);
    [
        on(frame, "pointerdown", |this, event| this.start(event.dyn_ref()?)),
        on(frame, "pointermove", |this, event| this.follow(event.dyn_ref()?)),
        on(frame, "lostpointercapture", |this, _| this.drag.take().map(|_| memory::keep_layout(this.dock.layout()))),
        // The frame captures the pointer, so it is the target of a click on its title bar.
        on(frame, "dblclick", |this, event| (event.target() == event.current_target()).then(|| this.put_back())?),
        on(grip, "keydown", |this, event| this.step(event.dyn_ref()?)),
        on(grip, "click", |this, _| this.put_back()),
    ]
}

impl Dragging {
    /// The whole frame as it shows, which may be beside a dialog.
    fn place(&self) -> Option<Rect> {
        let shown = self.dock.shown_panes();
        let (first, last) = (&shown.first()?.elements.frame, &shown.last()?.elements.frame);
        let width = last.offset_left() + last.offset_width() - first.offset_left();
        Some(Rect::new(first.offset_left(), first.offset_top(), width, first.offset_height()))
    }

    fn start(&self, event: &PointerEvent) -> Option<()> {
        let target: Element = event.target().filter(|_| event.button() == 0 && self.pane.is_shown())?.unchecked_into();
        let handle = target.closest(".dock-edge, .dock-bar, button").ok()?.filter(|near| near.local_name() == "div")?;
        event.prevent_default();
        self.pane.elements.frame.set_pointer_capture(event.pointer_id()).ok()?;
        // If the frame becomes too narrow for two panels, the one that holds the pointer must stay.
        self.dock.put_in_front(&self.pane);
        let sides = handle.get_attribute("data-sides").unwrap_or_default();
        self.drag.replace(Some(Drag { sides, from: (event.client_x(), event.client_y()), start: self.place()? }));
        Some(())
    }

    fn follow(&self, event: &PointerEvent) -> Option<()> {
        let Drag { sides, from, start } = self.drag.borrow().clone()?;
        let zoom = dom::zoom(&self.pane.elements.frame);
        let [x, y] =
            [event.client_x() - from.0, event.client_y() - from.1].map(|by| (f64::from(by) / zoom).round() as i32);
        self.dock.preview_layout(self.dock.layout().dragged(start, &sides, (x, y), self.dock.screen()?));
        Some(())
    }

    fn step(&self, event: &KeyboardEvent) -> Option<()> {
        let by = match event.key().as_str() {
            "ArrowLeft" => (-KEY_STEP, 0),
            "ArrowRight" => (KEY_STEP, 0),
            "ArrowUp" => (0, -KEY_STEP),
            "ArrowDown" => (0, KEY_STEP),
            _ => return None,
        };
        event.prevent_default();
        let sides = if event.shift_key() { "se" } else { "" };
        self.dock.set_layout(self.dock.layout().dragged(self.place()?, sides, by, self.dock.screen()?));
        self.dock.shown_panes().last()?.elements.grip.focus().ok()
    }

    fn put_back(&self) -> Option<()> {
        self.dock.set_layout(self.dock.layout().with_place(None, self.dock.screen().filter(|_| self.pane.is_shown())?));
        Some(())
    }
}
