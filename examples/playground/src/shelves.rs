//! The search box and the plants that match it.

use crate::{
    catalog::{Light, Plant},
    drawing::Drawing,
    shop::Shop,
};
use leptos::prelude::*;

#[component]
pub fn Shelves(shop: Shop) -> impl IntoView {
    let chip = move |light: Option<Light>| {
        let pressed = move || (shop.light.get() == light).to_string();
        view! {
            <button class="chip" aria-pressed=pressed on:click=move |_| shop.light.set(light)>
                {light.map_or("Any light", Light::label)}
            </button>
        }
    };
    view! {
        <section aria-label="Plants">
            <div class="filters">
                <input type="search" placeholder="Search plants" aria-label="Search plants" bind:value=shop.query />
                {chip(None)}
                {Light::ALL.map(Some).map(chip)}
            </div>
            <ul class="shelves">
                <For each=move || shop.matches() key=|plant| plant.id let:plant>
                    <Card shop plant />
                </For>
            </ul>
            <Show when=move || shop.matches().is_empty()>
                <p class="nothing">"No plant matches that."</p>
            </Show>
        </section>
    }
}

#[component]
fn Card(shop: Shop, plant: &'static Plant) -> impl IntoView {
    view! {
        <li class="card" style=("--hue", plant.hue.to_string())>
            <Drawing leaf=plant.leaf />
            <h2>{plant.name}</h2>
            <p>{plant.light.label()} " · $" {plant.price}</p>
            <button aria-label=format!("Add {} to the cart", plant.name) on:click=move |_| shop.add(plant, 1)>"+"</button>
        </li>
    }
}
