//! A field as plain data to draw. Equal views draw the same, so a keystroke redraws only what it changed.

use std::sync::Arc;

use crate::about::About;
use crate::field::FieldId;
use crate::shape::Choice;

/// One field, at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldView {
    pub id: FieldId,
    /// Where its value goes in the input.
    pub pointer: String,
    pub role: Role,
    pub about: Arc<About>,
    /// False where there is none, and for a branch that only repeats its union's.
    pub shows_description: bool,
    pub required: bool,
    pub presence: Presence,
    pub widget: Widget,
    /// Whether [`Edit::Empty`](crate::Edit::Empty) is on offer, and what it sends: `""`, `[]` or `{}`.
    pub empty_value: Option<&'static str>,
    /// Whether [`Edit::Clear`](crate::Edit::Clear) is on offer.
    pub clearable: bool,
    pub children: Vec<FieldId>,
    /// Why it is refused, once the user has touched it or tried to run.
    pub error: Option<String>,
    /// What looks wrong, but is no reason to refuse it.
    pub warning: Option<String>,
}

/// What a field is to its parent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    Root,
    /// A property that the schema names.
    Member(String),
    /// A property that the user names.
    Entry(String),
    /// An item of a tuple.
    Item(usize),
    /// An item that can be moved and removed.
    Row {
        index: usize,
        first: bool,
        last: bool,
    },
    /// The picked branch of a union, which has the same pointer.
    Branch,
}

/// What a field sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    Unset,
    Null,
    /// `""`, `[]` or `{}`.
    Empty,
    Filled,
}

/// A control and what it holds. Values are JSON text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Widget {
    Text(String),
    Number(String),
    Json(String),
    /// `None` while a loaded value lacks it, or it is `null`.
    Checkbox(Option<bool>),
    Select {
        choices: Arc<[Choice]>,
        chosen: String,
    },
    Checkboxes {
        choices: Arc<[Choice]>,
        chosen: Vec<String>,
    },
    Object {
        can_add: bool,
    },
    List {
        can_add: bool,
    },
    Union {
        labels: Vec<String>,
        /// `None` while an optional union is untouched. Its first branch shows all the same.
        chosen: Option<usize>,
    },
    Folded,
}
