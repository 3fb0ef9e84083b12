//! A potted plant, drawn by fanning out one leaf.

use leptos::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Leaf {
    Blade,
    Broad,
    Coin,
    Frond,
    Spike,
}

#[component]
pub fn Drawing(leaf: Leaf) -> impl IntoView {
    let (outline, pairs, degrees_apart, shrink) = match leaf {
        Leaf::Blade => ("M-4 0Q-11-50 0-84 11-50 4 0z", 2, 13, 0.17),
        Leaf::Broad => ("M-1 0v-32C-22-40-16-70 0-82 16-70 22-40 1-32V0z", 2, 31, 0.14),
        Leaf::Coin => ("M-.8 0v-48a12 12 0 1 1 1.6 0V0z", 3, 23, 0.12),
        Leaf::Frond => ("M0 0Q-16-48 0-78 16-48 0 0z", 4, 18, 0.07),
        Leaf::Spike => ("M-8 0Q-8-32 0-66 8-32 8 0z", 3, 21, 0.09),
    };
    // The outer leaves first, so that the middle one lies on top.
    let places = (0..=pairs).rev().flat_map(|place: i32| [-place, place]);
    let leaves = places.map(|place| {
        let transform = format!("rotate({}) scale({})", place * degrees_apart, 1.0 - f64::from(place.abs()) * shrink);
        view! { <path class="leaf" class:back=place % 2 != 0 d=outline transform=transform /> }
    });
    view! {
        <svg viewBox="-80 -96 160 146" aria-hidden="true">
            <ellipse class="shadow" cy="38" rx="34" ry="4" />
            {leaves.collect_view()}
            <path class="pot" d="M-22 2h44l-4 31q-1 5-6 5h-24q-5 0-6-5z" />
            <rect class="rim" x="-25" y="-4" width="50" height="10" rx="3" />
        </svg>
    }
}
