//! What kind of web app a folder holds.

use std::path::{Path, PathBuf};

use machvive_openapi::emit::{Framework, Language, Target};
use serde_json::Value;

use crate::output::read_text;

pub const PACKAGE: &str = "machvive-webmcp";
/// Packages that bundle an app's modules. A name also stands for its relatives, such as `webpack-cli`.
const BUNDLERS: [&str; 26] = [
    "vite",
    "webpack",
    "esbuild",
    "rollup",
    "rolldown",
    "parcel",
    "browserify",
    "tsup",
    "tsdown",
    "snowpack",
    "astro",
    "gatsby",
    "expo",
    "ember-cli",
    "react-scripts",
    "laravel-mix",
    "@angular",
    "@docusaurus",
    "@nx",
    "@quasar",
    "@remix-run",
    "@rsbuild",
    "@rspack",
    "@stencil",
    "@symfony/webpack",
    "@vue/cli",
];
/// Where a plain site keeps its pages, if not at its root.
const SERVED_FOLDERS: [&str; 3] = ["public", "static", "www"];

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

    /// The package that a folder is in, if that is in `boundary`.
    pub fn around(folder: &Path, boundary: &Path) -> Option<Self> {
        let is_package =
            |folder: &&Path| ["package.json", "tsconfig.json"].iter().any(|file| folder.join(file).is_file());
        folder.ancestors().take_while(|folder| folder.starts_with(boundary)).find(is_package).map(Self::at)
    }

    /// Where the modules go by default. Without a bundler, that must be a folder which the site serves.
    pub fn usual_output(&self) -> PathBuf {
        let is_served_as_written = !self.is_bundled() && self.language() == Language::JavaScript;
        let served = self.served_folder().filter(|folder| is_served_as_written && *folder != self.folder);
        served.unwrap_or_else(|| self.folder.join("src")).join("webmcp")
    }

    /// Whether a build step resolves the app's imports of packages.
    pub fn is_bundled(&self) -> bool {
        let is_bundler = |name: &String| {
            let mut rests = BUNDLERS.iter().filter_map(|bundler| name.strip_prefix(bundler));
            rests.any(|rest| rest.is_empty() || rest.starts_with(['-', '/']))
        };
        let has_bundler = |app: Self| {
            let lists = ["dependencies", "devDependencies"].map(|list| app.manifest[list].as_object());
            lists.into_iter().flatten().flat_map(|list| list.keys()).any(is_bundler)
        };
        let tsconfig = self.tsconfig().unwrap_or_default();
        self.framework() != Framework::None
            || ["\"bundler\"", "\"preserve\""].iter().any(|mode| tsconfig.contains(mode))
            || self.folder.ancestors().map(Self::at).any(has_bundler)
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
        let language = language.unwrap_or_else(|| self.language());
        let tsconfig = self.tsconfig().unwrap_or_default();
        let resolves_as_node =
            ["\"nodenext\"", "\"node16\"", "\"node18\"", "\"node20\""].iter().any(|mode| tsconfig.contains(mode));
        Target {
            framework: self.framework(),
            language,
            import_extensions: language == Language::JavaScript || resolves_as_node || !self.is_bundled(),
        }
    }

    fn language(&self) -> Language {
        let is_typed = self.tsconfig().is_some()
            || (self.manifest.is_null() && self.served_folder().is_none())
            || (self.depends_on("typescript") && !self.folder.join("jsconfig.json").exists());
        if is_typed { Language::TypeScript } else { Language::JavaScript }
    }

    /// In lower case. The file may have comments, so it is searched and not parsed.
    fn tsconfig(&self) -> Option<String> {
        read_text(&self.folder.join("tsconfig.json")).ok().map(|text| text.to_lowercase())
    }

    fn served_folder(&self) -> Option<PathBuf> {
        let mut folders = [self.folder.clone()].into_iter().chain(SERVED_FOLDERS.map(|name| self.folder.join(name)));
        folders.find(|folder| folder.join("index.html").is_file())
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
