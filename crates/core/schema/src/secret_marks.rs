//! The values that a schema marks as secret.

use std::collections::{HashMap, HashSet};

use machvive_model::pointer;
use serde_json::Value;

use crate::references::{References, for_each_subschema};

/// Keywords whose subschemas describe the same value, or its items.
const SAME_VALUE: [&str; 8] =
    ["allOf", "anyOf", "oneOf", "then", "else", "items", "prefixItems", "additionalProperties"];

/// Whether this subschema itself says `writeOnly: true` or `format: "password"`.
pub fn is_marked_secret(schema: &Value) -> bool {
    schema["writeOnly"] == true || schema["format"] == "password"
}

/// The subschemas that describe a secret, by a mark of their own or one that a reference or a branch leads to.
///
/// ```
/// let schema = serde_json::json!({
///     "properties": {"word": {"$ref": "#hidden"}, "size": {}},
///     "$defs": {"hidden": {"$anchor": "hidden", "writeOnly": true}},
/// });
/// let marks = machvive_schema::SecretMarks::new(&schema);
/// assert!(marks.is_secret("/properties/word") && !marks.is_secret("/properties/size"));
/// assert_eq!(marks.property_names(), ["word"]);
/// ```
pub struct SecretMarks<'a> {
    secret: HashSet<String>,
    /// Each property's pointer and name.
    properties: Vec<(String, &'a str)>,
}

impl<'a> SecretMarks<'a> {
    pub fn new(root: &'a Value) -> Self {
        let references = References::new(root);
        let (mut pending, mut properties) = (Vec::new(), Vec::new());
        // For each subschema, those that are secret if it is.
        let mut users: HashMap<String, Vec<String>> = HashMap::new();
        for_each_subschema(root, "", &mut |at, schema| {
            pending.extend(is_marked_secret(schema).then(|| at.to_owned()));
            properties.extend(members(schema, at, "properties"));
            for part in parts(schema, at, &references) {
                users.entry(part).or_default().push(at.to_owned());
            }
        });
        let mut secret = HashSet::new();
        while let Some(at) = pending.pop() {
            pending.extend(users.remove(&at).unwrap_or_default());
            secret.insert(at);
        }
        Self { secret, properties }
    }

    /// Whether the subschema at this pointer describes a secret.
    pub fn is_secret(&self, pointer: &str) -> bool {
        self.secret.contains(pointer)
    }

    /// The names of the secret properties, at any depth.
    pub fn property_names(&self) -> Vec<&'a str> {
        self.properties.iter().filter(|(at, _)| self.is_secret(at)).map(|(_, name)| *name).collect()
    }
}

/// The pointers of the subschemas that describe the same value as this one, or its items.
fn parts(schema: &Value, at: &str, references: &References) -> Vec<String> {
    let targets =
        ["$ref", "$dynamicRef"].into_iter().filter_map(|keyword| references.resolve(at, schema[keyword].as_str()?));
    let mut parts: Vec<_> = targets.map(|(target, _)| target).collect();
    parts.extend(members(schema, at, "patternProperties").map(|(at, _)| at));
    for keyword in SAME_VALUE {
        match &schema[keyword] {
            Value::Array(list) => parts.extend((0..list.len()).map(|index| format!("{at}/{keyword}/{index}"))),
            Value::Object(_) => parts.push(pointer::join(at, keyword)),
            _ => {}
        }
    }
    parts
}

/// The pointer and the name of each member of a keyword such as `properties`.
fn members<'a>(schema: &'a Value, at: &str, keyword: &str) -> impl Iterator<Item = (String, &'a str)> {
    let names = schema[keyword].as_object().into_iter().flat_map(|members| members.keys());
    names.map(move |name| (pointer::join(&pointer::join(at, keyword), name), name.as_str()))
}
