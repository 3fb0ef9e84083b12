//! Set-up, build, test and benchmark commands. Each installs what it needs first.

mod browsers;
mod bundle;
mod checks;
mod import_names;
mod install;
mod modules;
mod release;
mod serve;
mod site;
mod workspace;

use anyhow::{Result, bail};
use modules::{PLAYGROUND, Profile};
use release::Build;
use std::{process::ExitCode, thread};
use workspace::{Run, Workspace};

const USAGE: &str = "\
cargo xtask serve [--port N] [--no-open]
                                        open the playground, and rebuild and reload it after each edit
cargo xtask test                        run every check
cargo xtask test --from-git             install the committed HEAD with npm and cargo, and try it
cargo xtask dist [--quick] [MODULE...]  write the package to pkg/; --quick skips optimisation;
                                        with names, only those wasm modules are rebuilt;
                                        the name `playground` writes that site to dist/
cargo xtask bundle                      write pkg/'s scripts from the wasm modules as last built
cargo xtask package                     write pkg/ with this machine's CLI in it; `npm pack` runs this
cargo xtask package --quick             add the unoptimised CLI to pkg/ as last built
cargo xtask release cli [--quick]       write the npm package of this platform's CLI to build/release/
cargo xtask release main                write the main npm package there, from pkg/ as last built
cargo xtask bench [NAME...]             print the benchmark table";

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    eprintln!("error: {error:#}");
    ExitCode::FAILURE
}

fn run() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let arguments: Vec<&str> = arguments.iter().map(String::as_str).collect();
    let workspace = &Workspace::find()?;
    match arguments.as_slice() {
        ["serve", options @ ..] => serve::run(workspace, options),
        ["test"] => checks::run_all(workspace),
        ["test", "--from-git"] => checks::install_from_git(workspace),
        ["dist", "--quick", names @ ..] => dist(workspace, Profile::Quick, names),
        ["dist", names @ ..] => dist(workspace, Profile::Web, names),
        ["bundle"] => bundle::write_scripts(workspace),
        ["package"] => dist(workspace, Profile::Web, &[]).and_then(|()| release::add_cli(workspace, Build::Release)),
        ["package", "--quick"] => release::add_cli(workspace, Build::Debug),
        ["release", "cli"] => release::pack_cli(workspace, Build::Release),
        ["release", "cli", "--quick"] => release::pack_cli(workspace, Build::Debug),
        ["release", "main"] => release::pack_main(workspace),
        ["bench", names @ ..] => bench(workspace, names),
        [] | ["help" | "--help" | "-h"] => {
            println!("{USAGE}");
            Ok(())
        }
        _ => bail!("unknown command\n\n{USAGE}"),
    }
}

fn dist(workspace: &Workspace, profile: Profile, names: &[&str]) -> Result<()> {
    let modules = modules::choose(workspace, profile, names)?;
    install::compiler(workspace, profile)?;
    // A first build spends long on single crates, so the other tools are installed meanwhile.
    thread::scope(|scope| {
        let installing = scope.spawn(|| install::bundlers(workspace));
        modules::compile(&modules).and(installing.join().expect("installing does not panic"))
    })?;
    modules::write(&modules)?;
    bundle::write_scripts(workspace)?;
    if names.contains(&PLAYGROUND) {
        site::write(workspace)?;
    }
    if profile == Profile::Web && names.is_empty() { bundle::write_types(workspace) } else { Ok(()) }
}

fn bench(workspace: &Workspace, names: &[&str]) -> Result<()> {
    dist(workspace, Profile::Web, &[])?;
    browsers::chromium(workspace)?;
    install::npm_packages(workspace, "bench")?;
    workspace.command("cargo").args(["build", "--release", "--package", "machvive-cli"]).run()?;
    workspace.command("node").arg("bench/run.js").args(names).run()
}
