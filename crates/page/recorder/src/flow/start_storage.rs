//! Notes what the page has in web storage as a flow begins, so that a replay in this tab can begin with the same.

use js_sys::JsString;
use machvive_bridge::page_storage::{self, StartItem, StartItems};
use machvive_mask::Masker;

use super::{FlowRecorder, Place};
use crate::masking::with_masker;

/// In characters. The page shares its `sessionStorage` with us.
const ROOM: usize = 64 << 10;

impl FlowRecorder {
    /// For the moment before a step: its flow begins with it, unless there is one.
    pub(super) fn note_storage_if_first(&self) {
        if !self.tab.has_begun() {
            self.note_storage();
        }
    }

    pub(super) fn note_storage(&self) {
        if !matches!(self.place, Place::Host { is_top: true, .. }) {
            return;
        }
        let mut items = Vec::from_iter(page_storage::items());
        items.sort_by_cached_key(|(_, value)| value.length());
        // The log's own masker would learn the secrets, and so change what it masks.
        let (mut masker, mut room) = (with_masker(|masker| masker.clone()), ROOM);
        let note = |(name, value): (String, JsString)| {
            let Some(left) = room.checked_sub(name.len() + value.length() as usize) else {
                return (name, StartItem::Uncopied);
            };
            room = left;
            let item = copy_of(&name, &value, &mut masker);
            (name, item)
        };
        let items: StartItems = items.into_iter().map(note).collect();
        page_storage::remember_start(&masker.seal(&serde_json::to_string(&items).unwrap_or_default()));
    }
}

/// Whether the page had any item as the flow began.
pub(super) fn had_items() -> bool {
    let text = page_storage::recall_start().and_then(|sealed| with_masker(|masker| masker.unseal(&sealed)));
    text.and_then(|text| serde_json::from_str::<StartItems>(&text).ok()).is_some_and(|items| !items.is_empty())
}

fn copy_of(name: &str, value: &JsString, masker: &mut Masker) -> StartItem {
    let (key, text) = (name.split_once(':').map_or(name, |(_, key)| key), String::from(value));
    let json = serde_json::json!({ key: text }).to_string();
    if masker.holds_sure_secret(&json) {
        StartItem::Secret
    } else if JsString::from(text.as_str()).eq(value) {
        StartItem::Copied(text)
    } else {
        StartItem::Uncopied
    }
}
