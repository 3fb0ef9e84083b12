use leptos::prelude::*;

use crate::audit::Audit;
use crate::detail::Detail;
use crate::empty::NoTools;
use crate::list::ToolList;
use crate::refusals::Refusals;
use crate::registry::Registry;

#[component]
pub fn Panel(registry: Registry) -> impl IntoView {
    let audit = Audit::new(registry);
    let has_tool = Memo::new(move |_| registry.tools.read().is_some().then(|| registry.selected.read().is_some()));
    let content = move || match has_tool.get() {
        None => ().into_any(),
        Some(false) => {
            view! { class = "mv", <NoTools status=registry.services.get_value().hub().status() /> }.into_any()
        }
        Some(true) => view! { class = "mv",
            <div class="inspector">
                <ToolList registry audit />
                <Detail registry audit />
            </div>
        }
        .into_any(),
    };
    view! { class = "mv", <Refusals hub=registry.services.get_value().hub() /> {content} }
}
