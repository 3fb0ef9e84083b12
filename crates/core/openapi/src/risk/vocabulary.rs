//! The English words around a verb, by which an operation is judged. The audit has the verbs.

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

/// A word without the ending of a plural or of a verb's third person.
pub(super) fn stem(word: &str) -> String {
    let is_hissed = |stem: &&str| ["ch", "sh", "ss", "x"].iter().any(|ending| stem.ends_with(ending));
    match word.strip_suffix("ies") {
        Some(stem) => format!("{stem}y"),
        None if ["ss", "us", "is"].iter().any(|ending| word.ends_with(ending)) => word.to_owned(),
        None => word.strip_suffix("es").filter(is_hissed).or(word.strip_suffix('s')).unwrap_or(word).to_owned(),
    }
}
