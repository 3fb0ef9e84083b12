//! Recordings that another program wrote.

use machvive_mask::{Masker, Scope};
use machvive_model::json::read as from_json;
use machvive_model::{Entry, Recording};

use crate::{Descriptors, EntryParser};

/// Masks what a log would have masked, for a file that some other program wrote.
pub fn mask_recording(recording: &mut Recording, masker: &mut Masker) {
    let mut descriptors = Descriptors::default();
    for (key, descriptor) in &mut recording.descriptors {
        let masked = descriptors.insert(key, &descriptor.to_string(), masker);
        *descriptor = from_json(masked).unwrap_or_default();
    }
    let mut parser = EntryParser::for_file();
    let mut mask_row = |entry: &Entry| {
        let row = parser.parse(&serde_json::to_string(entry).ok()?).ok()?;
        Some(row.masked(masker, &mut descriptors.scope(&row.context.descriptor)))
    };
    let rows: Vec<_> = recording.entries.iter().filter_map(&mut mask_row).collect();
    let mut look_back = masker.take_look_back().unwrap_or_default();
    let rows = rows.into_iter().map(|row| row.without_echoes(masker, &mut look_back).unwrap_or(row));
    recording.entries = rows.filter_map(|row| from_json(&row.to_json()).ok()).collect();
    let url = recording.environment.as_mut().and_then(|environment| environment.url.as_mut());
    for text in url.into_iter().chain(&mut recording.note) {
        *text = masker.mask_text(text, &mut Scope::default());
    }
}
