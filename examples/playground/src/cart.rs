//! The cart, and whatever else the tools have to show.

use crate::{
    api::Delivery,
    catalog::Plant,
    shop::{Order, Shop},
};
use leptos::prelude::*;

#[component]
pub fn Cart(shop: Shop) -> impl IntoView {
    let line = move |(plant, quantity): (&'static Plant, u32)| {
        view! {
            <li>
                <span>{quantity} " × " {plant.name}</span>
                <b>"$" {plant.price * quantity}</b>
                <button aria-label=format!("Remove {}", plant.name) on:click=move |_| shop.remove(plant)>"×"</button>
            </li>
        }
    };
    let stock_check = move |percent: u32| {
        view! { <label class="message">"Counting in the greenhouse…" <progress max="100" value=percent /></label> }
    };
    view! {
        <section class="cart" aria-label="Cart" aria-live="polite">
            <h2>"Your cart"</h2>
            <ul><For each=move || shop.cart.get() key=|(plant, quantity)| (plant.id, *quantity) children=line /></ul>
            <Show when=move || shop.percent_off.get() != 0>
                <p class="hint">"Your coupon takes " {shop.percent_off} "% off."</p>
            </Show>
            <NextStep shop />
            {move || shop.delivery.get().map(|delivery| view! { <p class="message">{delivery}</p> })}
            {move || shop.stock_check.get().map(stock_check)}
        </section>
    }
}

#[component]
fn NextStep(shop: Shop) -> impl IntoView {
    let button = move |label: &'static str, act: fn(Shop)| {
        view! {
            <p class="total">"Total " <b>"$" {shop.total()}</b></p>
            <button class="primary" on:click=move |_| act(shop)>{label}</button>
        }
        .into_any()
    };
    move || match shop.order.get() {
        Order::Placed { total } => {
            view! { <p class="message">"Order placed for $" {total} ". Thank you!"</p> }.into_any()
        }
        Order::AwaitingConfirmation { .. } => {
            (button("Confirm the order", |shop| _ = shop.place_order()), view! { <Estimate shop /> }).into_any()
        }
        Order::Open if shop.cart.read().is_empty() => {
            view! { <p class="nothing">"Empty. Add a plant, and a " <code>"checkout"</code> " tool appears."</p> }
                .into_any()
        }
        Order::Open => button("Check out", |shop| _ = shop.check_out()),
    }
}

#[component]
fn Estimate(shop: Shop) -> impl IntoView {
    let message = |estimate: Result<Delivery, String>| {
        let has_failed = estimate.is_err();
        let text = match estimate {
            Ok(Delivery { carrier, working_days }) => format!("{carrier} delivers in {working_days} working days."),
            Err(_) => "We cannot tell when this order will arrive.".to_owned(),
        };
        view! { <p class="message" class:problem=has_failed>{text}</p> }
    };
    move || shop.estimate.get().map(message)
}
