//! What a schema says about a field, ready to show.

use serde_json::Value;

use crate::schema::Schema;
use crate::shape::Kind;
use crate::spec::Spec;

/// Text that may be at least this long gets several lines.
const LONG_TEXT: usize = 256;
const MAX_EXAMPLES_SHOWN: usize = 3;

/// A field's labels and hints.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct About {
    pub title: Option<String>,
    pub description: Option<String>,
    /// Such as `integer` or `string | null`.
    pub type_name: String,
    /// Bounds, default and examples in one line, such as `1 to 10 · default 5`.
    pub hints: String,
    /// The default, which a field that is not set shows.
    pub default: Option<String>,
    pub format: Option<String>,
    pub nullable: bool,
    /// The schema marks it as a secret.
    pub secret: bool,
    /// The schema expects several lines of text.
    pub long: bool,
    /// The schema expects a file's bytes as base64.
    pub base64: bool,
}

impl About {
    pub(crate) fn of(schema: &Schema, spec: &Spec, kind: &Kind, nullable: bool) -> Self {
        let text = |keyword| spec.text(schema, keyword).map(str::to_owned);
        let format = text("format");
        let name = match kind {
            Kind::Text => "string",
            Kind::Number { integer: true } => "integer",
            Kind::Number { integer: false } => "number",
            Kind::Boolean => "boolean",
            Kind::Choice(choices) if choices.len() == 1 => "const",
            Kind::Choice(_) => "enum",
            Kind::Choices(_) | Kind::List => "array",
            Kind::Object => "object",
            Kind::Union(_) => "union",
            Kind::Json => "JSON",
        };
        Self {
            title: text("title"),
            description: text("description"),
            type_name: if nullable { format!("{name} | null") } else { name.to_owned() },
            hints: hints(schema, spec),
            default: spec.keyword(schema, "default").map(plain),
            nullable,
            secret: spec.nodes(schema).any(|node| node.is_secret),
            long: matches!(format.as_deref(), Some("textarea" | "multiline" | "markdown" | "html"))
                || spec.text(schema, "contentMediaType").is_some()
                || (format.is_none() && spec.count(schema, "maxLength").is_some_and(|most| most >= LONG_TEXT)),
            base64: spec.text(schema, "contentEncoding") == Some("base64") || format.as_deref() == Some("byte"),
            format,
        }
    }
}

fn hints(schema: &Schema, spec: &Spec) -> String {
    let number = |keyword| spec.keyword(schema, keyword).filter(|value| value.is_number());
    let range = |least, most, unit: &str| match (number(least), number(most)) {
        (Some(least), Some(most)) if least == most => Some(format!("exactly {least}{unit}")),
        (Some(least), Some(most)) => Some(format!("{least} to {most}{unit}")),
        (Some(least), None) => Some(format!("at least {least}{}", singular(unit, least))),
        (None, Some(most)) => Some(format!("at most {most}{}", singular(unit, most))),
        (None, None) => None,
    };
    let examples = spec.keyword(schema, "examples").and_then(Value::as_array).filter(|list| !list.is_empty());
    let hints = [
        spec.flag(schema, "deprecated").then(|| "deprecated".to_owned()),
        spec.text(schema, "format").filter(|format| *format != "password").map(|format| format!("format {format}")),
        range("minimum", "maximum", ""),
        number("exclusiveMinimum").map(|limit| format!("more than {limit}")),
        number("exclusiveMaximum").map(|limit| format!("less than {limit}")),
        number("multipleOf").map(|step| format!("in steps of {step}")),
        range("minLength", "maxLength", " characters"),
        spec.text(schema, "pattern").map(|pattern| format!("pattern {pattern}")),
        range("minItems", "maxItems", " items"),
        range("minProperties", "maxProperties", " keys"),
        spec.keyword(schema, "default").map(|default| format!("default {}", plain(default))),
        examples.map(|list| {
            format!("e.g. {}", list.iter().take(MAX_EXAMPLES_SHOWN).map(plain).collect::<Vec<_>>().join(", "))
        }),
    ];
    hints.into_iter().flatten().collect::<Vec<_>>().join(" · ")
}

fn singular<'a>(unit: &'a str, amount: &Value) -> &'a str {
    if amount == 1 { unit.trim_end_matches('s') } else { unit }
}

/// A value as a person reads it: text without quotes, unless it would be invisible.
pub(crate) fn plain(value: &Value) -> String {
    match value {
        Value::String(text) if !text.trim().is_empty() => text.clone(),
        other => other.to_string(),
    }
}
