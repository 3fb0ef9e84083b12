//! The one page of our browser: opening it, and sending it commands.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::Options;
use super::connection::{Connection, Message};
use super::events::State;
use super::process::Process;
use super::storage_state::StorageState;

/// A page that is open. Dropping it ends the browser.
pub struct Page {
    pub(super) connection: Connection,
    pub(super) options: Options,
    pub(super) state: State,
    pub(super) reads_stable_keys: bool,
    version: String,
    _process: Process,
}

impl Page {
    /// Opens `url` and waits for its HTML to be parsed. `scripts` run first in each document.
    pub fn open(url: &str, options: &Options, scripts: &[&str]) -> Result<Self> {
        let url = with_scheme(url);
        let storage = options.storage_state.as_deref().map(StorageState::read).transpose()?.unwrap_or_default();
        let mut page = Self::start(options)?;
        page.reads_stable_keys = scripts.contains(&super::READ_STABLE_KEYS);
        for script in scripts {
            page.add_script(script)?;
        }
        if let Some(cookies) = storage.cookies() {
            page.command("Network.setCookies", cookies).context("cannot set the storage state's cookies")?;
        }
        for origin in storage.origins {
            let script = page.add_script(&origin.script())?;
            page.state.storage_scripts.push((origin.origin, script));
        }
        page.navigate(&url).with_context(|| format!("cannot open {url}"))?;
        page.state.called_on = page.state.documents;
        Ok(page)
    }

    fn start(options: &Options) -> Result<Self> {
        let process = Process::start(options.chrome.as_deref(), options.headed)?;
        let connection = Connection::open(&process.endpoint).context("cannot connect to the browser")?;
        // `--timeout` is about the page. A browser that is slow to start is not held to it.
        let patient = Options { timeout: Process::START_LIMIT, ..options.clone() };
        let mut page = Self {
            connection,
            options: patient,
            state: State::default(),
            reads_stable_keys: false,
            version: String::new(),
            _process: process,
        };

        page.version = text(&page.command("Browser.getVersion", json!({}))?["product"]);
        let target = page.command("Target.createTarget", json!({ "url": "about:blank" }))?["targetId"].take();
        let attached = page.command("Target.attachToTarget", json!({ "targetId": target, "flatten": true }))?;
        page.connection.session = Some(text(&attached["sessionId"]));
        page.state.main_frame = text(&target);
        page.command("Page.enable", json!({}))?;
        if page.request("WebMCP.enable", json!({}))?.error.is_some() {
            bail!(page.no_webmcp());
        }
        page.options.timeout = options.timeout;
        Ok(page)
    }

    fn no_webmcp(&self) -> String {
        format!("this browser ({}) has no WebMCP; name a newer Chrome or Chromium with --chrome", self.version)
    }

    fn add_script(&mut self, source: &str) -> Result<String> {
        Ok(text(&self.command("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }))?["identifier"]))
    }

    fn navigate(&mut self, url: &str) -> Result<()> {
        let timeout = self.options.timeout;
        self.state.parsed = false;
        if let Some(cause) = self.command("Page.navigate", json!({ "url": url }))?["errorText"].as_str() {
            bail!("{cause}; is the address right, and its server up?");
        }
        if !self.wait_until(timeout, |state| state.parsed && !state.leaving)? {
            bail!("it did not load in {timeout:?}; see --timeout");
        }
        // A page that redirects by script just now has no document to ask. Its tools will speak for it.
        let facts = "[isSecureContext, 'modelContext' in document, \
                     performance.getEntriesByType('navigation')[0]?.responseStatus]";
        let Ok(facts) = self.evaluate_apart(facts) else { return Ok(()) };
        let status = facts[2].as_u64().unwrap_or(0);
        // Some hosts serve a single-page app as their 404 page.
        if status >= 500 || (status >= 400 && !self.wait_until(self.options.wait, |state| !state.tools.is_empty())?) {
            bail!("the server answered HTTP {status}");
        }
        if facts[0] == false {
            bail!("WebMCP needs a secure context; use https or localhost");
        }
        if facts[1] == false {
            bail!(self.no_webmcp());
        }
        Ok(())
    }

    /// Evaluates an expression where the page's own scripts cannot have changed anything.
    pub(super) fn evaluate_apart(&mut self, expression: &str) -> Result<Value> {
        let world = self.command("Page.createIsolatedWorld", json!({ "frameId": self.state.main_frame }))?;
        self.evaluate(json!({ "expression": expression, "contextId": world["executionContextId"] }))
    }

    /// Calls a function with `this` set to one of the page's objects.
    pub(super) fn call_on(&mut self, object: &Value, function: &str) -> Result<Value> {
        let params = json!({ "objectId": object["objectId"], "functionDeclaration": function, "returnByValue": true });
        Ok(self.command("Runtime.callFunctionOn", params)?["result"]["value"].take())
    }

    pub(super) fn evaluate(&mut self, mut params: Value) -> Result<Value> {
        params["returnByValue"] = true.into();
        params["awaitPromise"] = true.into();
        Ok(self.command("Runtime.evaluate", params)?["result"]["value"].take())
    }

    pub(super) fn command(&mut self, method: &str, params: Value) -> Result<Value> {
        let answer = self.request(method, params)?;
        match answer.error {
            Some(refusal) => bail!(refusal.message),
            None => answer.read(),
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Message> {
        let timeout = self.options.timeout;
        let id = self.connection.send(method, params)?;
        self.answer_to(id, Instant::now() + timeout)?
            .with_context(|| format!("the page did not answer in {timeout:?}; see --timeout"))
    }

    /// Follows events until a command's answer comes, or the deadline.
    pub(super) fn answer_to(&mut self, id: u64, deadline: Instant) -> Result<Option<Message>> {
        while let Some(message) = self.connection.receive(deadline)? {
            if message.id == Some(id) {
                return Ok(Some(message));
            }
            self.follow(message)?;
        }
        Ok(None)
    }

    /// Follows events until `condition` holds, and says whether it did within `limit`.
    pub(super) fn wait_until(&mut self, limit: Duration, condition: impl Fn(&State) -> bool) -> Result<bool> {
        let deadline = Instant::now() + limit;
        while !condition(&self.state) {
            let Some(message) = self.connection.receive(deadline)? else { return Ok(false) };
            self.follow(message)?;
        }
        Ok(true)
    }
}

pub(super) fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().to_owned()
}

/// Reads `localhost:3000` and `shop.example` as an address bar does.
fn with_scheme(url: &str) -> String {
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
