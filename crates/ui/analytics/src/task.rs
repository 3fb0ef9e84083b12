//! Asynchronous work that never outlives what it draws.

use js_sys::{Function, Promise};
use leptos::{prelude::*, task::spawn_local};
use std::{future::poll_fn, pin::Pin, task::Poll};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

/// Stands for the component that was being built when this was made.
#[derive(Clone, Copy)]
pub struct Scope(StoredValue<()>);

impl Scope {
    pub fn current() -> Self {
        Self(StoredValue::new(()))
    }

    /// Runs a task until the component goes, so the task may use its signals freely.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        self.spawn_boxed(Box::pin(task));
    }

    fn spawn_boxed(self, mut task: Pin<Box<dyn Future<Output = ()>>>) {
        spawn_local(poll_fn(move |context| match self.0.is_disposed() {
            true => Poll::Ready(()),
            false => untrack(|| task.as_mut().poll(context)),
        }));
    }
}

/// Settles a promise. Dropped unused, it gives `false`, so nobody waits for ever on a panel that is gone.
pub struct Answer(Function);

impl Answer {
    pub fn give(&self, answer: bool) {
        _ = self.0.call1(&JsValue::UNDEFINED, &answer.into());
    }
}

impl Drop for Answer {
    fn drop(&mut self) {
        self.give(false);
    }
}

/// A promise, and what settles it.
pub fn promise() -> (Promise, Answer) {
    let mut settle: Function = JsValue::UNDEFINED.unchecked_into();
    let promise = Promise::new(&mut |resolve, _| settle = resolve);
    (promise, Answer(settle))
}

/// Awaits a promise whose value has the type that its contract states.
pub async fn settled<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    JsFuture::from(promise).await.map(JsCast::unchecked_into)
}
