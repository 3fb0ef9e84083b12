//! Asynchronous work that never outlives what it draws.

use leptos::{prelude::*, task::spawn_local};
use std::{future::poll_fn, task::Poll};

/// The lifetime of the component that was being built when this was made.
#[derive(Clone, Copy)]
pub struct Scope(StoredValue<()>);

impl Scope {
    pub fn current() -> Self {
        Self(StoredValue::new(()))
    }

    /// Runs a task until the component goes, so the task may use its signals freely.
    pub fn spawn(self, task: impl Future<Output = ()> + 'static) {
        let mut task = Box::pin(task);
        spawn_local(poll_fn(move |context| match self.0.is_disposed() {
            true => Poll::Ready(()),
            false => untrack(|| task.as_mut().poll(context)),
        }));
    }
}
