//! Things that a panel says to its user.

use crate::{Glyph, Icon};
use leptos::prelude::*;

/// How good the news is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Tone {
    #[default]
    Info,
    Ok,
    Warning,
    Error,
}

/// A message in a tinted box, announced to screen readers.
#[component]
pub fn Notice(#[prop(optional)] tone: Tone, children: Children) -> impl IntoView {
    let (class, glyph, role) = match tone {
        Tone::Info => ("notice", Glyph::INFO, "status"),
        Tone::Ok => ("notice ok", Glyph::CHECK, "status"),
        Tone::Warning => ("notice warn", Glyph::ALERT, "status"),
        Tone::Error => ("notice err", Glyph::ALERT, "alert"),
    };
    view! { class = "mv",
        <div class=class role=role>
            <Icon glyph />
            <div>{children()}</div>
        </div>
    }
}

/// Fills a place that has nothing to show, with the reason and what to do.
#[component]
pub fn Empty(glyph: Glyph, #[prop(into)] title: String, children: Children) -> impl IntoView {
    view! { class = "mv",
        <div class="empty">
            <Icon glyph />
            <p class="empty-title">{title}</p>
            {children()}
        </div>
    }
}
