//! A small plant shop whose WebMCP tools change the page.

mod cart;
mod catalog;
mod drawing;
mod shelves;
mod shop;
mod tools;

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
                "This shop offers WebMCP tools. Open the inspector in the corner, run one, and watch the page change. "
                "The button beside it opens the log of every call."
            </p>
        </header>
        <main>
            <shelves::Shelves shop />
            <cart::Cart shop />
        </main>
    }
}
