//! Finds where a file that someone has edited keeps the app from doing what the settings say.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::LazyLock;

use machvive_openapi::{Changes, Kept, KeptFile, Plan, Tool};
use regex::Regex;

const STRING: &str = r#""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|`[^`]*`"#;

fn pattern(source: &str) -> Regex {
    Regex::new(&source.replace("STRING", STRING)).expect("the pattern is valid")
}

/// Finds a member of what `defineTool` gets, and its text.
fn member(key: &str) -> Regex {
    pattern(&format!(r#"\bdefineTool\b[^(;]*\((?s:.*?)\b{key}["']?\s*:\s*(STRING)?"#))
}

static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"(STRING)|//.*|/\*(?s:.*?)\*/"));
/// A tool module's path. An `import … from` also gives the names that it binds.
static TOOL_IMPORT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?:\bimport\b([\w$\s{},*]+)from\s*)?["'][^"'\n]*\btools/([\w-]+)[.\w]*["']"#));
static NAME: LazyLock<Regex> = LazyLock::new(|| member("name"));
static DESCRIPTION: LazyLock<Regex> = LazyLock::new(|| member("description"));
static RISK_MARK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"\b(readOnlyHint|consequentialHint)["']?\s*:\s*true|\b(confirm)["']?\s*:\s*["'`]"#));

/// One sentence for each switch, name, description, risk or base URL that has no effect.
pub fn unmet_settings(plan: &Plan, changes: &Changes) -> Vec<String> {
    let tools: HashMap<_, _> = plan.tools.iter().map(|tool| (tool.module_name.as_str(), tool)).collect();
    let orphans = changes.kept().filter(|file| file.why == Kept::Orphaned);
    let orphans: HashSet<_> = orphans.filter_map(|file| tool_name(file.path)).collect();
    let mut unmet = Vec::new();
    for file in changes.kept() {
        let source = COMMENT.replace_all(file.found, "$1");
        let faults = match (tool_name(file.path), stem(file.path)) {
            (Some(name), _) => tools.get(name).map(|tool| in_tool(tool, &file, &source)).unwrap_or_default(),
            (None, "request") => {
                let is_stale =
                    plan.is_base_url_chosen && file.why == Kept::Outdated && !source.contains(&plan.base_url);
                let stale = is_stale.then(|| format!("does not have the base URL {}", plan.base_url));
                let old = "is from an earlier release, which cannot send today's keys, files and large integers";
                stale.into_iter().chain((!source.contains("inputSchema")).then(|| old.to_owned())).collect()
            }
            (None, stem) => {
                let listed = listed_tools(&source);
                let extra = listed.iter().filter_map(|name| match tools.get(name) {
                    Some(tool) => (!tool.is_enabled()).then(|| format!("still lists {name}, which is off")),
                    None => orphans.contains(name).then(|| format!("still lists {name}, which is no longer generated")),
                });
                let is_index = stem == "index" && file.why != Kept::Orphaned;
                let missing = plan.enabled().filter(|tool| is_index && !listed.contains(tool.module_name.as_str()));
                extra.chain(missing.map(|tool| format!("does not list {}, which is on", tool.name))).collect()
            }
        };
        let advice = "Change it by hand, or delete it and generate again.";
        unmet.extend(faults.iter().map(|fault| format!("{} is edited, and {fault}. {advice}", file.path)));
    }
    unmet
}

fn in_tool(tool: &Tool, file: &KeptFile, source: &str) -> Vec<String> {
    if !tool.is_enabled() || file.why == Kept::Orphaned {
        return Vec::new();
    }
    // Where neither the document nor the settings ask for anything else, the edit is the user's last word.
    let is_outdated = file.why == Kept::Outdated;
    let mut faults = Vec::new();
    let differs = |member| text_of(member, source) != text_of(member, file.generated);
    if (is_outdated || tool.overridden.name.is_some()) && differs(&NAME) {
        faults.push(format!("does not have the name {:?}", tool.name));
    }
    if (is_outdated || tool.new_description().is_some()) && differs(&DESCRIPTION) {
        faults.push(format!("does not have the description {:?}", tool.description()));
    }
    if (is_outdated || tool.overridden.risk.is_some()) && risk_marks(source) != risk_marks(file.generated) {
        faults.push(format!("does not have the annotations and the confirmation of a {} tool", tool.risk().as_str()));
    }
    faults
}

/// The tools whose modules a file imports and uses.
fn listed_tools(source: &str) -> BTreeSet<&str> {
    let rest = TOOL_IMPORT.replace_all(source, " ");
    let used: HashSet<_> = identifiers(&rest).collect();
    let is_used = |bound: regex::Match| identifiers(bound.as_str()).any(|name| name != "as" && used.contains(name));
    let imports = TOOL_IMPORT.captures_iter(source).filter(|import| import.get(1).is_none_or(is_used));
    imports.filter_map(|import| Some(import.get(2)?.as_str().trim_end_matches('_'))).collect()
}

fn identifiers(source: &str) -> impl Iterator<Item = &str> {
    source.split(|ch: char| !ch.is_alphanumeric() && !"_$".contains(ch)).filter(|word| !word.is_empty())
}

/// The text of a [`member`], however it is quoted.
fn text_of(member: &Regex, source: &str) -> Option<String> {
    Some(member.captures(source)?.get(1)?.as_str().replace(['"', '\'', '`', '\\'], ""))
}

fn risk_marks(source: &str) -> BTreeSet<&str> {
    RISK_MARK.captures_iter(source).filter_map(|mark| Some(mark.get(1).or(mark.get(2))?.as_str())).collect()
}

/// A name that Windows reserves gets an underscore in its file's name.
fn tool_name(path: &str) -> Option<&str> {
    path.strip_prefix("tools/").map(|file| stem(file).trim_end_matches('_'))
}

fn stem(file: &str) -> &str {
    file.rsplit_once('.').map_or(file, |(stem, _)| stem)
}
