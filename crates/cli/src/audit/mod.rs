//! `machvive audit`: checks a page's tools, or a file of descriptors.

pub mod report;

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use machvive_audit::{Finding, Rule, RulesOff, audit_tools};
use machvive_mask::{Cleared, Gate};
use serde::Serialize;
use serde_json::Value;

use crate::files::read_text_within;
use crate::masking::new_gate;
use crate::options::BrowserOptions;
use crate::output::{Output, Verdict};
use report::Tally;

const MAX_FILE_BYTES: u64 = 128 << 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("subject").required(true))]
pub struct Args {
    /// A JSON list of descriptors, bare or under "tools"
    #[arg(group = "subject")]
    file: Option<PathBuf>,
    /// The page to open
    #[arg(long, group = "subject")]
    url: Option<String>,
    /// Switch a rule off for one tool, or for all with `*:RULE`
    #[arg(long, value_name = "TOOL:RULE", value_parser = tool_and_rule)]
    off: Vec<(String, Rule)>,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let tools = match &args.file {
        Some(file) => read_descriptors(file)?,
        None => {
            let tools = args.browser.open_with_tools(args.url.as_deref().unwrap_or_default())?.describe_tools()?;
            // An audit of nothing must not pass a CI job.
            ensure!(
                !tools.is_empty(),
                "the page registered no tools in {:?}; --wait allows longer",
                args.browser.limits().wait
            );
            tools
        }
    };
    let mut off = RulesOff::default();
    args.off.iter().for_each(|(tool, rule)| off.insert(tool, *rule));

    let audit = Audit::of(&tools, &off, &mut new_gate()?);
    output.show(&audit, Audit::to_string)?;
    Ok(if audit.tally.errors == 0 { Verdict::Fine } else { Verdict::Failed })
}

/// What an audit found.
#[derive(Serialize)]
pub struct Audit {
    tools: usize,
    #[serde(flatten)]
    tally: Tally,
    findings: Vec<Finding>,
}

impl Audit {
    /// The tools are audited as they are, since a secret in a description is a finding. A message can quote one.
    pub fn of(tools: &[Value], off: &RulesOff, gate: &mut Gate) -> Cleared<Self> {
        let clear = |finding: Finding| gate.text(&finding.message).map(|message| Finding { message, ..finding });
        let findings: Cleared<Vec<_>> = audit_tools(tools, off).into_iter().map(clear).collect();
        findings.map(|findings| Self { tools: tools.len(), tally: Tally::of(&findings), findings })
    }
}

impl fmt::Display for Audit {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}{} in {}.", report::list(&self.findings), self.tally, report::count(self.tools, "tool"))
    }
}

fn tool_and_rule(text: &str) -> Result<(String, Rule)> {
    let (tool, rule) =
        text.rsplit_once(':').context("give a tool's name, a colon and a rule, as in search:long-name")?;
    Ok((tool.to_owned(), rule.parse()?))
}

fn read_descriptors(path: &Path) -> Result<Vec<Value>> {
    let name = path.display();
    let mut file: Value = serde_json::from_str(&read_text_within(path, MAX_FILE_BYTES)?)
        .with_context(|| format!("{name} is not valid JSON"))?;
    let Value::Array(tools) = file.get_mut("tools").map(Value::take).unwrap_or(file) else {
        bail!("{name} is not a list of tool descriptors, bare or under \"tools\"");
    };
    if let Some(at) = tools.iter().position(|tool| !tool.is_object()) {
        bail!("item {at} of {name} is not a tool descriptor");
    }
    Ok(tools)
}
