//! One line at the foot of the panel that says what just happened.

use crate::{state::Panel, widgets::Button};
use gloo_timers::future::TimeoutFuture;
use leptos::{either::EitherOf3, prelude::*};
use machvive_kit::Glyph;
use std::sync::Arc;

const NEWS_MS: u32 = 5000;

#[derive(Clone)]
pub enum Toast {
    /// Goes by itself.
    News(String),
    Failure(String),
    /// Work under way, and its share from 0 to 1.
    Progress(&'static str, f64),
    /// Stays, with a button.
    Offer {
        words: String,
        glyph: Glyph,
        label: &'static str,
        accept: Arc<dyn Fn() + Send + Sync>,
    },
}

impl Toast {
    pub fn with_undo(words: String, undo: impl Fn() + Send + Sync + 'static) -> Self {
        Self::Offer { words, glyph: Glyph::UNDO, label: "Undo", accept: Arc::new(undo) }
    }
}

impl Panel {
    pub fn say(self, toast: Toast) {
        if let Toast::News(news) = toast.clone() {
            self.spawn(async move {
                TimeoutFuture::new(NEWS_MS).await;
                if matches!(self.toast.get(), Some(Toast::News(still)) if still == news) {
                    self.clear_toast();
                }
            });
        }
        self.toast.set(Some(toast));
    }

    pub fn clear_toast(self) {
        self.toast.set(None);
    }

    /// Shows a progress bar, and gives what moves it. The log may still call that after the panel has gone.
    pub fn progress(self, work: &'static str) -> impl Fn(f64) + 'static {
        self.say(Toast::Progress(work, 0.0));
        move |share| _ = self.toast.try_set(Some(Toast::Progress(work, share)))
    }
}

#[component]
pub fn ToastLine() -> impl IntoView {
    let panel = Panel::current();
    let draw = move |toast: Toast| {
        let role = matches!(toast, Toast::Failure(_)).then_some("alert");
        let (words, control) = match toast {
            Toast::News(words) | Toast::Failure(words) => (words, EitherOf3::A(())),
            Toast::Progress(work, share) => (
                format!("{work}…"),
                EitherOf3::B(view! { class = "mv", <progress max="1" value=share aria-label=work /> }),
            ),
            Toast::Offer { words, glyph, label, accept } => (
                words,
                EitherOf3::C(view! { class = "mv", <Button class="small" glyph label on_press=move || accept() /> }),
            ),
        };
        view! { class = "mv",
            <div class="toast" role=role>
                <p>{words}</p>
                {control}
                <Button class="ghost small square" glyph=Glyph::CLOSE label="Dismiss" on_press=move || panel.clear_toast() />
            </div>
        }
    };
    view! { class = "mv", <div role="status">{move || panel.toast.get().map(draw)}</div> }
}
