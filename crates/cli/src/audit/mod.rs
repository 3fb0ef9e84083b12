//! `machvive audit`: checks a page's tools, a recording, or a file of descriptors.

mod file;
mod pages;
pub mod report;

use std::fmt;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use machvive_audit::{Finding, Rule, RulesOff, audit_recording, audit_tools};
use machvive_mask::{Cleared, Gate};
use machvive_model::Recording;
use serde::Serialize;
use serde_json::Value;

use crate::masking::{MaskKey, new_gate};
use crate::options::BrowserOptions;
use crate::output::{Output, Verdict};
use file::File;
use report::Tally;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true).multiple(true))]
pub struct Args {
    /// A recording, or a JSON list of descriptors
    #[arg(group = "subject")]
    file: Option<PathBuf>,
    /// The page to open. With a recording, each of its pages is opened on this site too
    #[arg(long, group = "subject")]
    url: Option<String>,
    /// Switch a rule off for one tool, or for all with `*:RULE`
    #[arg(long, value_name = "TOOL:RULE", value_parser = tool_and_rule)]
    off: Vec<(String, Rule)>,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let mut off = RulesOff::default();
    args.off.iter().for_each(|(tool, rule)| off.insert(tool, *rule));
    let gate = &mut new_gate()?;

    let audit = match (args.file.as_deref().map(file::read).transpose()?, args.url.as_deref()) {
        (Some(File::Descriptors(_)), Some(_)) => bail!("--url goes with a recording, and not with descriptors"),
        (Some(File::Descriptors(tools)), None) => Audit::of_tools(&tools, &off, gate),
        (None, url) => {
            let tools = pages::tools(&args.browser, url.unwrap_or_default(), &Recording::default(), gate)?;
            Audit::of_tools(&tools, &off, gate)
        }
        (Some(File::Recording(recording)), url) => {
            ensure!(url.is_some() || !recording.entries.is_empty(), "the recording has no calls to audit");
            let present = url.map(|url| pages::tools(&args.browser, url, &recording, gate)).transpose()?;
            Audit::of_recording(*recording, &present.unwrap_or_default(), &off, gate)?
        }
    };
    output.show(&audit, Audit::to_string)?;
    Ok(if audit.tally.errors == 0 { Verdict::Fine } else { Verdict::Failed })
}

/// What an audit found.
#[derive(Serialize)]
pub struct Audit {
    tools: usize,
    calls: usize,
    #[serde(flatten)]
    tally: Tally,
    findings: Vec<Finding>,
}

impl Audit {
    /// The tools are audited as they are, since a secret in a description is a finding.
    fn of_tools(tools: &[Value], off: &RulesOff, gate: &mut Gate) -> Cleared<Self> {
        Self::new(tools.len(), 0, audit_tools(tools, off), gate)
    }

    /// Audits the recording's tools and calls, and the tools that are `present` on a page.
    pub fn of_recording(
        mut recording: Recording,
        present: &[Value],
        off: &RulesOff,
        gate: &mut Gate,
    ) -> Result<Cleared<Self>> {
        // Another program may have written the file, and the rules know a secret by its placeholder.
        MaskKey::random()?.masker().mask_recording(&mut recording);
        let (names, findings) = audit_recording(&recording, present, off);
        Ok(Self::new(names.len(), recording.entries.len(), findings, gate))
    }

    /// A message can quote a secret, and a key of a result can be personal data.
    fn new(tools: usize, calls: usize, findings: Vec<Finding>, gate: &mut Gate) -> Cleared<Self> {
        let clear = |finding: Finding| {
            let texts = gate.text(&finding.message).zip(gate.text(&finding.place));
            texts.map(|(message, place)| Finding { message, place, ..finding })
        };
        let findings: Cleared<Vec<_>> = findings.into_iter().map(clear).collect();
        findings.map(|findings| Self { tools, calls, tally: Tally::of(&findings), findings })
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}{} in {}", report::list(&self.findings), self.tally, report::count(self.tools, "tool"))?;
        match self.calls {
            0 => writeln!(out, "."),
            calls => writeln!(out, " and {}.", report::count(calls, "call")),
        }
    }
}

fn tool_and_rule(text: &str) -> Result<(String, Rule)> {
    let (tool, rule) =
        text.rsplit_once(':').context("give a tool's name, a colon and a rule, as in search:long-name")?;
    Ok((tool.to_owned(), rule.parse()?))
}
