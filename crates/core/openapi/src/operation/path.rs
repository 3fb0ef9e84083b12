//! An operation's path, with every placeholder written as `{name}`.

use indexmap::IndexMap;

use super::params::Declared;
use crate::Obstacle;

pub(super) struct Template {
    pub text: String,
    pub placeholders: IndexMap<String, Placeholder>,
}

pub(super) struct Placeholder {
    /// `{+name}`, `{name+}` and `{*name}` stand for several segments.
    pub keeps_slashes: bool,
}

impl Template {
    pub fn read(written: &str, declared: &[Declared]) -> Result<Self, Obstacle> {
        if !written.starts_with('/') {
            return Err(Obstacle("its path does not start with a slash".into()));
        }
        let has = |location: &str, name: &str| declared.iter().any(|it| it.location == location && it.name == name);
        // Documents add a fragment to list one path twice.
        let written = written.split('#').next().unwrap_or_default();
        let (path, query) = written.split_once('?').filter(|(path, _)| !path.ends_with('{')).unwrap_or((written, ""));

        // Some are copied from a router, as `/pets/:id` or `/pets/<id>`.
        let segments = path.split('/').map(|segment| {
            let name = segment.strip_prefix(':').or_else(|| segment.strip_prefix('<')?.strip_suffix('>'));
            name.filter(|name| has("path", name)).map_or_else(|| segment.to_owned(), |name| format!("{{{name}}}"))
        });
        let path = segments.collect::<Vec<_>>().join("/");
        // A pair such as `q={q}` may only repeat a query param.
        let is_repeat = |pair: &str| pair.split_once("={").is_some_and(|(name, _)| has("query", name));
        let query: Vec<_> = query.split('&').filter(|pair| !pair.is_empty() && !is_repeat(pair)).collect();
        let whole = if query.is_empty() { path } else { format!("{path}?{}", query.join("&")) };

        let mut pieces = whole.split('{');
        let mut text = pieces.next().unwrap_or_default().to_owned();
        let mut placeholders = IndexMap::new();
        for piece in pieces {
            let unreadable = || Obstacle("its path has a placeholder that is more than a name".into());
            let (inside, rest) = piece.split_once('}').ok_or_else(unreadable)?;
            // A router's `{id:int}` also says what it matches.
            let bare = inside.split(':').next().unwrap_or_default().trim_matches(['+', '*']);
            let name = if has("path", inside) { inside } else { bare };
            if name.is_empty() || name.starts_with(['?', '&', '/', ';', '.']) || name.contains(',') {
                return Err(unreadable());
            }
            let keeps_slashes = inside.starts_with(['+', '*']) || inside.strip_prefix(bare).is_some_and(is_greedy);
            text.extend(["{", name, "}", rest]);
            placeholders.insert(name.to_owned(), Placeholder { keeps_slashes });
        }
        Ok(Self { text, placeholders })
    }
}

fn is_greedy(suffix: &str) -> bool {
    ["+", "*", ":.*", ":.+", ":path"].contains(&suffix)
}
