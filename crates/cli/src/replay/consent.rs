//! What must be settled before the first step: the secrets, and whether the replay may change things.

use std::collections::BTreeSet;
use std::io::{IsTerminal, stdin};

use anyhow::{Result, bail, ensure};
use machvive_model::Descriptor;
use machvive_model::replay::{SecretRequest, Writes};
use machvive_replay::Replay;

use super::runner::{Choices, Runner};
use super::suite::Suite;
use crate::audit::report::count;
use crate::output::Plain;

pub fn require_secrets(suite: &Suite, choices: &Choices) -> Result<()> {
    let line = |secret: SecretRequest| {
        let place = if secret.pointer.is_empty() { String::new() } else { format!("{} of ", secret.pointer) };
        format!("\n  {} for {place}{}", secret.variable(), secret.tool)
    };
    let lacking = String::from_iter(choices.lacking_secrets(suite).into_iter().map(line).collect::<BTreeSet<_>>());
    ensure!(lacking.is_empty(), "the recording has masked secrets; set these in the environment:{lacking}");
    Ok(())
}

/// Asks before anything is changed. False where there is nothing to ask about.
pub fn ask(suite: &Suite, runner: &Runner) -> Result<bool> {
    let Some(writes) = runner.writes(suite)? else { return Ok(false) };
    if !stdin().is_terminal() {
        bail!("this replay {writes}; pass --yes to allow that");
    }
    anstream::eprint!("This replay {}.\nRun it on {}? [y/N] ", Plain(&writes), Plain(&runner.choices.url));
    let mut answer = String::new();
    stdin().read_line(&mut answer)?;
    ensure!(matches!(answer.trim().to_lowercase().as_str(), "y" | "yes"), "nothing was replayed");
    Ok(true)
}

impl Runner {
    /// What the suite would change, in words that complete "This replay …".
    pub fn writes(&self, suite: &Suite) -> Result<Option<String>> {
        let replays: Vec<_> = suite.flows.iter().map(|flow| self.choices.plan(flow, false)).collect();
        let mut writes = all_writes(&replays, &[]);
        // The page knows better than the recording which tools are read-only.
        if let Some(first) = replays.first().filter(|_| writes.actions == 0) {
            let mut page = self.browser.new_page(self.setup.clone())?;
            page.open(&first.start_url())?;
            page.find_tool(self.choices.limits.wait, |tools| tools.first())?;
            if !all_writes(&replays, &page.descriptors()).is_empty() {
                page.wait_for_late_tools()?;
            }
            writes = all_writes(&replays, &page.descriptors());
        }
        let Writes { tools, actions } = writes;
        let parts = [
            (actions > 0).then(|| format!("repeats {} of a person", count(actions, "action"))),
            (!tools.is_empty()).then(|| format!("runs tools that are not read-only ({})", tools.join(", "))),
        ];
        Ok(parts.into_iter().flatten().reduce(|first, second| format!("{first} and {second}")))
    }
}

fn all_writes(replays: &[Replay], live: &[Descriptor]) -> Writes {
    let each: Vec<_> = replays.iter().map(|replay| replay.writes(live)).collect();
    let tools: BTreeSet<_> = each.iter().flat_map(|writes| writes.tools.iter().cloned()).collect();
    Writes { tools: tools.into_iter().collect(), actions: each.iter().map(|writes| writes.actions).sum() }
}
