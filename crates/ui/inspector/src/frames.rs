use leptos::prelude::*;
use machvive_bridge::hub::{UnreachableFrame, UnreachableReason};
use machvive_kit::{Disclosure, format};

use crate::registry::Registry;

/// The frames whose tools cannot be listed, each with what to do about it.
#[component]
pub fn UnreachableFrames(registry: Registry) -> impl IntoView {
    let frames = Memo::new(move |_| registry.unreachable.get());
    let row = |UnreachableFrame { origin, reason }| {
        view! { class = "mv", <li><code>{origin}</code> " " {reason.advice()}</li> }
    };
    move || {
        let count = Some(frames.read().len()).filter(|&count| count > 0)?;
        // Advertisements and videos are not allowed to have tools, which is no news on most pages.
        let may_have_tools = frames.read().iter().any(|frame| frame.reason != UnreachableReason::NotAllowed);
        let open = may_have_tools || registry.tools.read_untracked().as_ref().is_none_or(|tools| tools.is_empty());
        let summary = format!("Any tools in {} of another origin are out of reach", format::counted(count, "frame"));
        Some(view! { class = "mv",
            <div class="unreachable">
                <Disclosure summary=summary.into_any() open>
                    <ul>{frames.get().into_iter().map(row).collect_view()}</ul>
                </Disclosure>
            </div>
        })
    }
}
