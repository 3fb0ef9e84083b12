//! Masks a tool's descriptor. Its `password` member describes a secret and is none, but that member's `default` is one.

use machvive_model::text::range_in;
use machvive_model::{json, pointer};
use machvive_schema::{References, SecretMarks, for_each_subschema};
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::secrecy::Secrecy;
use super::walk::{Guard, Walk};
use super::{Masker, Pass, Scope};

/// The keywords with which a schema spells out values.
const VALUES: [&str; 5] = ["default", "const", "enum", "examples", "example"];

impl Masker {
    /// Masks what looks like a secret, and each value that a schema gives for a field as that field would be masked.
    pub fn mask_descriptor(&self, descriptor: &str) -> String {
        // A copy, so that an example is not taken for a secret of this visit.
        let (mut masker, mut scope) = (self.blank(), Scope::describing());
        // This also cuts what lies too deep to be read as a tree.
        let mut masked = Walk::run(&mut masker, &mut scope, Pass::RULES, descriptor, Guard::default())
            .unwrap_or_else(|| descriptor.to_owned());
        for name in ["inputSchema", "outputSchema"] {
            if let Some(schema) = json::member(&masked, name)
                && let Some(new) = masker.mask_schema_values(schema)
            {
                masked.replace_range(range_in(&masked, schema), &new);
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
            let guard = Guard { secrecy: secret.get(at).copied().unwrap_or_default(), ..Guard::default() };
            for (keyword, value) in VALUES.iter().filter_map(|keyword| Some((keyword, subschema.get(keyword)?))) {
                let masked = Walk::run(self, &mut scope, Pass::RULES, &value.to_string(), guard);
                changes.extend(masked.map(|masked| (pointer::join(at, keyword), masked)));
            }
        });
        for (at, masked) in &changes {
            *schema.pointer_mut(at)? = json::read(masked).unwrap_or_default();
        }
        (!changes.is_empty()).then(|| schema.to_string())
    }

    /// The pointers of the subschemas that a mark or a name makes secret, with all that they contain or refer to.
    fn secret_subschemas(&mut self, schema: &Value) -> FxHashMap<String, Secrecy> {
        let (marks, references) = (SecretMarks::new(schema), References::new(schema));
        let mut pending = Vec::new();
        for_each_subschema(schema, "", &mut |at, subschema| {
            let name = at.rsplit_once("/properties/").map(|(_, name)| name).filter(|name| !name.contains('/'));
            let by_name = name.map_or(Secrecy::None, |name| self.names.get(name).secrecy);
            let secrecy = if marks.is_secret(at) { Secrecy::Marked } else { by_name };
            if secrecy != Secrecy::None {
                pending.push((at.to_owned(), subschema, secrecy));
            }
        });
        let mut secret = FxHashMap::<String, Secrecy>::default();
        while let Some((at, outer, secrecy)) = pending.pop() {
            if secret.get(&at).is_none_or(|known| *known < secrecy) {
                for_each_subschema(outer, &at, &mut |at, inner| {
                    let known = secret.entry(at.to_owned()).or_default();
                    *known = secrecy.max(*known);
                    pending.extend(
                        inner["$ref"]
                            .as_str()
                            .and_then(|reference| references.resolve(at, reference))
                            .map(|(at, target)| (at, target, secrecy)),
                    );
                });
            }
        }
        secret
    }
}
