//! The repository that a command runs in: its settings, and which document, app and folder are meant.

use std::cell::OnceCell;
use std::io::{IsTerminal, stderr, stdin};
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use machvive_openapi::emit::{Language, Target};
use machvive_openapi::{SETTINGS_FILE, Settings, generated_language};

use super::app::App;
use super::survey::{Survey, shown};
use crate::output::{BOLD, Plain};

/// A path, and how it came to be the one.
pub struct Choice {
    pub path: PathBuf,
    pub why: &'static str,
}

/// Where the modules go, and what kind they are.
pub struct Destination {
    pub out: PathBuf,
    pub why: &'static str,
    pub app: App,
    pub target: Target,
    /// Folders that were the output before, and that are no longer kept up to date.
    pub abandoned: Vec<String>,
}

pub struct Project {
    pub root: PathBuf,
    pub settings: Settings,
    saved: Settings,
    survey: OnceCell<Survey>,
}

impl Project {
    /// The project in the current folder.
    pub fn open() -> Result<Self> {
        let root = std::env::current_dir().context("cannot tell the current folder")?;
        let settings = Settings::load(&root)?;
        Ok(Self { root, saved: settings.clone(), settings, survey: OnceCell::new() })
    }

    pub fn survey(&self) -> &Survey {
        self.survey.get_or_init(|| Survey::of(&self.root))
    }

    pub fn shown(&self, path: &Path) -> String {
        shown(path, &self.root)
    }

    /// Writes the settings, if they have changed.
    pub fn save(&mut self) -> Result<()> {
        if self.settings != self.saved {
            self.settings.save(&self.root).with_context(|| format!("cannot write {SETTINGS_FILE}"))?;
            self.saved = self.settings.clone();
        }
        Ok(())
    }

    /// The document. One that is `given` goes into the settings, so that later commands mean the same one.
    pub fn document(&mut self, given: Option<&Path>) -> Result<Choice> {
        if let Some(path) = given {
            ensure!(!path.to_string_lossy().contains("://"), "--spec takes a local file; download the document first");
            self.settings.set_spec(self.relative(path));
            return Ok(Choice { path: self.resolve(path), why: "--spec" });
        }
        let question = Question { what: "OpenAPI document", flag: "--spec", field: "spec" };
        let choice = self.choose(&question, |settings| &mut settings.spec, |survey| &survey.documents)?;
        choice.with_context(|| format!("found no OpenAPI document in {}; name it with --spec", self.root.display()))
    }

    /// The output. A folder and a language that are given go into the settings.
    pub fn destination(&mut self, given: Option<&Path>, language: Option<Language>) -> Result<Destination> {
        let mut abandoned = Vec::new();
        if let Some(given) = given.map(|given| self.relative(given)) {
            abandoned =
                self.settings.out.replace(given.clone()).map_or_else(|| self.survey().outputs.clone(), |out| vec![out]);
            abandoned.retain(|folder| *folder != given && generated_language(&self.root.join(folder)).is_some());
        }
        let (out, why, app) = match &self.settings.out {
            Some(out) => {
                let out = self.resolve(out.as_ref());
                let app = App::around(&out, Path::new(""));
                (out, if given.is_some() { "--out" } else { "remembered" }, app)
            }
            // 0.1.0 did not remember `--out`, and a second copy would leave the first one as it was.
            None => match self.earlier_output()? {
                Some(Choice { path, .. }) => (path.clone(), "generated there before", App::around(&path, &self.root)),
                None => {
                    let Choice { path, why } = self.app()?;
                    let app = App::at(&path);
                    (app.usual_output(), why, Some(app))
                }
            },
        };
        let app = app.unwrap_or_else(|| App::at(&self.root));
        self.settings.language = language.or(self.settings.language);
        let target = app.target(self.settings.language.or_else(|| generated_language(&out)));
        Ok(Destination { out, why, app, target, abandoned })
    }

    fn earlier_output(&mut self) -> Result<Option<Choice>> {
        if self.settings.app.is_some() {
            return Ok(None);
        }
        let question = Question { what: "folder of generated tools", flag: "--out", field: "out" };
        self.choose(&question, |settings| &mut settings.out, |survey| &survey.outputs)
    }

    /// A path from the root as an absolute one, without `.` and `..`.
    fn resolve(&self, path: &Path) -> PathBuf {
        let mut resolved = PathBuf::new();
        for component in self.root.join(path).components() {
            match component {
                Component::ParentDir if !resolved.is_symlink() => drop(resolved.pop()),
                component => resolved.push(component),
            }
        }
        resolved
    }

    /// A path as the settings hold it, so that it means the same in another checkout.
    fn relative(&self, path: &Path) -> String {
        let path = self.resolve(path);
        self.shown(&pathdiff::diff_paths(&path, &self.root).unwrap_or(path))
    }

    fn app(&mut self) -> Result<Choice> {
        let question = Question { what: "web app", flag: "--out", field: "app" };
        let choice = self.choose(&question, |settings| &mut settings.app, |survey| &survey.apps)?;
        Ok(choice
            .unwrap_or_else(|| Choice { path: self.root.clone(), why: "no Next, Vite, Nuxt or SvelteKit app found" }))
    }

    fn choose(
        &mut self,
        question: &Question,
        remembered: fn(&mut Settings) -> &mut Option<String>,
        candidates: fn(&Survey) -> &Vec<String>,
    ) -> Result<Option<Choice>> {
        let (path, why) = match remembered(&mut self.settings).clone() {
            Some(path) => {
                let Question { field, .. } = question;
                ensure!(self.root.join(&path).exists(), "{path}, the {field:?} of {SETTINGS_FILE}, is not there");
                (path, "remembered")
            }
            None => match candidates(self.survey()).as_slice() {
                [] => return Ok(None),
                [only] => (only.clone(), "the only one found"),
                several => {
                    let answer = question.ask(several)?;
                    *remembered(&mut self.settings) = Some(answer.clone());
                    (answer, "your choice")
                }
            },
        };
        Ok(Some(Choice { path: self.resolve(path.as_ref()), why }))
    }
}

struct Question {
    what: &'static str,
    flag: &'static str,
    field: &'static str,
}

impl Question {
    fn ask(&self, candidates: &[String]) -> Result<String> {
        let Self { what, flag, field } = self;
        let list: String = candidates.iter().zip(1..).map(|(path, number)| format!("\n  {number}. {path}")).collect();
        if stdin().is_terminal() && stderr().is_terminal() {
            anstream::eprintln!("{BOLD}Which {what}?{BOLD:#}{}", Plain(&list));
            let mut answers = stdin().lines();
            loop {
                anstream::eprint!("Number, 1 to {}: ", candidates.len());
                let Some(answer) = answers.next().transpose()? else { break };
                let index = answer.trim().parse::<usize>().ok().and_then(|number| number.checked_sub(1));
                if let Some(chosen) = index.and_then(|index| candidates.get(index)) {
                    return Ok(chosen.clone());
                }
            }
        }
        bail!("there is more than one {what}:{list}\nChoose with {flag}, or set {field:?} in {SETTINGS_FILE}.")
    }
}
