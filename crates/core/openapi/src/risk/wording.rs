//! The places where a document says what an operation does: its id, its path and its description.

use machvive_audit::{Effect, Usage, Verb, among, words};

use super::fixed_parts;
use super::vocabulary::{DETERMINERS, INFORMATION, PREAMBLE, stem};

/// Later sentences speak of other operations and of special cases.
const SENTENCES: usize = 3;
const FILE_TYPES: &str = "json xml yaml csv txt html php aspx do";
const PREPOSITIONS: &str = "for from to of in on at by with into as using that which via";

pub(super) struct Wording {
    pub id: Vec<String>,
    /// The words of the path's last fixed segment. Where that has no verb, a verb that stands alone before it too.
    pub path: Vec<String>,
    /// Whether the path ends in a placeholder, and so names one thing.
    pub is_item: bool,
    pub statement: Option<Statement>,
}

/// The first sentence of a description that opens with a verb.
pub(super) struct Statement {
    pub word: String,
    pub verb: Verb,
    /// The words after the verb.
    pub rest: Vec<String>,
}

impl Wording {
    pub fn new(path: &str, id: &str, description: &str) -> Self {
        let mut id = words(id);
        // Springfox adds the method: `createPadUsingGET`.
        id.truncate(id.iter().rposition(|word| word == "using").unwrap_or(id.len()));
        let sentences = description.split(['.', '\n', ':']).flat_map(|sentence| sentence.split(" - "));
        let sentences = sentences.filter(|sentence| !sentence.trim().is_empty()).take(SENTENCES);
        // A summary such as "send-url" leaves it to the description to show that its first word is a verb.
        let statement = sentences
            .filter_map(Statement::of)
            .reduce(|first, later| if later.word == first.word && !first.is_certain() { later } else { first });
        Self { id, path: last_words(path), is_item: path.trim_end_matches('/').ends_with('}'), statement }
    }

    pub fn states(&self, effect: Effect) -> bool {
        self.statement.as_ref().is_some_and(|statement| statement.verb.effect == effect)
    }
}

impl Statement {
    fn of(sentence: &str) -> Option<Self> {
        let is_preamble = |word: &String| among(word, PREAMBLE) || among(word, "can is") || is_adverb(word);
        let mut words = words(sentence).into_iter().skip_while(is_preamble);
        let written = words.next()?;
        let word = stem(&written);
        let statement = Self { verb: Verb::of(&word)?, rest: words.collect(), word };
        // "Charges the card" has a verb. "Charges of last month" has a plural.
        let is_noun = written != statement.word && statement.verb.usage == Usage::Seldom && !statement.is_certain();
        (!is_noun).then_some(statement)
    }

    /// Whether the first word can be nothing but a verb here.
    pub fn is_certain(&self) -> bool {
        self.verb.usage == Usage::Always || self.rest.first().is_some_and(|word| among(word, DETERMINERS))
    }

    /// What the verb acts on: "a product order" in "Places a product order for a customer".
    pub fn object(&self) -> &[String] {
        before_preposition(&self.rest)
    }
}

pub(super) fn before_preposition(words: &[String]) -> &[String] {
    words.split(|word| among(word, PREPOSITIONS)).next().unwrap_or_default()
}

pub(super) fn ends_in(words: &[String], list: &str) -> bool {
    words.last().is_some_and(|word| among(word, list))
}

pub(super) fn is_plural(words: &[String]) -> bool {
    words.last().is_some_and(|word| stem(word) != *word)
}

fn is_adverb(word: &str) -> bool {
    word.len() > 6 && word.ends_with("ly")
}

fn last_words(path: &str) -> Vec<String> {
    // RPC styles also use `views.update`, `job:cancel` and `#Action=DeleteUser`.
    let path = fixed_parts(path);
    let segments = path.rsplit(['/', '.', ':', '#', '?', '&', '=']).filter(|segment| !among(segment, FILE_TYPES));
    let mut segments = segments.map(words).filter(|words| !before_preposition(words).is_empty());
    let last = segments.next().unwrap_or_default();
    let is_lone_verb = |words: &Vec<String>| match words.as_slice() {
        [word] => Verb::of(word).is_some_and(|verb| verb.usage == Usage::Always),
        _ => false,
    };
    let says_enough = last.iter().any(|word| Verb::of(word).is_some()) || ends_in(&last, INFORMATION);
    let before = segments.next().filter(|before| !says_enough && is_lone_verb(before));
    before.into_iter().flatten().chain(last).collect()
}
