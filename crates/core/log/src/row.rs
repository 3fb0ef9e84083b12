//! A record as the log keeps it: a few columns to sort and filter by, and the other members as JSON text.
//!
//! A row is a call, or in the log of flows an action, a flow's start or an imported report. Only the columns are named
//! here, so a new member of [`Entry`] is stored with no change to this file.

use std::cell::{Cell, OnceCell};
use std::cmp::Ordering;
use std::mem::take;
use std::rc::Rc;

use machvive_model::query::Trouble;
use machvive_model::{Caller, Entry, Status, Time, json};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smol_str::SmolStr;

use crate::{Members, TextEntry};

/// What many rows have in common. A text is empty where it is not known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Context {
    /// Empty for a row that is no call.
    pub tool: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub visit: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub url: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub descriptor: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub stable_key: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub flow: String,
    /// When the row was imported. The limits count its age from then.
    #[serde(skip)]
    pub imported_at: Option<Time>,
}

impl Context {
    pub(crate) fn to_json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

/// Gives equal contexts one copy.
#[derive(Default)]
pub struct Contexts(FxHashSet<Rc<Context>>);

impl Contexts {
    pub fn share(&mut self, context: Context) -> Rc<Context> {
        self.0.get(&context).cloned().unwrap_or_else(|| {
            let context = Rc::new(context);
            self.0.insert(context.clone());
            context
        })
    }
}

/// A row's place in the log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Position {
    pub started_at: Time,
    /// Its turn among the rows of that millisecond.
    pub turn: u32,
}

/// Finds a call again, from any page.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallKey {
    pub id: SmolStr,
    pub tool: SmolStr,
    pub position: Position,
}

impl CallKey {
    /// A row that stands for giving the call these members.
    pub fn amendment(&self, members: &Members) -> Row {
        let context = Rc::new(Context { tool: self.tool.to_string(), ..Context::default() });
        Row::call(Head { position: self.position, context, ..Head::default() }, &self.id, members)
    }
}

/// A row's columns, apart from its id.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Head {
    pub position: Position,
    /// Of two copies of one row, the one with the higher revision knows more. A copy whose values were cut for the
    /// journal has one less than the whole, so each change adds two.
    pub revision: u32,
    pub status: Status,
    pub duration_ms: f64,
    pub caller: Option<Caller>,
    pub context: Rc<Context>,
}

impl Head {
    /// The revision of a new row.
    pub const FIRST_REVISION: u32 = 2;

    /// This head, one revision later.
    pub fn revised(&self) -> Self {
        Self { revision: self.revision + 2, ..self.clone() }
    }
}

/// One record. A change makes a new row, so views and stored pages can share rows.
#[derive(Clone, Debug)]
pub struct Row {
    pub head: Head,
    id: SmolStr,
    body: Box<str>,
    /// Its large values have been cut, so cutting it again would free nothing.
    pub(crate) is_shrunk: bool,
    /// The number of the latest search that read this row, and whether it matched.
    pub(crate) searched: Cell<(u32, bool)>,
    /// The number of the latest gate for events that read this row.
    pub shown_to: Cell<u32>,
    pub(crate) troubles: OnceCell<Box<[Trouble]>>,
}

impl Row {
    /// `body` is a JSON object, on one line, of the members that are no columns.
    pub(crate) fn new(head: Head, id: impl Into<SmolStr>, body: impl Into<Box<str>>) -> Self {
        let (id, body) = (id.into(), body.into());
        Self {
            head,
            id,
            body,
            is_shrunk: false,
            searched: Cell::default(),
            shown_to: Cell::new(0),
            troubles: OnceCell::new(),
        }
    }

    /// A call that is being captured.
    pub fn call(head: Head, id: &str, members: &Members) -> Self {
        Self::new(head, id, overlay("{}", members.iter()))
    }

    /// A whole entry. `share` may give its context another's copy.
    pub fn from_entry(mut entry: TextEntry, turn: u32, share: impl FnOnce(Context) -> Rc<Context>) -> Self {
        let context = share(Context {
            tool: take(&mut entry.tool),
            visit: entry.visit.take().unwrap_or_default(),
            url: entry.url.take().unwrap_or_default(),
            descriptor: entry.descriptor.take().unwrap_or_default(),
            stable_key: entry.stable_key.take().unwrap_or_default(),
            flow: entry.flow.take().unwrap_or_default(),
            imported_at: None,
        });
        let head = Head {
            position: Position { started_at: take(&mut entry.started_at), turn },
            revision: Head::FIRST_REVISION,
            status: take(&mut entry.status),
            duration_ms: take(&mut entry.duration_ms),
            caller: entry.caller.take(),
            context,
        };
        Self::call(head, &take(&mut entry.id), &entry.into())
    }

    /// This call with another head, and with `members` in the place of any that it has of their names.
    pub fn with_members(&self, head: Head, members: &Members) -> Self {
        Self::new(head, self.id.clone(), overlay(&self.body, members.iter()))
    }

    /// This call with the members of an amendment.
    pub(crate) fn amended(&self, amendment: &Self) -> Rc<Self> {
        let added: Vec<_> = json::children(amendment.body()).collect();
        Rc::new(Self::new(self.head.revised(), self.id(), overlay(&self.body, added.iter().copied())))
    }

    /// This call, as one whose page went away.
    pub fn interrupted(&self) -> Self {
        Self::new(Head { status: Status::Interrupted, ..self.head.revised() }, self.id(), self.body())
    }

    /// This call as an entry.
    pub fn entry<Json: DeserializeOwned>(&self) -> Option<Entry<Json>> {
        json::read(&self.to_json()).ok()
    }

    /// The call's JSON text, as a recording has it.
    pub fn to_json(&self) -> String {
        let mut out = String::with_capacity(self.body.len() + 256);
        self.push_json(&mut out, &self.context().to_json(), &self.body);
        out
    }

    /// The calls' JSON texts, as one list.
    pub fn list_json<'a>(calls: impl Iterator<Item = &'a Rc<Self>> + Clone) -> String {
        let mut contexts = FxHashMap::default();
        let mut list = String::with_capacity(calls.clone().map(|call| call.bytes() + 256).sum());
        list.push('[');
        for call in calls {
            list.push_str(if list.len() > 1 { "," } else { "" });
            let context = contexts.entry(Rc::as_ptr(&call.head.context)).or_insert_with(|| call.context().to_json());
            call.push_json(&mut list, context, &call.body);
        }
        list + "]"
    }

    /// `context` and `body` are the JSON texts of this row's.
    pub(crate) fn push_json(&self, out: &mut String, context: &str, body: &str) {
        #[derive(Serialize)]
        #[serde(rename_all = "camelCase")]
        struct Columns {
            status: Status,
            started_at: Time,
            #[serde(serialize_with = "machvive_model::plain_number")]
            duration_ms: f64,
            #[serde(skip_serializing_if = "Option::is_none")]
            caller: Option<Caller>,
        }
        let Head { position, status, duration_ms, caller, context: _, revision: _ } = self.head;
        let columns = Columns { status, started_at: position.started_at, duration_ms, caller };
        out.push_str(r#"{"id":""#);
        json::push_escaped(out, &self.id);
        out.push('"');
        for object in [context, &serde_json::to_string(&columns).unwrap_or_default(), body] {
            if let Some(members) = object.get(1..object.len().saturating_sub(1)).filter(|members| !members.is_empty()) {
                out.extend([",", members]);
            }
        }
        out.push('}');
    }

    pub fn id(&self) -> &str {
        &self.id
    }

    pub fn context(&self) -> &Context {
        &self.head.context
    }

    pub fn started_at(&self) -> Time {
        self.head.position.started_at
    }

    pub(crate) fn body(&self) -> &str {
        &self.body
    }

    pub(crate) fn is_call(&self) -> bool {
        !self.context().tool.is_empty()
    }

    /// About what it takes to store.
    pub fn bytes(&self) -> usize {
        self.id.len() + self.body.len() + 32
    }

    /// The order of the log. Two rows are equal in it when they are the same record.
    pub fn compare(&self, other: &Self) -> Ordering {
        self.head.position.cmp(&other.head.position).then_with(|| self.id.cmp(&other.id))
    }
}

/// The JSON object `earlier`, with `added` in the place of any members that it has of their names.
fn overlay<'a>(earlier: &str, added: impl Iterator<Item = (&'a str, &'a str)> + Clone) -> String {
    let punctuation = r#","":"#.len();
    let bytes: usize = added.clone().map(|(name, value)| name.len() + value.len() + punctuation).sum();
    let mut object = String::with_capacity(earlier.len() + bytes);
    object.push('{');
    for (name, value) in json::children(earlier) {
        if added.clone().all(|(other, _)| other != name) {
            json::push_member(&mut object, name, value);
        }
    }
    added.for_each(|(name, value)| json::push_member(&mut object, name, value));
    object + "}"
}
