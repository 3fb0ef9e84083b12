//! Playwright's storage state file: the cookies, localStorage and IndexedDB of a signed-in browser.

use std::path::Path;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::intercept::Reply;
use super::page::Page;
use crate::files::read_text_within;

/// Playwright's files are a few KB, or some MB with IndexedDB. One DevTools message holds 100 MB.
const MAX_FILE_BYTES: u64 = 64 << 20;
const RESTORE: &str = include_str!("scripts/restore-storage.js");

#[derive(Deserialize)]
pub struct StorageState {
    cookies: Vec<Cookie>,
    #[serde(default)]
    origins: Vec<Origin>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Cookie {
    name: String,
    value: String,
    domain: String,
    path: String,
    /// In seconds; -1 for a session cookie.
    expires: Option<f64>,
    #[serde(default)]
    http_only: bool,
    #[serde(default)]
    secure: bool,
    same_site: Option<String>,
    /// The top-level site under which a partitioned cookie is kept.
    partition_key: Option<String>,
    #[serde(rename = "_crHasCrossSiteAncestor")]
    has_cross_site_ancestor: Option<bool>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Origin {
    origin: String,
    local_storage: Option<Box<RawValue>>,
    #[serde(rename = "indexedDB")]
    databases: Option<Box<RawValue>>,
}

impl StorageState {
    pub fn read(path: &Path) -> Result<Self> {
        serde_json::from_str(&read_text_within(path, MAX_FILE_BYTES)?)
            .with_context(|| format!("{} is not a Playwright storage state", path.display()))
    }
}

impl Cookie {
    /// As `Network.setCookies` takes it.
    fn to_param(&self) -> Value {
        let Self { name, value, domain, path, http_only, secure, .. } = self;
        let mut param = json!({
            "name": name, "value": value, "domain": domain, "path": path, "httpOnly": http_only, "secure": secure,
        });
        if let Some(seconds) = self.expires.filter(|seconds| *seconds >= 0.0) {
            param["expires"] = seconds.into();
        }
        if let Some(same_site) = &self.same_site {
            param["sameSite"] = same_site.as_str().into();
        }
        if let Some(site) = &self.partition_key {
            let is_nested = self.has_cross_site_ancestor.unwrap_or(true);
            param["partitionKey"] = json!({ "topLevelSite": site, "hasCrossSiteAncestor": is_nested });
        }
        param
    }
}

impl Page {
    /// Fills each origin's storage from an empty page that we answer ourselves, so that no request is made.
    pub(super) fn restore(&mut self, state: &StorageState) -> Result<()> {
        if !state.cookies.is_empty() {
            let cookies: Vec<_> = state.cookies.iter().map(Cookie::to_param).collect();
            self.command("Network.setCookies", json!({ "cookies": cookies }))
                .context("cannot set the storage state's cookies")?;
        }
        if state.origins.is_empty() {
            return Ok(());
        }
        self.responder = Some(Box::new(|_| Reply::Respond {
            status: 200,
            headers: vec![("Content-Type", "text/html".to_owned())],
            body: "<link rel=icon href=data:,>".to_owned(),
        }));
        self.command("Fetch.enable", json!({}))?;
        for Origin { origin, local_storage, databases } in &state.origins {
            let [items, databases] = [local_storage, databases].map(|list| list.as_deref().map_or("[]", RawValue::get));
            self.load(&format!("{origin}/machvive-storage-state"))
                .and_then(|()| {
                    self.evaluate(&format!("{RESTORE}\nrestoreStorage({}, {})", json!(items), json!(databases)))
                })
                .with_context(|| format!("cannot restore the storage of {origin}"))?;
        }
        self.responder = None;
        self.command("Fetch.disable", json!({})).map(drop)
    }
}
