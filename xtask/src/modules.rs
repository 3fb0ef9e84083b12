//! Builds the wasm modules into `build/wasm/`: each as wasm-bindgen's glue and a script that embeds its bytes.

use crate::workspace::{Run, Workspace};
use anyhow::{Result, bail, ensure};
use std::{fs, path::PathBuf, process::Command, thread};

pub const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// Modules that one optimised cargo run builds. Cargo merges their dependencies' features, which the polyfill has no
/// room for.
pub const GROUPS: [&[&str]; 2] =
    [&["polyfill"], &["recorder", "dock", "inspector", "analytics", "replayer", "validator", "dashboard"]];

/// It is built like a module, but only when it is named.
pub const PLAYGROUND: &str = "playground";

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Quick,
    Web,
}

/// The named modules, or all of the package's.
pub fn choose<'a>(workspace: &'a Workspace, profile: Profile, names: &[&str]) -> Result<Vec<Module<'a>>> {
    let known = [&GROUPS.concat(), &[PLAYGROUND][..]].concat();
    if let Some(unknown) = names.iter().find(|name| !known.contains(name)) {
        bail!("there is no module {unknown}; the modules are {}", known.join(", "));
    }
    let is_chosen = |name: &&str| if names.is_empty() { *name != PLAYGROUND } else { names.contains(name) };
    Ok(known.into_iter().filter(is_chosen).map(|name| Module { workspace, profile, name }).collect())
}

/// Runs cargo. Where size does not matter it does so once, so that no dependency is compiled twice.
pub fn compile(modules: &[Module]) -> Result<()> {
    let stands_alone = |module: &Module| module.profile == Profile::Web && GROUPS[0].contains(&module.name);
    modules.chunk_by(|a, b| stands_alone(a) == stands_alone(b)).try_for_each(|group| {
        let packages = group.iter().flat_map(|module| ["--package".into(), module.package()]);
        cargo_build(group[0].workspace, group[0].profile).args(packages).run()
    })
}

/// Turns what cargo compiled into the files of `build/wasm/`.
pub fn write(modules: &[Module]) -> Result<()> {
    thread::scope(|scope| {
        let jobs: Vec<_> = modules.iter().map(|module| scope.spawn(|| module.write())).collect();
        jobs.into_iter().try_for_each(|job| job.join().expect("writing a module does not panic"))
    })
}

fn cargo_build(workspace: &Workspace, profile: Profile) -> Command {
    let mut cargo = workspace.command("cargo");
    cargo.args(["build", "--target", WASM_TARGET]);
    if profile == Profile::Web {
        // Each panic message names its source file.
        let remap = |folder: PathBuf| format!("--remap-path-prefix={}=.", folder.display());
        let mut flags: Vec<_> = workspace.private_folders().into_iter().map(remap).collect();
        // Every browser that runs us has SIMD, with which `memchr` reads 16 bytes at a time.
        flags.push("-Ctarget-feature=+simd128".into());
        // A browser compiles whole functions as they first run, and again when they are hot. Small ones are ready sooner.
        flags.push("-Cllvm-args=--inline-max-stacksize=16".into());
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

pub struct Module<'a> {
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
            if self.name != PLAYGROUND {
                self.embed()?;
            }
            fs::write(self.file(".stamp"), stamp)?;
        }
        Ok(())
    }

    fn bind(&self, compiled: PathBuf) -> Result<()> {
        let out = self.workspace.root.join("build/wasm");
        Command::new(self.workspace.bindgen()).arg(compiled).arg(self.name).arg(out).run()?;
        if self.profile == Profile::Quick {
            return Ok(());
        }
        let mut optimiser = self.workspace.command("wasm-opt");
        // Functions that stay apart, and beside their likes, compress better. A browser also compiles only those that run.
        optimiser.args(["-Oz", "--one-caller-inline-max-function-size=60", "--reorder-functions-by-name"]);
        optimiser.args(["--enable-simd", "--strip-debug", "--strip-producers", "--strip-target-features"]);
        optimiser.arg(self.file("_bg.wasm")).arg("-o").arg(self.file("_bg.wasm")).run()?;
        crate::import_names::number(&[self.file("_bg.wasm"), self.file(".js")])
    }

    /// Hex keeps the bytes aligned, so it compresses better than base64 although it starts out longer.
    fn embed(&self) -> Result<()> {
        let bytes = hex::encode(fs::read(self.file("_bg.wasm"))?);
        fs::write(self.file(".bytes.js"), format!("export default \"{bytes}\";\n"))?;
        Ok(fs::write(self.file(".bytes.d.ts"), "declare const bytes: string;\nexport default bytes;\n")?)
    }
}
