//! Gives each operation a name of its own, and the `stableKey` that it had before.

use std::collections::{HashMap, HashSet};

use machvive_audit::RulesOff;
use serde::Serialize;

use crate::ledger::{Given, Ledger, State};
use crate::naming::{WantedName, slug, version_prefix, wanted_names};
use crate::risk::fixed_parts;
use crate::succession::inheritances;
use crate::{Operation, Settings};

/// A tool whose name is not the one that its operation suggests, or not the one that it had.
#[derive(Clone, Debug, Serialize)]
pub struct Rename {
    pub route: String,
    pub from: String,
    pub to: String,
    pub reason: String,
}

pub(crate) struct Identity {
    pub name: String,
    pub key: String,
    pub rename: Option<Rename>,
    /// Whether the last run left its tool on, or did not say.
    pub was_on: bool,
}

/// One identity for each operation, in order. The settings learn of new and changed ones, and each override ends up
/// under its tool's key.
pub(crate) fn identify(operations: &[Operation], settings: &mut Settings) -> Vec<Identity> {
    let present = settings.keys.iter().filter(|(_, given)| !given.is_removed());
    for (name, key) in present.map(|(key, given)| (given.name.clone(), key.clone())).collect::<Vec<_>>() {
        settings.file_under_key(&name, &key);
    }
    let inheritances = inheritances(operations, settings);
    let wanted = wanted_names(operations);
    let earlier: Vec<_> =
        inheritances.iter().map(|from| Some(settings.keys[from.key.as_ref()?].name.clone())).collect();
    let names = unique_names(operations, &wanted, &earlier);

    let mut identities = Vec::new();
    for ((((operation, wanted), name), inheritance), earlier) in
        operations.iter().zip(wanted).zip(names).zip(inheritances).zip(earlier)
    {
        let key = inheritance.key.unwrap_or_else(|| new_key(operation, &name, &settings.keys));
        let last = settings.keys.insert(key.clone(), Given::of(operation, &name));
        let was_on = last.is_some_and(|last| last.was.is_none_or(|was| was == State::On));
        inheritance.limits.apply(&key, operation, settings);
        settings.file_under_key(&name, &key);
        let cause = match earlier.filter(|earlier| *earlier != name) {
            Some(earlier) => Some((earlier, "the document changed; its stableKey did not".to_owned())),
            None if name != wanted.name => Some((wanted.name, "another tool has that name".to_owned())),
            None => wanted.changed_from,
        };
        let rename =
            cause.map(|(from, reason)| Rename { route: operation.label.clone(), from, to: name.clone(), reason });
        identities.push(Identity { name, key, rename, was_on });
    }
    for Identity { key, .. } in &identities {
        let own_name = settings.overrides.get(key).and_then(|overridden| overridden.name.clone());
        if let Some(name) = own_name.filter(|name| name != RulesOff::EVERY_TOOL && !settings.keys.contains_key(name)) {
            settings.file_under_key(&name, key);
        }
    }
    identities
}

/// A tool keeps the name that it had, so that a newcomer never takes it over.
fn unique_names(operations: &[Operation], wanted: &[WantedName], earlier: &[Option<String>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut names = vec![None; operations.len()];
    for ((slot, wanted), earlier) in names.iter_mut().zip(wanted).zip(earlier) {
        *slot = earlier.clone().filter(|name| is_variant(name, &wanted.name) && taken.insert(name.clone()));
    }
    for (slot, wanted) in names.iter_mut().zip(wanted).filter(|(slot, _)| slot.is_none()) {
        *slot = taken.insert(wanted.name.clone()).then(|| wanted.name.clone());
    }
    let mut counters = HashMap::new();
    let settle = |((name, wanted), operation): ((Option<String>, &WantedName), &Operation)| {
        name.unwrap_or_else(|| {
            let method = operation.route.method.to_ascii_lowercase();
            let mut name = if wanted.name.starts_with(&method) {
                wanted.name.clone()
            } else {
                format!("{}-{method}", wanted.name)
            };
            while !taken.insert(name.clone()) {
                let counter = counters.entry(wanted.name.clone()).and_modify(|counter| *counter += 1).or_insert(2);
                name = format!("{}-{counter}", wanted.name);
            }
            name
        })
    };
    names.into_iter().zip(wanted).zip(operations).map(settle).collect()
}

/// Whether `name` is `wanted`, or `wanted` with a method or a counter.
fn is_variant(name: &str, wanted: &str) -> bool {
    let is_suffix = |suffix: &str| suffix.parse::<u32>().is_ok() || crate::api::METHODS.contains(&suffix);
    name == wanted || name.strip_prefix(wanted).and_then(|rest| rest.strip_prefix('-')).is_some_and(is_suffix)
}

/// `pets.get_pet`: the operation's family, then its first name.
fn new_key(operation: &Operation, name: &str, ledger: &Ledger) -> String {
    let path = &operation.route.path;
    let path = fixed_parts(&path[version_prefix(path).map_or(0, str::len)..]);
    let family =
        operation.tags.iter().map(String::as_str).chain(path.split('/')).map(slug).find(|slug| !slug.is_empty());
    let wanted = format!("{}.{name}", family.as_deref().unwrap_or("api")).replace('-', "_");
    let mut key = wanted.clone();
    for counter in 2.. {
        if !ledger.contains_key(&key) {
            break;
        }
        key = format!("{wanted}_{counter}");
    }
    key
}
