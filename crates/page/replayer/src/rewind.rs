//! Lets a replay of this tab's flow begin with the web storage that the flow began with.
//!
//! The page's real items are never touched, so no crash can lose one. The replay's are copies in `sessionStorage`, which
//! `js/recorder/replay-storage.ts` shows to each page that the replay loads.

use machvive_bridge::call_log::CallLog;
use machvive_bridge::page_storage::{self, StartItem, StartItems};
use machvive_model::replay::REPLAY_STORAGE_KEY;
use web_sys::Storage;

use crate::{crossing, driver, now, page_url, window};

fn storage() -> Option<Storage> {
    // A frame shares the storage, and must not end what the page around it has begun.
    window().session_storage().ok()?.filter(|_| crossing::is_top())
}

/// Prepares the copies for the next page, if the page has changed its items. Says whether that page has all as it was.
pub fn begin(log: &CallLog) -> bool {
    let start = page_storage::recall_start().and_then(|sealed| crossing::unseal::<StartItems>(log, &sealed));
    let Some((storage, start)) = storage().zip(start) else { return false };
    let items = page_storage::items();
    let mut copies = Vec::from_iter(items.keys().filter(|name| !start.contains_key(*name)).map(|name| (name, None)));
    let (mut secrets, mut is_whole) = (Vec::new(), true);
    for (name, item) in &start {
        match item {
            StartItem::Copied(value) if items.get(name).is_some_and(|now| now == value) => continue,
            StartItem::Copied(value) => copies.push((name, Some(value))),
            StartItem::Secret => secrets.push(name),
            StartItem::Uncopied => {}
        }
        is_whole &= matches!(item, StartItem::Copied(_));
    }
    if copies.is_empty() {
        return is_whole;
    }
    // Each replay has its own prefix, so that a page of an earlier one cannot write among its copies.
    let prefix = format!("{REPLAY_STORAGE_KEY}:{}:", now());
    let copies = copies.into_iter().map(|(name, value)| (format!("{prefix}{name}"), serde_json::json!(value)));
    // The next page looks for the index. A page that has read it shows the copies for as long as the prefix is a key.
    let index = (REPLAY_STORAGE_KEY.to_owned(), serde_json::json!({ "prefix": prefix, "secrets": secrets }));
    let has_room = copies
        .chain([(prefix.clone(), true.into()), index])
        .all(|(key, value)| storage.set_item(&key, &value.to_string()).is_ok());
    if !has_room {
        take_copies(&storage);
    }
    has_room && is_whole
}

/// Gives the page its real items back. If they are not what it has now, it is loaded again, or it would overwrite them.
pub fn end() {
    let Some(storage) = storage() else { return };
    _ = storage.remove_item(REPLAY_STORAGE_KEY);
    let seen = page_storage::items();
    let copies = take_copies(&storage);
    if !copies.is_empty() && page_storage::items() != seen {
        // The page may yet save its state as it leaves.
        copies.iter().for_each(|(key, value)| _ = storage.set_item(key, value));
        driver::open(&page_url());
    }
}

fn take_copies(storage: &Storage) -> Vec<(String, String)> {
    let keys = js_sys::Object::keys(AsRef::<js_sys::Object>::as_ref(storage));
    let keys = keys.into_iter().filter_map(|key| key.as_string()).filter(|key| key.starts_with(REPLAY_STORAGE_KEY));
    let take = |key: String| {
        let value = storage.get_item(&key).ok()??;
        storage.remove_item(&key).ok().map(|()| (key, value))
    };
    keys.filter_map(take).collect()
}
