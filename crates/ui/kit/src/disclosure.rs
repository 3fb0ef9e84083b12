use leptos::prelude::*;

use crate::{Glyph, Icon};

/// A row that opens. Its children are drawn only while it is open.
#[component]
pub fn Disclosure(
    /// What the row shows beside its arrow.
    summary: AnyView,
    /// Whether it starts open.
    #[prop(optional)]
    open: bool,
    children: ChildrenFn,
) -> impl IntoView {
    let open = RwSignal::new(open);
    view! { class = "mv",
        <button type="button" class="disclosure" aria-expanded=move || open.get().to_string() on:click=move |_| open.set(!open.get())>
            <Icon glyph=Glyph::CHEVRON_RIGHT />
            {summary}
        </button>
        {move || open.get().then(|| view! { class = "mv", <div class="disclosed">{children()}</div> })}
    }
}
