//! `machvive audit`: checks a page's tools, or a file of descriptors.

pub mod report;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use machvive_audit::{Rule, RulesOff, audit_tools};
use serde_json::{Value, json};

use crate::browser;
use crate::output::{Output, Verdict, read_text};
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
    browser: browser::Options,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let tools = match &args.file {
        Some(file) => read_descriptors(file)?,
        None => {
            let tools = browser::list_tools(args.url.as_deref().unwrap_or_default(), &args.browser)?;
            // An audit of nothing must not pass a CI job.
            ensure!(!tools.is_empty(), "the page registered no tools in {:?}; --wait allows longer", args.browser.wait);
            tools
        }
    };
    let mut off = RulesOff::default();
    args.off.iter().for_each(|(tool, rule)| off.insert(tool, *rule));

    let findings = audit_tools(&tools, &off);
    let tally = Tally::of(&findings);
    let result =
        json!({ "tools": tools.len(), "errors": tally.errors, "warnings": tally.warnings, "findings": findings });
    output.result(&result, || {
        format!("{}{tally} in {}.\n", report::list(&findings), report::count(tools.len(), "tool"))
    })?;
    Ok(if tally.errors == 0 { Verdict::Fine } else { Verdict::Failed })
}

fn tool_and_rule(text: &str) -> Result<(String, Rule)> {
    let (tool, rule) =
        text.rsplit_once(':').context("give a tool's name, a colon and a rule, as in search:long-name")?;
    Ok((tool.to_owned(), rule.parse()?))
}

fn read_descriptors(path: &Path) -> Result<Vec<Value>> {
    let name = path.display();
    let size = path.metadata().map_or(0, |metadata| metadata.len());
    ensure!(size <= MAX_FILE_BYTES, "{name} is over the limit of {} MB", MAX_FILE_BYTES >> 20);
    let mut file: Value =
        serde_json::from_str(&read_text(path)?).with_context(|| format!("{name} is not valid JSON"))?;
    let Value::Array(tools) = file.get_mut("tools").map(Value::take).unwrap_or(file) else {
        bail!("{name} is not a list of tool descriptors, bare or under \"tools\"");
    };
    if let Some(at) = tools.iter().position(|tool| !tool.is_object()) {
        bail!("item {at} of {name} is not a tool descriptor");
    }
    Ok(tools)
}
