//! Where a floating frame is, in whole CSS pixels of the viewport.

const LEAST_WIDTH: i32 = 320;
const LEAST_HEIGHT: i32 = 240;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    pub left: i32,
    pub top: i32,
    pub width: i32,
    pub height: i32,
}

impl Geometry {
    pub fn parse(stored: &str) -> Option<Self> {
        let mut numbers = stored.split(' ').map(|number| number.parse().ok());
        let mut next = || numbers.next().flatten();
        Some(Self { left: next()?, top: next()?, width: next()?.max(LEAST_WIDTH), height: next()?.max(LEAST_HEIGHT) })
    }

    pub fn to_stored(self) -> String {
        format!("{} {} {} {}", self.left, self.top, self.width, self.height)
    }

    /// Drags the edges named by compass letters; with none, the whole frame.
    pub fn dragged(self, edges: &str, (x, y): (i32, i32), viewport: (i32, i32)) -> Self {
        if edges.is_empty() {
            return Self { left: self.left + x, top: self.top + y, ..self };
        }
        let stretch = |start: i32, size: i32, by: i32, [near, far]: [char; 2], least: i32, room: i32| {
            let (end, least) = (start + size, least.min(size));
            let start = if edges.contains(near) { (start + by).min(end - least).max(0) } else { start };
            let end = if edges.contains(far) { (end + by).max(start + least).min(room) } else { end };
            (start, end - start)
        };
        let (left, width) = stretch(self.left, self.width, x, ['w', 'e'], LEAST_WIDTH, viewport.0);
        let (top, height) = stretch(self.top, self.height, y, ['n', 's'], LEAST_HEIGHT, viewport.1);
        Self { left, top, width, height }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME: Geometry = Geometry { left: 100, top: 100, width: 500, height: 400 };

    #[test]
    fn resizing_keeps_the_opposite_edge_and_stops_at_the_limits() {
        let drag = |edges, by| FRAME.dragged(edges, by, (1000, 800)).to_stored();
        assert_eq!(drag("", (10, -20)), "110 80 500 400");
        assert_eq!(drag("nw", (-500, -500)), "0 0 600 500");
        assert_eq!(drag("nw", (900, 900)), "280 260 320 240");
        assert_eq!(drag("se", (900, 900)), "100 100 900 700");
        assert_eq!(drag("e", (-900, 900)), "100 100 320 400");
    }

    #[test]
    fn damaged_storage_gives_no_geometry() {
        assert_eq!(Geometry::parse(&FRAME.to_stored()), Some(FRAME));
        assert_eq!(["", "1 2 3", "1 2 3 x"].map(Geometry::parse), [None; 3]);
        assert_eq!(Geometry::parse("0 0 -5 1").map(Geometry::to_stored).as_deref(), Some("0 0 320 240"));
    }
}
