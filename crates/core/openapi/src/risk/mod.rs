//! How much harm an operation can do.

mod guard;
mod reading;
mod vocabulary;
mod wording;
mod writing;

use machvive_audit::Effect;
use serde::{Deserialize, Serialize};

pub(crate) use guard::is_guarded;
use wording::Wording;

/// What a call does to the server.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Risk {
    #[default]
    Read,
    Write,
    /// It deletes, pays or cancels.
    Destructive,
}

impl Risk {
    /// What an operation's method and words suggest. The method is in lower case.
    ///
    /// ```
    /// use machvive_openapi::Risk;
    ///
    /// assert_eq!(Risk::of("get", "/purchase-orders", None, None), Risk::Read);
    /// assert_eq!(Risk::of("post", "/db", Some("dropDatabase"), None), Risk::Destructive);
    /// ```
    pub fn of(method: &str, path: &str, id: Option<&str>, description: Option<&str>) -> Self {
        let description = description.unwrap_or_default();
        let wording = Wording::new(path, id.unwrap_or_default(), description);
        match method {
            "get" | "head" | "options" | "query" => reading::risk(&wording),
            "delete" => Self::Destructive,
            _ if writing::is_destructive(method, &wording, description) => Self::Destructive,
            _ => Self::Write,
        }
    }

    fn of_effect(effect: Effect) -> Self {
        match effect {
            Effect::Reads => Self::Read,
            Effect::Begins | Effect::Changes => Self::Write,
            Effect::Destroys | Effect::Pays => Self::Destructive,
        }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
    }
}

/// A path without its `{placeholders}`.
pub(crate) fn fixed_parts(path: &str) -> String {
    path.split('{').map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}
