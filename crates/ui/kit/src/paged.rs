use std::sync::Arc;

use leptos::prelude::*;

use crate::format;

const ITEMS_PER_PAGE: usize = 100;

/// Draws a list of any length, a hundred items at a time.
pub(crate) fn paged<Item, Row>(items: Vec<Item>, row: impl Fn(&Item) -> Row + Clone + Send + 'static) -> AnyView
where
    Item: Send + Sync + 'static,
    Row: IntoView + 'static,
{
    let length = items.len();
    if length <= ITEMS_PER_PAGE {
        return items.iter().map(row).collect_view().into_any();
    }
    let items = Arc::new(items);
    let shown = RwSignal::new(ITEMS_PER_PAGE);
    let show_more = move |_| shown.set(length.min(shown.get() + ITEMS_PER_PAGE));
    view! { class = "mv",
        <For each=move || 0..shown.get() key=|index| *index children=move |index| row(&items[index]) />
        <button type="button" class="link show-more" hidden=move || shown.get() == length on:click=show_more>
            {move || format!("Show more ({} left)", format::count(length - shown.get()))}
        </button>
    }
    .into_any()
}
