//! Every check, the quickest to fail first.

use crate::{
    browsers, install,
    modules::{self, GROUPS, PLAYGROUND, Profile, WASM_TARGET},
    workspace::{Run, Workspace},
};
use anyhow::Result;
use std::{process::Command, time::Instant};

pub fn run_all(workspace: &Workspace) -> Result<()> {
    let cargo = |arguments: &str| {
        let mut cargo = workspace.command("cargo");
        cargo.args(arguments.split(' '));
        cargo
    };
    let clippy = |arguments: &str| cargo(&format!("clippy --locked {arguments} -- -D warnings")).run();

    step("set-up", || {
        install::compiler(workspace, Profile::Web)?;
        install::bundlers(workspace)?;
        install::npm_packages(workspace, "tests/dock")?;
        install::wasm_test_runner(workspace)
    })?;
    let (chrome, firefox) = (browsers::chromium(workspace)?, browsers::firefox(workspace)?);
    let chromedriver = browsers::chromedriver(workspace)?;

    step("formatting and JavaScript lints", || {
        cargo("fmt --all --check").run()?;
        workspace.command("biome").args(["ci", "--error-on-warnings"]).run()
    })?;
    step("clippy", || {
        clippy("--workspace --all-targets")?;
        let modules: String = GROUPS.concat().iter().map(|name| format!(" --package machvive-{name}")).collect();
        clippy(&format!("--target {WASM_TARGET} --all-targets --package machvive-sdk{modules}"))
    })?;
    step("Rust tests", || {
        cargo("test --locked").run()?;
        cargo("build --locked --package machvive-cli").run()
    })?;
    step("Rust tests in a browser", || {
        let mut test = cargo(&format!("test --locked --target {WASM_TARGET} --package machvive-sdk --test browser"));
        in_chromium(workspace, &mut test, &chrome)?.env("CHROMEDRIVER", &chromedriver).run()
    })?;
    step("the package, its types and the playground", || {
        crate::dist(workspace, Profile::Web, &[])?;
        modules::check_for_private_paths(workspace)?;
        crate::release::add_cli(workspace, crate::release::Build::Debug)?;
        workspace.command("tsc").args(["--project", "npm"]).run()?;
        workspace.command("tsc").args(["--project", "crates/cli"]).run()?;
        crate::dist(workspace, Profile::Web, &[PLAYGROUND])
    })?;
    step("browser tests", || {
        let mut playwright = workspace.command("playwright");
        playwright.args(["test", "--project=native", "--project=polyfill"]);
        playwright.envs(browsers::chromium_150(workspace).map(|path| ("CHROME_150", path)));
        playwright.env("CHROME", &chrome).env("FIREFOX", &firefox).run()
    })
}

pub fn install_from_git(workspace: &Workspace) -> Result<()> {
    install::npm_packages(workspace, ".")?;
    let chrome = browsers::chromium(workspace)?;
    workspace.command("playwright").args(["test", "--project=from-git"]).env("CHROME", chrome).run()
}

fn step(name: &str, check: impl FnOnce() -> Result<()>) -> Result<()> {
    eprintln!("\n== {name}");
    let start = Instant::now();
    check()?;
    eprintln!("== {name}: passed in {} s", start.elapsed().as_secs());
    Ok(())
}

/// Has `cargo test` run its wasm in this Chromium, with WebMCP on.
fn in_chromium<'a>(workspace: &Workspace, test: &'a mut Command, chrome: &std::path::Path) -> Result<&'a mut Command> {
    let options = workspace.root.join("build/webdriver.json");
    let arguments = r#"["--enable-features=WebMCP", "--disable-background-networking", "--disable-component-update"]"#;
    std::fs::create_dir_all(workspace.root.join("build"))?;
    std::fs::write(&options, format!(r#"{{"goog:chromeOptions": {{"binary": {chrome:?}, "args": {arguments}}}}}"#))?;
    Ok(test
        .env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER", "wasm-bindgen-test-runner")
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", options)
        .env("WASM_BINDGEN_TEST_TIMEOUT", "120"))
}
