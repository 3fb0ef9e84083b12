//! The repository that a command runs in: its settings, and which document and app are meant.

use std::cell::OnceCell;
use std::io::{IsTerminal, stderr, stdin};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use machvive_openapi::{SETTINGS_FILE, Settings};

use super::survey::{Survey, shown};
use crate::output::{BOLD, Plain};

/// A path, and how it came to be the one.
pub struct Choice {
    pub path: PathBuf,
    pub why: &'static str,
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
    pub fn save(&self) -> Result<()> {
        if self.settings != self.saved {
            self.settings.save(&self.root).with_context(|| format!("cannot write {SETTINGS_FILE}"))?;
        }
        Ok(())
    }

    pub fn document(&mut self, given: Option<&Path>) -> Result<Choice> {
        if let Some(path) = given {
            ensure!(!path.to_string_lossy().contains("://"), "--spec takes a local file; download the document first");
            return Ok(Choice { path: self.root.join(path), why: "--spec" });
        }
        let question = Question { what: "OpenAPI document", flag: "--spec", field: "spec" };
        let choice = self.choose(&question, |settings| &mut settings.spec, |survey| &survey.documents)?;
        choice.with_context(|| format!("found no OpenAPI document in {}; name it with --spec", self.root.display()))
    }

    pub fn app(&mut self) -> Result<Choice> {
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
        Ok(Some(Choice { path: self.root.join(path).components().collect(), why }))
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
