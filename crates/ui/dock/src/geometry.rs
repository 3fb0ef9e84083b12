//! Rectangles in whole CSS pixels of the viewport.

use serde::{Deserialize, Serialize};

const LEAST: Size = Size { width: 320, height: 240 };
/// Between the frame and a dialog that it keeps clear of.
const GAP: i32 = 12;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Size {
    pub width: i32,
    pub height: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub const fn new(left: i32, top: i32, width: i32, height: i32) -> Self {
        Self { left, top, width, height }
    }

    pub fn covering(size: Size) -> Self {
        Self::new(0, 0, size.width, size.height)
    }

    fn right(self) -> i32 {
        self.left + self.width
    }

    fn bottom(self) -> i32 {
        self.top + self.height
    }

    /// The nearest rectangle that is wholly inside `area`, and as large as a panel needs where the area allows.
    pub fn within(self, area: Self) -> Self {
        let (width, height) =
            (self.width.max(LEAST.width).min(area.width), self.height.max(LEAST.height).min(area.height));
        let left = self.left.clamp(area.left, area.right() - width);
        Self::new(left, self.top.clamp(area.top, area.bottom() - height), width, height)
    }

    /// Drags the sides named by compass letters; with none, the whole rectangle.
    pub fn dragged(self, sides: &str, (x, y): (i32, i32), viewport: Size) -> Self {
        if sides.is_empty() {
            return Self { left: self.left + x, top: self.top + y, ..self }.within(Self::covering(viewport));
        }
        let stretch = |start: i32, size: i32, by: i32, [near, far]: [char; 2], least: i32, room: i32| {
            let (end, least) = (start + size, least.min(size));
            let start = if sides.contains(near) { (start + by).min(end - least).max(0) } else { start };
            let end = if sides.contains(far) { (end + by).max(start + least).min(room) } else { end };
            (start, end - start)
        };
        let (left, width) = stretch(self.left, self.width, x, ['w', 'e'], LEAST.width, viewport.width);
        let (top, height) = stretch(self.top, self.height, y, ['n', 's'], LEAST.height, viewport.height);
        Self::new(left, top, width, height)
    }

    fn overlaps(self, other: Self) -> bool {
        self.left < other.right() && other.left < self.right() && self.top < other.bottom() && other.top < self.bottom()
    }

    /// The largest and nearest place that leaves `dialog` in sight, or `None` where a panel has no room beside it.
    pub fn clear_of(self, dialog: Self, viewport: Size) -> Option<Self> {
        if !self.overlaps(dialog) {
            return Some(self);
        }
        let (Size { width, height }, right, below) = (viewport, dialog.right() + GAP, dialog.bottom() + GAP);
        let areas = [
            Self::new(0, 0, dialog.left - GAP, height),
            Self::new(right, 0, width - right, height),
            Self::new(0, 0, width, dialog.top - GAP),
            Self::new(0, below, width, height - below),
        ];
        let roomy = areas.into_iter().filter(|area| area.width >= LEAST.width && area.height >= LEAST.height);
        // A dialog in the middle leaves the same room on both sides, give or take a pixel.
        let cost = |place: &Self| {
            let lost = (self.width - place.width) + (self.height - place.height);
            4 * lost + (place.left - self.left).abs() + (place.top - self.top).abs()
        };
        roomy.map(|area| self.within(area)).min_by_key(cost)
    }

    /// One of `count` columns of equal width.
    pub fn column(self, index: usize, count: usize) -> Self {
        let start = |index: usize| self.left + self.width * index as i32 / count as i32;
        Self { left: start(index), width: start(index + 1) - start(index), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Rect = Rect::new(100, 100, 500, 400);
    const VIEWPORT: Size = Size { width: 1000, height: 800 };

    #[test]
    fn resizing_keeps_the_opposite_side_and_stops_at_the_limits() {
        let drag = |sides, by| FRAME.dragged(sides, by, VIEWPORT);
        assert_eq!(drag("", (10, -20)), Rect::new(110, 80, 500, 400));
        assert_eq!(drag("", (9000, -9000)), Rect::new(500, 0, 500, 400));
        assert_eq!(drag("nw", (-500, -500)), Rect::new(0, 0, 600, 500));
        assert_eq!(drag("nw", (900, 900)), Rect::new(280, 260, 320, 240));
        assert_eq!(drag("se", (900, 900)), Rect::new(100, 100, 900, 700));
        assert_eq!(drag("e", (-900, 900)), Rect::new(100, 100, 320, 400));
    }

    #[test]
    fn any_stored_rectangle_ends_up_on_screen() {
        let screen = Rect::covering(VIEWPORT);
        assert_eq!(Rect::new(i32::MAX, i32::MIN, -5, i32::MAX).within(screen), Rect::new(680, 0, 320, 800));
        assert_eq!(FRAME.within(Rect::new(0, 0, 200, 0)), Rect::new(0, 0, 200, 0));
    }

    #[test]
    fn the_frame_moves_to_the_near_side_of_a_dialog_if_there_is_room() {
        let beside = |frame: Rect, dialog| frame.clear_of(dialog, VIEWPORT);
        let middle = Rect::new(400, 200, 201, 400);
        assert_eq!(beside(FRAME, Rect::new(700, 0, 100, 100)), Some(FRAME));
        assert_eq!(beside(FRAME, middle), Some(Rect::new(0, 100, 388, 400)));
        assert_eq!(beside(Rect { left: 480, ..FRAME }, middle), Some(Rect::new(613, 100, 387, 400)));
        assert_eq!(beside(FRAME, Rect::new(50, 50, 900, 700)), None);
    }

    #[test]
    fn columns_leave_no_gap() {
        let columns = [0, 1].map(|index| Rect::new(10, 0, 901, 5).column(index, 2));
        assert_eq!(columns, [Rect::new(10, 0, 450, 5), Rect::new(460, 0, 451, 5)]);
    }
}
