//! What a person did, in detail.

use super::line::glyph_of;
use crate::calls::DetailFrame;
use crate::widgets::{Fact, Section};
use crate::{clock, state::Panel};
use leptos::prelude::*;
use machvive_kit::{Evidence, Icon, LongText, Notice, Tone};
use machvive_model::{Action, Effects, Gesture};

#[component]
pub fn ActionDetail(
    /// Its number among the flow's steps, and the action. Its effects may still grow.
    action: Memo<Option<(usize, Action)>>,
    #[prop(into)] on_close: Callback<()>,
) -> impl IntoView {
    let (number, Action { started_at, url, gesture, .. }) = action.get_untracked()?;
    let sentence = move || action.get().map(|(_, action)| view! { class = "mv", <Sentence gesture=action.gesture /> });
    let effects = Memo::new(move |_| action.get().map(|(_, action)| action.effects).unwrap_or_default());
    let element = gesture.target().map(|target| target.css.join(" "));
    let unrepeatable = matches!(gesture, Gesture::Unrepeatable { .. })
        .then(|| view! { class = "mv", <Notice tone=Tone::Warning>"A replay cannot do this again."</Notice> });
    Some(view! { class = "mv",
        <DetailFrame label="Action detail" title=format!("Step {number}") head=|| view! { class = "mv", <span class="spacer" /> } on_close>
            <div class="action-title">{sentence}</div>
            {unrepeatable}
            <dl class="facts">
                <Fact name="Started" value=clock::full(clock::millis(started_at)) />
                <Fact name="Page" value=url wide=true />
                <Fact name="Element" value=element wide=true />
            </dl>
            {move || view! { class = "mv", <Evidence effects=effects.get() /> }}
            <p class="faint" hidden=move || *effects.read() != Effects::default()>"The page made no request and showed no new text."</p>
        </DetailFrame>
    })
}

#[component]
fn Sentence(gesture: Gesture) -> impl IntoView {
    view! { class = "mv",
        <p class="sentence"><Icon glyph=glyph_of(&gesture) /> <span><LongText text=gesture.to_string().into() first=600 /></span></p>
    }
}

/// What a person did while a form's call waited for them.
#[component]
pub fn FormActions(flow: String, call: String) -> impl IntoView {
    let panel = Panel::current();
    let gestures = Memo::new(move |_| {
        panel.feed.track_log();
        let actions = panel.log().flow(&flow).map(|flow| flow.actions).unwrap_or_default();
        actions
            .into_iter()
            .filter(|action| action.call.as_ref() == Some(&call))
            .map(|action| action.gesture)
            .collect::<Vec<_>>()
    });
    let line = |gesture| view! { class = "mv", <li><Sentence gesture /></li> };
    view! { class = "mv",
        <Show when=move || !gestures.read().is_empty()>
            <Section title="What the person did in the form">
                <ol class="stack">{move || gestures.get().into_iter().map(line).collect_view()}</ol>
            </Section>
        </Show>
    }
}
