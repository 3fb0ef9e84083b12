//! What an operation takes over from those that the ledger remembers.
//!
//! A document does not say whether an operation was renamed or replaced. So a permission passes only to what is plainly
//! the same operation, while a limit passes to anything that may be.

use std::collections::{HashMap, HashSet};

use machvive_audit::words;

use crate::ledger::{Given, shape, summary};
use crate::naming::version_prefix;
use crate::{Operation, Override, Risk, Settings};

/// An id, a path or a summary may gain these words and still mean the same.
const FILLERS: &str = "get list fetch find read retrieve show return by id for of a an the api using controller";

/// What two operations may have in common, given a route and an id.
type Likeness = fn(&str, Option<&str>) -> Option<String>;

const ROUTE_AND_ID: Likeness = |route, id| Some(format!("{} {}", shape(route), id.unwrap_or_default()));
/// The strongest first.
const PARTIAL: [Likeness; 3] = [
    |_, id| id.map(str::to_owned),
    |route, _| Some(shape(route)),
    |route, _| {
        let (method, path) = route.split_once(' ')?;
        Some(shape(&format!("{method} {}", &path[version_prefix(path).map_or(0, str::len)..])))
    },
];

#[derive(Clone, Default)]
pub(crate) struct Inheritance {
    /// With the key comes its whole override.
    pub key: Option<String>,
    pub limits: Limits,
}

/// The part of some overrides that only holds a tool back.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    is_off: bool,
    risk: Option<Risk>,
}

impl Limits {
    fn of(overridden: &Override) -> Self {
        Self { is_off: overridden.enabled == Some(false), risk: overridden.risk }
    }

    fn add(&mut self, other: Self) {
        *self = Self { is_off: self.is_off || other.is_off, risk: self.risk.max(other.risk) };
    }

    /// Fills in what the override of `key` leaves open.
    pub fn apply(self, key: &str, operation: &Operation, settings: &mut Settings) {
        let risk = self.risk.filter(|&risk| risk > operation.risk);
        if self.is_off || risk.is_some() {
            let overridden = settings.overrides.entry(key.to_owned()).or_default();
            overridden.enabled = overridden.enabled.or(self.is_off.then_some(false));
            overridden.risk = overridden.risk.or(risk);
        }
    }
}

/// One for each operation, in order.
pub(crate) fn inheritances(operations: &[Operation], settings: &Settings) -> Vec<Inheritance> {
    let routes: HashSet<_> = operations.iter().map(|operation| shape(&operation.label)).collect();
    let may_inherit = |operation: &Operation, key: &String| {
        let is_permission = settings.overrides.get(key).is_some_and(|held| held.is_permission(operation.risk));
        let given = &settings.keys[key];
        !(is_permission || given.is_removed()) || is_same(given, operation, &routes)
    };
    let mut found = vec![Inheritance::default(); operations.len()];
    let mut taken = HashSet::new();
    let mut find_keys = |likeness: Likeness, may_return: bool, found: &mut [Inheritance]| {
        let mut free = HashMap::<_, Vec<_>>::new();
        for (key, given) in settings.keys.iter().rev().filter(|(key, _)| !taken.contains(*key)) {
            let alike = likeness(&given.route, given.operation_id.as_deref());
            if let Some(alike) = alike.filter(|_| may_return || !given.is_removed()) {
                free.entry(alike).or_default().push(key);
            }
        }
        for (operation, found) in operations.iter().zip(found).filter(|(_, found)| found.key.is_none()) {
            let keys = likeness(&operation.label, operation.id.as_deref()).and_then(|alike| free.get_mut(&alike));
            let Some(keys) = keys else { continue };
            let at = keys.iter().rposition(|key| may_inherit(operation, key));
            found.key = at.map(|at| keys.remove(at).clone());
            taken.extend(found.key.clone());
        }
    };

    // Two routes of a document may differ in their placeholders' names alone.
    find_keys(|route, id| Some(format!("{route} {}", id.unwrap_or_default())), true, &mut found);
    find_keys(ROUTE_AND_ID, true, &mut found);
    add_limits(operations, settings, &mut found);
    for likeness in PARTIAL {
        find_keys(likeness, false, &mut found);
    }
    found
}

/// Gives each operation that has no key yet the limits of every unclaimed key that it resembles.
fn add_limits(operations: &[Operation], settings: &Settings, found: &mut [Inheritance]) {
    let claimed: HashSet<_> = found.iter().filter_map(|found| found.key.clone()).collect();
    for likeness in PARTIAL {
        let mut limits = HashMap::<_, Limits>::new();
        for (key, overridden) in settings.overrides.iter().filter(|(key, _)| !claimed.contains(*key)) {
            let alike = settings.keys.get(key).and_then(|given| likeness(&given.route, given.operation_id.as_deref()));
            if let Some(alike) = alike {
                limits.entry(alike).or_default().add(Limits::of(overridden));
            }
        }
        for (operation, found) in operations.iter().zip(&mut *found).filter(|(_, found)| found.key.is_none()) {
            let alike = likeness(&operation.label, operation.id.as_deref());
            found.limits.add(alike.and_then(|alike| limits.get(&alike).copied()).unwrap_or_default());
        }
    }
}

/// Whether an operation that resembles a remembered one is plainly that one. `routes` are the document's, as shapes.
fn is_same(given: &Given, operation: &Operation, routes: &HashSet<String>) -> bool {
    let known = [Some(&given.route), given.operation_id.as_ref(), given.summary.as_ref()];
    let known: Vec<_> = known.into_iter().flatten().flat_map(|text| words(text)).collect();
    let is_known = |word: &String| {
        let is_version = word.trim_start_matches('v').parse::<u32>().is_ok();
        is_version || FILLERS.split(' ').chain(known.iter().map(String::as_str)).any(|known| is_same_word(known, word))
    };
    let (route, summary) = (shape(&given.route), summary(operation));

    if given.method_and_path().0 != operation.route.method {
        false
    } else if operation.id.is_none() && given.is_removed() {
        given.summary == summary
    } else if operation.id.is_none() || operation.id != given.operation_id {
        // A summary may be reworded, as long as its verb stays: the first word that the route does not have.
        let in_route = words(&route);
        let summary = words(summary.as_deref().filter(|_| given.summary.is_some()).unwrap_or_default());
        let verb = summary.into_iter().find(|word| !in_route.iter().any(|known| is_same_word(known, word)));
        verb.iter().chain(&words(operation.id.as_deref().unwrap_or_default())).all(is_known)
    } else if route == shape(&operation.label) {
        true
    } else {
        // Some frameworks number their ids, so that a new operation shifts them from route to route.
        let reads_alike = given.summary.is_none() || given.summary == summary;
        !routes.contains(&route) && (reads_alike || words(&shape(&operation.label)).iter().all(is_known))
    }
}

fn is_same_word(left: &str, right: &str) -> bool {
    left.trim_end_matches('s') == right.trim_end_matches('s')
}
