//! The English verbs by which a tool or an operation is judged.

use std::collections::HashMap;
use std::sync::LazyLock;

use crate::Action::{self, Cancels, Deletes, Pays, Removes};
use Sense::{Does, Empties, LeadsUp, Reads, Unclear};
use Usage::{Always, Mostly, Seldom};

/// What a verb does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    Reads,
    /// It says little until its object does: one creates a note, or a payment.
    Begins,
    Changes,
    /// It deletes or cancels.
    Destroys,
    Pays,
}

/// How often a word in an API is a verb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Always,
    /// `update`, `stop`: unless something says otherwise.
    Mostly,
    /// `order`, `open`: only where a sentence shows it.
    Seldom,
}

/// What the audit makes of a verb. A finding accuses a tool, so this is sure of fewer verbs than [`Effect`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Reads,
    /// It leads up to an action, or takes one back.
    LeadsUp,
    /// It deletes a store, and nothing when its object is an item or a field.
    Empties,
    Does(Action),
    Unclear,
}

/// What is known of one verb.
#[derive(Clone, Copy, Debug)]
pub struct Verb {
    pub effect: Effect,
    pub usage: Usage,
    sense: Sense,
}

const VERBS: &[(Effect, Usage, Sense, &str)] = &[
    (
        Effect::Reads,
        Always,
        Reads,
        "get retrieve fetch find show read return describe lookup look browse display provide calculate compute
        validate verify explain simulate estimate preview can is",
    ),
    (Effect::Reads, Always, Unclear, "retreive download convert compare predict determine infer receive"),
    (Effect::Reads, Mostly, Reads, "list search query view check count quote"),
    (Effect::Reads, Mostly, Unclear, "export generate"),
    (Effect::Begins, Always, Unclear, "create add submit initiate"),
    (Effect::Begins, Mostly, Unclear, "send start trigger"),
    (
        Effect::Begins,
        Seldom,
        Unclear,
        "post put make place process request run issue schedule do complete confirm book perform execute",
    ),
    (Effect::Changes, Always, LeadsUp, "undo restore prepare"),
    (
        Effect::Changes,
        Always,
        Unclear,
        "modify rename insert upsert enable disable activate deactivate reactivate subscribe unsubscribe approve
        reject decline deny accept publish unpublish toggle assign unassign attach detach unlock unblock unlink
        unfollow unmute unarchive undelete recover resend regenerate renew restart reboot shutdown suspend
        disconnect logout logoff signout append increment decrement reorder reindex rebuild redeem dismiss
        acknowledge indicate",
    ),
    (
        Effect::Changes,
        Mostly,
        Unclear,
        "update set edit save reset stop pause resume lock mark move replace refresh retry deploy mute kick ban",
    ),
    (Effect::Changes, Seldom, LeadsUp, "open"),
    (
        Effect::Changes,
        Seldom,
        Unclear,
        "close change patch upload import archive block sync push share invite join leave follow like vote copy clone
        merge register install connect exchange force switch turn launch link apply grant rotate",
    ),
    (Effect::Destroys, Always, Does(Deletes), "delete destroy purge erase wipe"),
    (Effect::Destroys, Always, Does(Removes), "remove"),
    (Effect::Destroys, Always, Empties, "truncate"),
    (Effect::Destroys, Always, Does(Cancels), "cancel revoke terminate"),
    (
        Effect::Destroys,
        Always,
        Unclear,
        "del expunge prune discard abort uninstall unregister deregister deprovision decommission",
    ),
    (Effect::Destroys, Mostly, Empties, "drop clear flush"),
    (Effect::Destroys, Mostly, Does(Cancels), "void"),
    (Effect::Destroys, Mostly, Unclear, "kill forget"),
    (Effect::Destroys, Seldom, Unclear, "empty trash expire reverse"),
    (Effect::Pays, Mostly, Does(Pays), "withdraw"),
    (Effect::Pays, Mostly, Unclear, "donate"),
    (Effect::Pays, Seldom, Does(Pays), "pay buy purchase charge refund transfer checkout"),
    (Effect::Pays, Seldom, Unclear, "sell order capture debit recharge"),
];

/// A name that is written as one word may start with one of these, as `deleteuser` does.
const JOINED: [&str; 6] = ["delete", "remove", "cancel", "create", "update", "destroy"];
/// What follows such a verb in a word that names no action.
const ENDINGS: [&str; 6] = ["d", "ed", "led", "la", "able", "meta"];

impl Verb {
    /// The verb that a word is, in its plain form.
    pub fn of(word: &str) -> Option<Self> {
        static BY_WORD: LazyLock<HashMap<&str, Verb>> = LazyLock::new(|| {
            let entries = |&(effect, usage, sense, words): &(_, _, _, &'static str)| {
                words.split_ascii_whitespace().map(move |word| (word, Verb { effect, usage, sense }))
            };
            VERBS.iter().flat_map(entries).collect()
        });
        let is_object = |rest: &str| rest.len() > 2 && !ENDINGS.iter().any(|ending| rest.starts_with(ending));
        let joined = || JOINED.into_iter().find(|verb| word.strip_prefix(verb).is_some_and(is_object));
        BY_WORD.get(word).copied().or_else(|| Some(Self { usage: Mostly, sense: Unclear, ..BY_WORD[joined()?] }))
    }
}

impl Sense {
    pub fn of(word: &str) -> Self {
        match word {
            // These open a tool's name, and say nothing of an operation's risk.
            "has" => Reads,
            "draft" | "plan" | "go" | "navigate" | "how" | "why" | "when" => LeadsUp,
            _ => Verb::of(word).map_or(Unclear, |verb| verb.sense),
        }
    }
}
