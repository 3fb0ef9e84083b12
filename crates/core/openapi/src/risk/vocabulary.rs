//! The English words by which an operation is judged.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a verb does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effect {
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
pub(super) enum Usage {
    Always,
    /// `update`, `stop`: unless something says otherwise.
    Mostly,
    /// `order`, `open`: only where a sentence shows it.
    Seldom,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Verb {
    pub effect: Effect,
    pub usage: Usage,
}

const VERBS: [(Effect, Usage, &str); 13] = [
    (
        Effect::Reads,
        Usage::Always,
        "get retrieve retreive fetch find show read return describe lookup look browse display provide download
        calculate compute convert validate verify compare explain simulate estimate preview predict determine
        infer receive can is",
    ),
    (Effect::Reads, Usage::Mostly, "list search query view check count quote export generate"),
    (Effect::Begins, Usage::Always, "create add submit initiate"),
    (Effect::Begins, Usage::Mostly, "send start trigger"),
    (
        Effect::Begins,
        Usage::Seldom,
        "post put make place process request run issue schedule do complete confirm book perform execute",
    ),
    (
        Effect::Changes,
        Usage::Always,
        "modify rename insert upsert enable disable activate deactivate reactivate subscribe unsubscribe approve reject
        decline deny accept publish unpublish toggle assign unassign attach detach unlock unblock unlink unfollow
        unmute unarchive undelete undo restore recover resend regenerate renew restart reboot shutdown suspend
        disconnect logout logoff signout append increment decrement reorder reindex rebuild redeem dismiss acknowledge
        prepare indicate",
    ),
    (
        Effect::Changes,
        Usage::Mostly,
        "update set edit save reset stop pause resume lock mark move replace refresh retry deploy mute kick ban",
    ),
    (
        Effect::Changes,
        Usage::Seldom,
        "open close change patch upload import archive block sync push share invite join leave follow like vote copy
        clone merge register install connect exchange force switch turn launch link apply grant rotate",
    ),
    (
        Effect::Destroys,
        Usage::Always,
        "delete del destroy purge erase wipe expunge remove truncate prune discard cancel revoke terminate abort
        uninstall unregister deregister deprovision decommission",
    ),
    (Effect::Destroys, Usage::Mostly, "drop clear flush void kill forget"),
    (Effect::Destroys, Usage::Seldom, "empty trash expire reverse"),
    (Effect::Pays, Usage::Mostly, "withdraw donate"),
    (Effect::Pays, Usage::Seldom, "pay buy purchase charge refund transfer checkout sell order capture debit recharge"),
];

/// A name that is written as one word may start with one of these, as `deleteuser` does.
const JOINED: [&str; 6] = ["delete", "remove", "cancel", "create", "update", "destroy"];
/// What follows such a verb in a word that names no action.
const ENDINGS: [&str; 6] = ["d", "ed", "led", "la", "able", "meta"];

/// Beginning one of these moves money.
pub(super) const MONEY: &str = "payment charge refund payout transfer withdrawal purchase order checkout money fund
    deposit donation disbursement remittance capture topup trade";
/// Beginning one of these destroys.
pub(super) const DESTRUCTION: &str = "deletion removal cancellation cancelation revocation erasure reversal";
/// Closing or resetting one of these loses data.
pub(super) const WHOLES: &str = "account database db data all everything factory";
/// Clearing one of these loses nothing.
pub(super) const TRANSIENT: &str = "cache caches filter filters selection highlight down off";
/// A name that ends so is about an action, and is not that action.
pub(super) const INFORMATION: &str = "policy policies status statuses history info information detail details summary
    option options method methods fee fees rate rates eligibility reason reasons terms help instructions report reports
    limit limits preview estimate quote list count url link type types setting settings config configuration rule rules
    log logs meta metadata date time template templates protection check stats statistics";
/// Running, sending or creating one of these with `GET` only makes the answer.
pub(super) const ANSWERS: &str = "query queries search report list image picture pdf zip chart graph qr barcode preview
    random calculation download template check lookup validation";
/// A word before one of these is a verb.
pub(super) const DETERMINERS: &str = "a an the this that your my all every each one any it them new existing additional
    specified given multiple";
/// What a sentence may say before its verb. `p` and `b` are HTML.
pub(super) const PREAMBLE: &str = "this the endpoint api method function functions call operation service allows allow
    lets let helps enables you to use used be will user users client app an a for bulk batch deprecated beta p b";

impl Verb {
    /// The verb that a word is, in its plain form.
    pub fn of(word: &str) -> Option<Self> {
        static BY_WORD: LazyLock<HashMap<&str, Verb>> = LazyLock::new(|| {
            let entries = |(effect, usage, words): (_, _, &'static str)| {
                words.split_ascii_whitespace().map(move |word| (word, Verb { effect, usage }))
            };
            VERBS.into_iter().flat_map(entries).collect()
        });
        let is_object = |rest: &str| rest.len() > 2 && !ENDINGS.iter().any(|ending| rest.starts_with(ending));
        let joined = || JOINED.into_iter().find(|verb| word.strip_prefix(verb).is_some_and(is_object));
        BY_WORD.get(word).copied().or_else(|| Some(Self { usage: Usage::Mostly, ..BY_WORD[joined()?] }))
    }
}

/// A word without the ending of a plural or of a verb's third person.
pub(super) fn stem(word: &str) -> String {
    let is_hissed = |stem: &&str| ["ch", "sh", "ss", "x"].iter().any(|ending| stem.ends_with(ending));
    match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) => word.to_owned(),
        None => word.strip_suffix("es").filter(is_hissed).or(word.strip_suffix('s')).unwrap_or(word).to_owned(),
    }
}
