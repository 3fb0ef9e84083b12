use crate::format;
use js_sys::JsString;
use leptos::prelude::*;

/// Laying out more than this at a time would stall the page.
const MOST_ADDED: u32 = 100_000;

/// Text of any length. Only its start is drawn until the user asks for more.
#[component]
pub fn LongText(
    text: JsString,
    /// How many characters are drawn at first.
    #[prop(default = 4000)]
    first: u32,
) -> impl IntoView {
    let length = text.length();
    if length <= first {
        return String::from(text).into_any();
    }
    let pages = RwSignal::new(1);
    let end_of = {
        let text = text.clone();
        move |pages: u32| {
            let end = if pages == 0 { 0 } else { length.min(first + (pages - 1) * MOST_ADDED) };
            let splits_a_pair = (f64::from(0xDC00)..f64::from(0xE000)).contains(&text.char_code_at(end));
            end + u32::from(end > 0 && splits_a_pair)
        }
    };
    let left = Memo::new({
        let end_of = end_of.clone();
        move |_| length - end_of(pages.get())
    });
    let page = move |page: u32| String::from(text.slice(end_of(page), end_of(page + 1)));
    view! { class = "mv",
        <For each=move || 0..pages.get() key=|page| *page children=page />
        <button type="button" class="link show-more" hidden=move || left.get() == 0 on:click=move |_| *pages.write() += 1>
            {move || format!("Show more ({} left)", format::counted(left.get() as usize, "character"))}
        </button>
    }
    .into_any()
}
