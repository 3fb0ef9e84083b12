//! One line at the foot of the panel that says what just happened.

use crate::reactive::live;
use crate::{state::Panel, widgets::button};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use machvive_kit::{Glyph, js};
use wasm_bindgen::prelude::*;

const NEWS_MS: u32 = 5000;

#[derive(Clone)]
pub enum Toast {
    /// Goes by itself.
    News(String),
    Failure(String),
    /// Work under way, and its share from 0 to 1.
    Progress(&'static str, f64),
    /// Stays, with a button.
    Offer(String, Glyph, &'static str, fn(Panel)),
}

impl Toast {
    pub fn failure(thrown: &JsValue) -> Self {
        Self::Failure(js::message(thrown))
    }
}

impl Panel {
    pub fn say(self, toast: Toast) {
        let shown = self.state().toast;
        if let Toast::News(news) = toast.clone() {
            self.spawn(async move {
                TimeoutFuture::new(NEWS_MS).await;
                if matches!(shown.get(), Some(Toast::News(still)) if still == news) {
                    shown.set(None);
                }
            });
        }
        shown.set(Some(toast));
    }

    pub fn hush(self) {
        self.state().toast.set(None);
    }

    /// An `onProgress` for the log, which may still call it after the panel has gone.
    pub fn progress(self, work: &'static str) -> Closure<dyn Fn(f64)> {
        let shown = self.state().toast;
        shown.set(Some(Toast::Progress(work, 0.0)));
        Closure::new(move |share| _ = shown.try_set(Some(Toast::Progress(work, share))))
    }
}

pub fn toast(panel: Panel) -> AnyView {
    let shown = panel.state().toast;
    let draw = move |toast: Toast| {
        let failed = matches!(toast, Toast::Failure(_));
        let (words, control) = match toast {
            Toast::News(words) | Toast::Failure(words) => (words, None),
            Toast::Progress(work, share) => {
                let percent = ((share * 100.0) as usize).to_string();
                let bar = view! { class = "mv", <progress max="100" value=percent aria-label=work /> };
                (format!("{work}…"), Some(bar.into_any()))
            }
            Toast::Offer(words, glyph, label, act) => (words, Some(button("small", glyph, label, move || act(panel)))),
        };
        view! { class = "mv",
            <div class="toast" role=failed.then_some("alert")>
                <p>{words}</p>
                {control}
                {button("ghost small square", Glyph::CLOSE, "Dismiss", move || panel.hush())}
            </div>
        }
        .into_any()
    };
    view! { class = "mv", <div role="status">{live(move || shown.get().map(draw))}</div> }.into_any()
}
