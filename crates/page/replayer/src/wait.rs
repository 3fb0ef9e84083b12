//! Waiting for a condition that event listeners change.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};
use std::time::Duration;

use gloo_timers::callback::Timeout;

/// Whoever changes what others wait for rings this.
#[derive(Clone, Default)]
pub struct Bell(Rc<RefCell<Vec<Waker>>>);

impl Bell {
    pub fn ring(&self) {
        self.0.take().into_iter().for_each(Waker::wake);
    }

    pub async fn until(&self, condition: impl Fn() -> bool) {
        poll_fn(|context| {
            if condition() {
                return Poll::Ready(());
            }
            self.0.borrow_mut().push(context.waker().clone());
            Poll::Pending
        })
        .await;
    }

    /// Says whether `condition` came to hold within `limit`.
    pub async fn within(&self, limit: Duration, condition: impl Fn() -> bool) -> bool {
        if !condition() && !limit.is_zero() {
            let is_late = Rc::new(Cell::new(false));
            let (late, bell) = (is_late.clone(), self.clone());
            let _timer = Timeout::new(limit.as_millis() as u32, move || {
                late.set(true);
                bell.ring();
            });
            self.until(|| condition() || is_late.get()).await;
        }
        condition()
    }
}
