//! A tool's latest call: its clock while it runs, then its answer and what the page did.

mod body;
mod ended;
mod logged;
mod output_check;
mod running;
mod verdict;

use leptos::prelude::*;
use machvive_kit::{Glyph, Icon};

pub(crate) use verdict::VerdictBadge;

use crate::session::Call;
use crate::workbench::Current;
use ended::{EarlierCall, EndedCall};
use running::RunningCall;

#[component]
pub(crate) fn CallView(session: Current) -> impl IntoView {
    let call = RwSignal::from(session.read_value().call.clone());
    let view = RwSignal::new(0);
    let announcement = move || match &*call.read() {
        Call::Ended { answer, .. } => answer.verdict.words(),
        _ => "",
    };
    let content = move || match call.get() {
        Call::None => view! { class = "mv",
            <div class="bench-idle"><p><Icon glyph=Glyph::PLAY /> "Run the tool to see its result here."</p></div>
        }
        .into_any(),
        Call::Running { since, cancel } => view! { class = "mv", <RunningCall session since cancel /> }.into_any(),
        Call::Ended { answer, params, log_id } => {
            view! { class = "mv", <EndedCall session answer params log_id view /> }.into_any()
        }
        Call::Earlier(call) => view! { class = "mv", <EarlierCall session call /> }.into_any(),
    };
    view! { class = "mv", {content} <span class="visually-hidden" role="status">{announcement}</span> }
}
