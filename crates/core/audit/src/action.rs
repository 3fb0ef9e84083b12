//! Reads from a tool's name and description whether it deletes, pays or cancels.

use crate::verbs::Sense;
use crate::words::{among, stem, words};

/// Something a tool does that its user would want to know of beforehand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Deletes,
    /// Takes something out that can usually be put back, such as a line of a cart.
    Removes,
    Pays,
    Cancels,
}

/// A name that ends so is a noun: `refund_policy`.
const INFORMATION: &str = "policy policies status history info information details summary options methods fee fees
    rate rates eligibility reasons terms help instructions faq total stub stubs report limits preview estimate quote
    lookup search list count check url link";
/// Removing these changes what the page shows, and nothing else.
const VIEW_STATE: &str = "filter filters sort sorting selection highlight highlights zoom focus search overlay";
/// Dropping or clearing one of these deletes it, unlike dropping an item or clearing a field.
const STORED: &str = "all everything database db table collection data history";
const DETERMINERS: &str = "a an the this that your my all every each one any it them money funds";

impl Action {
    /// What the tool says that it does.
    ///
    /// ```
    /// use machvive_audit::Action;
    ///
    /// assert_eq!(Action::of("cancelBooking", ""), Some(Action::Cancels));
    /// assert_eq!(Action::of("refund_policy", "Explains how we refund an order."), None);
    /// ```
    pub fn of(name: &str, description: &str) -> Option<Self> {
        let name = words(name);
        // What a tool does is said at the start; later sentences speak of other tools and special cases.
        let sentence = words(description.split(['.', '\n']).next().unwrap_or_default());
        let stated = Self::stated(&sentence);
        let opening = sentence.first().map(|word| Sense::of(stem(word)));
        let (reads, leads_up) = (opening == Some(Sense::Reads), opening == Some(Sense::LeadsUp));
        let named = Self::named(&name).filter(|&action| !leads_up && (!reads || action == Self::Deletes));
        let named = named.filter(|action| !action.only_changes_view(sentence.get(1..).unwrap_or_default()));
        named.filter(|&action| action != Self::Removes).or(stated).or(named)
    }

    pub fn is_irreversible(self) -> bool {
        self != Self::Removes
    }

    pub(crate) fn verb(self) -> &'static str {
        match self {
            Self::Deletes => "deletes",
            Self::Removes => "removes",
            Self::Pays => "pays",
            Self::Cancels => "cancels",
        }
    }

    fn named(name: &[String]) -> Option<Self> {
        name.split(|word| among(word, "and then")).find_map(|clause| {
            let (at, action) = (0..clause.len()).find_map(|at| Some((at, Self::at(&clause[at..])?)))?;
            let (before, after) = (&clause[..at], &clause[at + 1..]);
            let harmless = before.iter().any(|word| matches!(Sense::of(word), Sense::Reads | Sense::LeadsUp));
            // Deleting a history or a list is still deleting.
            let informs = !matches!(action, Self::Deletes | Self::Removes)
                && after.last().is_some_and(|word| among(word, INFORMATION));
            let previews = after.last().is_some_and(|word| among(word, "preview status help"));
            (!harmless && !informs && !previews && !action.only_changes_view(after)).then_some(action)
        })
    }

    fn stated(sentence: &[String]) -> Option<Self> {
        let opens_clause = |at: usize| match at.checked_sub(1).map(|before| sentence[before].as_str()) {
            None => true,
            Some("permanently" | "irreversibly" | "immediately") if at == 1 => true,
            // Only "and deletes" continues the tool's own verbs: "how to pause and cancel a plan" does not.
            Some("and" | "then" | "permanently") => sentence[at].ends_with('s'),
            Some(_) => false,
        };
        (0..sentence.len()).filter(|&at| opens_clause(at)).find_map(|at| {
            let action = Self::at(&[stem(&sentence[at]), sentence.get(at + 2).map_or("", String::as_str)])?;
            let object = &sentence[at + 1..];
            // "Charges the card" has a verb; "Charges of last month" has none.
            let is_verb = (at <= 1 && matches!(action, Self::Deletes | Self::Removes))
                || object.first().is_some_and(|word| among(word, DETERMINERS));
            let for_good = sentence.iter().any(|word| among(word, "permanently irreversibly forever"));
            let action = if action == Self::Removes && for_good { Self::Deletes } else { action };
            (is_verb && !action.only_changes_view(object)).then_some(action)
        })
    }

    /// The action that these words start with.
    fn at(words: &[impl AsRef<str>]) -> Option<Self> {
        let (verb, noun) = (words.first()?.as_ref(), words.get(1).map_or("", AsRef::as_ref));
        match (verb, noun) {
            ("close", "account") => Some(Self::Deletes),
            ("purchase", "order" | "orders") => None,
            ("place" | "submit" | "complete", "order")
            | ("send" | "make" | "submit" | "process" | "capture" | "create", "payment" | "money") => Some(Self::Pays),
            _ => match Sense::of(verb) {
                Sense::Does(action) => Some(action),
                Sense::Empties => among(noun, STORED).then_some(Self::Deletes),
                _ => None,
            },
        }
    }

    fn only_changes_view(self, object: &[String]) -> bool {
        let is_view = |word: &String| among(word, VIEW_STATE);
        let empties = self == Self::Removes || (self == Self::Deletes && object.first().is_some_and(|it| it == "all"));
        empties && object.iter().take(4).any(is_view)
    }
}
