//! The shop's state, which people and tools change through the same methods.

use crate::catalog::{Light, PLANTS, Plant};
use leptos::prelude::*;

/// What has become of the cart.
#[derive(Clone, PartialEq)]
pub enum Order {
    Open,
    AwaitingConfirmation { token: String },
    Placed { total: u32 },
}

#[derive(Clone, Copy)]
pub struct Shop {
    pub query: RwSignal<String>,
    pub light: RwSignal<Option<Light>>,
    pub cart: RwSignal<Vec<(&'static Plant, u32)>>,
    pub order: RwSignal<Order>,
    pub delivery: RwSignal<Option<String>>,
    /// How far the greenhouse check has come, in percent.
    pub stock_check: RwSignal<Option<u32>>,
    pub problem: RwSignal<Option<&'static str>>,
}

impl Shop {
    pub fn new() -> Self {
        Self {
            query: RwSignal::default(),
            light: RwSignal::default(),
            cart: RwSignal::default(),
            order: RwSignal::new(Order::Open),
            delivery: RwSignal::default(),
            stock_check: RwSignal::default(),
            problem: RwSignal::default(),
        }
    }

    pub fn matches(self) -> Vec<&'static Plant> {
        let (query, light) = (self.query.read().trim().to_lowercase(), self.light.get());
        let fits =
            |plant: &&Plant| plant.name.to_lowercase().contains(&query) && light.is_none_or(|l| l == plant.light);
        PLANTS.iter().filter(fits).collect()
    }

    pub fn total(self) -> u32 {
        self.cart.read().iter().map(|(plant, quantity)| plant.price * quantity).sum()
    }

    pub fn add(self, plant: &'static Plant, quantity: u32) {
        self.change_cart(|cart| match cart.iter_mut().find(|line| line.0 == plant) {
            Some(line) => line.1 += quantity,
            None => cart.push((plant, quantity)),
        });
    }

    pub fn remove(self, plant: &'static Plant) {
        self.change_cart(|cart| cart.retain(|line| line.0 != plant));
    }

    /// Returns the token that confirms this order.
    pub fn check_out(self) -> String {
        let token = format!("ord_{:013x}", (js_sys::Math::random() * 2f64.powi(52)) as u64);
        self.order.set(Order::AwaitingConfirmation { token: token.clone() });
        token
    }

    /// Returns the total.
    pub fn place_order(self) -> u32 {
        let total = self.total();
        self.change_cart(Vec::clear);
        self.order.set(Order::Placed { total });
        total
    }

    fn change_cart(self, change: impl FnOnce(&mut Vec<(&'static Plant, u32)>)) {
        self.cart.update(change);
        self.order.set(Order::Open);
        self.problem.set(None);
    }
}
