//! Shows each object and list of a JSON text with all its members at once, so that one can be judged by the others.

use machvive_model::json::{self, skip_space, string_end, value_end};

/// What lies deeper is skipped. Masking has cut it long before.
const MAX_DEPTH: usize = 256;

/// A member of an object, or an item of a list.
pub(crate) struct Member<'a> {
    /// Still escaped; empty for an item.
    pub key: &'a str,
    /// The value's JSON text.
    pub value: &'a str,
}

/// An object or a list. A whole JSON text is shown last, as a list of one.
pub(crate) struct Container<'a, 'w> {
    /// The keys on the way here, outermost first. Lists add none.
    pub path: &'w [&'a str],
    pub members: &'w [Member<'a>],
}

/// Whether the text is itself a JSON object or list, as the text of an MCP result often is.
pub(crate) fn is_json(text: &str) -> bool {
    matches!(text.trim_ascii().as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']) && json::check(text).is_ok()
}

/// Visits each container, innermost first.
pub(crate) fn for_each_container<'a>(text: &'a str, visit: &mut dyn FnMut(&Container<'a, '_>)) {
    let mut walk = Walk { text, path: Vec::new(), members: Vec::new(), visit };
    walk.member("", skip_space(text.as_bytes(), 0), 0);
    (walk.visit)(&Container { path: &[], members: &walk.members });
}

struct Walk<'a, 'v> {
    text: &'a str,
    path: Vec<&'a str>,
    /// Those of every container that is open.
    members: Vec<Member<'a>>,
    visit: &'v mut dyn FnMut(&Container<'a, '_>),
}

impl<'a> Walk<'a, '_> {
    /// Reads the value that starts at `start`, and gives the index after it.
    fn member(&mut self, key: &'a str, start: usize, depth: usize) -> usize {
        let bytes = self.text.as_bytes();
        let end = match bytes.get(start) {
            Some(b'{' | b'[') if depth < MAX_DEPTH => {
                let outer = self.path.len();
                self.path.extend(Some(key).filter(|key| !key.is_empty()));
                let end = self.container(start, depth);
                self.path.truncate(outer);
                end
            }
            _ => value_end(bytes, start).0,
        };
        self.members.extend(self.text.get(start..end.min(bytes.len())).map(|value| Member { key, value }));
        end
    }

    fn container(&mut self, start: usize, depth: usize) -> usize {
        let (bytes, first) = (self.text.as_bytes(), self.members.len());
        let mut at = skip_space(bytes, start + 1);
        while !matches!(bytes.get(at), None | Some(b'}' | b']')) {
            let mut key = "";
            if bytes[start] == b'{' {
                let end = string_end(bytes, at + 1);
                key = self.text.get(at + 1..end - 1).unwrap_or_default();
                at = skip_space(bytes, skip_space(bytes, end) + 1);
            }
            at = skip_space(bytes, self.member(key, at, depth + 1));
            if bytes.get(at) != Some(&b',') {
                break;
            }
            at = skip_space(bytes, at + 1);
        }
        (self.visit)(&Container { path: &self.path, members: &self.members[first..] });
        self.members.truncate(first);
        at + 1
    }
}
