//! What `machvive dev` and its page say to each other.

use machvive_audit::{Finding, Rule};
use machvive_model::Descriptor;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Operation, Risk, Skipped};

/// The request header that holds a [`ForwardedRequest`], as percent-encoded JSON.
pub const FORWARD_REQUEST: &str = "Forward-Request";
/// The response headers that hold the API's status and content type.
pub const FORWARD_STATUS: &str = "Forward-Status";
pub const FORWARD_TYPE: &str = "Forward-Type";

/// All the tools, and what concerns them together.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub title: String,
    pub document: String,
    pub base_url: Option<String>,
    pub tools: Vec<ToolRow>,
    /// Those that are about no single tool.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    pub excluded: Vec<String>,
    pub notes: Vec<String>,
}

impl Overview {
    /// How many tools pass a test.
    pub fn count(&self, counts: impl Fn(&ToolRow) -> bool) -> usize {
        self.tools.iter().filter(|row| counts(row)).count()
    }
}

/// A tool, as the list shows it.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct ToolRow {
    pub key: String,
    pub name: String,
    pub method: String,
    pub path: String,
    pub risk: Risk,
    pub enabled: bool,
    pub errors: usize,
    pub warnings: usize,
    /// Its name, route, tags and description in lower case, to search in.
    pub text: String,
}

/// The rest of a tool.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub descriptor: Descriptor,
    /// For the generated request module. The page hands it on unread.
    pub route: Value,
    pub inputs: Vec<InputPlace>,
    pub findings: Vec<Finding>,
    /// The description that the document gives.
    pub documented: String,
    /// Whether it is an auth or admin route.
    pub guarded: bool,
    pub rules_off: Vec<Rule>,
}

/// Where a request carries one property of the input.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct InputPlace {
    pub property: String,
    /// Such as `query · form · exploded`.
    pub place: String,
}

impl InputPlace {
    /// The params, and then the body's fields.
    pub fn all_of(Operation { route, .. }: &Operation) -> Vec<Self> {
        let params = route.params.iter().map(|param| {
            let name = param.key.as_ref().map(|_| format!("as {}", param.name));
            let encoding = &param.encoding;
            let explode = encoding.explode.map(|explode| if explode { "exploded" } else { "not exploded" });
            let how =
                [Some(param.location), name.as_deref(), encoding.style, explode, encoding.content_type.as_deref()];
            let place = how.into_iter().flatten().collect::<Vec<_>>().join(" · ");
            Self { property: param.key.as_ref().unwrap_or(&param.name).clone(), place }
        });
        let fields = route.body.iter().flat_map(|body| {
            let in_body =
                |field: &String| Self { property: field.clone(), place: format!("body · {}", body.content_type) };
            body.fields.iter().chain(&body.key).map(in_body)
        });
        params.chain(fields).collect()
    }
}

/// A change to one tool. What is absent stays as it is.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct Edit {
    /// An empty one brings back the document's.
    pub description: Option<String>,
    pub enabled: Option<bool>,
    /// The user has agreed to enable a destructive tool.
    pub acknowledged: bool,
    pub rules_off: Option<Vec<Rule>>,
}

/// A request for the API, but for its body.
#[derive(Serialize, Deserialize)]
pub struct ForwardedRequest {
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
}
