//! Takes a docked frame's room from the page, and changes none of the page's elements to do so.

use std::{
    cell::{Cell, RefCell},
    rc::{Rc, Weak},
};

use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;
use web_sys::CssStyleSheet;

use crate::{
    dom,
    fixed_elements::{self, Shift},
    geometry::Size,
    subscriptions::Observer,
};

/// How often, at most, a page that keeps changing is searched for fixed elements.
const SEARCH_INTERVAL_MS: u32 = 250;

/// Dropping this gives the room back.
pub struct PageRoom {
    /// From the right and from the bottom, in the viewport's pixels.
    taken: Cell<Size>,
    sheet: CssStyleSheet,
    rules: RefCell<String>,
    shifts: RefCell<Vec<Shift>>,
    observer: Observer,
    pending_search: RefCell<Option<Timeout>>,
}

impl PageRoom {
    pub fn new() -> Rc<Self> {
        Rc::new_cyclic(|weak: &Weak<Self>| {
            let weak = weak.clone();
            Self {
                taken: Cell::default(),
                sheet: CssStyleSheet::new().unwrap_throw(),
                rules: RefCell::default(),
                shifts: RefCell::default(),
                observer: Observer::new(|| {}, move || _ = weak.upgrade().map(|room| room.search_soon())),
                pending_search: None.into(),
            }
        })
    }

    /// Takes this much from the right and from the bottom, in pixels of this zoom.
    pub fn take(self: &Rc<Self>, room: Size, zoom: f64) {
        let [width, height] = [room.width, room.height].map(|pixels| (f64::from(pixels) * zoom).round() as i32);
        let room = Size { width, height };
        if self.taken.replace(room) == room {
            return;
        }
        self.write_rules();
        let shifted: Vec<_> = self.shifts.take().into_iter().map(|shift| shift.element.clone()).collect();
        if room == Size::default() {
            self.observer.stop();
            self.pending_search.take();
        } else {
            self.shifts
                .replace(shifted.into_iter().filter_map(|element| fixed_elements::shift(element, room)).collect());
            self.observer.watch_tree(&dom::document());
            self.search_soon();
        }
    }

    fn search_soon(self: &Rc<Self>) {
        let weak = Rc::downgrade(self);
        let search = move || _ = weak.upgrade().map(|room| room.shift_fixed_elements());
        self.pending_search.borrow_mut().get_or_insert_with(|| Timeout::new(SEARCH_INTERVAL_MS, search));
    }

    fn shift_fixed_elements(&self) {
        self.pending_search.take();
        let fixed = fixed_elements::find();
        let mut shifts = self.shifts.borrow_mut();
        shifts.retain(|shift| fixed.contains(&shift.element));
        let new: Vec<_> =
            fixed.into_iter().filter(|element| shifts.iter().all(|shift| shift.element != *element)).collect();
        shifts.extend(new.into_iter().filter_map(|element| fixed_elements::shift(element, self.taken.get())));
    }

    /// The rules follow the page's length, which matters where it overflows a root of fixed height.
    pub fn write_rules(&self) {
        let in_root =
            |pixels| f64::from(pixels) / dom::document().document_element().map_or(1.0, |root| dom::zoom(&root));
        let rules = match self.taken.get() {
            Size { width: 0, height: 0 } => String::new(),
            Size { width, height: 0 } => format!(
                ":root {{ --mv-dock-right: {width}px; width: auto !important; margin-right: {width}px !important }}",
                width = in_root(width)
            ),
            Size { height, .. } => format!(
                ":root {{ --mv-dock-bottom: {height}px; box-sizing: border-box !important; \
                   border-bottom: {height}px solid transparent !important; scroll-padding-bottom: {height}px }} \
                 :root::after {{ content: ''; position: absolute; top: {length}px; width: 1px; height: {height}px }}",
                height = in_root(height),
                length = page_length()
            ),
        };
        if self.rules.replace(rules.clone()) == rules {
            return;
        }
        _ = self.sheet.replace_sync(&format!("@media screen {{ {rules} }}"));
        let ours: &JsValue = self.sheet.as_ref();
        let sheets = dom::document().adopted_style_sheets().filter(&mut |sheet, _, _| sheet != *ours);
        if !rules.is_empty() {
            sheets.push(ours);
        }
        dom::document().set_adopted_style_sheets(&sheets);
    }
}

impl Drop for PageRoom {
    fn drop(&mut self) {
        self.taken.take();
        self.write_rules();
    }
}

/// Where the content ends, unless the body scrolls or clips it. In quirks mode the body answers for the window.
fn page_length() -> i32 {
    let body = dom::document().body().filter(|_| dom::document().compat_mode() == "CSS1Compat");
    body.filter(|body| dom::style_of(body, "overflow-y") == "visible").map_or(0, |body| body.scroll_height())
}
