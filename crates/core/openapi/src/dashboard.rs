//! What `machvive dev` and its page say to each other.

use std::collections::BTreeMap;

use machvive_audit::{Finding, Rule};
use machvive_model::Descriptor;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Operation, Risk, Skipped};

/// The request header that holds a [`ForwardedRequest`], as percent-encoded JSON.
pub const FORWARD_REQUEST: &str = "Forward-Request";
/// The response header that holds a [`ForwardedAnswer`], in the same way.
pub const FORWARD_ANSWER: &str = "Forward-Answer";

/// All the tools, and what concerns them together.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    /// Tells this project and document from others that have used the same port.
    pub project: String,
    pub title: String,
    pub document: String,
    pub base_url: Option<String>,
    /// The values of `--auth`, by security scheme.
    pub auth: BTreeMap<String, String>,
    pub tools: Vec<ToolRow>,
    /// Earlier tools, which are broken or gone.
    pub absent: Vec<ToolRow>,
    /// Those that are about no single tool.
    pub findings: Vec<Finding>,
    pub skipped: Vec<Skipped>,
    pub excluded: Vec<String>,
    pub notes: Vec<String>,
    /// Settings that cannot take effect, which make `generate` fail.
    pub unmet: Vec<String>,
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
    pub state: State,
    pub errors: usize,
    pub warnings: usize,
    /// Its name, route, tags and description in lower case, to search in.
    pub text: String,
}

/// Whether agents get a tool, with the reason where that is not the user's choice.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum State {
    Enabled,
    #[default]
    Disabled,
    /// It is wanted, but the audit finds errors in it.
    Blocked(String),
    /// The document has its operation, but no tool can perform that.
    Broken(String),
    Gone(String),
}

impl State {
    pub fn switched(on: bool) -> Self {
        if on { Self::Enabled } else { Self::Disabled }
    }
}

impl ToolRow {
    pub fn is_enabled(&self) -> bool {
        self.state == State::Enabled
    }

    /// Whether the document gives this tool now.
    pub fn is_present(&self) -> bool {
        !self.key.is_empty() && !matches!(self.state, State::Broken(_) | State::Gone(_))
    }
}

/// The rest of a tool.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub descriptor: Descriptor,
    /// For the generated request module. The page hands it on unread.
    pub route: Value,
    /// Where Run sends its requests.
    pub server: Option<String>,
    pub inputs: Vec<InputPlace>,
    pub findings: Vec<Finding>,
    /// The description that the document gives.
    pub documented: String,
    pub documented_risk: Risk,
    /// Why it is off by default even if it only reads.
    pub caution: Option<String>,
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
    pub risk: Option<Risk>,
    /// The user has agreed to enable a destructive tool.
    pub acknowledged: bool,
    pub rules_off: Option<Vec<Rule>>,
}

/// A request for the API, but for its body.
#[derive(Serialize, Deserialize)]
pub struct ForwardedRequest {
    /// The page cancels the request by this.
    #[serde(default)]
    pub id: String,
    pub method: String,
    pub url: String,
    pub headers: Vec<(String, String)>,
}

/// The API's answer, but for its body. It has the shape that the `Response` constructor takes.
#[derive(Serialize, Deserialize)]
pub struct ForwardedAnswer {
    pub status: u16,
    pub headers: Vec<(String, String)>,
}
