//! What can be replayed, while no replay is set up.

use crate::{state::Panel, widgets::Button};
use leptos::prelude::*;
use machvive_kit::{Empty, Glyph, format::counted};

const OFFERED_VISITS: usize = 4;

#[component]
pub fn Sources() -> impl IntoView {
    let panel = Panel::current();
    let Panel { feed, selection, imported, .. } = panel;
    let latest_visits =
        move || feed.facets.read().visits.iter().rev().take(OFFERED_VISITS).cloned().collect::<Vec<_>>();
    let visit = move |visit| {
        let (name, id) = (panel.visit_name(&visit), StoredValue::new(visit.id));
        let calls = move || {
            feed.facets.read().visits.iter().rfind(|visit| visit.id == *id.read_value()).map_or(0, |visit| visit.count)
        };
        view! { class = "mv", <Source name calls=Signal::derive(calls) on_choose=move || panel.replay_visit(id.get_value()) /> }
    };
    view! { class = "mv",
        <div class="scroll vacant">
            <Empty glyph=Glyph::REPLAY title="Replay calls on this page">
                <p>"Run recorded calls again, in order, and see exactly which results changed."</p>
                <div class="stack sources">
                    <Source name="The imported file" calls=Signal::derive(move || imported.read().len()) on_choose=move || panel.replay_imported() />
                    <Source name="The selection" calls=Signal::derive(move || selection.count()) on_choose=move || panel.replay_calls(selection.ids()) />
                    <For each=latest_visits key=|visit| visit.id.clone() children=visit />
                </div>
                <Button class="ghost" glyph=Glyph::UPLOAD label="Choose a file" on_press=move || panel.choose_file() />
            </Empty>
        </div>
    }
}

/// Hidden while it has no calls.
#[component]
fn Source(#[prop(into)] name: String, calls: Signal<usize>, #[prop(into)] on_choose: Callback<()>) -> impl IntoView {
    view! { class = "mv",
        <button type="button" class="btn source" hidden=move || calls.get() == 0 on:click=move |_| on_choose.run(())>
            <span class="spacer ellipsis">{name}</span>
            <span class="faint">{move || counted(calls.get(), "call")}</span>
        </button>
    }
}
