//! What the dock remembers: its layout for the whole site, and which panels are open for this tab.

use std::collections::BTreeMap;

use machvive_bridge::web_storage::{recall, recall_in_tab, remember, remember_in_tab};
use serde::{Deserialize, Serialize};

use crate::{geometry::Rect, layout::Layout};

const LAYOUT_KEY: &str = "dock:layout";
const PANELS_KEY: &str = "dock:panels";

/// The stored layout. Without one, the frame floats where 0.1.0 left one of these overlays, each named `TAG:CORNER`.
pub fn layout(overlays: impl IntoIterator<Item = String>) -> Layout {
    recall(LAYOUT_KEY).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_else(|| {
        let floating = overlays.into_iter().find_map(|name| overlay_place(&recall(&format!("dock:{name}"))?));
        Layout { floating, ..Layout::default() }
    })
}

pub fn keep_layout(layout: Layout) {
    remember(LAYOUT_KEY, serde_json::to_string(&layout).ok().as_deref());
}

fn overlay_place(stored: &str) -> Option<Rect> {
    let mut numbers = stored.split(' ').map(|number| number.parse().ok());
    let mut next = || numbers.next().flatten();
    Some(Rect::new(next()?, next()?, next()?, next()?))
}

/// The panels that were opened or closed in this tab, by their keys. Any other is as its markup says.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Panels {
    pub open: BTreeMap<String, bool>,
    /// The one that shows where only one has room.
    pub front: Option<String>,
}

impl Panels {
    pub fn recall() -> Self {
        recall_in_tab(PANELS_KEY).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    pub fn change(change: impl FnOnce(&mut Self)) {
        let mut panels = Self::recall();
        change(&mut panels);
        remember_in_tab(PANELS_KEY, serde_json::to_string(&panels).ok().as_deref());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_damaged_place_is_no_place() {
        assert_eq!(overlay_place("100 80 500 400"), Some(Rect::new(100, 80, 500, 400)));
        assert_eq!(["", "1 2 3", "1 2 3 x"].map(overlay_place), [None; 3]);
    }
}
