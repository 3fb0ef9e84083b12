use leptos::prelude::*;

/// Content under a small heading.
#[component]
pub fn Section(
    title: &'static str,
    /// Drawn beside the heading.
    #[prop(optional, into)]
    controls: ViewFnOnce,
    children: Children,
) -> impl IntoView {
    view! { class = "mv",
        <div class="part">
            <div class="part-head">
                <h3 class="eyebrow">{title}</h3>
                {controls.run()}
            </div>
            {children()}
        </div>
    }
}

/// A named value of a `<dl class="facts">`. Without a value it draws nothing.
#[component]
pub fn Fact(
    name: &'static str,
    #[prop(into)] value: Option<String>,
    /// Takes a whole line.
    #[prop(optional)]
    wide: bool,
) -> impl IntoView {
    value.map(|value| {
        view! { class = "mv",
            <div class:wide=wide>
                <dt>{name}</dt>
                <dd class="ellipsis" title=value.clone()>{value.clone()}</dd>
            </div>
        }
    })
}
