//! What to check before sharing a report: what was masked or replaced, and what may have been missed.

use super::draft::{Draft, PREVIEWED_CALLS};
use crate::widgets::{Badge, Button, Look, Section, on_plain_key};
use leptos::prelude::*;
use machvive_kit::Glyph;
use machvive_kit::format::{count, counted};
use machvive_mask::{Review, ReviewItem};
use machvive_model::query::Personal;

/// How many items of a list are drawn until the user asks for all.
const FIRST_ITEMS: usize = 20;

#[component]
pub fn ReviewPane(draft: Draft, review: Memo<Option<Review>>) -> impl IntoView {
    let list = move |pick: fn(&Review) -> &[ReviewItem]| {
        Memo::new(move |_| review.read().as_ref().map(|review| pick(review).to_vec()).unwrap_or_default())
    };
    let (kept, replaced, masked) = (list(|all| &all.kept), list(|all| &all.replaced), list(|all| &all.masked));
    let is_clean = move || review.read().as_ref().is_some_and(|review| *review == Review::default());
    let left_out = move || {
        let left_out = review.read().as_ref().map(|review| review.left_out).filter(|&left_out| left_out > 0)?;
        Some(view! { class = "mv", <p class="faint">{format!("{} more are not listed.", count(left_out))}</p> })
    };
    view! { class = "mv",
        <Section title="Before you share">
            <div class="review" role="group" aria-label="Review" tabindex="0">
                <p class="muted" hidden=move || review.read().is_some()><span class="spinner" /> " Checking…"</p>
                <Show when=move || draft.is_long() && !draft.reviews_all()>
                    <p class="muted">{format!("This covers the first {PREVIEWED_CALLS} calls. The others are masked in the same way.")}</p>
                    <div><Button class="small" label="Review all calls" on_press=move || draft.review_asked.set(true) /></div>
                </Show>
                <p class="muted" hidden=move || !is_clean()>"Nothing in this report was masked or replaced, and no value looks random."</p>
                <ReviewList draft title="Kept, but may be secret" look=Look::WARNING items=kept maskable=true />
                <ReviewList draft title="Personal data, replaced" look=Look::GOOD items=replaced />
                <ReviewList draft title="Secrets, masked" look=Look::GOOD items=masked />
                {left_out}
                <ChosenValues draft />
            </div>
            <MaskOther draft />
            <KeepPersonal draft />
        </Section>
    }
}

#[component]
fn ReviewList(
    draft: Draft,
    title: &'static str,
    look: Look,
    items: Memo<Vec<ReviewItem>>,
    /// Offers to mask each value.
    #[prop(optional)]
    maskable: bool,
) -> impl IntoView {
    let most = RwSignal::new(FIRST_ITEMS);
    let line = move |item: &ReviewItem| {
        let ReviewItem { value, stand_in, why, place, count } = item.clone();
        let chosen = value.clone();
        let mask = maskable.then(|| view! { class = "mv", <Button class="small" glyph=Glyph::LOCK label="Mask" on_press=move || draft.mask(&chosen) /> });
        let times = if count > 1 { format!(" · {}", counted(count, "place")) } else { String::new() };
        view! { class = "mv",
            <li>
                <div>
                    <p class="mono review-value">{value} {stand_in.map(|stand_in| format!(" → {stand_in}"))}</p>
                    <p class="faint">{format!("{why} · {place}{times}")}</p>
                </div>
                {mask}
            </li>
        }
    };
    view! { class = "mv",
        <div class="review-list" role="group" aria-label=title hidden=move || items.read().is_empty()>
            <h4>{title} {move || view! { class = "mv", <Badge look words=count(items.read().len()) /> }}</h4>
            <ul>{move || items.read().iter().take(most.get()).map(line).collect_view()}</ul>
            <div hidden=move || { items.read().len() <= most.get() }>
                <Button class="ghost small" glyph=Glyph::CHEVRON_DOWN label="Show all" on_press=move || most.set(usize::MAX) />
            </div>
        </div>
    }
}

#[component]
fn ChosenValues(draft: Draft) -> impl IntoView {
    let line = move |value: String| {
        let own = value.clone();
        let unmask = move || draft.masked.write().retain(|masked| *masked != own);
        view! { class = "mv",
            <li><p class="mono review-value">{value}</p> <Button class="ghost small" glyph=Glyph::UNDO label="Unmask" on_press=unmask /></li>
        }
    };
    view! { class = "mv",
        <div class="review-list" role="group" aria-label="Masked by you" hidden=move || draft.masked.read().is_empty()>
            <h4>"Masked by you"</h4>
            <ul><For each=move || draft.masked.get() key=String::clone children=line /></ul>
        </div>
    }
}

/// For a value that the review does not list.
#[component]
fn MaskOther(draft: Draft) -> impl IntoView {
    let typed = RwSignal::new(String::new());
    let add = move || {
        draft.mask(typed.read().trim());
        typed.set(String::new());
    };
    view! { class = "mv",
        <div class="actions mask-other">
            <input
                aria-label="Another value to mask"
                placeholder="Another value to mask"
                autocomplete="off"
                spellcheck="false"
                prop:value=move || typed.get()
                on:input=move |event| typed.set(event_target_value(&event))
                on:keydown=on_plain_key("Enter", add)
            />
            <Button label="Mask it" on_press=add />
        </div>
    }
}

#[component]
fn KeepPersonal(draft: Draft) -> impl IntoView {
    let on_change =
        move |event| draft.personal.set(if event_target_checked(&event) { Personal::Keep } else { Personal::Replace });
    view! { class = "mv", <label class="keep-personal"><input type="checkbox" on:change=on_change /> "Keep personal data"</label> }
}
