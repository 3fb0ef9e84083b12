//! The lines that a user adds to the app, so that it registers the generated tools.

use std::path::{Path, PathBuf};

use machvive_openapi::emit::{File, Framework, Language};

use super::app::PACKAGE;
use super::project::Destination;
use crate::output::read_text;

/// The SDK in our npm package, as one module that imports nothing.
const PACKAGED_SDK: &str = "pkg/sdk.js";
const COPIED_SDK: &str = "sdk.js";

/// Some lines, and where they go.
pub struct Step {
    pub place: &'static str,
    pub lines: Vec<String>,
}

/// A copy of the SDK for a page without a bundler, whose server seldom serves `node_modules`.
pub fn sdk_copy(to: &Destination) -> Option<File> {
    let is_needed = to.target.language == Language::JavaScript && !to.app.is_bundled();
    let package = to.app.installed_package().filter(|_| is_needed)?;
    Some(File { path: COPIED_SDK.into(), text: read_text(&package.join(PACKAGED_SDK)).ok()? })
}

pub fn steps(to: &Destination) -> Vec<Step> {
    let root = &to.app.folder;
    let first_of = |folders: &[&str]| folders.iter().map(|folder| root.join(folder)).find(|folder| folder.is_dir());
    let step = |place, from: &Path, export: &str, usage: &str| {
        let module = specifier(&to.out.join("register"), from) + to.target.import_suffix();
        Step { place, lines: vec![format!("import {{ {export} }} from {module:?};"), usage.to_owned()] }
    };
    let plain = |place, from: &Path| step(place, from, "registerWebMcpTools", "registerWebMcpTools();");
    let in_entry_module = || plain("Mount it in the page's entry module", to.out.parent().unwrap_or(root));
    match to.target.framework {
        Framework::Next => {
            let folder = first_of(&["app", "src/app", "pages", "src/pages"]).unwrap_or_else(|| root.join("src/app"));
            vec![step("Mount it in the root layout, or in _app", &folder, "WebMcpTools", "<WebMcpTools />")]
        }
        Framework::React => {
            let usage = "<WebMcpProvider><App /></WebMcpProvider>";
            vec![step("Mount it in src/main", &root.join("src"), "WebMcpProvider", usage)]
        }
        Framework::Nuxt => {
            let folder = first_of(&["app"]).unwrap_or_else(|| root.clone());
            vec![step("Mount it in app.vue", &folder, "registerWebMcpTools", "onMounted(registerWebMcpTools);")]
        }
        Framework::SvelteKit => {
            let (place, usage) = ("Mount it in src/routes/+layout.svelte", "onMount(registerWebMcpTools);");
            vec![step(place, &root.join("src/routes"), "registerWebMcpTools", usage)]
        }
        Framework::None if to.app.is_bundled() => vec![in_entry_module()],
        Framework::None if to.target.language == Language::TypeScript => {
            let place = "With no bundler, compile it (or pass --language js), and put this before the page's modules";
            vec![in_entry_module(), Step { place, lines: vec![import_map(to)] }]
        }
        Framework::None => {
            let Step { place, lines } = plain("Mount it in the page's HTML, before any other module", &page_folder(to));
            let body = lines.into_iter().map(|line| format!("  {line}"));
            let opening = [import_map(to), "<script type=\"module\">".into()];
            vec![Step { place, lines: opening.into_iter().chain(body).chain(["</script>".into()]).collect() }]
        }
    }
}

/// Tells a browser where the SDK is, which the generated modules import by the package's name.
fn import_map(to: &Destination) -> String {
    let package = to.app.installed_package().unwrap_or_else(|| to.app.folder.join("node_modules").join(PACKAGE));
    let sdk = if sdk_copy(to).is_some() { to.out.join(COPIED_SDK) } else { package.join(PACKAGED_SDK) };
    let map = serde_json::json!({ "imports": { format!("{PACKAGE}/sdk"): specifier(&sdk, &page_folder(to)) } });
    format!("<script type=\"importmap\">{map}</script>")
}

/// The nearest folder above the output that has a page.
fn page_folder(to: &Destination) -> PathBuf {
    let is_page = |entry: std::fs::DirEntry| entry.path().extension().is_some_and(|extension| extension == "html");
    let has_page = |folder: &&Path| folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_page));
    let mut folders = to.out.ancestors().take_while(|folder| folder.starts_with(&to.app.folder));
    folders.find(has_page).unwrap_or(&to.app.folder).to_owned()
}

/// How a module in the folder `from` imports a file.
fn specifier(file: &Path, from: &Path) -> String {
    let path = pathdiff::diff_paths(file, from).unwrap_or_default().display().to_string().replace('\\', "/");
    if path.starts_with("..") { path } else { format!("./{path}") }
}
