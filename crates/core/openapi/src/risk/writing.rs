//! Whether a `POST`, `PUT` or `PATCH` deletes, cancels or pays.

use machvive_audit::{Effect, Usage, Verb, among};

use super::vocabulary::{DESTRUCTION, INFORMATION, MONEY, TRANSIENT, WHOLES, stem};
use super::wording::{Wording, before_preposition, ends_in, is_plural};

/// Frameworks add these to an id: `orders_create`.
const ADDED: &str = "create add post put";
const EDITING: &str = "update set modify edit change patch";
const WARNINGS: [&str; 5] =
    ["cannot be undone", "can't be undone", "can not be undone", "is irreversible", "cannot be reversed"];

pub(super) fn is_destructive(method: &str, wording: &Wording, description: &str) -> bool {
    let Wording { id, path, statement, .. } = wording;
    let sentence = statement.iter().flat_map(|statement| [&statement.word].into_iter().chain(statement.object()));
    let sentence: Vec<_> = sentence.map(|word| stem(word)).collect();
    let mut sentence = clauses(&sentence).filter(|clause| clause.first().is_some_and(|word| Verb::of(word).is_some()));
    let mut names = [id, path].into_iter().flat_map(|name| clauses(before_preposition(name)));

    let reads = wording.states(Effect::Reads);
    // `POST /orders` places an order, unless its description or its id says that it lists or updates them.
    let does_other = reads
        || wording.states(Effect::Changes)
        || id.iter().filter_map(|word| Verb::of(word)).any(|verb| is_harmless(verb) && verb.usage != Usage::Seldom);
    let may_begin_payment = method == "post" && !does_other;
    let warns = || WARNINGS.iter().any(|warning| description.to_lowercase().contains(warning));

    // `PATCH /settings/bounce_purge`, which "updates", names a setting.
    let edits = method != "post" && statement.as_ref().is_some_and(|statement| among(&statement.word, EDITING));
    // `payInvoice` pays. `PayCodes` and "Create an order type" are about things.
    let name_pays = |clause: &[String]| {
        let is_thing = wording.states(Effect::Begins) || is_plural(clause);
        let is_order = method != "post" && clause.first().is_some_and(|word| word == "order");
        !does_other && !is_thing && !is_order && opens_with_paying(clause)
    };
    let is_payment = |clause: &[String]| may_begin_payment && ends_in_money(clause);

    sentence.any(|clause| destroys(clause, true) || opens_with_paying(clause) || is_payment(clause))
        || names.any(|clause| !edits && destroys(clause, !reads) || name_pays(clause) || is_payment(clause))
        || !reads && warns()
}

fn clauses(words: &[String]) -> impl Iterator<Item = &[String]> {
    words.split(|word| among(word, "and or then"))
}

fn is_harmless(verb: Verb) -> bool {
    matches!(verb.effect, Effect::Reads | Effect::Changes)
}

/// The words of a clause that no verb such as `get` or `undo` governs.
fn action(clause: &[String]) -> &[String] {
    let governs = |(at, word): (usize, &String)| {
        Verb::of(word).is_some_and(|verb| is_harmless(verb) && (verb.usage == Usage::Always || at == 0))
    };
    let end = clause.iter().enumerate().position(governs).unwrap_or(clause.len());
    let added = clause[..end].iter().rev().take_while(|word| among(word, ADDED)).count();
    &clause[..end - added]
}

/// `may_guess` lets a word count that is not always a verb.
fn destroys(clause: &[String], may_guess: bool) -> bool {
    let resets = clause.first().is_some_and(|word| among(word, "reset close")) && ends_in(clause, WHOLES);
    if may_guess && (resets || clause.ends_with(&["factory".into(), "reset".into()])) {
        return true;
    }
    let is_lone_ending = clause.len() > 1 && Verb::of(&clause[0]).is_some_and(|verb| verb.usage != Usage::Always);
    // In `list_delete` the first word is the thing, and in `update_auto_delete` the verb.
    let clause = if is_lone_ending && clause.len() == 2 { clause } else { action(clause) };
    let destroys_at = |(at, word): (usize, &String)| {
        let rest = &clause[at + 1..];
        let is_verb = Verb::of(word).is_some_and(|verb| match verb.usage {
            _ if verb.effect != Effect::Destroys => false,
            Usage::Always => true,
            Usage::Mostly => may_guess && (at == 0 || rest.is_empty() || rest == ["all"]),
            Usage::Seldom => may_guess && (at == 0 && !ends_in(rest, INFORMATION) || rest.is_empty()),
        });
        // A history can be deleted, but one that creates a cancel reason cancels nothing.
        let is_about = ends_in(rest, if at == 0 { "preview protection reasons" } else { INFORMATION });
        is_verb && !is_about && !rest.first().is_some_and(|word| among(word, TRANSIENT))
    };
    let head = clause.iter().rfind(|word| !among(&stem(word), "request job"));
    clause.iter().enumerate().any(destroys_at) || may_guess && head.is_some_and(|word| among(&stem(word), DESTRUCTION))
}

fn opens_with_paying(clause: &[String]) -> bool {
    let verb = clause.first().and_then(|word| Verb::of(word));
    verb.is_some_and(|verb| verb.effect == Effect::Pays) && !ends_in(clause, INFORMATION) && action(clause) == clause
}

fn ends_in_money(clause: &[String]) -> bool {
    let action = action(clause);
    let is_whole = clause[action.len()..].iter().all(|word| among(word, ADDED));
    is_whole && action.last().is_some_and(|word| among(&stem(word), MONEY))
}
