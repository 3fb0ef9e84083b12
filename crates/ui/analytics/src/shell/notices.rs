//! What the user must know to trust the log.

use super::imported_report::LatestImportedNote;
use crate::{state::Panel, widgets::Button};
use leptos::prelude::*;
use machvive_kit::format::{count, counted};
use machvive_kit::{Glyph, Notice, Tone};
use machvive_model::Status;
use machvive_model::query::{CallFilter, MAX_CALLS, StorageState};

const MOST_NAMES: usize = 5;

/// What to do about a call that was only seen.
pub const UNCAPTURED_ADVICE: &str =
    "To log params and results, load machvive-webmcp before the script that registers the tool.";

#[component]
pub fn Notices() -> impl IntoView {
    view! { class = "mv",
        <div class="notices">
            <LogNotice tone=Tone::Warning words=storage_trouble />
            <LogNotice tone=Tone::Info words=evictions action=RaiseLimit />
            <LogNotice tone=Tone::Warning words=uncaptured_tools />
            <LatestImportedNote />
        </div>
    }
}

/// Shown while `words` gives any, unless it has been dismissed since it last appeared.
#[component]
fn LogNotice(tone: Tone, words: fn(Panel) -> Option<String>, #[prop(optional, into)] action: ViewFn) -> impl IntoView {
    let panel = Panel::current();
    let words = Memo::new(move |_| {
        panel.feed.track_log();
        words(panel)
    });
    let dismissed = RwSignal::new(false);
    let action = StoredValue::new(action);
    Effect::new(move || {
        if words.read().is_none() {
            dismissed.set(false);
        }
    });
    view! { class = "mv",
        <Show when=move || words.read().is_some() && !dismissed.get()>
            <Notice tone>
                <p>{move || words.get()}</p>
                {action.get_value().run()}
                <Button class="ghost small square" glyph=Glyph::CLOSE label="Dismiss notice" on_press=move || dismissed.set(true) />
            </Notice>
        </Show>
    }
}

#[component]
fn RaiseLimit() -> impl IntoView {
    let panel = Panel::current();
    let raise = move || {
        let log = panel.log();
        log.set_limit((log.limit() * 5).min(MAX_CALLS));
        panel.refresh();
    };
    let can_rise = move || {
        panel.feed.track_log();
        panel.log().limit() < MAX_CALLS
    };
    view! { class = "mv", <Show when=can_rise><Button class="small" label="Raise the limit" on_press=raise /></Show> }
}

fn storage_trouble(panel: Panel) -> Option<String> {
    let until_saving =
        "Calls are still captured in memory, and saving resumes when it can. Export them before you leave.";
    Some(match panel.log().storage() {
        StorageState::Blocked => format!("This site’s storage is blocked. {until_saving}"),
        StorageState::Full => format!("This site’s storage is full. {until_saving}"),
        StorageState::Cleared => format!("This site’s storage was cleared. {until_saving}"),
        StorageState::Memory => "This log is kept in memory only. Export it before you leave the page.".to_owned(),
        StorageState::Saving if panel.log().storage_was_cleared() => {
            "This site’s storage was cleared. The calls that this tab still had are saved again.".to_owned()
        }
        StorageState::Saving => return None,
    })
}

fn evictions(panel: Panel) -> Option<String> {
    let (gone, limit) = (panel.log().evicted(), panel.log().limit());
    (gone > 0)
        .then(|| format!("{} dropped, oldest first. The log keeps at most {}.", counted(gone, "call"), count(limit)))
}

fn uncaptured_tools(panel: Panel) -> Option<String> {
    if !panel.feed.loaded.get() {
        return None;
    }
    let log = panel.log();
    let seen = CallFilter { status: Some(Status::Seen), visit: Some(log.visit()), ..CallFilter::default() };
    let tools = log.query(&seen).facets().tools;
    let names = tools.chunks(MOST_NAMES).next()?.join(", ");
    let others = if tools.len() > MOST_NAMES { " and others" } else { "" };
    Some(format!("Seen but not captured: {names}{others}. {UNCAPTURED_ADVICE}"))
}
