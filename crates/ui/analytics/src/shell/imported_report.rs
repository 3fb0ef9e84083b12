//! What an imported report said about itself: its note, and the browser that it came from.

use crate::widgets::{Button, Section};
use crate::{address, clock, state::Panel};
use leptos::prelude::*;
use machvive_kit::browser::{recall, remember};
use machvive_kit::{Glyph, LongText, Notice};
use machvive_model::ImportedReport;

/// Holds the time of the report whose notice was dismissed last.
const DISMISSED_KEY: &str = "dismissed-report";

/// A report without the ids of its calls.
#[derive(Clone, PartialEq)]
struct Heading {
    exported_at: String,
    note: Option<String>,
    /// Such as `Firefox 150 on Linux · 2 Jan 14:03:07`.
    origin: String,
    user_agent: Option<String>,
}

impl From<&ImportedReport> for Heading {
    fn from(report: &ImportedReport) -> Self {
        let user_agent = report.environment.as_ref().and_then(|environment| environment.user_agent.clone());
        let origin =
            [user_agent.as_deref().map(address::browser), Some(clock::brief(clock::millis(report.exported_at)))];
        Self {
            exported_at: report.exported_at.to_string(),
            note: report.note.clone().filter(|note| !note.is_empty()),
            origin: origin.into_iter().flatten().collect::<Vec<_>>().join(" · "),
            user_agent,
        }
    }
}

/// The latest imported note, above every tab until it is dismissed.
#[component]
pub fn LatestImportedNote() -> impl IntoView {
    let panel = Panel::current();
    let dismissed = RwSignal::new(recall(DISMISSED_KEY));
    let latest = Memo::new(move |_| {
        let latest = panel.feed.imports.read().iter().rev().map(Heading::from).find(|heading| heading.note.is_some());
        latest.filter(|heading| dismissed.read().as_ref() != Some(&heading.exported_at))
    });
    let draw = move |heading: Heading| {
        let exported_at = heading.exported_at.clone();
        let dismiss = move || {
            remember(DISMISSED_KEY, Some(&exported_at));
            dismissed.set(Some(exported_at.clone()));
        };
        view! { class = "mv",
            <Notice>
                <Quote heading />
                <Button class="ghost small square" glyph=Glyph::CLOSE label="Dismiss note" on_press=dismiss />
            </Notice>
        }
    };
    move || latest.get().map(draw)
}

/// The report that brought a call, if one did.
#[component]
pub fn ImportedNote(call: String) -> impl IntoView {
    let imports = Panel::current().feed.imports;
    let heading =
        Memo::new(move |_| imports.read().iter().rfind(|report| report.calls.contains(&call)).map(Heading::from));
    move || {
        heading
            .get()
            .map(|heading| view! { class = "mv", <Section title="Imported report"><Quote heading /></Section> })
    }
}

#[component]
fn Quote(heading: Heading) -> impl IntoView {
    let Heading { note, origin, user_agent, .. } = heading;
    view! { class = "mv",
        <figure class="imported-note">
            {note.map(|note| view! { class = "mv", <blockquote><LongText text=note.into() first=400 /></blockquote> })}
            <figcaption title=user_agent>"Reported from " {origin}</figcaption>
        </figure>
    }
}
