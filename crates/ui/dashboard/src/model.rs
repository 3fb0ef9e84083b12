//! What `machvive dev` says of the tools.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    Read,
    Write,
    Destructive,
}

impl Risk {
    pub const ALL: [Self; 3] = [Self::Read, Self::Write, Self::Destructive];

    pub fn title(self) -> &'static str {
        ["Read", "Write", "Destructive"][self as usize]
    }

    /// The class that colours a badge.
    pub fn tone(self) -> &'static str {
        ["ok", "warn", "err"][self as usize]
    }

    pub fn explanation(self) -> &'static str {
        [
            "Changes nothing. On by default, outside auth and admin routes.",
            "Creates or changes data. Off until you switch it on.",
            "Deletes, pays or cancels. The person confirms every call.",
        ][self as usize]
    }
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Overview {
    pub title: String,
    pub document: String,
    pub base_url: Option<String>,
    pub tools: Vec<Line>,
    /// Those about all the tools together.
    pub findings: Value,
    pub skipped: Vec<Skipped>,
    pub excluded: Vec<String>,
    pub notes: Vec<String>,
}

impl Overview {
    pub fn count(&self, counts: impl Fn(&Line) -> bool) -> usize {
        self.tools.iter().filter(|line| counts(line)).count()
    }
}

/// A tool, as the list shows it.
#[derive(Clone, Default, PartialEq, Deserialize)]
pub struct Line {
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

#[derive(Deserialize)]
pub struct Skipped {
    pub route: String,
    pub reason: String,
}

#[derive(Clone, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Detail {
    pub descriptor: Value,
    /// What the request module takes.
    pub route: Value,
    pub findings: Value,
    /// The description that the document gives.
    pub documented: String,
    /// Whether it is an auth or admin route.
    pub guarded: bool,
    pub rules_off: Vec<String>,
}

impl Detail {
    pub fn description(&self) -> String {
        self.descriptor["description"].as_str().unwrap_or_default().to_owned()
    }
}
