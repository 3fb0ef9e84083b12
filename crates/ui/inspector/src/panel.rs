use leptos::prelude::*;

use crate::audit::Audit;
use crate::detail::Detail;
use crate::empty::NoTools;
use crate::frames::UnreachableFrames;
use crate::list::ToolList;
use crate::refusals::Refusals;
use crate::registry::Registry;

#[component]
pub fn Panel(registry: Registry) -> impl IntoView {
    let audit = Audit::new(registry);
    // A tool that has stayed away gives way to one that is there.
    Effect::new(move |_| registry.selection.has_waited().then(|| untrack(|| registry.choose())));
    let has_tool =
        Memo::new(move |_| registry.tools.read().is_some().then(|| registry.selection.shown.read().is_some()));
    let content = move || match has_tool.get() {
        None => ().into_any(),
        Some(false) => {
            let expects_tools = Memo::new(move |_| registry.expects_tools.get());
            let empty = move || view! { class = "mv", <NoTools status=registry.hub().registry() expects_tools=expects_tools.get() /> };
            empty.into_any()
        }
        Some(true) => view! { class = "mv",
            <div class="inspector">
                <ToolList registry audit />
                <Detail registry audit />
            </div>
        }
        .into_any(),
    };
    view! { class = "mv", <Refusals hub=registry.hub() /> {content} <UnreachableFrames registry /> }
}
