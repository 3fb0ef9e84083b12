//! Saves and replays recordings for the agent.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use machvive_mask::{Cleared, placeholders, stand_ins};
use machvive_report::Format;

use super::{Session, without_colours};
use crate::audit::report::count;
use crate::browser::Setup;
use crate::mcp::own_tools;
use crate::mcp::reply::{self, Reply};
use crate::replay::print;
use crate::replay::runner::{Choices, Runner, Secrets};
use crate::replay::suite::Suite;
use crate::{files, recording};

impl Session {
    pub(super) fn save(&mut self, own_tools::Save { path, note }: own_tools::Save) -> Result<Reply> {
        let file = self.config.folder.resolve(&path)?;
        ensure!(file.extension().is_some_and(|ending| ending == "json"), "{path} must end in .json");
        let is_recording = || recording::read(&file).is_ok_and(|old| !old.entries.is_empty());
        ensure!(!file.exists() || is_recording(), "{path} exists and is not a recording, so it is not overwritten");
        // The latest call's effects may still be coming.
        if let Some(tab) = &mut self.tab {
            tab.page.watch_for(Duration::from_millis(machvive_flow::limits::QUIET_MS as u64))?;
            self.catch_up();
        }
        let recording = self.log.to_recording(note, &mut self.gate);
        ensure!(!recording.entries.is_empty(), "there is nothing to save: no tool has been called");
        files::write(&file, &recording.as_ref().map(|recording| Format::Json.write(recording)))?;
        Ok(reply::plain(recording.map(|it| format!("Saved {} to {path}.", count(it.entries.len(), "call")))))
    }

    pub(super) fn replay(&mut self, request: own_tools::Replay) -> Result<Reply> {
        let (file, key) = (self.config.folder.resolve(&request.path)?, self.config.key);
        let mut suite = Suite::default();
        suite.add(&file, recording::read(&file)?, &mut key.masker())?;
        let url = match &request.url {
            Some(url) => self.allowed(url)?,
            None => self.url.clone().context("no page is open; give a url")?,
        };

        let by_text = self.known_values(&serde_json::to_string(&suite.files[0].recording)?);
        let by_name = request.secrets.iter().map(|(name, it)| (name.clone(), self.gate.reveal(it))).collect();
        let choices = Choices {
            url,
            may_write: request.allow_writes,
            ignore: request.ignore.iter().map(|rule| rule.parse()).collect::<Result<_, _>>()?,
            secrets: Secrets { by_name, by_text },
            mock: request.mock,
            live_clock: false,
            independent: false,
            screenshots: false,
            key,
            personal: self.config.personal,
            limits: self.config.setup.limits,
        };
        let lacking = choices.lacking_secrets(&suite).into_iter().map(|secret| secret.name).collect::<Vec<_>>();
        ensure!(lacking.is_empty(), "the recording has masked secrets; give these in secrets: {}", lacking.join(", "));

        let setup = Setup { fresh_context: true, ..self.config.setup.clone() };
        let browser = self.with_browser(|browser| browser.check().map(|()| browser.clone()))?;
        let runner = Runner { browser, setup, choices };
        if let Some(writes) = (!request.allow_writes).then(|| runner.writes(&suite)).transpose()?.flatten() {
            bail!("this replay {writes}; pass allowWrites: true to allow that");
        }
        let printed = RefCell::new(Vec::new());
        let results = runner.run_all(&suite, 1, &|text| {
            printed.borrow_mut().push(text);
            Ok(())
        })?;
        let lines: Cleared<Vec<_>> = printed.take().into_iter().chain([results.as_ref().map(print::summary)]).collect();
        Ok(reply::from_page(without_colours(lines.map(|lines| lines.concat())), !results.is_ok()))
    }

    /// The value behind each placeholder and stand-in in a text, where it was made on this connection.
    fn known_values(&self, text: &str) -> HashMap<String, String> {
        let hidden = placeholders(text).chain(stand_ins(text)).map(|range| &text[range]);
        hidden.map(|it| (it.to_owned(), self.gate.reveal(it))).filter(|(hidden, value)| hidden != value).collect()
    }
}
