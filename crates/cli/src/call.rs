//! `machvive call`: calls one of a page's tools.

use anyhow::{Context, Result, anyhow, bail, ensure};
use machvive_mask::{self as mask, Scope};
use machvive_model::{Reading, json};
use serde_json::{Value, json};

use crate::browser::{Ending, Page, Tool};
use crate::masking::{MaskKey, PersonalOption};
use crate::options::BrowserOptions;
use crate::output::{BAD, Output, Plain, Verdict, print_styled, print_unmasked};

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
    /// Print the result with its secrets and personal data
    #[arg(long)]
    unmasked: bool,
    #[command(flatten)]
    personal: PersonalOption,
    #[command(flatten)]
    browser: BrowserOptions,
}

pub fn run(args: Args, output: Output) -> Result<Verdict> {
    let name = &args.name;
    let params: Value = serde_json::from_str(&args.params).context("the params are not valid JSON")?;
    ensure!(params.is_object(), r#"the params must be a JSON object, such as '{{"query": "tea"}}'"#);
    ensure!(
        mask::placeholders(&args.params).next().is_none(),
        "the params hold a [masked:…] placeholder; give its value"
    );

    let mut page = args.browser.open(&args.url)?;
    let tool = find_by_name(&mut page, name)?;
    let mut scope = scope_of(&mut page, &tool);

    let timeout = page.limits().timeout;
    let ending = page.call(&tool, &params, timeout)?;
    let (result, has_failed) = match &ending {
        Ending::Returned(answer) => (answer.to_json(), matches!(Reading::of_text(&answer.text), Reading::Error(_))),
        Ending::Threw(thrown) => (json!({ "error": thrown.message }).to_string(), true),
        Ending::Navigated => ("null".to_owned(), false),
        Ending::Gone => return Err(no_such_tool(&page, name)),
        Ending::TimedOut => bail!("{name} did not answer in {timeout:?}; see --timeout"),
    };
    // A request that the tool has begun by navigating is let through.
    page.finish_navigation()?;

    let text = |result: String| match ending {
        _ if output.json => indented(&result) + "\n",
        Ending::Navigated => "The page navigated, with no result.\n".to_owned(),
        Ending::Threw(_) => {
            let message = json::member(&result, "error").and_then(json::string).unwrap_or_default();
            format!("{BAD}{name} threw:{BAD:#} {}\n", Plain(&message))
        }
        _ => format!("{}\n", Plain(&readable(&result))),
    };
    if args.unmasked {
        print_unmasked(&text(result))?;
    } else {
        let mut gate = args.personal.gate(&MaskKey::random()?.masker());
        // The params show the gate which values are secret or personal.
        gate.json_in(&args.params, &mut scope);
        print_styled(&gate.json_in(&result, &mut scope).map(text))?;
    }
    Ok(if has_failed { Verdict::Failed } else { Verdict::Fine })
}

/// What the gate must know about a call of this tool.
pub fn scope_of(page: &mut Page, tool: &Tool) -> Scope {
    let schema = tool.descriptor.input_schema.clone().unwrap_or_default().to_string();
    Scope::for_schema(&schema).with_tool(&tool.descriptor.name).with_names(page.secret_params(tool))
}

fn find_by_name(page: &mut Page, name: &str) -> Result<Tool> {
    let found = page.find_tool(page.limits().wait, |tools| tools.iter().find(|tool| tool.descriptor.name == name))?;
    found.ok_or_else(|| no_such_tool(page, name))
}

fn no_such_tool(page: &Page, name: &str) -> anyhow::Error {
    let mut names: Vec<_> = page.tools().iter().map(|tool| tool.descriptor.name.as_str()).collect();
    names.sort_unstable();
    let others = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    anyhow!("the page has no tool named {name}; it has {others}")
}

/// A result's JSON as people read it: a lone text block is its text, and JSON is indented with no number rounded.
pub fn readable(result: &str) -> String {
    let is_plain = json::children(result).all(|(key, _)| key == "content" || key == "isError");
    let blocks: Vec<_> = json::member(result, "content").into_iter().flat_map(json::children).collect();
    let shown = match blocks.as_slice() {
        [(_, block)] if is_plain => json::member(block, "text").unwrap_or(result),
        _ => result,
    };
    match json::string(shown) {
        Some(text) if text.starts_with(['{', '[']) && json::check(&text).is_ok() => indented(&text),
        Some(text) => text.into_owned(),
        None => indented(shown),
    }
}

fn indented(json: &str) -> String {
    let mut text = String::new();
    json::push_formatted(&mut text, json, 2, 0);
    text
}
