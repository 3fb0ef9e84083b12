//! How the page shows a tool's risk, and lets the user set it.

use leptos::prelude::*;
use machvive_openapi::Risk;
use machvive_openapi::dashboard::{Detail, ToolRow};

use crate::store::Store;

/// In the order of their discriminants.
pub const RISKS: [Risk; 3] = [Risk::Read, Risk::Write, Risk::Destructive];

pub struct RiskLabel {
    pub title: &'static str,
    /// The class that colours a badge.
    pub tone: &'static str,
    pub explanation: &'static str,
}

pub fn label(risk: Risk) -> RiskLabel {
    let (title, tone, explanation) = match risk {
        Risk::Read => ("Read", "ok", "Changes nothing. On by default, outside auth and admin routes."),
        Risk::Write => ("Write", "warn", "Creates or changes data. Off until you switch it on."),
        Risk::Destructive => ("Destructive", "err", "Deletes, pays or cancels. The person confirms every call."),
    };
    RiskLabel { title, tone, explanation }
}

/// Sets a tool's risk, for where the document misleads.
#[component]
pub fn RiskChoice(store: Store, row: RwSignal<ToolRow>, detail: Memo<Detail>) -> impl IntoView {
    let documented = move || detail.read().documented_risk;
    let choice = move |risk: Risk| {
        let choose = move |_| store.set_risk(&row.get_untracked().key, risk);
        view! { class = "mv",
            <button type="button" aria-pressed=move || (row.read().risk == risk).to_string() on:click=choose>
                <span class=format!("dot {}", label(risk).tone)></span>
                {label(risk).title}
            </button>
        }
    };
    view! { class = "mv",
        <section class="risk">
            <div class="heading">
                <h3 class="eyebrow">"Risk"</h3>
                <span class="badge accent" hidden=move || row.read().risk == documented()>
                    {move || format!("Changed from {}", documented().as_str())}
                </span>
            </div>
            <div class="choices" role="group" aria-label="Risk">{RISKS.map(choice)}</div>
            <p class="heading faint">{move || label(row.read().risk).explanation}</p>
        </section>
    }
}
