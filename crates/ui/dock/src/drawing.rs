//! Makes each pane's elements show its share of the frame.

use std::rc::Rc;

use crate::{
    dom,
    elements::Elements,
    geometry::{Rect, Size},
    layout::Mode,
    pane::Pane,
};

/// Where the frame is, and which panes it holds.
pub struct Arrangement {
    pub place: Rect,
    pub mode: Mode,
    /// From left to right.
    pub shown: Vec<Rc<Pane>>,
    pub can_go_side_by_side: bool,
}

/// Shows the pane in its column, or hides it.
pub fn draw_frame(pane: &Rc<Pane>, tabs: &[Rc<Pane>], arrangement: Option<&Arrangement>) {
    let elements = &pane.elements;
    let index_in = |panes: &[Rc<Pane>]| panes.iter().position(|other| Rc::ptr_eq(other, pane));
    let Some((arrangement, column)) = arrangement.and_then(|it| Some((it, index_in(&it.shown)?))) else {
        elements.draw_tabs(&[], 0);
        return dom::pop(&elements.frame, false);
    };
    let columns = arrangement.shown.len();
    elements.place_frame(arrangement.place.column(column, columns));
    dom::set(&elements.frame, "data-mode", Some(arrangement.mode.name()));
    dom::set(&elements.frame, "data-joins-left", (column > 0).then_some(""));
    dom::set(&elements.frame, "data-joins-right", (column + 1 < columns).then_some(""));

    let has_tabs = tabs.len() > 1 && columns == 1;
    let labels: Vec<_> =
        tabs.iter().filter(|_| has_tabs).map(|pane| (pane.title.as_str(), pane.icon.as_str())).collect();
    elements.draw_tabs(&labels, index_in(tabs).unwrap_or(0));
    elements.side_by_side.set_hidden(!arrangement.can_go_side_by_side);
    dom::set_state(&elements.side_by_side, "aria-pressed", columns > 1);
    for (mode, button) in &elements.modes {
        dom::set_state(button, "aria-pressed", *mode == arrangement.mode);
    }
    dom::pop(&elements.frame, true);
}

/// Which launchers show.
#[derive(Clone, Copy)]
pub enum Launchers {
    Usual,
    /// While the frame waits for a dialog, a launcher is the way back to it.
    AlsoHidden,
    /// Above a sheet they would cover the little that is left of the page.
    None,
}

/// Lines up the launchers of each corner, in the room that the page has left.
pub fn draw_launchers(panes: &[Rc<Pane>], taken: Size, wanted: Launchers) {
    let mut corners = Vec::new();
    for pane in panes {
        let Elements { root, launcher, .. } = &pane.elements;
        let is_shown = pane.is_floating()
            && match wanted {
                Launchers::Usual => pane.has_launcher(),
                Launchers::AlsoHidden => pane.has_launcher() || pane.is_open(),
                Launchers::None => false,
            };
        let neighbours = corners.iter().filter(|corner| **corner == pane.corner()).count();
        corners.extend(is_shown.then(|| pane.corner()));
        _ = root.style().set_property("--neighbours", &neighbours.to_string());
        dom::set_pixels(launcher, "--taken-right", taken.width);
        dom::set_pixels(launcher, "--taken-bottom", taken.height);
        dom::set_state(launcher, "aria-expanded", pane.is_shown());
        dom::pop(launcher, is_shown);
    }
}
