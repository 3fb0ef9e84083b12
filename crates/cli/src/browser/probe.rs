//! The probe (`js/probe`) in a page: what it sees, and repeating a person's gestures with real input events.

use anyhow::{Context, Result};
use machvive_flow::{PROBE, probe_script};
use machvive_model::{Aim, Gesture, InputTraits, Miss, Observation, Start, Target, Watch};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::connection::{Refusal, text};
use super::page::{Page, value_of};

const OBSERVE: &str = include_str!("scripts/observe.js");
/// A frame of another site draws in a process of its own, and a screenshot does not wait for that. One that is out of
/// sight draws nothing.
const DRAWN: &str = "new Promise((drawn) => { setTimeout(drawn, 2000); \
    requestAnimationFrame(() => requestAnimationFrame(() => requestAnimationFrame(drawn))); })";

impl Page {
    /// Puts the probe into each document from now on. `is_replay` keeps our input out of the page's own log.
    pub fn observe(&mut self, watch: Watch, is_replay: bool) -> Result<()> {
        self.add_script(&probe_script())?;
        let watch = json!(watch);
        self.add_reporting_script(&format!(
            "{OBSERVE}\n{PROBE}.setDriven({is_replay}); observe({PROBE}, {watch}, report);"
        ))
    }

    /// What the probe has seen since this was last asked.
    pub fn take_observations(&mut self) -> Vec<Observation> {
        self.take_reports().iter().filter_map(|report| Observation::parse(report).ok()).collect()
    }

    fn ask_probe<T: DeserializeOwned>(&mut self, call: &str) -> Result<T> {
        Ok(serde_json::from_value(self.evaluate(&format!("{PROBE}.{call}"))?)?)
    }

    /// A frame of another origin has a probe of its own.
    fn ask_each_probe(&mut self, call: &str) -> Result<Vec<Value>> {
        let mut answers = Vec::new();
        for (session, context) in self.state.contexts.clone().into_values() {
            let params = json!({ "expression": format!("{PROBE}.{call}"), "contextId": context, "returnByValue": true, "awaitPromise": true });
            match self.command_in(&session, "Runtime.evaluate", params) {
                // The frame has gone.
                Err(error) if error.is::<Refusal>() => {}
                answer => answers.push(value_of(answer?)?),
            }
        }
        Ok(answers)
    }

    /// The page's address, viewport, locale and time zone.
    pub fn conditions(&mut self) -> Result<Start> {
        self.ask_probe("start()")
    }

    /// Has the probe report the changes that it holds back for a moment.
    pub fn flush_observations(&mut self) -> Result<()> {
        self.unless_navigating(|page| page.ask_probe::<()>("flush()")).map(drop)
    }

    /// Waits until the page has no task to run, but no longer than `limit_ms`. Says whether it came to that.
    pub fn idle(&mut self, limit_ms: u32) -> Result<bool> {
        // A hidden tab gets idle callbacks only now and then. After real input, so does one that draws no frame.
        let wait = format!(
            "document.hidden || new Promise((done) => {{ \
             let frame; (function draw() {{ frame = requestAnimationFrame(draw); }})(); \
             requestIdleCallback(({{ didTimeout }}) => {{ cancelAnimationFrame(frame); done(!didTimeout); }}, \
             {{ timeout: {limit_ms} }}); }})"
        );
        Ok(self.unless_navigating(|page| page.evaluate(&wait))?.is_none_or(|is_idle| is_idle == true))
    }

    /// Every run of text that is visible. `None` while the page is being replaced.
    pub fn visible_text(&mut self) -> Result<Option<Vec<String>>> {
        self.unless_navigating(|page| page.ask_probe("visibleText()"))
    }

    /// For each field, whether it holds something. `None` while the page is being replaced.
    pub fn are_filled(&mut self, fields: &[Target]) -> Result<Option<Vec<bool>>> {
        self.unless_navigating(|page| page.ask_probe(&format!("areFilled({})", json!(fields))))
    }

    /// Tries a gesture once, and says why it could not be done.
    pub fn perform(&mut self, gesture: &Gesture) -> Result<Option<Miss>> {
        let aimed = self.unless_navigating(|page| page.ask_probe(&format!("aim({})", json!(gesture))))?;
        match aimed {
            None => return Ok(Some(Miss::Gone)),
            Some(Aim::Missed { miss }) => return Ok(Some(miss)),
            Some(Aim::Click { x, y, count }) => self.click(x, y, count)?,
            Some(Aim::Hover { x, y }) => return self.hover(x, y).map(|()| Some(Miss::Hidden)),
            Some(Aim::Type { text }) => self.type_text(&text)?,
            Some(Aim::Press { key }) => self.press(&key)?,
            Some(Aim::Done) => {}
        }
        Ok(None)
    }

    /// The viewport as a JPEG in base64, with the secret inputs and those that `is_hidden` names left blank.
    pub fn screenshot(&mut self, is_hidden: impl Fn(&InputTraits) -> bool) -> Result<String> {
        let documents = self.state.documents;
        let mut inputs = Vec::new();
        for found in self.ask_each_probe("inputs()")? {
            inputs.extend(serde_json::from_value::<Vec<InputTraits>>(found)?);
        }
        inputs.retain(|input| input.is_secret() || is_hidden(input));
        self.ask_each_probe(&format!("hideInputs({}), {DRAWN}", json!(inputs)))?;
        let shot = self.command("Page.captureScreenshot", json!({ "format": "jpeg", "quality": 70 }));
        self.ask_each_probe("hideInputs([])")?;
        // The inputs of another document were not hidden.
        (self.state.documents == documents).then_some(text(&shot?["data"])).context("the page navigated")
    }
}
