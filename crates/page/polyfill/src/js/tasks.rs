//! Doing something later.

use std::cell::RefCell;
use std::collections::VecDeque;

use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::MessageChannel;

use crate::guard::{self, Callback};
use crate::page;

/// A script cannot wait for the microtask queue to drain, but it can outlast any usual chain of promises.
const MICROTASK_TICKS: u32 = 32;

#[wasm_bindgen]
extern "C" {
    type Scheduler;
    #[wasm_bindgen(js_namespace = ["Scheduler", "prototype", "postTask"], js_name = call)]
    fn post_task(scheduler: &Scheduler, task: &Function);

    type Tick;
    #[wasm_bindgen(method, js_name = then)]
    fn next(this: &Tick) -> Tick;
}

/// Timers are clamped, and throttled in the background. Posted tasks are neither, nor are Safari's dearer messages.
enum TaskSource {
    Scheduler(Scheduler, Function),
    Messages(MessageChannel),
}

thread_local! {
    static QUEUE: RefCell<VecDeque<Box<dyn FnOnce()>>> = RefCell::default();
    static SOURCE: TaskSource = TaskSource::new();
}

impl TaskSource {
    fn new() -> Self {
        let run_next = |_, _| {
            if let Some(task) = QUEUE.with_borrow_mut(VecDeque::pop_front) {
                task();
            }
        };
        let (run_next, scheduler) = (Callback::new(run_next).into_function(), super::global("scheduler"));
        // A page may have a `scheduler` of its own.
        let interface = super::prototype("Scheduler");
        if interface.is_object() && interface.is_prototype_of(&scheduler) {
            return Self::Scheduler(scheduler.unchecked_into(), run_next);
        }
        let channel = MessageChannel::new().unwrap_throw();
        channel.port1().set_onmessage(Some(&run_next));
        Self::Messages(channel)
    }
}

/// Runs `task` in a task of its own, after all that were posted before.
pub fn post(task: impl FnOnce() + 'static) {
    post_boxed(Box::new(task));
}

fn post_boxed(task: Box<dyn FnOnce()>) {
    QUEUE.with_borrow_mut(|queue| queue.push_back(task));
    SOURCE.with(|source| match source {
        TaskSource::Scheduler(scheduler, run_next) => post_task(scheduler, run_next),
        TaskSource::Messages(channel) => _ = channel.port2().post_message(&JsValue::NULL),
    });
}

/// Runs `task` in this task, once the microtasks that have been started are likely to be done.
pub fn after_microtasks(task: impl FnOnce() + 'static) {
    let first: Tick = Promise::resolve(&JsValue::UNDEFINED).unchecked_into();
    let last = (0..MICROTASK_TICKS).fold(first, |tick, _| tick.next());
    guard::when_settled(&last, |_| task());
}

pub fn after_ms(delay: i32, task: impl FnOnce() + 'static) {
    _ = page::window().set_timeout_with_callback_and_timeout_and_arguments_0(&guard::once(|_| task()), delay);
}

pub fn now_ms() -> f64 {
    page::window().performance().map_or(0.0, |performance| performance.now())
}
