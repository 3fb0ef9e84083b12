use leptos::prelude::*;
use machvive_audit::budget::DESCRIPTION as BUDGET;
use machvive_kit::browser::{recall, remember};
use machvive_openapi::dashboard::{Detail, Edit};
use web_sys::KeyboardEvent;

use crate::store::Store;

/// Edits a tool's description. Leaving the field or the tool saves it, and web storage keeps it until that has worked.
#[component]
pub fn Description(store: Store, key: String, detail: Memo<Detail>) -> impl IntoView {
    let storage_key = StoredValue::new(format!("description {}", store.storage_key(&key)));
    let key = StoredValue::new(key);
    let saved = Memo::new(move |_| detail.read().descriptor.description.clone());
    let draft = RwSignal::new(recall(&storage_key.read_value()).unwrap_or_else(|| saved.get_untracked()));
    // A change on disk shows, unless the user is in the middle of another.
    Effect::watch(
        move || saved.get(),
        move |now, before, _| {
            if before.is_some_and(|before| before.trim() == draft.read_untracked().trim()) {
                draft.set(now.clone());
            }
        },
        false,
    );
    let is_dirty = Memo::new(move |_| draft.read().trim() != saved.read().trim());
    Effect::new(move || remember(&storage_key.read_value(), is_dirty.get().then(|| draft.get()).as_deref()));
    let write = move |text: String| {
        let (edit, sent) = (Edit { description: Some(text.clone()), ..Edit::default() }, text.clone());
        // This may outlast the field. Text that was typed meanwhile is not saved yet.
        let storage_key = storage_key.get_value();
        store.edit_then(&key.read_value(), edit, move || {
            if recall(&storage_key) == Some(sent) {
                remember(&storage_key, None);
            }
        });
        draft.set(if text.trim().is_empty() { detail.read_untracked().documented.clone() } else { text });
    };
    let save = move || {
        // The field also loses focus as it is removed.
        if is_dirty.try_get_untracked() == Some(true) {
            write(draft.get_untracked());
        }
    };
    on_cleanup(save);
    let on_key = move |event: KeyboardEvent| {
        if (event.ctrl_key() || event.meta_key()) && matches!(event.key().as_str(), "s" | "Enter") {
            event.prevent_default();
            save();
        }
    };
    let length = move || draft.read().chars().count();
    let is_edited = move || *saved.read() != detail.read().documented;
    view! { class = "mv",
        <section class="description">
            <div class="heading">
                <label class="eyebrow" for="description">"Description"</label>
                <span class="badge accent" hidden=move || !is_edited()>"Edited"</span>
                <span class="badge warn" hidden=move || !is_dirty.get()>"Not saved"</span>
                <span class="spacer"></span>
                <span class="faint figures" class:over=move || { length() > BUDGET }>{length} " / " {BUDGET}</span>
            </div>
            <textarea
                id="description"
                prop:value=draft
                on:input=move |event| draft.set(event_target_value(&event))
                on:blur=move |_| save()
                on:keydown=on_key
            ></textarea>
            <div class="heading">
                <span class="faint">"Agents choose tools by this text."</span>
                <span class="spacer"></span>
                <button type="button" class="btn ghost small" hidden=move || !is_edited() on:click=move |_| write(String::new())>
                    "Restore original"
                </button>
                <button type="button" class="btn small" disabled=move || !is_dirty.get() on:click=move |_| save()>"Save"</button>
            </div>
        </section>
    }
}
