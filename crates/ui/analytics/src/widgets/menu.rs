use leptos::prelude::*;

/// One option of a [`Menu`].
#[derive(Clone, PartialEq)]
pub struct Choice<T> {
    value: T,
    /// The `<option>`'s value.
    key: String,
    label: String,
}

impl<T> Choice<T> {
    pub fn new(value: T, key: impl Into<String>, label: impl Into<String>) -> Self {
        Self { value, key: key.into(), label: label.into() }
    }
}

/// A `<select>` over typed values. It has the class `chosen` unless it is on its first choice.
#[component]
pub fn Menu<T: Clone + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    #[prop(into)] choices: Signal<Vec<Choice<T>>>,
    chosen: RwSignal<T>,
) -> impl IntoView {
    // Redrawn only when the choices change, so that a call coming in does not close an open menu.
    let choices = Memo::new(move |_| choices.get());
    let on_change = move |event| {
        let key = event_target_value(&event);
        if let Some(choice) = choices.get().into_iter().find(|choice| choice.key == key) {
            chosen.set(choice.value);
        }
    };
    let option = move |Choice { value, key, label }: Choice<T>| {
        view! { class = "mv", <option value=key prop:selected=move || *chosen.read() == value>{label}</option> }
    };
    let is_chosen = move || choices.read().first().is_some_and(|first| first.value != *chosen.read());
    view! { class = "mv",
        <select aria-label=label class:chosen=is_chosen on:change=on_change>
            {move || choices.get().into_iter().map(option).collect_view()}
        </select>
    }
}
