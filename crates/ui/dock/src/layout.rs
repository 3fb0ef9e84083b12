//! Where the frame goes, from what the user chose and the size of the window.

use serde::{Deserialize, Serialize};

use crate::geometry::{Rect, Size};

/// A narrower window is a phone's.
const SHEET_BELOW_WIDTH: i32 = 560;
/// The least that each panel gets side by side, and what it gets when the frame widens for it.
const LEAST_COLUMN: i32 = 440;
const ROOMY_COLUMN: i32 = 605;
/// The page keeps this much beside a frame on the right.
const LEAST_PAGE_WIDTH: i32 = 200;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    #[default]
    Floating,
    Right,
    Bottom,
    /// At the bottom of a phone, whatever the user chose for a wider window.
    Sheet,
}

impl Mode {
    /// For the style sheet.
    pub fn name(self) -> &'static str {
        match self {
            Self::Floating => "floating",
            Self::Right => "right",
            Self::Bottom => "bottom",
            Self::Sheet => "sheet",
        }
    }
}

/// What the window allows.
#[derive(Clone, Copy)]
pub struct Screen {
    pub viewport: Size,
    /// Where a floating frame is until the user moves it.
    pub default_place: Rect,
}

/// The user's choices. Each mode has its own size, which is `None` until the user changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layout {
    pub mode: Mode,
    pub floating: Option<Rect>,
    pub right_width: Option<i32>,
    pub bottom_height: Option<i32>,
    pub sheet_height: Option<i32>,
}

impl Layout {
    pub fn mode_on(self, screen: Screen) -> Mode {
        if screen.viewport.width < SHEET_BELOW_WIDTH { Mode::Sheet } else { self.mode }
    }

    /// The frame's place, which is always wholly on screen.
    pub fn place(self, screen: Screen) -> Rect {
        let Size { width, height } = screen.viewport;
        let whole = Rect::covering(screen.viewport);
        let at_bottom = |size| Rect::new(0, height, width, size).within(whole);
        match self.mode_on(screen) {
            Mode::Floating => self.floating.unwrap_or(screen.default_place).within(whole),
            Mode::Right => {
                Rect::new(width, 0, self.right_width.unwrap_or(500).min(width - LEAST_PAGE_WIDTH), height).within(whole)
            }
            Mode::Bottom => at_bottom(self.bottom_height.unwrap_or(height / 2)),
            Mode::Sheet => at_bottom(self.sheet_height.unwrap_or(height * 3 / 4)),
        }
    }

    /// After a drag that began with the frame at `start`. At an edge, only the side that faces the page moves.
    pub fn dragged(self, start: Rect, sides: &str, by: (i32, i32), screen: Screen) -> Self {
        let sides = match self.mode_on(screen) {
            Mode::Floating => sides,
            Mode::Right => "w",
            Mode::Bottom | Mode::Sheet => "n",
        };
        self.with_place(Some(start.dragged(sides, by, screen.viewport)), screen)
    }

    /// With this place for the mode in use; `None` puts the frame back.
    pub fn with_place(self, place: Option<Rect>, screen: Screen) -> Self {
        match self.mode_on(screen) {
            Mode::Floating => Self { floating: place, ..self },
            Mode::Right => Self { right_width: place.map(|place| place.width), ..self },
            Mode::Bottom => Self { bottom_height: place.map(|place| place.height), ..self },
            Mode::Sheet => Self { sheet_height: place.map(|place| place.height), ..self },
        }
    }

    /// Wide enough for these panels side by side, or `None` where the window is too narrow.
    pub fn widened_for(self, panels: usize, screen: Screen) -> Option<Self> {
        let place = self.place(screen);
        if fits_side_by_side(panels, place) {
            return Some(self);
        }
        let width = ROOMY_COLUMN * panels as i32;
        let wider = Rect { left: place.left + place.width - width, width, ..place };
        let layout = self.with_place(Some(wider.within(Rect::covering(screen.viewport))), screen);
        fits_side_by_side(panels, layout.place(screen)).then_some(layout)
    }

    /// How much of the window the page gives up on its right and at its bottom.
    pub fn room_taken(self, screen: Screen) -> Size {
        let Rect { width, height, .. } = self.place(screen);
        match self.mode_on(screen) {
            Mode::Floating => Size::default(),
            Mode::Right => Size { width, height: 0 },
            Mode::Bottom | Mode::Sheet => Size { width: 0, height },
        }
    }
}

pub fn fits_side_by_side(panels: usize, frame: Rect) -> bool {
    frame.width >= LEAST_COLUMN * panels as i32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn screen(width: i32, height: i32) -> Screen {
        Screen { viewport: Size { width, height }, default_place: Rect::new(width - 796, 48, 780, 600) }
    }

    #[test]
    fn each_mode_keeps_its_own_size() {
        let (desk, phone) = (screen(1280, 720), screen(360, 640));
        let right = Layout { mode: Mode::Right, ..Layout::default() };
        let right = right.dragged(right.place(desk), "", (-100, 50), desk);
        assert_eq!(right.place(desk), Rect::new(680, 0, 600, 720));
        assert_eq!(right.place(screen(700, 400)), Rect::new(200, 0, 500, 400));
        assert_eq!(right.place(phone), Rect::new(0, 160, 360, 480));
        assert_eq!(right.room_taken(phone), Size { width: 0, height: 480 });
        assert_eq!(Layout { mode: Mode::Bottom, ..right }.place(desk), Rect::new(0, 360, 1280, 360));
        assert_eq!(Layout { mode: Mode::Floating, ..right }.place(desk), desk.default_place);
    }

    #[test]
    fn the_frame_widens_for_two_panels_only_where_they_fit() {
        let widened = |mode, screen| Some(Layout { mode, ..Layout::default() }.widened_for(2, screen)?.place(screen));
        assert_eq!(widened(Mode::Floating, screen(1280, 720)), Some(Rect::new(54, 48, 1210, 600)));
        assert_eq!(widened(Mode::Right, screen(1280, 720)), Some(Rect::new(200, 0, 1080, 720)));
        assert_eq!(widened(Mode::Right, screen(1000, 720)), None);
        assert_eq!(widened(Mode::Bottom, screen(800, 720)), None);
    }
}
