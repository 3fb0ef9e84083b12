//! The probe as one script, for a program that injects it. Building it takes no bundler, so `cargo install` needs none.

macro_rules! probe_files {
    ($($name:literal),*) => { [$(include_str!(concat!("../../../../js/probe/", $name, ".js"))),*] };
}

#[rustfmt::skip]
const FILES: &[&str] = &probe_files![
    "actions", "aim", "appearing", "bodies", "calls", "classes", "describe", "emptied", "find", "guest", "index",
    "inputs", "listeners", "messages", "mutations", "names", "navigation", "perform", "realms", "removed", "requests",
    "resources", "text", "tree", "unrecorded", "values"
];

/// A JavaScript expression for the probe (`js/contracts/probe.ts`), in a frame where [`probe_script`] has run.
pub const PROBE: &str = "globalThis[Symbol.for('machvive.injected-probe')]";

/// A classic script that starts the probe. Run it in the page's own world, in each frame, before the page's scripts.
pub fn probe_script() -> String {
    format!("(() => {{\n'use strict';\n{}\n{PROBE} = pageProbe();\n}})();\n", join_modules(FILES))
}

/// Modules as one script. Each `import` must take one line and rename nothing, and no two may declare the same name.
pub fn join_modules(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|file| file.lines()).filter(|line| !line.starts_with("import "));
    Vec::from_iter(lines.map(|line| line.strip_prefix("export ").unwrap_or(line))).join("\n")
}
