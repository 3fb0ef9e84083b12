//! Builds the wasm modules into `build/wasm/`: each as wasm-bindgen's glue and a script that embeds its bytes.

use crate::workspace::{Run, Workspace};
use anyhow::{Result, bail};
use std::{fmt::Write, fs, thread};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Modules that one cargo run builds. Cargo merges their dependencies' features, which the polyfill has no room for.
pub const GROUPS: [&[&str]; 2] =
    [&["polyfill"], &["recorder", "dock", "inspector", "analytics", "replayer", "validator", "dashboard"]];

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Quick,
    Web,
}

/// Builds the named modules, or all of them.
pub fn build(workspace: &Workspace, profile: Profile, names: &[&str]) -> Result<()> {
    let known = GROUPS.concat();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no module {unknown}; the modules are {}", known.join(", "));
    }
    for group in GROUPS {
        let chosen: Vec<_> = group.iter().copied().filter(|name| names.is_empty() || names.contains(name)).collect();
        if chosen.is_empty() {
            continue;
        }
        let mut cargo = workspace.command("cargo");
        cargo.args([
            "build",
            "--target",
            WASM_TARGET,
            "--profile",
            if profile == Profile::Web { "web" } else { "dev" },
        ]);
        cargo.args(chosen.iter().map(|name| format!("--package=machvive-{name}"))).run()?;
        thread::scope(|scope| {
            let jobs: Vec<_> = chosen.iter().map(|name| scope.spawn(move || embed(workspace, profile, name))).collect();
            jobs.into_iter().try_for_each(|job| job.join().expect("embedding does not panic"))
        })?;
    }
    Ok(())
}

fn embed(workspace: &Workspace, profile: Profile, name: &str) -> Result<()> {
    let folder = if profile == Profile::Web { "web" } else { "debug" };
    let compiled = workspace.target().join(WASM_TARGET).join(folder).join(format!("machvive_{name}.wasm"));
    let out = workspace.root.join("build/wasm");
    let script = out.join(format!("{name}.bytes.js"));
    let stamp = format!("// {folder} {:?}\n", fs::metadata(&compiled)?.modified()?);
    if fs::read(&script).is_ok_and(|text| text.starts_with(stamp.as_bytes())) {
        return Ok(());
    }

    let mut bindgen = workspace.command("wasm-bindgen");
    bindgen.args(["--target=web", "--omit-default-module-path", "--out-name", name, "--out-dir"]).arg(&out);
    bindgen.arg(compiled).run()?;
    let wasm = out.join(format!("{name}_bg.wasm"));
    if profile == Profile::Web {
        let mut optimiser = workspace.command("wasm-opt");
        optimiser.args(["-Oz", "--enable-simd", "--strip-debug", "--strip-producers", "--strip-target-features"]);
        optimiser.arg(&wasm).arg("-o").arg(&wasm).run()?;
    }

    // Hex keeps the bytes aligned, so it compresses better than base64 although it starts out longer.
    let mut text = stamp + "export default \"";
    fs::read(wasm)?.iter().try_for_each(|byte| write!(text, "{byte:02x}"))?;
    fs::write(script, text + "\";\n")?;
    let types = "declare const bytes: string;\nexport default bytes;\n";
    Ok(fs::write(out.join(format!("{name}.bytes.d.ts")), types)?)
}
