//! The server's own tools. The comment on each field is what the agent reads.

use std::collections::BTreeMap;

use machvive_model::Status;
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Open {
    /// An address, or a path on the open page's origin. Without it, the page is loaded again.
    pub url: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Call {
    /// The tool's name, as machvive_tools lists it.
    #[serde(alias = "tool")]
    pub name: String,
    /// The tool's input.
    #[serde(default, alias = "params", alias = "input")]
    pub arguments: JsonObject,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Log {
    /// Only the calls of this tool.
    pub tool: Option<String>,
    /// Only the calls that ended so.
    pub status: Option<Status>,
    /// Only the calls that have this text in their input, answer, error or effects.
    pub text: Option<String>,
    /// How many of the latest to give: 20 by default.
    pub limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Save {
    /// A .json file below the working folder. Only a recording is overwritten.
    #[serde(alias = "file")]
    pub path: String,
    /// What the recording shows.
    pub note: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Replay {
    /// A recording below the working folder.
    #[serde(alias = "file")]
    pub path: String,
    /// The site to test. By default, that of the open page.
    pub url: Option<String>,
    /// Must be true to repeat a person's actions, or to run a tool that is not read-only.
    #[serde(default)]
    pub allow_writes: bool,
    /// Answer the recorded requests from the recording, in place of the server.
    #[serde(default)]
    pub mock: bool,
    /// Places whose changes are no failure, such as /total or search:/items/*/etag.
    #[serde(default)]
    pub ignore: Vec<String>,
    /// Values for masked secrets, by name, such as PASSWORD. Those of this connection are known already.
    #[serde(default)]
    pub secrets: BTreeMap<String, String>,
}

pub fn list() -> [Tool; 7] {
    [
        tool::<Open>(
            "machvive_open",
            false,
            "Opens a page, or reloads it after you change its code. Lists its WebMCP tools.",
        ),
        tool::<Nothing>("machvive_tools", true, "Lists the open page's WebMCP tools, with their schemas."),
        tool::<Call>(
            "machvive_call",
            false,
            "Calls one of the page's tools. Gives its answer or its real error and stack, \
             with any failed requests, console errors and new address.",
        ),
        tool::<Log>(
            "machvive_log",
            true,
            "Gives the calls made through this server, with what the page did around each.",
        ),
        tool::<Nothing>(
            "machvive_audit",
            true,
            "Checks the page's tools and the calls made so far, and says what to fix.",
        ),
        tool::<Save>(
            "machvive_save",
            false,
            "Saves the calls made so far as a recording, which machvive_replay and CI can replay.",
        ),
        tool::<Replay>(
            "machvive_replay",
            false,
            "Replays a recording in a fresh browser context, and says which step changed.",
        ),
    ]
}

fn tool<Input: JsonSchema + 'static>(name: &'static str, is_read_only: bool, description: &'static str) -> Tool {
    let annotations = ToolAnnotations::new().read_only(is_read_only);
    Tool::new(name, description, JsonObject::new()).with_input_schema::<Input>().with_annotations(annotations)
}
