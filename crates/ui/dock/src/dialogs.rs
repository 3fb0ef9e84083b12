//! The page's open dialogs, which the dock must neither hide nor be blocked by.

use wasm_bindgen::JsCast;
use web_sys::Element;

use crate::{dom, geometry::Rect};

/// The browser's own dialogs, and those that libraries draw.
pub const ANY_DIALOG: &str = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";

pub struct Dialogs {
    /// The browser's open modal dialogs, the topmost last.
    modals: Vec<Element>,
    /// The dialog of any other kind that last opened or took the focus.
    latest: Option<Element>,
    /// The user has put the frame where they want it, whether or not it covers this one.
    disregarded: Option<Element>,
}

impl Dialogs {
    /// Those that were open before we came. The one with the focus is the topmost.
    pub fn find() -> Self {
        let found = dom::document().query_selector_all("dialog:modal").into_iter();
        let modals = found.flat_map(|list| js_sys::Array::from(&list)).map(JsCast::unchecked_into).collect();
        let mut dialogs = Self { modals, latest: None, disregarded: None };
        dom::focused().map(|element| dialogs.notice(element));
        dialogs
    }

    /// Takes note of an element that has opened or taken the focus. True if that is news.
    pub fn notice(&mut self, element: Element) -> bool {
        if let Some(modal) = dom::ancestors(element.clone()).find(is_modal) {
            let is_news = self.modals.last() != Some(&modal);
            self.modals.retain(|other| *other != modal);
            self.modals.push(modal);
            return is_news;
        }
        let dialog = dom::ancestors(element).find(|near| dom::matches(near, ANY_DIALOG));
        dialog.is_some() && std::mem::replace(&mut self.latest, dialog.clone()) != dialog
    }

    pub fn forget_closed(&mut self) {
        self.modals.retain(is_modal);
        self.latest.take_if(|dialog| !dialog.is_connected());
        self.disregarded.take_if(|dialog| place_of(dialog, 1.0).is_none());
    }

    pub fn topmost_modal(&self) -> Option<Element> {
        self.modals.last().cloned()
    }

    /// The dialog that the user is to answer, if any.
    pub fn current(&self) -> Option<Element> {
        self.topmost_modal().or_else(|| self.latest.clone())
    }

    /// Where the dialog is that the frame should keep clear of, in pixels of this zoom.
    pub fn place_to_avoid(&self, zoom: f64) -> Option<Rect> {
        place_of(&self.current().filter(|dialog| self.disregarded.as_ref() != Some(dialog))?, zoom)
    }

    pub fn disregard_current(&mut self) {
        self.disregarded = self.current();
    }
}

fn is_modal(element: &Element) -> bool {
    dom::matches(element, "dialog:modal")
}

fn place_of(dialog: &Element, zoom: f64) -> Option<Rect> {
    let area = dialog.get_bounding_client_rect();
    let [left, top, width, height] =
        [area.x(), area.y(), area.width(), area.height()].map(|pixels| (pixels / zoom) as i32);
    (width > 0 && height > 0).then_some(Rect::new(left, top, width, height))
}
