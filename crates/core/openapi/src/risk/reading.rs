//! Whether a `GET` changes something after all. Here a doubtful word is a noun: `GET /checkout/{id}` reads.

use machvive_audit::{Effect, Usage, Verb, among};

use super::Risk;
use super::vocabulary::{ANSWERS, INFORMATION};
use super::wording::{Statement, Wording, before_preposition, ends_in, is_plural};

pub(super) fn risk(wording: &Wording) -> Risk {
    let Wording { id, path, statement, .. } = wording;
    let id_reads = id.iter().any(|word| Verb::of(word).is_some_and(|verb| verb.effect == Effect::Reads));
    let makes_answer = statement.as_ref().is_some_and(makes_answer);
    let text_reads = wording.states(Effect::Reads) || makes_answer;

    let stated = statement.as_ref().filter(|statement| !text_reads && is_meant(statement, wording, id_reads));
    // Against a description that says it reads, only an unmistakable name counts.
    let leading = id.first().filter(|_| !makes_answer && !is_about(id, 0)).and_then(|word| certain(word));
    let alone = if let [word] = path.as_slice() { certain(word).filter(|_| !makes_answer) } else { None };
    let [leading, alone] = [leading, alone].map(|verb| verb.filter(|_| !(text_reads && ends_in(id, INFORMATION))));
    let named = [id, path].map(|name| named(name, id_reads).filter(|_| !text_reads));
    let verbs = [stated.map(|statement| statement.verb), leading, alone, acts_on_item(wording).filter(|_| !text_reads)];
    verbs.into_iter().chain(named).flatten().map(|verb| Risk::of_effect(verb.effect)).max().unwrap_or_default()
}

fn certain(word: &str) -> Option<Verb> {
    Verb::of(word).filter(|verb| verb.usage == Usage::Always)
}

/// "Runs a query", "Creates a PDF" and "Send a name to get its address" change nothing.
fn makes_answer(statement: &Statement) -> bool {
    let is_to_read =
        |pair: &[String]| pair[0] == "to" && certain(&pair[1]).is_some_and(|verb| verb.effect == Effect::Reads);
    statement.verb.effect == Effect::Begins
        && (statement.object().iter().any(|word| among(word, ANSWERS)) || statement.rest.windows(2).any(is_to_read))
}

/// Whether a description's first word is a verb, as in "Open a view" and not in "Open orders".
fn is_meant(statement: &Statement, wording: &Wording, id_reads: bool) -> bool {
    let is_in_path = !wording.is_item && wording.path.last() == Some(&statement.word);
    let has_object = !statement.object().is_empty() && !ends_in(statement.object(), INFORMATION);
    match statement.verb {
        // "Request a forecast", "Order the results"
        Verb { effect: Effect::Begins | Effect::Pays, usage: Usage::Seldom, .. } => {
            let is_named = is_in_path || wording.id.first() == Some(&statement.word);
            let pays = statement.verb.effect == Effect::Pays && statement.word != "order";
            statement.is_certain() && (pays || is_named && !id_reads)
        }
        Verb { usage: Usage::Mostly, .. } if has_object && !is_plural(statement.object()) => true,
        _ => statement.is_certain() || is_in_path && has_object && !id_reads && statement.word != "open",
    }
}

/// The verb of an id or a path.
fn named(name: &[String], id_reads: bool) -> Option<Verb> {
    let name = before_preposition(name);
    let verbs = name.iter().enumerate().filter_map(|(at, word)| Some((at, Verb::of(word)?)));
    let (at, verb) = verbs.clone().find(|(_, verb)| verb.usage != Usage::Seldom)?;
    let is_last = at + 1 == name.len();
    // `stop-points` and `lastUpdate` are things.
    let is_thing = is_plural(name) || among(&name[0], "last latest next first");
    let is_verb = verb.usage == Usage::Always || !id_reads && !is_thing && (at == 0 || is_last);
    (is_verb && !is_about(name, at)).then_some(verb)
}

/// Whether a name only tells of the verb at this place. `cancelReasons` does, and `deleteHistory` does not.
fn is_about(name: &[String], at: usize) -> bool {
    let is_command = at == 0 && name[0] != "cancel" && certain(&name[0]).is_some();
    ends_in(&name[at + 1..], INFORMATION) && !is_command
}

/// `refundOrder` at `/orders/{id}/refund`, where the id shows that the path's last word is a verb.
fn acts_on_item(Wording { id, path, is_item, .. }: &Wording) -> Option<Verb> {
    let [verb, object] = id.as_slice() else { return None };
    let is_action =
        !is_item && *path == [verb.as_str()] && Verb::of(object).is_none_or(|verb| verb.usage == Usage::Seldom);
    Verb::of(verb).filter(|_| is_action && !among(object, INFORMATION) && !is_plural(id))
}
