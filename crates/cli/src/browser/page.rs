//! One tab: creating it, and sending it commands.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use serde_json::{Value, json};

use super::connection::{Connection, Message, Refusal, text};
use super::events::State;
use super::intercept::Responder;
use super::process::Process;
use super::{Browser, Limits, Setup, calls};

/// The session that stands for the browser itself.
const BROWSER: &str = "";
pub(super) const REPORT_BINDING: &str = "machviveReport";

/// An open tab. Dropping it closes the tab.
pub struct Page {
    pub(super) connection: Connection,
    pub(super) setup: Setup,
    pub(super) state: State,
    pub(super) responder: Option<Responder>,
    /// The DevTools session of the tab. A frame of another site has one of its own.
    pub(super) session: String,
    /// The commands that every session gets before its first script runs.
    preparation: Vec<(&'static str, Value)>,
    /// Such as `Chrome/156.0.8078.159`.
    product: String,
    browser: Browser,
}

impl Page {
    pub(super) fn create(browser: Browser, setup: Setup) -> Result<Self> {
        let limits = setup.limits;
        let mut page = Self {
            connection: Connection::open(&browser.endpoint).context("cannot connect to the browser")?,
            // `--timeout` is about the page. A browser that is slow to start is not held to it.
            setup: Setup { limits: Limits { timeout: Process::START_LIMIT, ..limits }, ..setup },
            state: State::default(),
            responder: None,
            session: BROWSER.to_owned(),
            preparation: Vec::new(),
            product: String::new(),
            browser,
        };
        page.attach_to_new_tab()?;
        page.prepare("Page.enable", json!({}))?;
        page.command("Page.setLifecycleEventsEnabled", json!({ "enabled": true }))?;
        if let Some(storage) = page.setup.storage.clone() {
            page.restore(&storage)?;
        }
        if page.setup.origins.is_some() {
            page.pause_requests()?;
        }
        // Pages that run side by side cannot all have the focus.
        page.send("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }))?;
        page.prepare("Runtime.enable", json!({}))?;
        page.add_binding(calls::BINDING)?;
        page.add_script(calls::SCRIPT)?;
        let frames = json!([{ "type": "iframe" }]);
        let attach = json!({ "autoAttach": true, "waitForDebuggerOnStart": true, "flatten": true, "filter": frames });
        page.prepare("Target.setAutoAttach", attach)?;

        let enabling = page.prepare("WebMCP.enable", json!({}))?;
        if page.answer(enabling)?.error.is_some() {
            bail!(page.no_webmcp());
        }
        page.setup.limits = limits;
        Ok(page)
    }

    fn attach_to_new_tab(&mut self) -> Result<()> {
        self.product = text(&self.command("Browser.getVersion", json!({}))?["product"]);
        let mut tab = json!({ "url": "about:blank" });
        // A tool that copies has no click of a person to allow it. Chromium then asks for this wider permission.
        let permission = json!({ "name": "clipboard-write", "allowWithoutSanitization": true });
        let mut copying = json!({ "permission": permission, "setting": "granted" });
        if self.setup.fresh_context {
            let mut context = self.command("Target.createBrowserContext", json!({ "disposeOnDetach": true }))?;
            tab["browserContextId"] = context["browserContextId"].take();
            copying["browserContextId"] = tab["browserContextId"].clone();
        }
        if self.browser.has_own_clipboard {
            self.command("Browser.setPermission", copying)?;
        }
        // A tab has the id of its main frame.
        self.state.main_frame = text(&self.command("Target.createTarget", tab)?["targetId"]);
        let attach = json!({ "targetId": self.state.main_frame, "flatten": true });
        self.session = text(&self.command("Target.attachToTarget", attach)?["sessionId"]);
        Ok(())
    }

    pub fn limits(&self) -> Limits {
        self.setup.limits
    }

    pub(super) fn no_webmcp(&self) -> String {
        let advice = match self.browser.process {
            Some(_) => "name a newer Chrome or Chromium with --chrome",
            None => "start it with --enable-features=WebMCP,DevToolsWebMCPSupport",
        };
        format!("this browser ({}) has no WebMCP; {advice}", self.product)
    }

    /// Runs a script in each document from now on, in every frame, before the page's own.
    pub fn add_script(&mut self, source: &str) -> Result<()> {
        self.prepare_now("Page.addScriptToEvaluateOnNewDocument", json!({ "source": source }))
    }

    /// Runs a script in each top document, where `report(text)` sends a text to [`Self::take_reports`].
    pub fn add_reporting_script(&mut self, source: &str) -> Result<()> {
        self.add_binding(REPORT_BINDING)?;
        self.add_script(&format!(
            "((report) => {{ delete globalThis.{REPORT_BINDING}; if (window === top) {{\n{source}\n}} }})({REPORT_BINDING});"
        ))
    }

    pub fn take_reports(&mut self) -> Vec<String> {
        std::mem::take(&mut self.state.reports)
    }

    /// Lets our scripts run whatever the page's Content Security Policy says.
    pub fn bypass_csp(&mut self) -> Result<()> {
        self.prepare_now("Page.setBypassCSP", json!({ "enabled": true }))
    }

    /// Gives each document a global function that sends us a string.
    fn add_binding(&mut self, name: &str) -> Result<()> {
        self.prepare("Runtime.addBinding", json!({ "name": name })).map(drop)
    }

    /// Sends a command to the tab, and later to each frame that gets a session of its own.
    pub(super) fn prepare(&mut self, method: &'static str, params: Value) -> Result<u64> {
        let id = self.connection.send(&self.session, method, &params)?;
        self.preparation.push((method, params));
        Ok(id)
    }

    /// As [`Self::prepare`], and waits for the answer. A navigation can overtake a command that has none yet.
    pub(super) fn prepare_now(&mut self, method: &'static str, params: Value) -> Result<()> {
        let id = self.prepare(method, params)?;
        self.answer(id)?.error.map_or(Ok(()), |refusal| Err(refusal.into()))
    }

    pub(super) fn prepare_frame(&mut self, session: &str) -> Result<()> {
        for (method, params) in &self.preparation {
            self.connection.send(session, method, params)?;
        }
        self.connection.send(session, "Runtime.runIfWaitingForDebugger", json!({})).map(drop)
    }

    /// Evaluates an expression among the page's own scripts, and waits for its promise.
    pub fn evaluate(&mut self, expression: &str) -> Result<Value> {
        let params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        value_of(self.command("Runtime.evaluate", params)?)
    }

    /// Evaluates an expression in a frame, where the page's own scripts cannot have changed anything.
    pub(super) fn evaluate_apart(&mut self, session: &str, frame: &str, expression: &str) -> Result<Value> {
        let mut world = self.command_in(session, "Page.createIsolatedWorld", json!({ "frameId": frame }))?;
        let context = world["executionContextId"].take();
        let params =
            json!({ "expression": expression, "contextId": context, "returnByValue": true, "awaitPromise": true });
        value_of(self.command_in(session, "Runtime.evaluate", params)?)
    }

    /// Sends the tab a command, and does not wait for its answer.
    pub(super) fn send(&mut self, method: &str, params: Value) -> Result<u64> {
        self.connection.send(&self.session, method, params)
    }

    pub(super) fn command(&mut self, method: &str, params: Value) -> Result<Value> {
        self.command_in(&self.session.clone(), method, params)
    }

    pub(super) fn command_in(&mut self, session: &str, method: &str, params: Value) -> Result<Value> {
        let id = self.connection.send(session, method, params)?;
        let answer = self.answer(id)?;
        match answer.error {
            Some(refusal) => Err(refusal.into()),
            None => answer.read(),
        }
    }

    /// Follows events until a command's answer comes.
    pub(super) fn answer(&mut self, id: u64) -> Result<Message> {
        let timeout = self.setup.limits.timeout;
        let deadline = Instant::now() + timeout;
        while let Some(message) = self.receive(deadline)? {
            if message.id == Some(id) {
                return Ok(message);
            }
            self.follow(&message)?;
        }
        bail!("the page did not answer in {timeout:?}; see --timeout")
    }

    /// Follows events until `condition` holds, and says whether it did within `limit`.
    pub(super) fn wait_until(&mut self, limit: Duration, condition: impl Fn(&State) -> bool) -> Result<bool> {
        let deadline = Instant::now() + limit;
        while !condition(&self.state) {
            let Some(message) = self.receive(deadline)? else { return Ok(false) };
            self.follow(&message)?;
        }
        Ok(true)
    }

    /// Follows events for this long.
    pub fn watch_for(&mut self, time: Duration) -> Result<()> {
        self.wait_until(time, |_| false).map(drop)
    }

    /// Follows the next event, and says whether one came within `limit`.
    pub fn wait_for_event(&mut self, limit: Duration) -> Result<bool> {
        let Some(message) = self.receive(Instant::now() + limit)? else { return Ok(false) };
        self.follow(&message).map(|()| true)
    }

    /// Whether the page's scripts give way within `limit`, which an endless loop does not.
    pub fn is_responsive(&mut self, limit: Duration) -> bool {
        let timeout = std::mem::replace(&mut self.setup.limits.timeout, limit);
        let answer = self.send("Runtime.evaluate", json!({ "expression": "0" })).and_then(|id| self.answer(id));
        self.setup.limits.timeout = timeout;
        answer.is_ok()
    }

    /// Runs something that fails if the document is replaced meanwhile, and gives `None` for that.
    pub(super) fn unless_navigating<T>(&mut self, ask: impl FnOnce(&mut Self) -> Result<T>) -> Result<Option<T>> {
        let documents = self.state.documents;
        match ask(self) {
            Ok(answer) => Ok(Some(answer)),
            Err(error) if self.state.lost.is_some() => Err(error),
            Err(_) if self.state.leaving || self.state.documents != documents => Ok(None),
            Err(error) if error.is::<Refusal>() => Ok(None),
            Err(error) => Err(error),
        }
    }

    fn receive(&mut self, deadline: Instant) -> Result<Option<Message>> {
        match self.state.lost {
            Some(how) => bail!(how),
            None => self.connection.receive(deadline),
        }
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        // A fresh context goes with the connection.
        if self.setup.fresh_context {
            return;
        }
        let _ = self.connection.send(BROWSER, "Target.closeTarget", json!({ "targetId": self.state.main_frame }));
        if self.browser.process.is_none() {
            // This ends early, with an error, once the tab has closed.
            let _ = self.watch_for(Duration::from_secs(2));
        }
    }
}

/// The value that a script gave, or what it threw.
pub(super) fn value_of(mut evaluated: Value) -> Result<Value> {
    match evaluated.get("exceptionDetails") {
        Some(thrown) => bail!(text(&thrown["exception"]["description"]).lines().next().unwrap_or_default().to_owned()),
        None => Ok(evaluated["result"]["value"].take()),
    }
}
