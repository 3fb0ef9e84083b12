//! Masks a tool's descriptor. Its `password` member describes a secret and is none, but that member's `default` is one.

use machvive_model::{json, pointer};
use machvive_schema::{References, SecretMarks, for_each_subschema};
use rustc_hash::FxHashSet;
use serde_json::Value;

use super::walk::{Guard, Walk};
use super::{Masker, Pass, Scope};

const RULES: Pass = Pass { rules: true, echoes: false };

/// The keywords with which a schema spells out values.
const VALUES: [&str; 5] = ["default", "const", "enum", "examples", "example"];

impl Masker {
    /// Masks what looks like a secret, and each value that a schema gives for a field as that field would be masked.
    pub fn mask_descriptor(&self, descriptor: &str) -> String {
        // A copy, so that an example is not taken for a secret of this visit.
        let mut masker = Self { hasher: self.hasher, names: self.names.without_cache(), ..Self::new([0; 16]) };
        let mut scope = Scope { describes: true, ..Scope::default() };
        // This also cuts what lies too deep to be read as a tree.
        let mut masked =
            Walk::run(&mut masker, &mut scope, RULES, descriptor, Guard::Open).unwrap_or_else(|| descriptor.to_owned());
        for name in ["inputSchema", "outputSchema"] {
            if let Some(schema) = json::member(&masked, name)
                && let Some(new) = masker.mask_schema_values(schema)
            {
                let start = schema.as_ptr().addr() - masked.as_ptr().addr();
                masked.replace_range(start..start + schema.len(), &new);
            }
        }
        masked
    }

    fn mask_schema_values(&mut self, text: &str) -> Option<String> {
        let mut schema: Value =
            VALUES.iter().any(|keyword| text.contains(keyword)).then(|| json::read(text).ok())??;
        let secret = self.secret_subschemas(&schema);
        let (mut scope, mut changes) = (Scope::for_schema(text), Vec::new());
        for_each_subschema(&schema, "", &mut |at, subschema| {
            let guard = if secret.contains(at) { Guard::Secret } else { Guard::Open };
            for (keyword, value) in VALUES.iter().filter_map(|keyword| Some((keyword, subschema.get(keyword)?))) {
                let masked = Walk::run(self, &mut scope, RULES, &value.to_string(), guard);
                changes.extend(masked.map(|masked| (pointer::join(at, keyword), masked)));
            }
        });
        for (at, masked) in &changes {
            *schema.pointer_mut(at)? = json::read(masked).unwrap_or_default();
        }
        (!changes.is_empty()).then(|| schema.to_string())
    }

    /// The pointers of the subschemas that a mark or a name makes secret, with all that they contain or refer to.
    fn secret_subschemas(&mut self, schema: &Value) -> FxHashSet<String> {
        let (marks, references) = (SecretMarks::new(schema), References::new(schema));
        let mut pending = Vec::new();
        for_each_subschema(schema, "", &mut |at, subschema| {
            let name = at.rsplit_once("/properties/").map(|(_, name)| name).filter(|name| !name.contains('/'));
            if marks.is_secret(at) || name.is_some_and(|name| self.names.is_secret(name)) {
                pending.push((at.to_owned(), subschema));
            }
        });
        let mut secret = FxHashSet::default();
        while let Some((at, outer)) = pending.pop() {
            if !secret.contains(&at) {
                for_each_subschema(outer, &at, &mut |at, inner| {
                    secret.insert(at.to_owned());
                    pending.extend(inner["$ref"].as_str().and_then(|reference| references.resolve(at, reference)));
                });
            }
        }
        secret
    }
}
