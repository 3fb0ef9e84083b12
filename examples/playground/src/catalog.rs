//! What the shop sells.

use crate::drawing::Leaf;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Light {
    Shade,
    Bright,
    Sun,
}

impl Light {
    pub const ALL: [Self; 3] = [Self::Shade, Self::Bright, Self::Sun];

    pub fn label(self) -> &'static str {
        match self {
            Self::Shade => "Shade",
            Self::Bright => "Bright room",
            Self::Sun => "Full sun",
        }
    }
}

#[derive(PartialEq, Serialize)]
pub struct Plant {
    pub id: &'static str,
    pub name: &'static str,
    pub light: Light,
    /// In whole dollars.
    pub price: u32,
    #[serde(skip)]
    pub leaf: Leaf,
    #[serde(skip)]
    pub hue: u32,
}

pub static PLANTS: [Plant; 8] = [
    Plant { id: "fern", name: "Bird's nest fern", light: Light::Shade, price: 18, leaf: Leaf::Frond, hue: 150 },
    Plant { id: "rubber", name: "Rubber plant", light: Light::Bright, price: 34, leaf: Leaf::Broad, hue: 45 },
    Plant { id: "snake", name: "Snake plant", light: Light::Shade, price: 22, leaf: Leaf::Blade, hue: 250 },
    Plant { id: "pilea", name: "Money plant", light: Light::Bright, price: 14, leaf: Leaf::Coin, hue: 15 },
    Plant { id: "aloe", name: "Aloe vera", light: Light::Sun, price: 12, leaf: Leaf::Spike, hue: 85 },
    Plant { id: "fig", name: "Fiddle-leaf fig", light: Light::Sun, price: 48, leaf: Leaf::Broad, hue: 200 },
    Plant { id: "palm", name: "Parlour palm", light: Light::Shade, price: 26, leaf: Leaf::Frond, hue: 320 },
    Plant { id: "agave", name: "Blue agave", light: Light::Sun, price: 29, leaf: Leaf::Spike, hue: 30 },
];

pub fn find(id: &str) -> Result<&'static Plant, String> {
    let ids = || PLANTS.iter().map(|plant| plant.id).collect::<Vec<_>>().join(", ");
    PLANTS.iter().find(|plant| plant.id == id).ok_or_else(|| format!("There is no plant \"{id}\". We have: {}.", ids()))
}
