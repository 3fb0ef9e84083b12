//! The tools that the shop offers to agents.

use crate::{
    api,
    catalog::{self, Light},
    shop::{Order, Shop},
};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use machvive_sdk::{NoInput, Tool, use_tool, use_tool_when};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use web_sys::AbortSignal;

type Answer = Result<Value, String>;

pub fn offer(shop: Shop) {
    let search = move |input| async move { search(shop, input) };
    use_tool(
        Tool::new("plants.search", "search_plants", "Finds plants and shows them on the shelves.", search).read_only(),
    );

    let add = move |input| async move { add(shop, input) };
    use_tool(Tool::new("cart.add", "add_to_cart", "Puts a plant in the cart, and returns the cart.", add));

    let deliver = move |input| async move { deliver(shop, input) };
    use_tool(Tool::new("delivery.set", "set_delivery", "Chooses how the order reaches its buyer.", deliver));

    let slow = move |input, signal| check_stock(shop, input, signal);
    let description = "Counts a plant's stock in the greenhouse. It takes three seconds, and can be cancelled.";
    use_tool(Tool::cancellable("plants.check_stock", "check_stock", description, slow).read_only());

    let coupon = move |input| apply_coupon(shop, input);
    use_tool(Tool::new("cart.coupon", "apply_coupon", "Applies a coupon. SPRING works, and any other fails.", coupon));

    let checkout =
        move |NoInput {}| async move { Answer::Ok(json!({ "orderId": shop.check_out(), "total": shop.total() })) };
    let description = "Prepares an order from the cart, and returns the id that confirm_order needs.";
    use_tool_when(move || !shop.cart.read().is_empty(), Tool::new("order.prepare", "checkout", description, checkout));

    let confirm = move |input| async move { confirm(shop, input) };
    let confirm = Tool::new("order.confirm", "confirm_order", "Places the order that checkout prepared.", confirm);
    use_tool_when(move || matches!(*shop.order.read(), Order::AwaitingConfirmation { .. }), confirm.consequential());
}

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// Part of a plant's name, such as "fern".
    #[serde(default)]
    query: String,
    /// The light that the plant will get.
    light: Option<Light>,
}

fn search(shop: Shop, Search { query, light }: Search) -> Answer {
    shop.query.set(query);
    shop.light.set(light);
    let plants = shop.matches();
    Ok(json!({ "found": plants.len(), "plants": plants }))
}

#[derive(Deserialize, JsonSchema)]
struct Add {
    /// A plant's id, from search_plants.
    #[schemars(example = &"fern")]
    plant: String,
    /// How many to add.
    #[schemars(range(min = 1, max = 20), extend("default" = 1))]
    quantity: u32,
}

fn add(shop: Shop, Add { plant, quantity }: Add) -> Answer {
    // A browser never checks input against the schema.
    if !(1..=20).contains(&quantity) {
        return Err(format!("The quantity must be 1 to 20, not {quantity}."));
    }
    shop.add(catalog::find(&plant)?, quantity);
    let lines = shop.cart.get().into_iter().map(|(plant, quantity)| json!({ "plant": plant.id, "quantity": quantity }));
    Ok(json!({ "cart": lines.collect::<Value>(), "total": shop.total() }))
}

#[derive(Deserialize, JsonSchema)]
struct Deliver {
    /// How the plants travel.
    method: Method,
    /// Leave it out unless the order is a present.
    gift: Option<Gift>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Method {
    #[schemars(title = "Courier")]
    Courier {
        /// Where the courier goes.
        address: Address,
    },
    #[schemars(title = "Pick up")]
    Pickup {
        /// The day of the visit.
        #[schemars(extend("format" = "date"))]
        day: String,
    },
}

#[derive(Deserialize, JsonSchema)]
struct Address {
    /// Street and number.
    #[schemars(example = &"1 Garden Row")]
    street: String,
    /// Town or city.
    #[schemars(example = &"Leeds")]
    city: String,
}

#[derive(Deserialize, JsonSchema)]
struct Gift {
    /// Up to three lines for the card.
    #[schemars(length(max = 3))]
    card: Vec<String>,
}

fn deliver(shop: Shop, Deliver { method, gift }: Deliver) -> Answer {
    let how = match method {
        Method::Courier { address } => format!("By courier to {}, {}", address.street, address.city),
        Method::Pickup { day } => format!("To be picked up on {day}"),
    };
    let card = gift.map(|gift| format!(", with a card: “{}”", gift.card.join(" / "))).unwrap_or_default();
    let summary = how + &card;
    shop.delivery.set(Some(summary.clone()));
    Ok(summary.into())
}

#[derive(Deserialize, JsonSchema)]
struct Stock {
    /// A plant's id, from search_plants.
    #[schemars(example = &"fig")]
    plant: String,
}

async fn check_stock(shop: Shop, Stock { plant }: Stock, signal: AbortSignal) -> Answer {
    let plant = catalog::find(&plant)?;
    for percent in (0..100).step_by(5).take_while(|_| !signal.aborted()) {
        shop.stock_check.set(Some(percent));
        TimeoutFuture::new(150).await;
    }
    shop.stock_check.set(None);
    let stock = api::stock().await.map_err(|cause| format!("The stock is unknown: {cause}."))?;
    Ok(json!({ "plant": plant.id, "inStock": stock.get(plant.id) }))
}

#[derive(Deserialize, JsonSchema)]
struct Coupon {
    /// The code printed on the coupon.
    #[schemars(example = &"SPRING")]
    coupon: String,
}

async fn apply_coupon(shop: Shop, Coupon { coupon }: Coupon) -> Answer {
    let found = api::coupon(&coupon).await.map_err(|cause| format!("\"{coupon}\" was not applied: {cause}."))?;
    shop.percent_off.set(found.percent_off);
    Ok(json!({ "percentOff": found.percent_off, "total": shop.total() }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct Confirm {
    /// The id that checkout returned.
    order_id: String,
}

fn confirm(shop: Shop, Confirm { order_id }: Confirm) -> Answer {
    if shop.order.get() != (Order::AwaitingConfirmation { id: order_id }) {
        return Err("That id is not the one that checkout returned last.".to_owned());
    }
    Ok(json!({ "placed": true, "total": shop.place_order() }))
}
