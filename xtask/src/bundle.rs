//! Writes `pkg/` from `js/`, the crates' style sheets and the built wasm modules.

use crate::workspace::{Run, Workspace};
use anyhow::Result;
use std::{fs, path::Path, process::Command};

const MODULE_ENTRIES: [&str; 5] = ["index", "webmcp-polyfill", "webmcp-inspect", "webmcp-analytics", "lorum-ipsum"];
const CLASSIC_ENTRIES: [&str; 2] = ["machvive=js/classic.ts", "machvive-polyfill=js/classic-polyfill.ts"];
/// The oldest browsers with `Uint8Array.fromHex`.
const BROWSERS: &str = "--target=chrome140,firefox133,safari18.2";
/// Replace globals that wasm-bindgen's glue uses. Each file says why.
const GLUE_GLOBALS: [&str; 2] = ["--inject:js/runtime/finalization-registry.ts", "--inject:js/runtime/timers.ts"];
/// Has Chromium compile a script's functions on another thread as it loads, and not on the page's when first called.
const COMPILE_AHEAD: &str = "--banner:js=//# allFunctionsCalledOnLoad";

pub fn write_scripts(workspace: &Workspace) -> Result<()> {
    let package = workspace.package();
    // Shared chunks are named by their content, so old ones would pile up.
    fs::create_dir_all(&package)?;
    for chunk in stems(&package)?.filter(|name| name.starts_with("chunk-")) {
        fs::remove_file(package.join(chunk).with_extension("js"))?;
    }

    let has_styles = |name: &String| workspace.root.join(format!("crates/ui/{name}/src/styles.css")).exists();
    let sheets = stems(&workspace.root.join("crates/ui"))?.filter(has_styles);
    esbuild(workspace, &workspace.root.join("build/css"))
        .args(sheets.map(|name| format!("{name}=crates/ui/{name}/src/styles.css")))
        .run()?;

    let scripts = |format: &str| {
        let mut command = esbuild(workspace, &package);
        command.args(["--loader:.css=text", "--external:./parts/*", format]);
        command
    };
    let is_built = |name: &String| workspace.root.join(format!("build/wasm/{name}.bytes.js")).exists();
    let parts = stems(&workspace.root.join("js/parts"))?.filter(is_built);
    scripts("--format=iife")
        .args(GLUE_GLOBALS)
        .arg(COMPILE_AHEAD)
        .args(CLASSIC_ENTRIES)
        .args(parts.map(|name| format!("parts/{name}=js/parts/{name}.ts")))
        .run()?;
    // The SDK ships to production pages, so it is one file that shares nothing.
    scripts("--format=esm").arg("js/sdk.ts").run()?;
    scripts("--format=esm")
        .args(GLUE_GLOBALS)
        .args(["--splitting", "--chunk-names=chunk-[hash]"])
        .args(MODULE_ENTRIES.map(|name| format!("js/{name}.ts")))
        .run()
}

pub fn write_types(workspace: &Workspace) -> Result<()> {
    let mut tsc = workspace.command("tsc");
    tsc.args(["--noEmit", "false", "--declaration", "--emitDeclarationOnly", "--stripInternal", "--outDir"]);
    tsc.arg(workspace.package().join("types")).run()
}

fn esbuild(workspace: &Workspace, out: &Path) -> Command {
    let mut esbuild = workspace.command("esbuild");
    esbuild.args(["--bundle", "--minify", "--log-level=warning", BROWSERS]).arg(format!("--outdir={}", out.display()));
    esbuild
}

fn stems(folder: &Path) -> Result<impl Iterator<Item = String> + use<>> {
    Ok(fs::read_dir(folder)?.filter_map(|entry| Some(entry.ok()?.path().file_stem()?.to_str()?.to_owned())))
}
