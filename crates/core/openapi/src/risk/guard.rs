//! The routes that are off by default even when they read. Many documents do not describe their answers, so a route's
//! name may be the only sign of a secret.

use machvive_audit::{among, words};
use machvive_mask::is_secret_name;

use super::fixed_parts;
use super::wording::{Wording, before_preposition};
use crate::response::would_mask;

const GUARDED: &str = "auth authn authz authenticate authentication authorize authorization authorizations oauth oauth2
    oidc sso saml mfa 2fa otp login logout logon signin signout signup session sessions token tokens password passwords
    credential credentials secret secrets apikey apikeys admin admins administration administrator administrators
    internal sudo impersonate env envs envvars environmentvariables connectionstring connectionstrings";
/// The variables of these are where secrets are kept.
const DEPLOYMENTS: &str = "project projects pipeline pipelines repos repositories environments deployments actions ci";
const NOT_KEYS: &str = "mon don tur hoc joc whis hot";

/// Whether the route signs people in, deals in credentials, or is for administrators.
pub(crate) fn is_guarded(path: &str, id: Option<&str>, tags: &[String]) -> bool {
    let is_listed = |words: Vec<String>| {
        let has = |list| words.iter().any(|word| among(word, list));
        // Pairs, for `sign-in` and `api_keys`.
        has(GUARDED)
            || words.windows(2).any(|pair| among(&pair.concat(), GUARDED))
            || has("variables") && has(DEPLOYMENTS)
    };
    let fixed = fixed_parts(path);
    let mut texts = [fixed.as_str()].into_iter().chain(id).chain(tags.iter().map(String::as_str));
    let Wording { id, path, .. } = Wording::new(path, id.unwrap_or_default(), "");
    texts.any(|text| is_listed(words(text))) || [id, path].iter().any(|name| names_secret(before_preposition(name)))
}

/// Whether the masker would hide a field of this name.
fn names_secret(name: &[String]) -> bool {
    let Some((last, before)) = name.split_last() else { return false };
    match last.trim_end_matches('s').strip_suffix("key") {
        Some(kind) if among(kind, NOT_KEYS) => false,
        // It knows which kinds of key are public, and judges the others by their values.
        Some(kind) => would_mask(&[&format!("{}_{kind}_key", before.join("_"))]),
        None => is_secret_name(&name.join("_")),
    }
}
