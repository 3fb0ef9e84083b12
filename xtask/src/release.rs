//! Puts the CLI into npm packages.
//!
//! A tarball that is packed from a checkout holds the CLI for that machine. A release is one package for each
//! platform's CLI, and a main package that has them all as optional dependencies, of which npm installs the one that fits.

use crate::workspace::{Run, Workspace};
use anyhow::{Context, Result, ensure};
use std::{
    env::consts,
    fs,
    path::{Path, PathBuf},
};

const PACKAGE: &str = "machvive-webmcp";
/// As Node names them. `.github/workflows/release.yml` has a job for each.
const PLATFORMS: [&str; 6] = ["linux-x64", "linux-arm64", "darwin-x64", "darwin-arm64", "win32-x64", "win32-arm64"];

#[derive(Clone, Copy, PartialEq)]
pub enum Build {
    Debug,
    Release,
}

/// Puts this machine's CLI into `pkg/`, where npm's launcher looks first.
pub fn add_cli(workspace: &Workspace, build: Build) -> Result<()> {
    copy_into(&build_cli(workspace, build)?, &workspace.package().join("bin").join(platform()))
}

/// Writes the tarball of this platform's CLI to `build/release/`.
pub fn pack_cli(workspace: &Workspace, build: Build) -> Result<()> {
    let (platform, (os, cpu)) = (platform(), node_names());
    let folder = empty_folder(workspace, &platform)?;
    copy_into(&build_cli(workspace, build)?, &folder)?;
    copy_into(&workspace.root.join("LICENSE"), &folder)?;
    let (version, license) = (env!("CARGO_PKG_VERSION"), env!("CARGO_PKG_LICENSE"));
    let libc = if os == "linux" { r#", "libc": ["glibc"]"# } else { "" };
    let manifest = format!(
        r#"{{"name": "{PACKAGE}-{platform}", "version": "{version}", "license": "{license}",
"description": "The machvive command for {platform}. Install {PACKAGE}, not this.",
"os": ["{os}"], "cpu": ["{cpu}"]{libc}, "preferUnplugged": true}}"#
    );
    fs::write(folder.join("package.json"), manifest)?;
    pack(workspace, &folder)
}

/// Writes the tarball of the main package to `build/release/`, from `pkg/` as last built.
pub fn pack_main(workspace: &Workspace) -> Result<()> {
    let version = env!("CARGO_PKG_VERSION");
    let npm_version = workspace.command("npm").args(["pkg", "get", "version"]).answer().unwrap_or_default();
    ensure!(
        npm_version.trim_matches('"') == version,
        "package.json has version {npm_version}, and Cargo.toml {version}"
    );

    let folder = empty_folder(workspace, "main")?;
    for file in ["package.json", "README.md", "LICENSE", "npm"] {
        copy_into(&workspace.root.join(file), &folder)?;
    }
    copy_into(&workspace.root.join("docs/recording.schema.json"), &folder.join("docs"))?;
    for entry in fs::read_dir(workspace.package())? {
        let path = entry?.path();
        if !path.ends_with("bin") {
            copy_into(&path, &folder.join("pkg"))?;
        }
    }
    let edit = |verb: &str| {
        let mut npm = workspace.command("npm");
        npm.current_dir(&folder).args(["pkg", verb]);
        npm
    };
    edit("delete").args(["scripts", "devDependencies"]).run()?;
    edit("set").args(PLATFORMS.map(|platform| format!("optionalDependencies.{PACKAGE}-{platform}={version}"))).run()?;
    pack(workspace, &folder)
}

fn build_cli(workspace: &Workspace, build: Build) -> Result<PathBuf> {
    let mut cargo = workspace.command("cargo");
    cargo.args(["build", "--locked", "--package", "machvive-cli"]);
    let program = |profile| workspace.target().join(profile).join(format!("machvive{}", consts::EXE_SUFFIX));
    if build == Build::Debug {
        return cargo.run().map(|()| program("debug"));
    }

    // Each panic message names its source file.
    let folders = workspace.private_folders();
    let flags: Vec<_> = folders.iter().map(|folder| format!("--remap-path-prefix={}=.", folder.display())).collect();
    cargo
        .args(["--release", "--config=profile.release.strip=true", &format!("--config=build.rustflags={flags:?}")])
        .run()?;
    let text = String::from_utf8_lossy(&fs::read(program("release"))?).into_owned();
    for folder in folders {
        ensure!(!text.contains(&*folder.join("").to_string_lossy()), "the CLI names the folder {}", folder.display());
    }
    Ok(program("release"))
}

/// Node's `process.platform` and `process.arch` for this machine.
fn node_names() -> (&'static str, &'static str) {
    let os = match consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        other => other,
    };
    let cpu = match consts::ARCH {
        "x86_64" => "x64",
        "aarch64" => "arm64",
        other => other,
    };
    (os, cpu)
}

fn platform() -> String {
    let (os, cpu) = node_names();
    format!("{os}-{cpu}")
}

fn empty_folder(workspace: &Workspace, name: &str) -> Result<PathBuf> {
    let folder = workspace.root.join("build/release").join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Copies a file, or a folder with all that is in it.
pub fn copy_into(source: &Path, folder: &Path) -> Result<()> {
    let copy = folder.join(source.file_name().unwrap_or_default());
    fs::create_dir_all(folder)?;
    if source.is_dir() {
        return fs::read_dir(source)?.try_for_each(|entry| copy_into(&entry?.path(), &copy));
    }
    fs::copy(source, copy).map(drop).with_context(|| format!("cannot copy {}", source.display()))
}

fn pack(workspace: &Workspace, folder: &Path) -> Result<()> {
    workspace.command("npm").current_dir(folder).args(["pack", "--loglevel=warn", "--pack-destination=.."]).run()
}
