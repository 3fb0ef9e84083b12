//! Builds the wasm modules into `build/wasm/`: each as wasm-bindgen's glue and a script that embeds its bytes.

use crate::workspace::{Run, Workspace};
use anyhow::{Result, bail, ensure};
use std::{fs, path::PathBuf, process::Command, thread};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Modules that one cargo run builds. Cargo merges their dependencies' features, which the polyfill has no room for.
pub const GROUPS: [&[&str]; 2] =
    [&["polyfill"], &["recorder", "dock", "inspector", "analytics", "replayer", "validator", "dashboard"]];

/// It is built like a module, but only when it is named, and into `dist/`.
pub const PLAYGROUND: &str = "playground";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Quick,
    Web,
}

/// Builds the named modules, or all of the package's.
pub fn build(workspace: &Workspace, profile: Profile, names: &[&str]) -> Result<()> {
    let known = GROUPS.concat();
    if let Some(unknown) = names.iter().find(|&&name| !known.contains(&name) && name != PLAYGROUND) {
        bail!("there is no module {unknown}; the modules are {}", known.join(", "));
    }
    let names = if names.is_empty() { &known } else { names };
    for group in [GROUPS[0], &[GROUPS[1], &[PLAYGROUND]].concat()] {
        let chosen = group.iter().filter(|name| names.contains(name));
        let modules: Vec<_> = chosen.map(|name| Module { workspace, profile, name }).collect();
        if modules.is_empty() {
            continue;
        }
        cargo_build(workspace, profile)
            .args(modules.iter().flat_map(|module| ["--package".into(), module.package()]))
            .run()?;
        thread::scope(|scope| {
            let jobs: Vec<_> = modules.iter().map(|module| scope.spawn(|| module.write())).collect();
            jobs.into_iter().try_for_each(|job| job.join().expect("writing a module does not panic"))
        })?;
    }
    Ok(())
}

fn cargo_build(workspace: &Workspace, profile: Profile) -> Command {
    let mut cargo = workspace.command("cargo");
    cargo.args(["build", "--target", WASM_TARGET]);
    if profile == Profile::Web {
        // Each panic message names its source file.
        let remap = |folder: PathBuf| format!("--remap-path-prefix={}=.", folder.display());
        let flags: Vec<_> = workspace.private_folders().into_iter().map(remap).collect();
        cargo.args(["--profile=web", &format!("--config=target.{WASM_TARGET}.rustflags={flags:?}")]);
    }
    cargo
}

/// Fails if a module, as last built, names a folder of this machine.
pub fn check_for_private_paths(workspace: &Workspace) -> Result<()> {
    let folders = workspace.private_folders();
    for name in GROUPS.concat() {
        let bytes = fs::read(workspace.root.join(format!("build/wasm/{name}_bg.wasm")))?;
        let text = String::from_utf8_lossy(&bytes);
        for folder in folders.iter().map(|folder| folder.join("").display().to_string()) {
            ensure!(!text.contains(&folder), "the {name} module names {folder}");
        }
    }
    Ok(())
}

struct Module<'a> {
    workspace: &'a Workspace,
    profile: Profile,
    name: &'a str,
}

impl Module<'_> {
    fn package(&self) -> String {
        if self.name == PLAYGROUND { PLAYGROUND.to_owned() } else { format!("machvive-{}", self.name) }
    }

    fn file(&self, ending: &str) -> PathBuf {
        self.workspace.root.join(format!("build/wasm/{}{ending}", self.name))
    }

    fn write(&self) -> Result<()> {
        let folder = if self.profile == Profile::Web { "web" } else { "debug" };
        let compiled = self.workspace.target().join(WASM_TARGET).join(folder);
        let compiled = compiled.join(self.package().replace('-', "_")).with_extension("wasm");
        let stamp = format!("{folder} {:?}", fs::metadata(&compiled)?.modified()?);
        if !fs::read_to_string(self.file(".stamp")).is_ok_and(|last| last == stamp) {
            self.bind(compiled)?;
            self.embed()?;
            fs::write(self.file(".stamp"), stamp)?;
        }
        if self.name == PLAYGROUND { self.write_site() } else { Ok(()) }
    }

    fn bind(&self, compiled: PathBuf) -> Result<()> {
        let out = self.workspace.root.join("build/wasm");
        Command::new(self.workspace.bindgen()).arg(compiled).arg(self.name).arg(out).run()?;
        if self.profile == Profile::Quick {
            return Ok(());
        }
        let mut optimiser = self.workspace.command("wasm-opt");
        optimiser.args(["-Oz", "--enable-simd", "--strip-debug", "--strip-producers", "--strip-target-features"]);
        optimiser.arg(self.file("_bg.wasm")).arg("-o").arg(self.file("_bg.wasm")).run()?;
        crate::import_names::number(&[self.file("_bg.wasm"), self.file(".js")])
    }

    /// Hex keeps the bytes aligned, so it compresses better than base64 although it starts out longer.
    fn embed(&self) -> Result<()> {
        let bytes = hex::encode(fs::read(self.file("_bg.wasm"))?);
        fs::write(self.file(".bytes.js"), format!("export default \"{bytes}\";\n"))?;
        Ok(fs::write(self.file(".bytes.d.ts"), "declare const bytes: string;\nexport default bytes;\n")?)
    }

    /// Copies the playground's module, and the files beside its `Cargo.toml`, to `dist/`.
    fn write_site(&self) -> Result<()> {
        let site = self.workspace.root.join("dist");
        fs::create_dir_all(&site)?;
        let sources =
            fs::read_dir(self.workspace.root.join("examples/playground"))?.flatten().map(|entry| entry.path());
        let pages = sources.filter(|path| path.is_file() && !path.ends_with("Cargo.toml"));
        for file in pages.chain([self.file(".js"), self.file("_bg.wasm")]) {
            fs::copy(&file, site.join(file.file_name().unwrap_or_default()))?;
        }
        Ok(())
    }
}
