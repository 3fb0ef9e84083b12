//! The rules, with their ids and severities.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// Errors fail a run; warnings do not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    Warning,
}

macro_rules! rules {
    ($($rule:ident $id:literal $severity:ident,)*) => {
        /// One check. Its id is public: users name it to switch it off.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, TS)]
        pub enum Rule {
            $(#[serde(rename = $id)] #[ts(rename = $id)] $rule,)*
        }

        impl Rule {
            pub const ALL: &[Self] = &[$(Self::$rule,)*];

            pub fn id(self) -> &'static str {
                match self { $(Self::$rule => $id,)* }
            }

            pub fn severity(self) -> Severity {
                match self { $(Self::$rule => Severity::$severity,)* }
            }
        }
    };
}

rules! {
    InvalidName "invalid-name" Error,
    DuplicateName "duplicate-name" Error,
    MissingDescription "missing-description" Error,
    InvalidSchema "invalid-schema" Error,
    UnknownRequired "unknown-required" Error,
    UnsatisfiableSchema "unsatisfiable-schema" Error,
    UnnamedControl "unnamed-control" Error,
    InstructsAgent "instructs-agent" Error,
    HiddenCharacters "hidden-characters" Error,
    FalseReadOnly "false-read-only" Error,
    AutoSubmitsSecret "auto-submits-secret" Error,
    UnacknowledgedDestructive "unacknowledged-destructive" Error,
    SecretInResponse "secret-in-response" Error,
    ResultBreaksSchema "result-breaks-schema" Error,
    ExampleBreaksSchema "example-breaks-schema" Warning,
    UnsatisfiableParam "unsatisfiable-param" Warning,
    ChoicesInProse "choices-in-prose" Warning,
    UnconfirmedAction "unconfirmed-action" Warning,
    UndescribedParam "undescribed-param" Warning,
    SecretParam "secret-param" Warning,
    LongName "long-name" Warning,
    LongDescription "long-description" Warning,
    LongParamDescription "long-param-description" Warning,
    SimilarTools "similar-tools" Warning,
    TooManyTools "too-many-tools" Warning,
    UndescribedOperation "undescribed-operation" Warning,
    PersonalDataInResponse "personal-data-in-response" Warning,
    FailureAsSuccess "failure-as-success" Warning,
    MisusedParam "misused-param" Warning,
    SecretInResult "secret-in-result" Warning,
    PersonalDataInResult "personal-data-in-result" Warning,
    BareEmptyList "bare-empty-list" Warning,
    LongOutput "long-output" Warning,
}

impl fmt::Display for Rule {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.id())
    }
}

/// An id that names no rule.
#[derive(Debug, thiserror::Error)]
#[error("there is no rule {0:?}; the rules are {ids}", ids = Rule::ALL.iter().map(|rule| rule.id()).collect::<Vec<_>>().join(", "))]
pub struct UnknownRule(String);

impl FromStr for Rule {
    type Err = UnknownRule;

    fn from_str(id: &str) -> Result<Self, UnknownRule> {
        Self::ALL.iter().copied().find(|rule| rule.id() == id).ok_or_else(|| UnknownRule(id.to_owned()))
    }
}
