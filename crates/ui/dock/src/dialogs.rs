//! The page's open dialogs and waiting forms, which the dock must neither hide nor be blocked by.

use wasm_bindgen::prelude::*;
use web_sys::Element;

use crate::{dom, geometry::Rect};

/// The browser's own dialogs, and those that libraries draw.
pub const ANY_DIALOG: &str = "dialog[open], [role=dialog], [role=alertdialog], [aria-modal=true]";

/// A call to such a form fills it in, gives the focus to its submit button, and waits for the person.
const WAITING_FORM: &str = "form[toolname]:not([toolautosubmit])";

#[wasm_bindgen]
extern "C" {
    /// A `<button>` or an `<input>`.
    type SubmitButton;
    #[wasm_bindgen(method, getter)]
    fn form(this: &SubmitButton) -> Option<Element>;
}

pub struct Dialogs {
    /// The browser's open modal dialogs, the topmost last.
    modals: Vec<Element>,
    /// The dialog of any other kind that last opened or took the focus.
    latest: Option<Element>,
    /// The submit button of a form that waits for the person.
    submit_button: Option<Element>,
    /// The user has put the frame where they want it, whether or not it covers this one.
    disregarded: Option<Element>,
}

impl Dialogs {
    /// Those that were open before we came. The one with the focus is the topmost.
    pub fn find() -> Self {
        let found = dom::document().query_selector_all("dialog:modal").into_iter();
        let modals = found.flat_map(|list| js_sys::Array::from(&list)).map(JsCast::unchecked_into).collect();
        let mut dialogs = Self { modals, latest: None, submit_button: None, disregarded: None };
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
        let Some(dialog) = dom::ancestors(element.clone()).find(|near| dom::matches(near, ANY_DIALOG)) else {
            return submits_waiting_form(&element) && self.submit_button.replace(element.clone()) != Some(element);
        };
        let is_news = self.latest.replace(dialog.clone()) != Some(dialog);
        self.forget_form() || is_news
    }

    /// True if a form was waiting.
    pub fn forget_form(&mut self) -> bool {
        self.submit_button.take().is_some()
    }

    pub fn forget_closed(&mut self) {
        self.submit_button.take_if(|button| !button.is_connected());
        self.modals.retain(is_modal);
        self.latest.take_if(|dialog| !dialog.is_connected());
        self.disregarded.take_if(|dialog| place_of(dialog, 1.0).is_none());
    }

    pub fn topmost_modal(&self) -> Option<Element> {
        self.modals.last().cloned()
    }

    /// The dialog that the user is to answer, or the button that they are to press.
    pub fn current(&self) -> Option<Element> {
        self.topmost_modal().or_else(|| self.submit_button.clone()).or_else(|| self.latest.clone())
    }

    /// Where the dialog is that the frame should keep clear of, in pixels of this zoom.
    pub fn place_to_avoid(&self, zoom: f64) -> Option<Rect> {
        place_of(&self.current().filter(|dialog| self.disregarded.as_ref() != Some(dialog))?, zoom)
    }

    pub fn disregard_current(&mut self) {
        self.disregarded = self.current();
    }
}

fn submits_waiting_form(element: &Element) -> bool {
    dom::matches(element, ":is(button, [type=submit], [type=image]):default")
        && element.unchecked_ref::<SubmitButton>().form().is_some_and(|form| dom::matches(&form, WAITING_FORM))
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
