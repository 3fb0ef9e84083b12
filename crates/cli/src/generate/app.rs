//! What kind of web app a folder holds.

use std::path::{Path, PathBuf};

use machvive_openapi::emit::{Framework, Language, Target};
use serde_json::Value;

use crate::output::read_text;

pub const PACKAGE: &str = "machvive-webmcp";

/// A folder, and what its `package.json` says if it has one.
pub struct App {
    pub folder: PathBuf,
    manifest: Value,
}

impl App {
    pub fn at(folder: &Path) -> Self {
        let manifest = read_text(&folder.join("package.json")).ok().and_then(|text| serde_json::from_str(&text).ok());
        Self { folder: folder.to_owned(), manifest: manifest.unwrap_or_default() }
    }

    /// The package that a folder is in.
    pub fn around(folder: &Path) -> Self {
        let is_package =
            |folder: &&Path| ["package.json", "tsconfig.json"].iter().any(|file| folder.join(file).is_file());
        Self::at(folder.ancestors().find(is_package).unwrap_or(folder))
    }

    pub fn framework(&self) -> Framework {
        // A library lists the framework as a peer, and has it only to test with.
        let runs = |name: &str| self.depends_on(name) && self.manifest["peerDependencies"].get(name).is_none();
        if runs("next") {
            Framework::Next
        } else if runs("nuxt") {
            Framework::Nuxt
        } else if runs("@sveltejs/kit") {
            Framework::SvelteKit
        } else if runs("react") && runs("vite") {
            Framework::React
        } else {
            Framework::None
        }
    }

    pub fn target(&self, language: Option<Language>) -> Target {
        let tsconfig = read_text(&self.folder.join("tsconfig.json")).ok();
        let is_typed = tsconfig.is_some()
            || self.manifest.is_null()
            || (self.depends_on("typescript") && !self.folder.join("jsconfig.json").exists());
        let language = language.unwrap_or(if is_typed { Language::TypeScript } else { Language::JavaScript });
        // The file may have comments, so it is searched and not parsed.
        let tsconfig = tsconfig.unwrap_or_default().to_lowercase();
        let resolves_as_node =
            ["\"nodenext\"", "\"node16\"", "\"node18\"", "\"node20\""].iter().any(|mode| tsconfig.contains(mode));
        Target {
            framework: self.framework(),
            language,
            import_extensions: language == Language::JavaScript || resolves_as_node,
        }
    }

    /// Where our npm package is, as Node would find it from here.
    pub fn installed_package(&self) -> Option<PathBuf> {
        self.folder.ancestors().map(|folder| folder.join("node_modules").join(PACKAGE)).find(|package| package.is_dir())
    }

    /// The command that installs our npm package, for the package manager in use.
    pub fn install_command(&self) -> String {
        let managers = [("pnpm-lock.yaml", "pnpm add"), ("yarn.lock", "yarn add"), ("bun.lock", "bun add")];
        let in_use = managers.iter().find(|(lock, _)| self.folder.ancestors().any(|folder| folder.join(lock).exists()));
        // It is not published yet, so its name alone would fetch nothing, or a stranger's package.
        let tarball = format!("path/to/{PACKAGE}-{}.tgz", env!("CARGO_PKG_VERSION"));
        format!("{} {PACKAGE}@file:{tarball}", in_use.map_or("npm install", |(_, command)| command))
    }

    pub fn depends_on(&self, name: &str) -> bool {
        ["dependencies", "devDependencies"].iter().any(|list| self.manifest[list].get(name).is_some())
    }
}
