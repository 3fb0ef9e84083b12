//! What the user must know to trust the log.

use crate::contracts::{list, object};
use crate::reactive::{live, memo};
use crate::{state::Panel, widgets::button};
use leptos::prelude::*;
use machvive_kit::format::{count, counted};
use machvive_kit::{Glyph, Notice, Tone};

/// The most calls that a log can be told to keep.
pub const GREATEST_LIMIT: usize = 250_000;
const MOST_NAMES: u32 = 5;

pub fn notices(panel: Panel) -> AnyView {
    let raise_limit = move || {
        let log = panel.log();
        let raise = move || {
            panel.log().set_limit((panel.log().limit() * 5).min(GREATEST_LIMIT));
            panel.refresh();
        };
        (log.limit() < GREATEST_LIMIT).then(|| button("small plain", Glyph::PLUS, "Raise the limit", raise))
    };
    view! { class = "mv",
        <div class="notices">
            {notice(panel, Tone::Warning, storage_trouble, Box::new(|| None))}
            {notice(panel, Tone::Info, evictions, Box::new(raise_limit))}
            {notice(panel, Tone::Warning, uncaptured_tools, Box::new(|| None))}
        </div>
    }
    .into_any()
}

/// Shown while `words` gives any, unless it has been dismissed since it last appeared.
fn notice(
    panel: Panel,
    tone: Tone,
    words: fn(Panel) -> String,
    action: Box<dyn Fn() -> Option<AnyView> + Send>,
) -> AnyView {
    let words = memo(move || {
        panel.feed().facets.track();
        words(panel)
    });
    let applies = memo(move || !words.get().is_empty());
    let draw = move || {
        applies.get().then(|| {
            let dismissed = RwSignal::new(false);
            let action = action();
            view! { class = "mv",
                <div hidden=move || dismissed.get()>
                    <Notice tone>
                        <p>{live(move || words.get())}</p>
                        {action}
                        {button("ghost small square", Glyph::CLOSE, "Dismiss notice", move || dismissed.set(true))}
                    </Notice>
                </div>
            }
            .into_any()
        })
    };
    live(draw)
}

fn storage_trouble(panel: Panel) -> String {
    let cause = match panel.log().storage().as_str() {
        "blocked" => "This site’s storage is blocked.",
        "full" => "This site’s storage is full.",
        "cleared" => "This site’s storage was cleared.",
        "memory" => return "This log is kept in memory only. Export it before you leave the page.".to_owned(),
        _ if panel.log().storage_was_cleared() => {
            return "This site’s storage was cleared. The calls that this tab still had are saved again.".to_owned();
        }
        _ => return String::new(),
    };
    format!("{cause} Calls are still captured in memory, and saving resumes when it can. Export them before you leave.")
}

fn evictions(panel: Panel) -> String {
    let log = panel.log();
    match log.evicted() {
        0 => String::new(),
        gone => {
            format!("{} dropped, oldest first. The log keeps at most {}.", counted(gone, "call"), count(log.limit()))
        }
    }
}

fn uncaptured_tools(panel: Panel) -> String {
    if !panel.feed().loaded.get() {
        return String::new();
    }
    let log = panel.log();
    let tools =
        list(&log.query(&object(&[("status", "seen".into()), ("visit", log.visit().into())])).facets(), "tools");
    let names = String::from(tools.slice(0, MOST_NAMES).join(", "));
    match tools.length() {
        0 => String::new(),
        length => format!(
            "Seen but not captured: {names}{}. {UNCAPTURED_ADVICE}",
            if length > MOST_NAMES { " and others" } else { "" }
        ),
    }
}

/// What to do about a call that was only seen.
pub const UNCAPTURED_ADVICE: &str =
    "To log params and results, load machvive-webmcp before the script that registers the tool.";
