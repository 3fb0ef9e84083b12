//! `machvive tools`: lists a page's tools.

use std::fmt::Write;

use anyhow::Result;
use serde_json::Value;

use crate::masking::{clear_descriptors, new_gate};
use crate::options::BrowserOptions;
use crate::output::{BOLD, DIM, GOOD, Output, Plain, Verdict, WARN};

#[derive(clap::Args)]
pub struct Args {
    /// The page to open
    #[arg(long)]
    url: String,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let tools = args.browser.open_with_tools(&args.url)?.describe_tools()?;
    output.show(&clear_descriptors(&mut new_gate()?, tools), |tools| match tools.len() {
        0 => format!("The page registered no tools in {:?}. --wait allows longer.\n", args.browser.limits().wait),
        _ => tools.iter().map(describe).collect::<Vec<_>>().join("\n"),
    })?;
    Ok(Verdict::Fine)
}

/// `search(query: string, limit?: integer)  read-only`, then the description.
fn describe(tool: &Value) -> String {
    let schema = &tool["inputSchema"];
    let param = |(name, property): (&String, &Value)| {
        let required = schema["required"].as_array().is_some_and(|names| names.iter().any(|other| other == name));
        let kind = property["type"].as_str().map(|kind| format!(": {kind}")).unwrap_or_default();
        format!("{}{}{DIM}{}{DIM:#}", Plain(name), if required { "" } else { "?" }, Plain(&kind))
    };
    let params: Vec<_> = schema["properties"].as_object().into_iter().flatten().map(param).collect();
    let mut text = format!("{BOLD}{}{BOLD:#}({})", Plain(tool["name"].as_str().unwrap_or_default()), params.join(", "));

    let hints = &tool["annotations"];
    let badges = [
        (hints["readOnlyHint"] == true, GOOD, "read-only"),
        (hints["consequentialHint"] == true, WARN, "consequential"),
        (hints["untrustedContentHint"] == true, WARN, "untrusted content"),
        (tool["form"].is_object(), DIM, "form"),
    ];
    for (_, style, badge) in badges.iter().filter(|(applies, ..)| *applies) {
        let _ = write!(text, "  {style}{badge}{style:#}");
    }
    if let Some(url) = tool["frameUrl"].as_str() {
        let _ = write!(text, "  {DIM}in the frame {}{DIM:#}", Plain(url));
    }
    for line in tool["description"].as_str().unwrap_or_default().lines() {
        let _ = write!(text, "\n  {}", Plain(line));
    }
    text + "\n"
}
