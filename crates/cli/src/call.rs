//! `machvive call`: calls one of a page's tools.

use anyhow::{Context, Result, anyhow, bail, ensure};
use machvive_mask::{self as mask, Scope};
use machvive_replay::Answer;
use machvive_report::readable;
use serde_json::{Value, json};

use crate::browser::{self, Page};
use crate::output::{BAD, Output, Plain, Verdict};
use crate::recording::new_masker;

#[derive(clap::Args)]
pub struct Args {
    /// The page to open
    #[arg(long)]
    url: String,
    /// The tool's name
    name: String,
    /// The params, as a JSON object
    #[arg(value_name = "JSON", default_value = "{}")]
    params: String,
    /// Print the result with its secrets
    #[arg(long)]
    unmasked: bool,
    #[command(flatten)]
    browser: browser::Options,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let Args { name, browser: options, .. } = &args;
    let params: Value = serde_json::from_str(&args.params).context("the params are not valid JSON")?;
    ensure!(params.is_object(), r#"the params must be a JSON object, such as '{{"query": "tea"}}'"#);
    ensure!(
        mask::placeholders(&args.params).next().is_none(),
        "the params hold a [masked:…] placeholder; give its value"
    );

    let mut page = Page::open(&args.url, options, &[])?;
    let found = page.find_tool(options.wait, |tools| tools.iter().find(|tool| tool.descriptor.name == *name))?;
    let tool = found.ok_or_else(|| no_such_tool(&page, name))?;
    let schema = tool.descriptor.input_schema.clone().unwrap_or_default().to_string();
    let mut scope = Scope::for_schema(&schema).with_names(page.secret_params(&tool));

    let answer = page.invoke(&tool, &params, options.timeout)?.ok_or_else(|| no_such_tool(&page, name))?;
    let (mut result, has_thrown) = match &answer {
        Answer::Returned(text) => (machvive_replay::diff::parse(text).unwrap_or_else(|| text.as_str().into()), false),
        Answer::Threw(message) => (json!({ "error": message }), true),
        Answer::Navigated => (Value::Null, false),
        Answer::TimedOut => bail!("{name} did not answer in {:?}; see --timeout", options.timeout),
    };
    // A request that the tool has begun by navigating is let through.
    page.settle(Default::default())?;
    if !args.unmasked {
        let mut masker = new_masker()?;
        masker.mask_value(&params, &mut scope);
        result = masker.mask_value(&result, &mut scope);
    }

    output.result(&result, || match readable(&result) {
        _ if answer == Answer::Navigated => "The page navigated, with no result.\n".to_owned(),
        _ if has_thrown => {
            format!("{BAD}{name} threw:{BAD:#} {}\n", Plain(result["error"].as_str().unwrap_or_default()))
        }
        Value::String(text) => format!("{}\n", Plain(&text)),
        other => format!("{}\n", Plain(&format!("{other:#}"))),
    })?;
    Ok(if has_thrown || result["isError"] == true { Verdict::Failed } else { Verdict::Fine })
}

fn no_such_tool(page: &Page, name: &str) -> anyhow::Error {
    let mut names: Vec<_> = page.tools().iter().map(|tool| tool.descriptor.name.as_str()).collect();
    names.sort_unstable();
    let others = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    anyhow!("the page has no tool named {name}; it has {others}")
}
