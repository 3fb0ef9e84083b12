//! Opening an address, and waiting for pages to load.

use anyhow::{Context, Result, bail};
use serde::Deserialize;
use serde_json::json;

use super::origins;
use super::page::Page;

/// What decides whether a document can have tools.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Facts {
    status: u16,
    is_secure: bool,
    has_api: bool,
    /// The name of the error with which the API refuses this page.
    refusal: Option<String>,
}

const FACTS: &str = "(async () => ({
    status: performance.getEntriesByType('navigation')[0]?.responseStatus ?? 0,
    isSecure: isSecureContext,
    hasApi: 'modelContext' in document,
    refusal: await document.modelContext?.getTools().then(() => null, (error) => error.name),
}))()";

impl Page {
    /// Opens an address, waits for its HTML to be parsed, and checks that WebMCP can work there.
    pub fn open(&mut self, url: &str) -> Result<()> {
        let url = with_scheme(url);
        self.load(&url).and_then(|()| self.check_document()).with_context(|| format!("cannot open {url}"))
    }

    /// Opens an address, and waits for its HTML to be parsed.
    pub fn load(&mut self, url: &str) -> Result<()> {
        let documents = self.state.documents;
        let navigation = self.command("Page.navigate", json!({ "url": url }))?;
        if let Some(cause) = navigation["errorText"].as_str() {
            if let Some(refusal) = self.take_refusal() {
                bail!(refusal);
            }
            bail!("{cause}; is the address right, and its server up?");
        }
        // Only a new document has a loader.
        let is_same_document = navigation["loaderId"].is_null();
        let timeout = self.setup.limits.timeout;
        if !self.wait_until(timeout, |state| (is_same_document || state.documents != documents) && state.is_ready())? {
            bail!("it did not load in {timeout:?}; see --timeout");
        }
        Ok(())
    }

    fn check_document(&mut self) -> Result<()> {
        // A page that redirects by script just now has no document to ask. Its tools will speak for it.
        let Ok(facts) = self.evaluate_apart(&self.session.clone(), &self.state.main_frame.clone(), FACTS) else {
            return Ok(());
        };
        let Facts { status, is_secure, has_api, refusal } = serde_json::from_value(facts)?;
        // Some hosts serve a single-page app as their 404 page.
        let wait = self.setup.limits.wait;
        if status >= 500 || (status >= 400 && !self.wait_until(wait, |state| !state.tools.is_empty())?) {
            bail!("the server answered HTTP {status}");
        }
        match refusal.as_deref() {
            _ if !is_secure => bail!("WebMCP needs a secure context; use https or localhost"),
            _ if !has_api => bail!(self.no_webmcp()),
            Some("NotAllowedError") => {
                bail!("its Permissions-Policy header switches WebMCP off; allow it with tools=(self)")
            }
            Some("SecurityError") => {
                bail!("the browser refuses it WebMCP, as it does with Origin-Agent-Cluster: ?0 or a CSP sandbox")
            }
            _ => Ok(()),
        }
    }

    pub fn url(&self) -> &str {
        self.state.urls.get(&self.state.main_frame).map_or("about:blank", String::as_str)
    }

    /// Starts to load a page afresh, even if the tab is on it.
    pub fn start_loading(&mut self, url: &str) -> Result<()> {
        let navigation = self.command("Page.navigate", json!({ "url": url }))?;
        // Where only the fragment differs, the browser keeps the document.
        if navigation["loaderId"].is_null() && navigation["errorText"].is_null() {
            self.command("Page.reload", json!({}))?;
        }
        Ok(())
    }

    /// Whether the tab is on its way to a page, or that page's HTML is still being parsed.
    pub fn is_loading(&self) -> bool {
        !self.state.is_ready()
    }

    /// Why the tab was kept from going somewhere, if it was since this was last asked.
    pub fn take_refusal(&mut self) -> Option<String> {
        self.state.refused.take().as_deref().map(origins::refusal)
    }

    /// Waits out a navigation that has begun.
    pub fn finish_navigation(&mut self) -> Result<()> {
        let timeout = self.setup.limits.timeout;
        if !self.wait_until(timeout, |state| state.is_ready())? {
            bail!("the next page did not load in {timeout:?}; see --timeout");
        }
        Ok(())
    }
}

/// Reads `localhost:3000` and `shop.example` as an address bar does.
pub fn with_scheme(url: &str) -> String {
    let url = url.trim();
    let host = url.split([':', '/']).next().unwrap_or_default();
    match host {
        _ if url.split('/').next().is_some_and(|scheme| url.starts_with(&format!("{scheme}//"))) => url.to_owned(),
        "localhost" | "127.0.0.1" => format!("http://{url}"),
        _ => format!("https://{url}"),
    }
}

#[cfg(test)]
mod tests {
    use super::with_scheme;

    #[test]
    fn an_address_without_a_scheme_gets_one() {
        assert_eq!(with_scheme("localhost:3000/shop"), "http://localhost:3000/shop");
        assert_eq!(with_scheme("shop.example/?next=https://x"), "https://shop.example/?next=https://x");
        assert_eq!(with_scheme(" http://shop.example "), "http://shop.example");
        assert_eq!(with_scheme("file:///tmp/shop.html"), "file:///tmp/shop.html");
    }
}
