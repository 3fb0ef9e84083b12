//! Where a `$ref` leads within its own document.

use std::cell::OnceCell;
use std::collections::HashMap;

use machvive_model::pointer;
use percent_encoding::percent_decode_str;
use serde_json::Value;

/// Keywords whose values are data, so that an `$id` inside them names nothing.
const DATA: [&str; 5] = ["const", "enum", "default", "examples", "example"];

/// Keywords whose members are subschemas under names of the author's choice.
const NAMED: [&str; 6] =
    ["properties", "patternProperties", "dependentSchemas", "dependencies", "$defs", "definitions"];

/// Resolves a schema's references by JSON Pointer, `$anchor` and `$id`. Nothing is ever fetched.
///
/// ```
/// let schema = serde_json::json!({"$ref": "#pin", "$defs": {"code": {"$anchor": "pin", "type": "string"}}});
/// let references = machvive_schema::References::new(&schema);
/// assert_eq!(references.resolve("", "#pin"), Some(("/$defs/code".into(), &schema["$defs"]["code"])));
/// ```
pub struct References<'a> {
    root: &'a Value,
    names: OnceCell<Names>,
}

#[derive(Default)]
struct Names {
    /// The pointer of what each URI names. An anchor's URI has a fragment.
    pointers: HashMap<String, String>,
    /// The URI of each subschema that has an `$id`, by its pointer.
    bases: HashMap<String, String>,
}

impl<'a> References<'a> {
    pub fn new(root: &'a Value) -> Self {
        Self { root, names: OnceCell::new() }
    }

    /// The target's pointer and the target, for a `$ref` in the subschema at the pointer `from`.
    pub fn resolve(&self, from: &str, reference: &str) -> Option<(String, &'a Value)> {
        let (resource, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        let fragment = percent_decode_str(fragment).decode_utf8().ok()?;
        let is_pointer = fragment.is_empty() || fragment.starts_with('/');
        // Nearly every reference is of this kind, which needs no search for names.
        if is_pointer && from.is_empty() && resource.is_empty() {
            return self.root.pointer(&fragment).map(|schema| (fragment.into_owned(), schema));
        }
        let names = self.names.get_or_init(|| Names::of(self.root));
        let find_in = |uri: &str| {
            let target = if is_pointer {
                [names.pointers.get(uri)?.as_str(), &fragment].concat()
            } else {
                names.pointers.get(&format!("{uri}#{fragment}"))?.clone()
            };
            self.root.pointer(&target).map(|schema| (target, schema))
        };
        // Bundlers leave an `$id` on a part whose references they have rewritten to start from the root.
        find_in(&join(names.base_at(from), resource)).or_else(|| find_in(&join(names.base_at(""), resource)))
    }
}

impl Names {
    fn of(root: &Value) -> Self {
        let mut names = Self::default();
        names.pointers.insert(String::new(), String::new());
        for_each_subschema(root, "", &mut |at, schema| {
            let mut base = names.base_at(at).to_owned();
            let id = schema["$id"].as_str().unwrap_or_default();
            // Before draft 2019-09, an anchor was an `$id` with a fragment.
            let (resource, old_anchor) = id.split_once('#').unwrap_or((id, ""));
            if !resource.is_empty() {
                base = join(&base, resource);
                names.bases.insert(at.to_owned(), base.clone());
                names.pointers.entry(base.clone()).or_insert_with(|| at.to_owned());
            }
            let anchors = [schema["$anchor"].as_str(), schema["$dynamicAnchor"].as_str(), Some(old_anchor)];
            for anchor in anchors.into_iter().flatten().filter(|anchor| !anchor.is_empty()) {
                names.pointers.entry(format!("{base}#{anchor}")).or_insert_with(|| at.to_owned());
            }
        });
        names
    }

    fn base_at(&self, at: &str) -> &str {
        let mut outwards = std::iter::successors(Some(at), |at| pointer::parent(at));
        outwards.find_map(|at| self.bases.get(at)).map_or("", String::as_str)
    }
}

/// Visits `schema` and each subschema written inside it, outermost first, with its pointer. It follows no reference.
pub fn for_each_subschema<'a>(schema: &'a Value, at: &str, visit: &mut dyn FnMut(&str, &'a Value)) {
    match schema {
        Value::Object(keywords) => {
            visit(at, schema);
            let is_nested = |value: &Value| value.is_object() || value.is_array();
            for (keyword, value) in keywords.iter().filter(|(key, value)| is_nested(value) && !DATA.contains(&&***key))
            {
                let at = pointer::join(at, keyword);
                match value.as_object().filter(|_| NAMED.contains(&keyword.as_str())) {
                    Some(named) => {
                        named
                            .iter()
                            .for_each(|(name, child)| for_each_subschema(child, &pointer::join(&at, name), visit));
                    }
                    None => for_each_subschema(value, &at, visit),
                }
            }
        }
        Value::Array(list) => {
            list.iter().enumerate().for_each(|(index, item)| for_each_subschema(item, &format!("{at}/{index}"), visit));
        }
        _ => {}
    }
}

/// Resolves a URI reference that has no fragment, as RFC 3986 does. `base` may itself be relative, or empty.
fn join(base: &str, reference: &str) -> String {
    let has_scheme = reference.split(['/', '?']).next().is_some_and(|start| start.contains(':'));
    if reference.is_empty() || has_scheme {
        return if has_scheme { reference } else { base }.to_owned();
    }
    if reference.starts_with("//") {
        return [base.split_inclusive(':').next().unwrap_or_default(), reference].concat();
    }
    let host_start = base.find("//").map(|slashes| slashes + 2);
    let path_start = host_start.map_or(0, |host| base[host..].find('/').map_or(base.len(), |slash| host + slash));
    let (origin, base_path) = base.split_at(path_start);
    let folder = if reference.starts_with('/') { "" } else { base_path.rsplit_once('/').unwrap_or_default().0 };
    let mut segments = Vec::new();
    for segment in folder.split('/').chain(reference.split('/')) {
        match segment {
            "" | "." => {}
            ".." => drop(segments.pop()),
            name => segments.push(name),
        }
    }
    [origin, "/", &segments.join("/"), if reference.ends_with('/') { "/" } else { "" }].concat()
}
