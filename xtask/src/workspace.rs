//! Where things are, and how commands are started there.

use anyhow::{Context, Result, ensure};
use std::{
    env,
    ffi::{OsStr, OsString},
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

pub struct Workspace {
    pub root: PathBuf,
    /// Per user, so that installed tools outlive a checkout.
    pub cache: PathBuf,
    pub wasm_bindgen_version: String,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let here = env::current_dir()?;
        let root = here.ancestors().find(|folder| folder.join("xtask/Cargo.toml").is_file());
        let root = root.context("run this inside the repository")?.to_owned();
        let caches = env::var_os("XDG_CACHE_HOME").or_else(|| env::var_os("LOCALAPPDATA")).map(PathBuf::from);
        let caches = caches.or_else(|| Some(env::home_dir()?.join(".cache"))).context("there is no home folder")?;
        let lockfile = fs::read_to_string(root.join("Cargo.lock"))?;
        let version = lockfile.lines().skip_while(|line| *line != r#"name = "wasm-bindgen""#).nth(1);
        let version = version.and_then(|line| line.split('"').nth(1)).context("Cargo.lock has no wasm-bindgen")?;
        Ok(Self { root, cache: caches.join("machvive-webmcp"), wasm_bindgen_version: version.to_owned() })
    }

    pub fn target(&self) -> PathBuf {
        self.root.join(env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
    }

    pub fn package(&self) -> PathBuf {
        self.root.join(env::var_os("MACHVIVE_PKG").unwrap_or_else(|| "pkg".into()))
    }

    /// The playground, as last built.
    pub fn site(&self) -> PathBuf {
        self.root.join("dist")
    }

    pub fn wasm_bindgen_home(&self) -> PathBuf {
        self.cache.join(format!("wasm-bindgen-{}", self.wasm_bindgen_version))
    }

    /// The program that `src/bin/bindgen.rs` becomes.
    pub fn bindgen(&self) -> PathBuf {
        self.wasm_bindgen_home().join("bin/machvive-bindgen").with_extension(env::consts::EXE_EXTENSION)
    }

    /// The folders whose names would tell a user of the package who built it.
    pub fn private_folders(&self) -> Vec<PathBuf> {
        let home = |variable, default| {
            env::var_os(variable).map(PathBuf::from).or(env::home_dir().map(|home| home.join(default)))
        };
        let sysroot = self.command("rustc").args(["--print", "sysroot"]).answer().map(PathBuf::from);
        [Some(self.root.clone()), Some(self.target()), home("CARGO_HOME", ".cargo"), sysroot]
            .into_iter()
            .flatten()
            .collect()
    }

    /// What we installed comes before the user's own programs, which is why it was installed.
    fn search_path(&self) -> Vec<PathBuf> {
        let ours = ["conda/bin", "npm/node_modules/.bin"].map(|folder| self.cache.join(folder));
        let theirs = env::var_os("PATH").unwrap_or_default();
        let theirs: Vec<_> = env::split_paths(&theirs).collect();
        let ours = [self.wasm_bindgen_home().join("bin"), self.root.join("node_modules/.bin")].into_iter().chain(ours);
        // A folder that the user has put on the path keeps its place.
        ours.filter(|folder| !theirs.contains(folder)).chain(theirs.clone()).collect()
    }

    pub fn locate(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, env::join_paths(self.search_path()).ok(), &self.root).ok()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(self.locate(program).unwrap_or_else(|| program.into()));
        command.current_dir(&self.root).env("PATH", env::join_paths(self.search_path()).unwrap_or_default());
        // `cargo run` describes xtask in these; a nested cargo would take that for a change and rebuild.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text == "CARGO" || text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                command.env_remove(name);
            }
        }
        command
    }
}

pub trait Run {
    /// Fails unless the command succeeds.
    fn run(&mut self) -> Result<()>;
    /// The standard output, if the command exists and succeeds.
    fn answer(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let program = Path::new(self.get_program()).file_name().unwrap_or_default().to_owned();
        let line = [program].into_iter().chain(self.get_args().map(OsString::from)).collect::<Vec<_>>();
        let line = line.join(OsStr::new(" ")).to_string_lossy().into_owned();
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn answer(&mut self) -> Option<String> {
        let output = self.stderr(Stdio::null()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}
