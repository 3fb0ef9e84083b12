//! Our items in web storage, which may be blocked or full.

use js_sys::Object;
use web_sys::Storage;

pub const LIMIT: &str = "machvive-webmcp-limit";
pub const MASKING: &str = "machvive-webmcp-masking";
pub const PEOPLE: &str = "machvive-webmcp-people";

/// `localStorage`, which the site's tabs share, or this tab's `sessionStorage`.
#[derive(Clone, Copy)]
pub enum Area {
    Site,
    Tab,
}

impl Area {
    fn open(self) -> Option<Storage> {
        let window = web_sys::window()?;
        match self {
            Self::Site => window.local_storage().ok()?,
            Self::Tab => window.session_storage().ok()?,
        }
    }

    pub fn get(self, key: &str) -> Option<String> {
        self.open()?.get_item(key).ok()?
    }

    /// Says whether there was room.
    pub fn set(self, key: &str, value: &str) -> bool {
        self.open().is_some_and(|storage| storage.set_item(key, value).is_ok())
    }

    pub fn remove(self, key: &str) {
        _ = self.open().map(|storage| storage.remove_item(key));
    }

    pub fn keys(self) -> Vec<String> {
        let keys = self.open().map(|storage| Object::keys(AsRef::<Object>::as_ref(&storage))).unwrap_or_default();
        keys.iter().filter_map(|key| key.as_string()).collect()
    }
}
