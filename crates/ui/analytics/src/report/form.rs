//! The Report dialog.

use super::draft::{Draft, FORMAT_NAMES, FORMATS, PREVIEWED_CALLS};
use super::{Subject, review::ReviewPane};
use crate::state::Panel;
use crate::widgets::{Button, Choice, Menu, Section};
use gloo_timers::callback::Timeout;
use leptos::prelude::*;
use machvive_kit::{Glyph, LongText, Notice, Tabs, Tone, outgoing::CopyButton};
use machvive_model::query::Personal;

const TYPING_PAUSE_MS: u32 = 150;

#[component]
pub fn ReportForm(subjects: Vec<Subject>) -> impl IntoView {
    let chosen = RwSignal::new(0);
    let choice = |(index, subject): (usize, &Subject)| Choice::new(index, index.to_string(), &subject.label);
    let choices: Vec<_> = subjects.iter().enumerate().map(choice).collect();
    let draft = Draft::new(Panel::current(), Signal::derive(move || subjects[chosen.get()].clone()));

    // The note as it was at the latest pause in typing, and as it was when the focus was last elsewhere.
    let (paused_note, is_typing) = (RwSignal::new(String::new()), RwSignal::new(false));
    let pause = StoredValue::new_local(None);
    Effect::new(move || {
        pause.set_value(draft.note.get().map(|note| Timeout::new(TYPING_PAUSE_MS, move || paused_note.set(note))));
    });
    let left_note = Memo::new(move |last: Option<&String>| match is_typing.get() {
        true => last.cloned().unwrap_or_default(),
        false => paused_note.get(),
    });
    let preview = Memo::new(move |_| draft.preview(paused_note.get()).map(|report| (report.text, report.review)));
    // A long report is too slow to review at each pause.
    let review = Memo::new(move |_| match draft.is_long() && draft.reviews_all() {
        true => draft.review_all(left_note.get()),
        false => preview.read().as_ref().map(|(_, review)| review.clone()),
    });
    let text = move || {
        preview.get().map(|(text, _)| view! { class = "mv", <LongText text=text.into_inner().into() first=20_000 /> })
    };
    let in_part = move || {
        view! { class = "mv", <span class="faint" hidden=move || !draft.is_long()>{format!("The first {PREVIEWED_CALLS} calls")}</span> }
    };
    view! { class = "mv",
        <div class="sheet-body report">
            <textarea
                class="first"
                rows="2"
                aria-label="Note"
                placeholder="What went wrong, and what did you expect?"
                on:input=move |event| draft.typed_note.set(event_target_value(&event))
                on:focus=move |_| is_typing.set(true)
                on:blur=move |_| is_typing.set(false)
            />
            <div class="report-choices">
                <Menu label="What to report" choices chosen />
                <Tabs label="Format" names=FORMAT_NAMES selected=draft.format segmented=true />
            </div>
            <p class="muted">{move || FORMATS[draft.format.get()].1}</p>
            {move || draft.failure.get().map(|words| view! { class = "mv", <Notice tone=Tone::Error>{words}</Notice> })}
            <div class="report-panes">
                <ReviewPane draft review />
                <Section title="Preview" controls=in_part>
                    <pre class="well preview" role="group" aria-label="Preview" tabindex="0">{text}</pre>
                </Section>
            </div>
        </div>
        <ReportFooter draft />
    }
}

#[component]
fn ReportFooter(draft: Draft) -> impl IntoView {
    let promise = move || match draft.personal.get() {
        Personal::Replace => "Secrets are masked, and personal data is replaced.",
        Personal::Keep => "Secrets are masked. Personal data is kept.",
    };
    view! { class = "mv",
        <fieldset class="sheet-foot" disabled=move || !draft.is_ready()>
            <p class="faint spacer">{promise}</p>
            <CopyButton text=move || draft.finished().map(|report| report.text) />
            <Button class="primary" glyph=Glyph::DOWNLOAD label="Download" on_press=move || draft.save() />
        </fieldset>
    }
}
