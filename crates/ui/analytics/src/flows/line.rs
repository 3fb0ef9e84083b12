//! How a page, an action or a call reads as one line of a story.

use super::story::{Line, Step, first_fault, gist};
use crate::calls::CallName;
use crate::widgets::{Badge, Look, Mark, has_duration};
use crate::{address, clock, state::Panel};
use leptos::{either::Either, prelude::*};
use machvive_kit::{Glyph, Icon, TroubleBadges, format::count};
use machvive_model::query::{CallRow, Trouble};
use machvive_model::{Action, Gesture, Landing, Status, Time, duration_text};
use serde_json::value::RawValue;

pub const PAGE: Glyph = Glyph("M3 12a9 9 0 1 0 18 0 9 9 0 1 0-18 0M3 12h18M12 3q-8 9 0 18 8-9 0-18");
const POINTER: Glyph = Glyph("m5 4 6 16 2.5-6.5L20 11z");
const ENTER: Glyph = Glyph("M19 5v8H5M10 8l-5 5 5 5");

pub fn glyph_of(gesture: &Gesture) -> Glyph {
    match gesture {
        Gesture::Click { .. } | Gesture::Check { .. } | Gesture::Unrepeatable { .. } => POINTER,
        Gesture::Edit { .. } => Glyph::PENCIL,
        Gesture::Select { .. } => Glyph::LIST,
        Gesture::Key { .. } | Gesture::Submit { .. } => ENTER,
        Gesture::Reload => Glyph::REPLAY,
        Gesture::Back => Glyph::CHEVRON_LEFT,
        Gesture::Forward => Glyph::CHEVRON_RIGHT,
        Gesture::Address { .. } => PAGE,
    }
}

#[component]
pub fn LineContent(
    line: Line,
    /// When the flow began.
    began: Time,
) -> impl IntoView {
    let (number, step) = match line {
        Line::Page(page) => return Either::Left(view! { class = "mv", <PageLine page /> }),
        Line::Step { number, step } => (number, step),
    };
    let at = step.started_at();
    let content = match step {
        Step::Action(action) => Either::Left(view! { class = "mv", <ActionLine action=*action /> }),
        Step::Call(call) => Either::Right(view! { class = "mv", <CallLine call=*call /> }),
    };
    Either::Right(view! { class = "mv",
        <span class="row-number">{count(number)}</span>
        {content}
        <span class="row-time" title=clock::full(clock::millis(at))>{elapsed(at.millis() - began.millis())}</span>
    })
}

/// As a stopwatch shows it, such as `1:07`.
fn elapsed(milliseconds: i64) -> String {
    match milliseconds.max(0) / 1000 {
        seconds @ ..3600 => format!("{}:{:02}", seconds / 60, seconds % 60),
        seconds => format!("{}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60),
    }
}

#[component]
fn PageLine(page: Landing) -> impl IntoView {
    let status = page.status.filter(|&status| status >= 400);
    view! { class = "mv",
        <span class="badge mark accent"><Icon glyph=PAGE /></span>
        <span class="page-name ellipsis" title=page.url.clone()>
            <span class="mono">{address::path(&page.url).to_owned()}</span>
            <span>{page.title.clone()}</span>
        </span>
        {status.map(|status| view! { class = "mv", <Badge look=Look::BAD words=status.to_string() /> })}
    }
}

#[component]
fn ActionLine(action: Action) -> impl IntoView {
    let troubles = Trouble::all_in(&action.effects).collect();
    let fault = first_fault(&action.effects);
    let look = if fault.is_some() { Look::BAD } else { Look::NEUTRAL };
    let unrepeatable = matches!(action.gesture, Gesture::Unrepeatable { .. });
    view! { class = "mv",
        <Mark look=look.with(glyph_of(&action.gesture)) />
        <span class="row-name">
            <span class="ellipsis">{action.gesture.to_string()}</span>
            <TroubleBadges troubles />
            {unrepeatable.then(|| view! { class = "mv", <Badge look=Look::WARNING words="not replayed" /> })}
        </span>
        <span class="row-preview ellipsis" class:fault=fault.is_some()>{fault.clone().unwrap_or_else(|| gist(&action.effects))}</span>
    }
}

/// A call that went wrong tells its cause in place of its params.
#[component]
fn CallLine(call: CallRow) -> impl IntoView {
    let went_wrong = call.status == Status::Error || !call.troubles.is_empty();
    let entry = went_wrong.then(|| Panel::current().log().entry::<Box<RawValue>>(&call.id)).flatten();
    let fault = entry
        .and_then(|entry| entry.effects.as_deref().and_then(first_fault).or_else(|| Some(entry.thrown()?.to_string())));
    let look = Look::of_call(call.status, &call.troubles);
    view! { class = "mv",
        <Mark look=look.with(Glyph::TOOL) />
        <CallName call=call.clone() />
        <span class="row-preview ellipsis" class:fault=fault.is_some() class:mono=fault.is_none()>{fault.clone().unwrap_or(call.preview)}</span>
        <span class="row-took">{has_duration(call.status).then(|| duration_text(call.duration_ms))}</span>
    }
}
