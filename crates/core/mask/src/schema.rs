//! Tells a secret by its JSON Schema.

use machvive_model::json;

/// Keeps the search short in a schema that refers to itself or repeats itself.
const MAX_STEPS: usize = 64;
/// How deep a schema is searched.
pub(super) const MAX_DEPTH: usize = machvive_model::MAX_FILE_DEPTH + 8;

/// The names of the properties, at any depth, that a schema marks as `writeOnly` or `format: password`.
/// An empty name says that the whole value is secret.
pub(super) fn secret_properties(schema: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut search = Search::new(schema);
    if search.has_marks {
        if search.is_secret(schema, 0) {
            names.push(String::new());
        }
        search.collect(schema, 0, &mut names);
    }
    names
}

pub(super) struct Search<'a> {
    root: &'a str,
    /// Most schemas mark nothing, and need no search.
    has_marks: bool,
    /// Each `$ref` that has been followed, and whether it leads to a secret.
    references: Vec<(&'a str, bool)>,
}

impl<'a> Search<'a> {
    pub fn new(root: &'a str) -> Self {
        let has_marks = root.contains("\"writeOnly\"") || root.contains("\"password\"");
        Self { root, has_marks, references: Vec::new() }
    }

    /// Whether this part of the schema is that of a secret.
    pub fn marks_secret(&mut self, schema: &'a str) -> bool {
        self.has_marks && self.is_secret(schema, 0)
    }

    fn collect(&mut self, node: &'a str, depth: usize, names: &mut Vec<String>) {
        for (key, child) in json::children(node).filter(|_| depth < MAX_DEPTH) {
            for (name, property) in json::children(child).filter(|_| key == "properties") {
                if self.is_secret(property, 0) {
                    names.push(json::unescape(name).into_owned());
                }
            }
            self.collect(child, depth + 1, names);
        }
    }

    fn is_secret(&mut self, schema: &'a str, steps: usize) -> bool {
        steps < MAX_STEPS
            && json::children(schema).any(|(keyword, value)| match keyword {
                "writeOnly" => value == "true",
                "format" => value == "\"password\"",
                "$ref" => self.leads_to_secret(value, steps),
                // The empty keyword is an item of one of these lists.
                ""
                | "allOf"
                | "anyOf"
                | "oneOf"
                | "then"
                | "else"
                | "items"
                | "prefixItems"
                | "additionalProperties" => self.is_secret(value, steps + 1),
                "patternProperties" => json::children(value).any(|(_, schema)| self.is_secret(schema, steps + 1)),
                _ => false,
            })
    }

    fn leads_to_secret(&mut self, reference: &'a str, steps: usize) -> bool {
        if let Some((_, secret)) = self.references.iter().find(|(followed, _)| *followed == reference) {
            return *secret;
        }
        let slot = self.references.len();
        self.references.push((reference, false));
        let secret = self.resolve(reference).is_some_and(|target| self.is_secret(target, steps + 1));
        self.references[slot].1 = secret;
        secret
    }

    pub fn resolve(&self, reference: &str) -> Option<&'a str> {
        let pointer = json::string(reference)?;
        let pointer = percent_encoding::percent_decode_str(pointer.strip_prefix("#/")?).decode_utf8_lossy();
        pointer.split('/').try_fold(self.root, |node, step| {
            let step = step.replace("~1", "/").replace("~0", "~");
            let is_step = |(index, (key, _)): &(usize, (&str, &str))| {
                if node.starts_with('[') { step.parse() == Ok(*index) } else { json::unescape(key) == step }
            };
            json::children(node).enumerate().find(is_step).map(|(_, (_, child))| child)
        })
    }
}
