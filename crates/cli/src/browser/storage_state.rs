//! Playwright's storage state file: the cookies and localStorage of a signed-in browser.

use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::output::{read_text, warn};

#[derive(Default, Deserialize)]
pub struct StorageState {
    cookies: Vec<Cookie>,
    #[serde(default)]
    pub origins: Vec<Origin>,
}

#[derive(Deserialize, Serialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    /// In seconds; -1 for a session cookie.
    #[serde(skip_serializing_if = "is_session")]
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    same_site: Option<String>,
}

fn is_session(expires: &Option<f64>) -> bool {
    expires.is_none_or(|seconds| seconds < 0.0)
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Origin {
    pub origin: String,
    #[serde(default)]
    local_storage: Vec<Item>,
    #[serde(default, rename = "indexedDB")]
    databases: Vec<serde::de::IgnoredAny>,
}

#[derive(Deserialize, Serialize)]
struct Item {
    name: String,
    value: String,
}

impl StorageState {
    pub fn read(path: &Path) -> Result<Self> {
        let state: Self = serde_json::from_str(&read_text(path)?)
            .with_context(|| format!("{} is not a Playwright storage state", path.display()))?;
        if state.origins.iter().any(|origin| !origin.databases.is_empty()) {
            warn("the storage state's IndexedDB databases are not restored, only its cookies and localStorage");
        }
        Ok(state)
    }

    /// The params of `Network.setCookies`, if there are any to set.
    pub fn cookies(&self) -> Option<Value> {
        (!self.cookies.is_empty()).then(|| json!({ "cookies": self.cookies }))
    }
}

impl Origin {
    /// A script that fills this origin's localStorage, and does nothing elsewhere.
    pub fn script(&self) -> String {
        let (origin, items) = (json!(self.origin), json!(self.local_storage));
        format!("if (location.origin === {origin}) for (const it of {items}) localStorage.setItem(it.name, it.value);")
    }
}
