//! What a log shares with the site's other tabs: news of a write, the limit and the quota.

use std::cell::Cell;

use machvive_log::{Limits, MAX_CALLS};
use wasm_bindgen::prelude::*;

use super::Saver;
use crate::book::Book;
use crate::{js, local};

const CHANNEL: &str = "machvive-webmcp-log";
/// The log takes at most this share of the site's quota.
const QUOTA_SHARE: f64 = 0.1;

thread_local! {
    /// A limit that was set here, and that localStorage would not take.
    static UNREMEMBERED_LIMIT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// How many calls are stored, for every tab.
pub fn shared_limit() -> usize {
    let remembered = || local::get(local::LIMIT)?.parse::<usize>().ok().map(|limit| limit.clamp(1, MAX_CALLS));
    UNREMEMBERED_LIMIT.get().or_else(remembered).unwrap_or(Limits::default().calls)
}

pub fn set_shared_limit(limit: usize) {
    UNREMEMBERED_LIMIT.set((!local::set(local::LIMIT, &js::display(&limit.into()))).then_some(limit));
}

pub fn listen(saver: &'static Saver, book: &'static Book, follows_limit: bool) {
    let take_limit = move || {
        let mut log = book.log();
        let limits = Limits { calls: shared_limit(), ..log.limits() };
        if follows_limit && limits != log.limits() {
            log.set_limits(limits);
        }
    };
    let on_write = js::handler(move |_| {
        take_limit();
        saver.stale.set(true);
        if book.loaded.get() {
            saver.schedule(book);
        }
    });
    let channel = js::construct("BroadcastChannel", &[&CHANNEL.into()]).unwrap_or_default();
    js::set(&channel, "onmessage", &on_write);
    saver.channel.replace(channel);

    let on_storage = js::handler(move |event| {
        let key = js::get(&event, "key").as_string().unwrap_or_default();
        if key == local::LIMIT {
            take_limit();
            book.wake_subscribers();
        } else if key.starts_with(local::JOURNAL) && js::get(&event, "newValue").is_string() {
            saver.journals.expect_news();
            saver.schedule(book);
        }
    });
    js::listen("storage", &on_storage);
}

pub fn tell_others(saver: &Saver) {
    _ = js::call(&saver.channel.borrow(), "postMessage", &[&JsValue::NULL]);
}

pub fn fit_to_quota(saver: &'static Saver, book: &'static Book) {
    let fit = js::handler(move |estimate| {
        let share = js::get(&estimate, "quota").as_f64().map(|quota| (quota * QUOTA_SHARE) as usize);
        let limits = book.log_as_it_is().limits();
        if let Some(bytes) = share.filter(|bytes| (1..limits.bytes).contains(bytes)) {
            book.log().set_limits(Limits { bytes, ..limits });
            saver.limit_changed(book);
        }
    });
    let estimate = js::call(&js::get(&js::global("navigator"), "storage"), "estimate", &[]).unwrap_or_default();
    _ = js::call(&estimate, "then", &[&fit, &js::handler(drop)]);
}
