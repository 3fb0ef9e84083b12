//! Waiting for something that an event listener does.

use std::cell::{Cell, RefCell};
use std::future::poll_fn;
use std::rc::Rc;
use std::task::{Poll, Waker};

use gloo_timers::callback::Timeout;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    /// Safari has none.
    #[wasm_bindgen(catch, js_name = requestIdleCallback)]
    fn request_idle_callback(callback: &JsValue) -> Result<u32, JsValue>;
}

/// Whoever changes what others wait for calls [`Self::wake`].
#[derive(Clone, Default)]
pub struct Wakeup(Rc<Waiting>);

#[derive(Default)]
struct Waiting {
    wakers: RefCell<Vec<Waker>>,
    count: Cell<u64>,
}

impl Wakeup {
    pub fn wake(&self) {
        self.0.count.set(self.0.count.get() + 1);
        self.0.wakers.take().into_iter().for_each(Waker::wake);
    }

    pub async fn until(&self, condition: impl Fn() -> bool) {
        poll_fn(|context| {
            if condition() {
                return Poll::Ready(());
            }
            self.0.wakers.borrow_mut().push(context.waker().clone());
            Poll::Pending
        })
        .await;
    }

    /// Waits until the page has no task to run, but no longer than `limit_ms`. Says whether it came to that.
    pub async fn idle(&self, limit_ms: u32) -> bool {
        let began_at = crate::now();
        let is_over = Rc::new(Cell::new(false));
        let (over, wakeup) = (is_over.clone(), self.clone());
        let end = move || {
            over.set(true);
            wakeup.wake();
        };
        let _timer = Timeout::new(limit_ms, end.clone());
        if request_idle_callback(&Closure::once_into_js(end)).is_ok() {
            self.until(|| is_over.get()).await;
        }
        crate::now() - began_at < f64::from(limit_ms)
    }

    /// Waits for the next wake-up, but no longer than `limit_ms`, which may be infinite.
    pub async fn next(&self, limit_ms: f64) {
        let (count, wakeup) = (self.0.count.get(), self.clone());
        let _timer = limit_ms.is_finite().then(|| Timeout::new(limit_ms.ceil() as u32, move || wakeup.wake()));
        self.until(|| self.0.count.get() != count).await;
    }
}
