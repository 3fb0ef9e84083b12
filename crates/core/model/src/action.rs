//! What a person did in the page.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Effects, Time, is_default};

/// One thing that a person did, and what the page did in return.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Action {
    pub id: String,
    pub started_at: Time,
    /// The page on which it was done.
    pub url: String,
    #[serde(flatten)]
    pub gesture: Gesture,
    /// The id of the form call that was waiting for this. Such an action is a part of that call, and no step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub call: Option<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    #[ts(optional = nullable)]
    pub effects: Effects,
}

/// The kinds of action. As text, a gesture is one plain instruction, such as `Click the button "Pay"`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum Gesture {
    Click {
        target: Target,
        /// Where on a canvas.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        #[ts(optional)]
        point: Option<Point>,
        /// It is the second click of a double click.
        #[serde(default, skip_serializing_if = "is_default")]
        #[ts(optional = nullable)]
        double: bool,
    },
    /// Typing in a field. `value` is what it held at the end, or a placeholder for a secret.
    Edit {
        target: Target,
        value: String,
    },
    /// Setting a checkbox or a radio button.
    Check {
        target: Target,
        checked: bool,
    },
    /// Choosing among the options of a `<select>`.
    Select {
        target: Target,
        values: Vec<String>,
        labels: Vec<String>,
    },
    /// Pressing Enter or Escape, or an arrow key or Space that the page listens to.
    Key {
        target: Target,
        key: String,
    },
    /// Submitting a form in a way that no recorded click or key explains.
    Submit {
        target: Target,
    },
    Reload,
    Back,
    Forward,
    /// Typing an address.
    Address {
        to: String,
    },
    /// Something that a replay cannot do again. `what` completes "A person did …", as `a drag` does.
    Unrepeatable {
        target: Target,
        what: String,
    },
}

impl Gesture {
    /// The element that it was done to.
    pub fn target(&self) -> Option<&Target> {
        match self {
            Self::Click { target, .. }
            | Self::Edit { target, .. }
            | Self::Check { target, .. }
            | Self::Select { target, .. }
            | Self::Key { target, .. }
            | Self::Submit { target }
            | Self::Unrepeatable { target, .. } => Some(target),
            Self::Reload | Self::Back | Self::Forward | Self::Address { .. } => None,
        }
    }
}

impl fmt::Display for Gesture {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Click { target, point, double } => {
                write!(out, "Click {target}")?;
                point.iter().try_for_each(|Point { x, y }| write!(out, " at {x}, {y}"))?;
                out.write_str(if *double { " again, quickly" } else { "" })
            }
            Self::Edit { target, value } if value.is_empty() => write!(out, "Clear {target}"),
            Self::Edit { target, value } => write!(out, "Type \"{value}\" into {target}"),
            Self::Check { target, checked: true } => write!(out, "Tick {target}"),
            Self::Check { target, checked: false } => write!(out, "Untick {target}"),
            Self::Select { target, labels, .. } => write!(out, "Choose \"{}\" in {target}", labels.join("\", \"")),
            Self::Key { target, key } if key == " " => write!(out, "Press Space in {target}"),
            Self::Key { target, key } => write!(out, "Press {key} in {target}"),
            Self::Submit { target } => write!(out, "Submit {target}"),
            Self::Reload => out.write_str("Reload the page"),
            Self::Back => out.write_str("Go back"),
            Self::Forward => out.write_str("Go forward"),
            Self::Address { to } => write!(out, "Go to {to}"),
            Self::Unrepeatable { target, what } => write!(out, "By hand: {what} on {target}"),
        }
    }
}

/// In CSS pixels from an element's top left corner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS, JsonSchema)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

/// An element, described in several ways. A replay finds it by the first way that gives one element.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[ts(optional_fields)]
pub struct Target {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub test_id: Option<TestId>,
    /// The ARIA role.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub role: Option<String>,
    /// The accessible name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// Its `<label>`. For a field that has none, the words just before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// The first text of its row or card, where the rows beside it hold an element just like it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub near: Option<String>,
    /// A CSS selector for each shadow host on the way from the element's document, then one for the element.
    pub css: Vec<String>,
    /// The frames on the way from the top page, outermost first. Each is given as `css` is.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[ts(optional = nullable)]
    pub frames: Vec<Vec<String>>,
    /// Present for a form control.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub input: Option<InputTraits>,
}

/// Such as `the button "Pay"`.
impl fmt::Display for Target {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.css == ["body"] {
            return out.write_str("the page");
        }
        let kind = match self.role.as_deref() {
            Some("textbox" | "searchbox" | "spinbutton") => "field",
            Some("combobox") if self.input.as_ref().is_some_and(|it| !it.r#type.starts_with("select")) => "field",
            Some("combobox" | "listbox") => "list",
            Some("radio") => "radio button",
            Some(role) => role,
            None if self.input.is_some() => "field",
            None => "element",
        };
        let test_id = self.test_id.as_ref().map(|test_id| &test_id.value);
        // A field's name may be only its placeholder.
        let label = self.label.as_ref().filter(|_| self.input.is_some());
        match label.or(self.name.as_ref()).or(self.label.as_ref()).or(self.text.as_ref()).or(test_id) {
            Some(words) => write!(out, "the {kind} \"{words}\"")?,
            None => write!(out, "the {kind} {}", shorten_path(&self.css.join(" ")))?,
        }
        self.near.iter().try_for_each(|near| write!(out, " near \"{near}\""))
    }
}

/// The start and the end of a long CSS path.
fn shorten_path(path: &str) -> String {
    match path.split(" > ").collect::<Vec<_>>()[..] {
        [first, _, _, .., parent, last] => format!("{first} … {parent} > {last}"),
        _ => path.to_owned(),
    }
}

/// An attribute such as `data-testid`, and its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct TestId {
    pub attribute: String,
    pub value: String,
}

/// The attributes of a form control that say what its value is. Each is empty where the control has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS, JsonSchema)]
pub struct InputTraits {
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub r#type: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub autocomplete: String,
}

impl InputTraits {
    /// Whether the control holds a password, a one-time code or a payment card.
    pub fn is_secret(&self) -> bool {
        const SECRET: [&str; 6] = ["one-time-code", "cc-number", "cc-csc", "cc-exp", "cc-exp-month", "cc-exp-year"];
        let is_secret = |token: &str| token.contains("password") || SECRET.contains(&token);
        let autocomplete = self.autocomplete.to_ascii_lowercase();
        self.r#type.eq_ignore_ascii_case("password") || autocomplete.split_ascii_whitespace().any(is_secret)
    }
}
