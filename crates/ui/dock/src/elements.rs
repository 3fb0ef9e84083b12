//! The elements of one pane.

use web_sys::{Element, HtmlElement};

use crate::{
    dom::{self, add_icon, child},
    geometry::{Rect, Size},
    layout::{Mode, Screen},
};

const SIDES: [&str; 8] = ["n", "e", "s", "w", "ne", "se", "sw", "nw"];
const MODES: [(Mode, &str, &str); 3] = [
    (Mode::Floating, "Float over the page", "M8 9h13v11H8zM16 5V4H3v11h1"),
    (Mode::Right, "Dock to the right", "M3 5h18v14H3zM14 5v14M16.3 5v14M18.6 5v14"),
    (Mode::Bottom, "Dock to the bottom", "M3 5h18v14H3zM3 14h18M3 16.5h18"),
];
const SIDE_BY_SIDE_ICON: &str = "M3 5h7v14H3zM14 5h7v14h-7z";
const MOVE_ICON: &str =
    "M12 3v18M3 12h18M9.5 5.5 12 3l2.5 2.5M9.5 18.5 12 21l2.5-2.5M5.5 9.5 3 12l2.5 2.5M18.5 9.5 21 12l-2.5 2.5";
const CLOSE_ICON: &str = "M6 6l12 12M18 6 6 18";

pub struct Elements {
    /// Carries the theme, and is what moves into a stand-in.
    pub root: HtmlElement,
    pub launcher: HtmlElement,
    /// Invisible, and as large as the window. It measures in the frame's own pixels, whatever the page's zoom.
    pub viewport: HtmlElement,
    /// Invisible, and where the style sheet puts a frame that the user has not moved.
    default_place: HtmlElement,
    pub frame: HtmlElement,
    pub tabs: HtmlElement,
    pub side_by_side: HtmlElement,
    pub modes: [(Mode, HtmlElement); 3],
    /// Moves and resizes the frame from the keyboard.
    pub grip: HtmlElement,
    pub close: HtmlElement,
    pub body: HtmlElement,
}

impl Elements {
    pub fn new(title: &str, icon: &str) -> Self {
        let root = dom::element("div", &[("class", "mv-root")]);
        let launcher = button(&root, "dock-launcher", title, icon);
        dom::set(&launcher, "part", Some("launcher"));
        dom::set(&launcher, "popover", Some("manual"));
        let viewport = child(&root, "div", &[("class", "dock-viewport"), ("popover", "manual")]);
        let default_place = child(&viewport, "div", &[("class", "dock-default-place")]);

        let frame = [("class", "dock-frame"), ("part", "panel"), ("aria-label", title), ("tabindex", "-1")];
        let frame = child(&root, "div", &frame);
        let bar = child(&frame, "div", &[("class", "dock-bar")]);
        let tabs = child(&bar, "div", &[("class", "dock-tabs"), ("role", "tablist"), ("aria-label", "WebMCP panels")]);
        let heading = child(&bar, "span", &[("class", "dock-title")]);
        add_icon(&child(&heading, "span", &[("class", "dock-mark")]), icon);
        child(&heading, "span", &[("class", "ellipsis")]).set_text_content(Some(title));

        let controls = child(&bar, "div", &[("class", "dock-controls")]);
        let control = |parent: &Element, label, icon| button(parent, "btn ghost square", label, icon);
        let side_by_side = control(&controls, "Side by side", SIDE_BY_SIDE_ICON);
        let group = child(&controls, "div", &[("class", "dock-modes"), ("role", "group"), ("aria-label", "Place")]);
        let modes = MODES.map(|(mode, label, icon)| (mode, control(&group, label, icon)));
        let grip = control(&controls, "Move with the arrow keys, resize with Shift, press to put back", MOVE_ICON);
        let close = control(&controls, "Close", CLOSE_ICON);

        let body = child(&frame, "div", &[("class", "dock-body")]);
        child(&body, "span", &[("class", "spinner"), ("role", "status"), ("aria-label", "Loading")]);
        for sides in SIDES {
            child(&frame, "div", &[("class", "dock-edge"), ("data-sides", sides)]);
        }
        Self { root, launcher, viewport, default_place, frame, tabs, side_by_side, modes, grip, close, body }
    }

    /// `None` while the dock is closed, or where the page does not display this element.
    pub fn screen(&self) -> Option<Screen> {
        let viewport = Size { width: self.viewport.offset_width(), height: self.viewport.offset_height() };
        let place = &self.default_place;
        let default_place =
            Rect::new(place.offset_left(), place.offset_top(), place.offset_width(), place.offset_height());
        (viewport.width > 0).then_some(Screen { viewport, default_place })
    }

    pub fn place_frame(&self, Rect { left, top, width, height }: Rect) {
        for (name, pixels) in [("--left", left), ("--top", top), ("--width", width), ("--height", height)] {
            dom::set_pixels(&self.frame, name, pixels);
        }
    }

    /// Draws a tab for each title and icon, unless those are the tabs already.
    pub fn draw_tabs(&self, panels: &[(&str, &str)], selected: usize) {
        let labels: Vec<_> = panels.iter().map(|(title, _)| title.trim_start_matches("WebMCP ")).collect();
        if self.tabs.text_content() != Some(labels.concat()) {
            self.tabs.set_text_content(None);
            for (label, (_, icon)) in labels.iter().zip(panels) {
                let tab = child(&self.tabs, "button", &[("type", "button"), ("role", "tab"), ("aria-label", label)]);
                add_icon(&tab, icon);
                child(&tab, "span", &[]).set_text_content(Some(label));
            }
        }
        for (index, tab) in self.tab_buttons().enumerate() {
            dom::set_state(&tab, "aria-selected", index == selected);
            dom::set(&tab, "tabindex", Some(if index == selected { "0" } else { "-1" }));
        }
        self.tabs.set_hidden(panels.is_empty());
    }

    pub fn tab_buttons(&self) -> impl Iterator<Item = Element> + use<> {
        std::iter::successors(self.tabs.first_element_child(), Element::next_element_sibling)
    }

    pub fn has_focus(&self) -> bool {
        self.frame.contains(dom::focused().as_deref())
    }
}

fn button(parent: &Element, class: &str, label: &str, icon: &str) -> HtmlElement {
    let button =
        child(parent, "button", &[("type", "button"), ("class", class), ("aria-label", label), ("title", label)]);
    add_icon(&button, icon);
    button
}
