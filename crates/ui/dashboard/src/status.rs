//! Why agents do not get a tool.

use leptos::prelude::*;
use machvive_kit::{Notice, Tone};
use machvive_openapi::dashboard::{State, ToolRow};

use crate::store::Store;

/// The tool's state in a word.
#[component]
pub fn StateLabel(store: Store, row: RwSignal<ToolRow>) -> impl IntoView {
    let label = move || match row.read().state {
        _ if store.unreadable.read().is_some() => ("state badge warn", "Out of date"),
        State::Enabled => ("state muted", "Enabled"),
        State::Disabled => ("state muted", "Disabled"),
        State::Blocked(_) => ("state badge err", "Blocked"),
        State::Broken(_) => ("state badge err", "Broken"),
        State::Gone(_) => ("state badge", "Gone"),
    };
    view! { class = "mv", <span class=move || label().0>{move || label().1}</span> }
}

/// The reason for a state that the user did not choose.
#[component]
pub fn StateReason(store: Store, row: RwSignal<ToolRow>) -> impl IntoView {
    let state = Memo::new(move |_| row.read().state.clone());
    let leave_off = move |_| store.set_enabled(&row.get_untracked().key, false, false);
    move || {
        Some(match state.get() {
            State::Enabled | State::Disabled => return None,
            State::Blocked(reason) => view! { class = "mv",
                <Notice tone=Tone::Error>
                    <p><strong>"The audit keeps this tool off. "</strong>{reason}</p>
                    <p>
                        "Fix the error or switch its rule off, or "
                        <button type="button" class="link" on:click=leave_off>"leave the tool off"</button> "."
                    </p>
                </Notice>
            }
            .into_any(),
            State::Broken(reason) => view! { class = "mv",
                <Notice tone=Tone::Error><strong>"This tool is broken, and cannot run: "</strong>{reason} "."</Notice>
            }
            .into_any(),
            State::Gone(reason) => view! { class = "mv",
                <Notice tone=Tone::Warning><strong>"This tool is gone, and cannot run: "</strong>{reason} "."</Notice>
            }
            .into_any(),
        })
    }
}
