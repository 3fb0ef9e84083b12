//! The page's floating docks share its corners and its top layer.

use crate::dom::{self, Elements};
use std::{cell::RefCell, rc::Rc};

struct Neighbour {
    elements: Rc<Elements>,
    /// The corner, for a dock that shows a launcher.
    corner: Option<String>,
}

thread_local! {
    static FLOATING: RefCell<Vec<Neighbour>> = const { RefCell::new(Vec::new()) };
    static FRONT: RefCell<Option<Rc<Elements>>> = const { RefCell::new(None) };
}

/// Lines a floating dock's launcher up beside the others in its corner.
pub fn join(elements: &Rc<Elements>, corner: Option<String>) {
    FLOATING.with_borrow_mut(|all| match all.iter_mut().find(|other| Rc::ptr_eq(&other.elements, elements)) {
        Some(known) => known.corner = corner,
        None => all.push(Neighbour { elements: Rc::clone(elements), corner }),
    });
    line_up();
}

pub fn leave(elements: &Rc<Elements>) {
    FLOATING.with_borrow_mut(|all| all.retain(|other| !Rc::ptr_eq(&other.elements, elements)));
    FRONT.with_borrow_mut(|front| front.take_if(|front| Rc::ptr_eq(front, elements)));
    line_up();
}

fn line_up() {
    FLOATING.with_borrow(|all| {
        for (index, dock) in all.iter().enumerate() {
            let slot = all.iter().take(index).filter(|other| other.corner.is_some() && other.corner == dock.corner);
            _ = dock.elements.root.style().set_property("--slot", &slot.count().to_string());
        }
    });
}

/// Puts a frame above the other frames.
pub fn bring_to_front(elements: &Rc<Elements>) {
    if !FRONT.with_borrow(|front| front.as_ref().is_some_and(|front| Rc::ptr_eq(front, elements))) {
        dom::raise(&elements.frame);
        came_to_front(elements);
    }
}

/// Lifts every launcher above a frame that has just entered the top layer.
pub fn came_to_front(elements: &Rc<Elements>) {
    FRONT.set(Some(Rc::clone(elements)));
    let launchers: Vec<_> = FLOATING.with_borrow(|all| all.iter().map(|dock| dock.elements.launcher.clone()).collect());
    launchers.iter().for_each(dom::raise);
}
