//! What a log shares with the site's other tabs: news of a write, the limit and the quota.

use std::cell::Cell;

use gloo_events::EventListener;
use gloo_timers::future::TimeoutFuture;
use js_sys::Promise;
use machvive_bridge::data::from_js;
use machvive_log::Limits;
use machvive_model::DATABASE_NAME;
use machvive_model::query::MAX_CALLS;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{BroadcastChannel, StorageEvent};

use super::lifecycle::on_window;
use super::{LimitSource, Storage, journals};
use crate::local::{self, Area};

/// The log takes at most this share of the site's quota.
const QUOTA_SHARE: f64 = 0.1;
/// A tab that has not removed the journal that it wrote ahead by now is frozen or gone.
const FROZEN_AFTER_MS: u32 = 1500;

#[wasm_bindgen]
extern "C" {
    /// It throws outside a secure context.
    #[wasm_bindgen(js_namespace = ["navigator", "storage"], catch)]
    fn estimate() -> Result<Promise, JsValue>;
}

#[derive(Deserialize)]
struct Estimate {
    quota: f64,
}

thread_local! {
    /// A limit that was set here, and that localStorage would not take.
    static UNREMEMBERED_LIMIT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// How many calls are stored, for every tab.
pub fn shared_limit() -> usize {
    let remembered = || Area::Site.get(local::LIMIT)?.parse::<usize>().ok().map(|limit| limit.clamp(1, MAX_CALLS));
    UNREMEMBERED_LIMIT.get().or_else(remembered).unwrap_or(Limits::default().rows)
}

pub fn set_shared_limit(limit: usize) {
    UNREMEMBERED_LIMIT.set((!Area::Site.set(local::LIMIT, &limit.to_string())).then_some(limit));
}

/// Carries word of each write. Dropping it closes it.
pub struct Channel {
    channel: BroadcastChannel,
    _listener: EventListener,
}

impl Drop for Channel {
    fn drop(&mut self) {
        self.channel.close();
    }
}

impl Storage {
    pub(super) fn follow_other_tabs(&'static self) {
        self.open_channel();
        // It lasts as long as the log does.
        on_window("storage", |event| self.item_changed(event.unchecked_ref()))
            .into_iter()
            .for_each(EventListener::forget);
    }

    pub(super) fn open_channel(&'static self) {
        let Ok(channel) = BroadcastChannel::new(DATABASE_NAME) else { return };
        let listener = EventListener::new(&channel, "message", |_| {
            self.take_shared_limit();
            self.saver.borrow_mut().fell_behind();
            if self.log.is_loaded() {
                self.work_soon();
            }
        });
        self.channel.replace(Some(Channel { channel, _listener: listener }));
    }

    pub(super) fn tell_other_tabs(&self) {
        _ = self.channel.borrow().as_ref().map(|it| it.channel.post_message(&JsValue::NULL));
    }

    fn item_changed(&'static self, event: &StorageEvent) {
        let Some(key) = event.key() else { return };
        if key == local::LIMIT {
            self.take_shared_limit();
            self.log.events.wake_subscribers();
        } else if key.starts_with(journals::LEFT) {
            self.work_soon();
        } else if key.starts_with(journals::AHEAD) && self.log.is_loaded() {
            spawn_local(async move {
                TimeoutFuture::new(FROZEN_AFTER_MS).await;
                Area::Site.get(&key).inspect(|_| self.work_soon());
            });
        }
    }

    fn take_shared_limit(&self) {
        if self.limit_source == LimitSource::Site {
            let mut logs = self.log.logs();
            let limits = Limits { rows: shared_limit(), ..logs.calls.limits() };
            logs.set_limits(limits);
        }
    }

    pub(super) async fn fit_to_quota(&'static self) -> Option<()> {
        let Estimate { quota } = from_js(&JsFuture::from(estimate().ok()?).await.ok()?).ok()?;
        let (bytes, limits) = ((quota * QUOTA_SHARE) as usize, self.log.logs_as_they_are().calls.limits());
        (1..limits.bytes).contains(&bytes).then(|| self.set_limits(Limits { bytes, ..limits }))
    }
}
