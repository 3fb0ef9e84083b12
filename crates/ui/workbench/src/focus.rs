//! Moving the focus once an edit has been drawn.

use js_sys::Promise;
use leptos::task::{spawn_local, tick};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

/// Resolves once the DOM shows the state. Leptos sets a control's value one microtask after it builds the control.
pub(crate) async fn drawn() {
    tick().await;
    _ = JsFuture::from(Promise::resolve(&JsValue::UNDEFINED)).await;
}

/// Focuses what the first selector that finds anything finds.
pub(crate) fn first(within: &Element, selectors: &[impl AsRef<str>]) -> Option<HtmlElement> {
    let found = selectors.iter().find_map(|selector| within.query_selector(selector.as_ref()).ok()?)?;
    let found = found.unchecked_into::<HtmlElement>();
    found.focus().ok().map(|()| found)
}

/// As [`first`], after the next drawing.
pub(crate) fn first_when_drawn(within: Element, selectors: Vec<String>) {
    spawn_local(async move {
        drawn().await;
        first(&within, &selectors);
    });
}

/// Focuses the first refused control, with its label and its error in view as far as they fit.
pub(crate) fn refused(within: &Element) -> Option<()> {
    let control = first(within, &["[aria-invalid=true]", ".refused :is(input, select, button)"])?;
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    let field = control.closest(".field").ok()??;
    let error = field.query_selector(".field-error").ok()?;
    for part in [Some(field), error, Some(control.into())].into_iter().flatten() {
        part.scroll_into_view_with_scroll_into_view_options(&options);
    }
    Some(())
}
