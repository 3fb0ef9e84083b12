//! The shop's state, which people and tools change through the same methods.

use crate::api;
use crate::catalog::{Light, PLANTS, Plant};
use leptos::{prelude::*, task::spawn_local};

/// What has become of the cart.
#[derive(Clone, PartialEq)]
pub enum Order {
    Open,
    AwaitingConfirmation { id: String },
    Placed { total: u32 },
}

#[derive(Clone, Copy)]
pub struct Shop {
    pub query: RwSignal<String>,
    pub light: RwSignal<Option<Light>>,
    pub cart: RwSignal<Vec<(&'static Plant, u32)>>,
    pub order: RwSignal<Order>,
    pub percent_off: RwSignal<u32>,
    pub delivery: RwSignal<Option<String>>,
    /// What the API said at checkout about when the order would arrive.
    pub estimate: RwSignal<Option<Result<api::Delivery, String>>>,
    /// How far the greenhouse check has come, in percent.
    pub stock_check: RwSignal<Option<u32>>,
}

impl Shop {
    pub fn new() -> Self {
        Self {
            query: RwSignal::default(),
            light: RwSignal::default(),
            cart: RwSignal::default(),
            order: RwSignal::new(Order::Open),
            percent_off: RwSignal::default(),
            delivery: RwSignal::default(),
            estimate: RwSignal::default(),
            stock_check: RwSignal::default(),
        }
    }

    /// Puts the shop back as it was when the page loaded.
    pub fn reset(self) {
        self.query.set(String::new());
        self.light.set(None);
        self.change_cart(Vec::clear);
        self.percent_off.set(0);
        self.delivery.set(None);
    }

    pub fn matches(self) -> Vec<&'static Plant> {
        let (query, light) = (self.query.read().trim().to_lowercase(), self.light.get());
        let fits =
            |plant: &&Plant| plant.name.to_lowercase().contains(&query) && light.is_none_or(|l| l == plant.light);
        PLANTS.iter().filter(fits).collect()
    }

    pub fn total(self) -> u32 {
        let price: u32 = self.cart.read().iter().map(|(plant, quantity)| plant.price * quantity).sum();
        price - price * self.percent_off.get() / 100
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

    /// Returns the id of the order, which is yet to be confirmed.
    pub fn check_out(self) -> String {
        let id = format!("ord_{:013x}", (js_sys::Math::random() * 2f64.powi(52)) as u64);
        self.order.set(Order::AwaitingConfirmation { id: id.clone() });
        self.estimate.set(None);
        spawn_local(async move { self.estimate.set(Some(api::delivery().await)) });
        id
    }

    /// Returns the total.
    pub fn place_order(self) -> u32 {
        let total = self.total();
        self.change_cart(Vec::clear);
        self.percent_off.set(0);
        self.order.set(Order::Placed { total });
        total
    }

    fn change_cart(self, change: impl FnOnce(&mut Vec<(&'static Plant, u32)>)) {
        self.cart.update(change);
        self.order.set(Order::Open);
    }
}
