//! A small plant shop whose WebMCP tools change the page.

mod api;
mod bug;
mod cart;
mod catalog;
mod drawing;
mod recording;
mod shelves;
mod shop;
mod tools;
mod tour;

use leptos::prelude::*;

fn main() {
    mount_to_body(App);
}

#[component]
fn App() -> impl IntoView {
    let shop = shop::Shop::new();
    tools::offer(shop);
    view! {
        <header class="masthead">
            <p class="brand">"Windowsill"</p>
            <h1>"Plants for people " <em>"and their agents"</em></h1>
            <p class="lede">
                "This shop offers WebMCP tools. The buttons in the corner let you run them and read their log."
            </p>
        </header>
        <main>
            <div class="side">
                <tour::Tour shop />
                <cart::Cart shop />
            </div>
            <shelves::Shelves shop />
        </main>
    }
}
