//! What the probe (`js/probe`) says about a page, and what it is asked to watch.

use serde::{Deserialize, Deserializer, Serialize, de};
use serde_json::value::RawValue;
use ts_rs::TS;

use crate::{ConsoleLine, Dialog, Gesture, Landing, Request, Target, Thrown, json};

/// One thing that the probe saw. It has no time and no step: whoever receives it gives it both.
#[derive(Clone, Debug, PartialEq, Deserialize, TS)]
#[serde(remote = "Self", rename_all = "camelCase", rename_all_fields = "camelCase")]
#[ts(tag = "saw")]
pub enum Observation {
    /// A person did something. The page's own listeners have not run yet.
    Action {
        gesture: Box<Gesture>,
        /// The `toolname` of the form in which it was done.
        #[ts(optional)]
        form: Option<String>,
    },
    /// All that is known of a request so far. It comes again under the same `id` until it is `done`.
    Request {
        id: u32,
        request: Request,
        done: bool,
    },
    /// A request that has failed, and of which nothing was said before: a resource, or one from before the listener came.
    Failure {
        request: Request,
    },
    /// The page has sent something over a WebSocket.
    SocketMessage,
    /// One of the page's own scripts is calling a tool, just after a person's action or during a replay.
    Calling {
        tool: String,
    },
    /// The page has set a timer. Only the CLI sees this.
    Timer {
        ms: u32,
    },
    /// The document is loading, and has this many scripts so far. Only the CLI says so, before an error or a request.
    Parsing {
        scripts: u32,
    },
    /// A replay has begun to drive the page.
    Driven,
    Console {
        line: ConsoleLine,
    },
    /// An uncaught error or an unhandled rejection.
    Error {
        error: Thrown,
    },
    /// A dialog was answered.
    Dialog {
        dialog: Dialog,
    },
    Text {
        change: TextChange,
    },
    /// The page has emptied a field.
    Emptied {
        id: u32,
        field: Box<Target>,
    },
    /// The field that was emptied under this id holds something again.
    Refilled {
        id: u32,
    },
    /// The page asked for another document, by a link, a form or a script. `driven`: during a replay.
    Navigating {
        kind: NavigationKind,
        url: String,
        driven: bool,
        /// Nobody has touched the page for a while, so the page does this by itself.
        #[serde(default)]
        #[ts(optional, as = "Option<bool>")]
        unprompted: bool,
    },
    /// The document is going away.
    Leaving,
    /// A document began, or came back from the back/forward cache. `referred`: it has a referrer.
    Arrived {
        kind: NavigationKind,
        url: String,
        referred: bool,
        driven: bool,
    },
    /// The page's own recorder started. It has seen nothing of this document so far, so no recording holds that.
    RecorderStarted,
    /// A document is ready, or its address or title changed.
    Landed {
        landing: Landing,
    },
}

impl Observation {
    /// Reads the JSON text of what the probe reported.
    pub fn parse(text: &str) -> serde_json::Result<Self> {
        // With the tag outside, serde reads the members as they come. With it inside, it first copies them all.
        let tag = json::member(text, "saw").unwrap_or("null");
        let has_members = json::children(text).nth(1).is_some();
        let text = if has_members { ["{", tag, ":", text, "}"].concat() } else { tag.to_owned() };
        let read = |text: &str| Self::deserialize(&mut serde_json::Deserializer::from_str(text));
        read(&text).or_else(|_| read(&json::without_lone_surrogates(&text)))
    }
}

impl<'de> Deserialize<'de> for Observation {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(Box::<RawValue>::deserialize(deserializer)?.get()).map_err(de::Error::custom)
    }
}

/// How a tab gets from one document to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
pub enum NavigationKind {
    Navigate,
    Reload,
    Back,
    Forward,
}

/// How the page's text changed since the last report. The numbers hold for one document.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
pub struct TextChange {
    /// The elements that got new content. This alone is reported while text is not watched.
    pub places: Vec<u32>,
    pub shown: Vec<ShownText>,
    /// The ids of texts that were shown, and no longer are.
    pub gone: Vec<u32>,
    /// More appeared than the probe was asked to read.
    pub cut: bool,
    #[serde(default)]
    #[ts(optional, as = "Option<Vec<RemovedText>>")]
    pub removed: Vec<RemovedText>,
    /// The ids of removed texts that have been drawn again.
    #[serde(default)]
    #[ts(optional, as = "Option<Vec<u32>>")]
    pub back: Vec<u32>,
}

/// The start of an element that was removed or hidden, a run to a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct RemovedText {
    pub id: u32,
    /// The element that lost it, or that was hidden.
    pub place: u32,
    pub text: String,
}

/// A run of visible text, with its white space collapsed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ShownText {
    pub id: u32,
    /// The element whose change brought it.
    pub place: u32,
    /// The element that holds it, which may later change by itself.
    #[serde(default)]
    pub element: u32,
    pub text: String,
}

/// What the probe reads while a step runs. It reports actions, errors and navigations at all times.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
pub struct Watch {
    pub requests: bool,
    pub console: bool,
    /// How much of each body to read. With 0, none is read.
    pub body_bytes: usize,
    /// How many texts to read from one change of the page. With 0, none is read.
    pub texts: usize,
    /// The document has had no step, so the probe keeps what goes wrong for the listeners that come later.
    pub opening: bool,
}

/// Why a gesture cannot be done now. It may become possible, so a replay tries again for a while.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(tag = "why", rename_all = "camelCase")]
pub enum Miss {
    NoFrame,
    Gone,
    Ambiguous {
        count: usize,
    },
    Hidden,
    Disabled,
    /// Another element would get the click. `by` is its CSS selector.
    Covered {
        by: String,
    },
    NoOption {
        label: String,
    },
    /// This one never becomes possible.
    Unrepeatable,
}

impl Miss {
    /// One sentence, such as `The page does not have the button "Pay".`
    pub fn explain(&self, target: &Target) -> String {
        match self {
            Self::NoFrame => format!("The page does not have the frame that held {target}."),
            Self::Gone => format!("The page does not have {target}."),
            Self::Ambiguous { count } => format!("The page has {count} elements that could be {target}."),
            Self::Hidden => format!("The page has {target}, but it is hidden."),
            Self::Disabled => format!("The page has {target}, but it is disabled."),
            Self::Covered { by } => format!("The page has {target}, but {by} covers it."),
            Self::NoOption { label } => format!("There is no option \"{label}\" in {target}."),
            Self::Unrepeatable => format!("A replay cannot repeat what was done to {target}."),
        }
    }
}

/// The real input that completes a gesture which the probe has prepared.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "input", rename_all = "camelCase")]
pub enum Aim {
    /// Click this point of the top page's viewport.
    Click {
        x: f64,
        y: f64,
        /// 2 for the second click of a double click.
        count: u8,
    },
    /// The target is hidden, as in a menu that opens under the pointer. Move the pointer here, and aim again.
    Hover {
        x: f64,
        y: f64,
    },
    /// The field has the focus and its text is selected: insert this text, or press Delete if it is empty.
    Type {
        text: String,
    },
    /// The element has the focus: press this key.
    Press {
        key: String,
    },
    /// None. The page was already so, or the probe did it, since no simple input chooses an option or a date.
    Done,
    Missed {
        miss: Miss,
    },
}
