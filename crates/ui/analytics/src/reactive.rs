//! Leptos's reactive building blocks behind boxed closures, so that the module holds their code once for each type
//! of value and not once for each use.

use leptos::prelude::*;

/// A part of a view that is drawn again when a signal that it reads changes.
pub fn live<View: IntoAny>(draw: impl Fn() -> View + Send + 'static) -> AnyView {
    live_boxed(Box::new(move || draw().into_any()))
}

#[inline(never)]
fn live_boxed(draw: Box<dyn Fn() -> AnyView + Send>) -> AnyView {
    draw.into_any()
}

/// A derived value that tells its readers only when it has really changed.
pub fn memo<T: PartialEq + Send + Sync + 'static>(derive: impl Fn() -> T + Send + Sync + 'static) -> Memo<T> {
    memo_boxed(Box::new(move |_| derive()))
}

type Derive<T> = Box<dyn Fn(Option<&T>) -> T + Send + Sync>;

/// As [`memo`], for a value that depends on its previous one.
#[inline(never)]
pub fn memo_boxed<T: PartialEq + Send + Sync + 'static>(derive: Derive<T>) -> Memo<T> {
    Memo::new(derive)
}

/// Runs soon, and again when a signal that it reads changes.
pub fn effect(run: impl Fn() + 'static) {
    effect_boxed(Box::new(run));
}

#[inline(never)]
fn effect_boxed(run: Box<dyn Fn()>) {
    Effect::new(run);
}
