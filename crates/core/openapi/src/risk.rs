//! How much harm an operation can do.

use machvive_audit::{Action, among, words};
use serde::{Deserialize, Serialize};

/// Some APIs change things with GET. These verbs give them away.
const CHANGING: &str =
    "create add update set edit save send submit reset restart reboot shutdown enable disable activate
    deactivate subscribe unsubscribe approve reject accept publish execute trigger toggle mark logout signout";
/// Creating one of these moves money.
const MONEY: &str = "payment payments charge charges refund refunds payout payouts transfer transfers withdrawal
    withdrawals purchase purchases order orders";
const GUARDED: &str = "auth authn authz authenticate authentication authorize authorization authorizations oauth oauth2
    oidc sso saml mfa 2fa otp login logout logon signin signout signup session sessions token tokens password passwords
    credential credentials secret secrets apikey apikeys admin admins administration administrator administrators
    internal sudo impersonate";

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
    pub(crate) fn of(method: &str, path: &str, id: Option<&str>, description: Option<&str>) -> Self {
        let (id, description) = (id.unwrap_or_default(), description.unwrap_or_default());
        let last = fixed_parts(path.trim_end_matches('/').rsplit('/').next().unwrap_or_default());
        // `/delete/{id}` acts as `/{id}/delete` does.
        let last_fixed = path.rsplit('/').map(fixed_parts).find(|part| !words(part).is_empty()).unwrap_or_default();

        if !matches!(method, "get" | "head" | "options") {
            let acts = Action::of(id, description).or(Action::of(&last_fixed, "")).is_some();
            let pays = method == "post" && words(&last).last().is_some_and(|word| among(word, MONEY));
            return if method == "delete" || acts || pays { Self::Destructive } else { Self::Write };
        }
        // With GET, `/checkout` and `/transfer` are nouns unless the operation says otherwise.
        let in_path = Action::of(&last_fixed, description).filter(|&action| action != Action::Pays);
        if Action::of(id, description).or(in_path).is_some() {
            return Self::Destructive;
        }
        let opens_with_change = words(id).first().is_some_and(|word| among(word, CHANGING));
        let is_change = among(&words(&last_fixed).concat(), CHANGING);
        if opens_with_change || is_change { Self::Write } else { Self::Read }
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Destructive => "destructive",
        }
    }
}

/// Whether the route signs people in, deals in credentials, or is for administrators.
pub(crate) fn is_guarded(path: &str, id: Option<&str>, tags: &[String]) -> bool {
    let path = fixed_parts(path);
    [path.as_str()].into_iter().chain(id).chain(tags.iter().map(String::as_str)).any(|text| {
        let words = words(text);
        // Pairs, for `sign-in` and `api_keys`.
        words.iter().any(|word| among(word, GUARDED)) || words.windows(2).any(|pair| among(&pair.concat(), GUARDED))
    })
}

/// A path without its `{placeholders}`.
pub(crate) fn fixed_parts(path: &str) -> String {
    path.split('{').map(|part| part.split_once('}').map_or(part, |(_, rest)| rest)).collect()
}
