//! Gives each operation a name of its own, and the `stableKey` that it had before.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use crate::Operation;
use crate::naming::{Wish, slug, version_prefix, wishes};
use crate::risk::fixed_parts;

/// Every key ever given, with what its operation last looked like. A retired key is never given again.
pub(crate) type Ledger = BTreeMap<String, Given>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(crate) struct Given {
    pub name: String,
    pub route: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub operation_id: Option<String>,
}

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
    pub earlier_name: Option<String>,
    pub rename: Option<Rename>,
}

/// One identity for each operation, in order. `ledger` learns of new and changed ones.
pub(crate) fn identify(operations: &[Operation], ledger: &mut Ledger) -> Vec<Identity> {
    let keys = earlier_keys(operations, ledger);
    let wishes = wishes(operations);
    let earlier: Vec<_> = keys.iter().map(|key| Some(ledger.get(key.as_ref()?)?.name.clone())).collect();
    let names = unique_names(operations, &wishes, &earlier);

    let mut identities = Vec::new();
    for ((((operation, wish), name), key), earlier) in operations.iter().zip(wishes).zip(names).zip(keys).zip(earlier) {
        let key = key.unwrap_or_else(|| new_key(operation, &name, ledger));
        let given = Given { name: name.clone(), route: operation.label.clone(), operation_id: operation.id.clone() };
        ledger.insert(key.clone(), given);
        let cause = match earlier.clone().filter(|earlier| *earlier != name) {
            Some(earlier) => Some((earlier, "the document changed; its stableKey did not".to_owned())),
            None if name != wish.name => Some((wish.name, "another tool has that name".to_owned())),
            None => wish.changed_from,
        };
        let rename =
            cause.map(|(from, reason)| Rename { route: operation.label.clone(), from, to: name.clone(), reason });
        identities.push(Identity { name, key, earlier_name: earlier, rename });
    }
    identities
}

/// Finds each operation in the ledger by its id and route, else by its id, else by its route.
fn earlier_keys(operations: &[Operation], ledger: &Ledger) -> Vec<Option<String>> {
    type Likeness = fn(&str, Option<&str>) -> Option<String>;
    let likenesses: [Likeness; 4] = [
        |route, id| Some(format!("{route} {}", id.unwrap_or_default())),
        |_, id| id.map(str::to_owned),
        |route, _| Some(shape(route)),
        |route, _| {
            let (method, path) = route.split_once(' ')?;
            Some(shape(&format!("{method} {}", &path[version_prefix(path).map_or(0, str::len)..])))
        },
    ];
    let mut keys = vec![None; operations.len()];
    let mut taken = HashSet::new();
    for likeness in likenesses {
        let free = ledger.iter().filter(|(key, _)| !taken.contains(key));
        let mut free: HashMap<_, _> = free
            .filter_map(|(key, given)| Some((likeness(&given.route, given.operation_id.as_deref())?, key)))
            .collect();
        for (operation, slot) in operations.iter().zip(&mut keys).filter(|(_, slot)| slot.is_none()) {
            let key = likeness(&operation.label, operation.id.as_deref()).and_then(|likeness| free.remove(&likeness));
            taken.extend(key);
            *slot = key.cloned();
        }
    }
    keys
}

/// A route, whatever its placeholders are called.
fn shape(route: &str) -> String {
    fixed_parts(&route.replace('{', "*{"))
}

/// A tool keeps the name that it had, so that a newcomer never takes it over.
fn unique_names(operations: &[Operation], wishes: &[Wish], earlier: &[Option<String>]) -> Vec<String> {
    let mut taken = HashSet::new();
    let mut names = vec![None; operations.len()];
    for ((slot, wish), earlier) in names.iter_mut().zip(wishes).zip(earlier) {
        *slot = earlier.clone().filter(|name| is_variant(name, &wish.name) && taken.insert(name.clone()));
    }
    for (slot, wish) in names.iter_mut().zip(wishes).filter(|(slot, _)| slot.is_none()) {
        *slot = taken.insert(wish.name.clone()).then(|| wish.name.clone());
    }
    let mut counters = HashMap::new();
    let settle = |((name, wish), operation): ((Option<String>, &Wish), &Operation)| {
        name.unwrap_or_else(|| {
            let method = operation.route.method.to_ascii_lowercase();
            let mut name =
                if wish.name.starts_with(&method) { wish.name.clone() } else { format!("{}-{method}", wish.name) };
            while !taken.insert(name.clone()) {
                let counter = counters.entry(wish.name.clone()).and_modify(|counter| *counter += 1).or_insert(2);
                name = format!("{}-{counter}", wish.name);
            }
            name
        })
    };
    names.into_iter().zip(wishes).zip(operations).map(settle).collect()
}

/// Whether `name` is `wish`, or `wish` with a method or a counter.
fn is_variant(name: &str, wish: &str) -> bool {
    let is_suffix = |suffix: &str| suffix.parse::<u32>().is_ok() || crate::api::METHODS.contains(&suffix);
    name == wish || name.strip_prefix(wish).and_then(|rest| rest.strip_prefix('-')).is_some_and(is_suffix)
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
