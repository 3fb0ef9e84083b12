//! The tools that a site's pages have now.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use machvive_mask::{Gate, placeholders};
use machvive_model::Recording;
use machvive_replay::address::Address;
use serde_json::Value;

use crate::options::BrowserOptions;
use crate::output::warn;

const MAX_PAGES: usize = 50;

/// The tools of the page at `url`, and of each page of the recording on that site.
pub fn tools(browser: &BrowserOptions, url: &str, recording: &Recording, gate: &mut Gate) -> Result<Vec<Value>> {
    let mut page = browser.open_with_tools(url)?;
    let (mut tools, first) = (page.describe_tools()?, page.url().to_owned());
    let addresses = addresses(recording, Address::new(&first));
    if addresses.len() > MAX_PAGES {
        warn(&format!("the recording has {} further pages, and the first {MAX_PAGES} are opened", addresses.len()));
    }
    for (number, address) in addresses.iter().take(MAX_PAGES).enumerate() {
        match page.open(address).and_then(|()| page.wait_for_late_tools()).and_then(|()| page.describe_tools()) {
            Ok(found) => tools.extend(found.into_iter().map(|mut tool| {
                tool["source"] = format!("{number} {}", tool["source"]).into();
                tool
            })),
            Err(error) => warn(&gate.text(&format!("{error:#}; only its recorded tools are audited"))),
        }
    }
    // An audit of nothing must not pass a CI job.
    let wait = browser.limits().wait;
    ensure!(!tools.is_empty(), "the page registered no tools in {wait:?}; --wait allows longer");
    Ok(tools)
}

/// Each other path on which a step began, moved to the site of `first`.
fn addresses(recording: &Recording, first: Address) -> Vec<String> {
    let actions = recording.flows.iter().flat_map(|flow| &flow.actions).map(|action| &action.url);
    let urls = recording.entries.iter().filter_map(|entry| entry.url.as_ref()).chain(actions);
    let mut seen = HashSet::from([(first.path, first.fragment)]);
    let whole = urls.filter(|url| placeholders(url).next().is_none()).map(|url| Address::new(url));
    whole.filter(|address| seen.insert((address.path, address.fragment))).filter_map(|it| it.on(first.origin)).collect()
}
