//! The values that a description spells out: its examples, and its lists of choices.

use std::sync::LazyLock;

use regex::Regex;

const QUOTED: &str = r#"(?:'[^'\n]*'|"[^"\n]*"|`[^`\n]*`|“[^”\n]*”|‘[^’\n]*’)"#;
const LEADS_EXAMPLE: &str = r"(?i-u:\b(?:e\.g\b\.?|for example|for instance|examples?:|such as))[,:]?\s*";
/// A list of this many values is a list of choices, whatever leads up to it.
const MANY: usize = 6;

fn compile(pattern: &str) -> Regex {
    let list = r"QUOTED(?:\s*[,|/]?\s*(?:or |and )?QUOTED)*";
    let pattern = pattern.replace("LIST", list).replace("QUOTED", QUOTED).replace("LEADS", LEADS_EXAMPLE);
    Regex::new(&pattern).expect("the patterns of this file are valid")
}

static VALUE: LazyLock<Regex> = LazyLock::new(|| compile("QUOTED"));
static EXAMPLES: LazyLock<Regex> = LazyLock::new(|| compile(r"LEADS(?:(LIST)|([^);\n]+?)(?:[);\n]|\.\s|\.?$))"));
/// The second branch is what a browser adds to a date input's description.
static EXAMPLE_CLAUSE: LazyLock<Regex> =
    LazyLock::new(|| compile(r"\(?(?:LEADS|Dates MUST be )[^\n]*?(?:\)|\.\s|\n|$)"));
static CHOICES: LazyLock<Regex> = LazyLock::new(|| {
    compile(r"((?i-u:one of|either|must be|can be|(?:allowed|valid|possible) values(?: are)?):?\s*)?(?-u:\B)(LIST)")
});
/// `YYYY-MM-DD`, `<id>` and `1, 2, …` show a form, and are no values.
static TEMPLATE: LazyLock<Regex> = LazyLock::new(|| compile(r"YY|yy|HH|hh|XX|xx|<\w+>|\{\w+\}|\.\.\.|…|\*"));

/// The values after one "e.g.".
pub(crate) struct Examples<'a> {
    pub values: Vec<&'a str>,
    /// Without quotes, the words may be prose.
    pub are_quoted: bool,
}

/// Each list of examples. In `e.g. 'RIO' for 'Rio de Janeiro'`, the list ends at "for".
pub(crate) fn examples(description: &str) -> impl Iterator<Item = Examples<'_>> {
    EXAMPLES.captures_iter(description).filter_map(|found| {
        let mut examples = match found.get(1) {
            Some(list) => Examples { values: unquoted(list.as_str()).collect(), are_quoted: true },
            None => {
                let values = found.get(2)?.as_str().split(", ").flat_map(|part| part.split(" or "));
                let values = values.map(|value| value.trim_start_matches("or ").trim_end_matches(['.', ' ']));
                Examples {
                    values: values.map(|value| value.trim_end_matches("etc").trim()).collect(),
                    are_quoted: false,
                }
            }
        };
        examples.values.retain(|value| !value.is_empty() && !TEMPLATE.is_match(value));
        Some(examples)
    })
}

/// The length in characters, leaving out the examples.
pub(crate) fn length_without_examples(description: &str) -> usize {
    EXAMPLE_CLAUSE.replace_all(description, "").trim().chars().count()
}

/// How many values the text lists as the only ones that may be given.
pub(crate) fn choices(text: &str) -> Option<usize> {
    // Values that are only parts of the text do not belong in `enum`.
    if TEMPLATE.is_match(text) || ["comma", "separated", "delimited"].iter().any(|word| text.contains(word)) {
        return None;
    }
    CHOICES.captures_iter(text).find_map(|found| {
        let (list, count) = (&found[2], unquoted(&found[2]).count());
        let is_closed = found.get(1).is_some() || VALUE.replace_all(list, "").contains('|');
        (count >= MANY || (is_closed && count >= 2)).then_some(count)
    })
}

fn unquoted(list: &str) -> impl Iterator<Item = &str> {
    VALUE.find_iter(list).map(|value| {
        let mut inside = value.as_str().chars();
        inside.next();
        inside.next_back();
        inside.as_str()
    })
}
