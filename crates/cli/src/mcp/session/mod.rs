//! One connection's browser, log and gate.

mod calls;
mod files;

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use machvive_audit::RulesOff;
use machvive_mask::{Cleared, Gate};
use machvive_model::Gesture;
use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;
use tokio::sync::{oneshot, watch};

use super::folder::Folder;
use super::log::Log;
use super::reply::{self, Reply};
use super::server::PageTools;
use super::tab::Tab;
use super::{catalog, own_tools};
use crate::audit::Audit;
use crate::browser::{Browser, Origins, Setup, Source, origin_of, with_scheme};
use crate::masking::{MaskKey, PersonalOption, clear_descriptors};
use crate::output::warn;

/// How often the page is followed between jobs.
const IDLE: Duration = Duration::from_millis(40);
/// Tools that are registered within this time of each other are listed together.
const REGISTERING: Duration = Duration::from_millis(100);

/// A call of one tool, ours or the page's.
pub struct Job {
    pub name: String,
    pub arguments: JsonObject,
    pub reply: oneshot::Sender<Reply>,
}

pub struct Config {
    pub source: Source,
    pub setup: Setup,
    pub origins: Origins,
    pub url: Option<String>,
    pub folder: Folder,
    pub key: MaskKey,
    pub personal: PersonalOption,
}

pub struct Session {
    config: Config,
    tab: Option<Tab>,
    browser: Option<Browser>,
    /// Where the tab is, or was when it was lost.
    url: Option<String>,
    /// Why the tab was lost, until the agent has been told.
    loss: Option<String>,
    gate: Gate,
    log: Log,
    publisher: watch::Sender<PageTools>,
    /// The page's count of tool changes when the list was published.
    published: Option<u64>,
}

impl Session {
    pub fn new(config: Config, publisher: watch::Sender<PageTools>) -> Self {
        let (gate, url) = (config.personal.gate(&config.key.masker()).revealing(), config.url.clone());
        Self {
            config,
            tab: None,
            browser: None,
            url,
            loss: None,
            gate,
            log: Log::default(),
            publisher,
            published: None,
        }
    }

    /// Does jobs until the client has gone.
    pub fn serve(mut self, inbox: &Receiver<Job>) {
        // The app's server may not be up yet. The first call tries again.
        if let Some(Err(error)) = self.url.is_some().then(|| self.tab().map(drop)) {
            warn(&format!("{error:#}"));
        }
        self.publisher.send_if_modified(|tools| tools.is_none() && tools.insert(Vec::new()).is_empty());
        loop {
            let job = inbox.recv_timeout(IDLE);
            self.catch_up();
            match job {
                Ok(Job { name, arguments, reply }) if !reply.is_closed() => {
                    let answer = self.run(&name, arguments, &|| !reply.is_closed());
                    let answer =
                        answer.unwrap_or_else(|error| reply::from_page(self.gate.text(&format!("{error:#}")), true));
                    self.catch_up();
                    let _ = reply.send(answer);
                }
                Ok(_) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
        }
    }

    fn run(&mut self, name: &str, arguments: JsonObject, is_wanted: &dyn Fn() -> bool) -> Result<Reply> {
        match name {
            "machvive_open" => self.open(read(arguments)?),
            "machvive_tools" => {
                let tools = self.descriptors()?;
                Ok(reply::from_page(
                    clear_descriptors(&mut self.gate, tools).map(|it| Value::from(it).to_string()),
                    false,
                ))
            }
            "machvive_call" => {
                let own_tools::Call { name, arguments } = read(arguments)?;
                self.call(&name, arguments, is_wanted)
            }
            "machvive_log" => {
                let entries = self.log.find(&read(arguments)?, &mut self.gate);
                Ok(reply::from_page(entries.map(|entries| serde_json::json!(entries).to_string()), false))
            }
            "machvive_audit" => {
                let tools = self.tab()?.page.describe_tools()?;
                let calls = self.log.to_recording(None, &mut self.gate).into_inner();
                let audit = Audit::of_recording(calls, &tools, &RulesOff::default(), &mut self.gate)?;
                Ok(reply::from_page(without_colours(audit), false))
            }
            "machvive_save" => self.save(read(arguments)?),
            "machvive_replay" => self.replay(read(arguments)?),
            _ => self.call(name, arguments, is_wanted),
        }
    }

    /// Follows the page, and lets go of one that has crashed or been closed.
    fn catch_up(&mut self) {
        if let Err(error) = self.follow_page() {
            self.lose_tab(format!("{error:#}"));
        }
    }

    fn follow_page(&mut self) -> Result<()> {
        let Some(tab) = &mut self.tab else { return Ok(()) };
        tab.catch_up()?.into_iter().for_each(|(step, effects)| self.log.set_effects(&step, effects));
        if self.config.origins.allows(tab.page.url()) {
            self.url = Some(tab.page.url().to_owned());
        }
        let changes = Some(tab.page.tool_changes());
        if std::mem::replace(&mut self.published, changes) != changes {
            let tools = self.descriptors()?;
            let tools = Some(catalog::to_mcp(&clear_descriptors(&mut self.gate, tools)));
            self.publisher.send_if_modified(|listed| std::mem::replace(listed, tools.clone()) != tools);
        }
        Ok(())
    }

    /// The list of tools stays, since a call of one of them opens the page again.
    fn lose_tab(&mut self, why: String) {
        (self.tab, self.published, self.loss) = (None, None, Some(why));
    }

    /// The page's descriptors, each under its listed name.
    fn descriptors(&mut self) -> Result<Vec<Value>> {
        let page = &mut self.tab()?.page;
        let tools = page.tools().to_vec();
        let names = catalog::listed_names(&tools);
        let mut descriptors = page.describe(tools)?;
        descriptors.iter_mut().zip(names).for_each(|(descriptor, name)| descriptor["name"] = name.into());
        Ok(descriptors)
    }

    /// The tab, which is opened again if it was lost.
    fn tab(&mut self) -> Result<&mut Tab> {
        if self.tab.is_none() {
            let url = self.url.clone().context("no page is open; open one with machvive_open")?;
            self.go_to(&url)?;
        }
        self.tab.as_mut().context("the page was closed")
    }

    /// Runs something in a browser, and once more in a new one if that one has closed.
    fn with_browser<T>(&mut self, start: impl Fn(&Browser) -> Result<T>) -> Result<T> {
        if let Some(Ok(started)) = self.browser.as_ref().map(&start) {
            return Ok(started);
        }
        // The old one must end first: there is one at a time.
        (self.tab, self.browser) = (None, None);
        start(self.browser.insert(Browser::start(&self.config.source)?))
    }

    fn open(&mut self, own_tools::Open { url }: own_tools::Open) -> Result<Reply> {
        let url = match url {
            Some(url) => self.allowed(&url)?,
            None => self.url.clone().context("no page is open; give a url")?,
        };
        let mut lines = self.go_to(&url)?;
        self.loss = None;
        lines.push(match catalog::listed_names(self.tab()?.page.tools()).join(", ") {
            names if names.is_empty() => "It has registered no tools.".to_owned(),
            names => format!("Its tools are {names}."),
        });
        Ok(reply::from_page(self.gate.text(&lines.join("\n")), false))
    }

    /// An address or a path from the agent, made whole, if it may be opened.
    fn allowed(&self, url: &str) -> Result<String> {
        let url = self.gate.reveal(url);
        let url = match self.url.as_deref().and_then(origin_of) {
            Some(origin) if url.starts_with('/') => origin + &url,
            _ => with_scheme(&url),
        };
        self.config.origins.check(&url).map(|()| url)
    }

    /// Loads a page and waits for its tools. Within one origin this is a step of the flow; otherwise it starts one.
    fn go_to(&mut self, url: &str) -> Result<Vec<String>> {
        let step = self.log.new_step_id();
        let (mut tab, from) = match self.tab.take() {
            Some(tab) => (tab, self.url.clone().filter(|from| origin_of(from) == origin_of(url))),
            None => {
                let setup = self.config.setup.clone();
                (self.with_browser(|browser| Tab::new(browser, setup.clone()))?, None)
            }
        };
        self.published = None;
        let from = from.filter(|_| self.log.has_call_in_flow());
        let is_first_page = tab.page.url() == "about:blank";
        if let Err(error) = tab.open(&step, url) {
            // A page that was refused has left the tab as it was. After any other failure, it shows an error page.
            self.tab = (!is_first_page && Some(tab.page.url()) == self.url.as_deref()).then_some(tab);
            return Err(error);
        }
        match from {
            Some(from) if from == url => self.log.add_action(step.clone(), from, Gesture::Reload),
            Some(from) => self.log.add_action(step.clone(), from, Gesture::Address { to: url.to_owned() }),
            None => self.log.start_flow(tab.page.conditions()?),
        }
        tab.page.find_tool(tab.page.limits().wait, |tools| tools.first())?;
        tab.page.watch_for(REGISTERING)?;
        let effects = tab.settle(&step)?;
        (self.tab, self.url) = (Some(tab), Some(url.to_owned()));
        self.follow_page()?;
        Ok(reply::remarks(&effects))
    }
}

fn read<T: DeserializeOwned>(arguments: JsonObject) -> Result<T> {
    serde_json::from_value(arguments.into()).context("the arguments do not fit the tool's schema")
}

/// Text that was written for a terminal.
fn without_colours(text: Cleared<impl ToString>) -> Cleared<String> {
    text.map(|text| anstream::adapter::strip_str(&text.to_string()).to_string())
}
