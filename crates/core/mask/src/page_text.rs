//! Finds the secrets whose clue is in another run of the page's text, as in `Your password is <b>X</b>`.

use crate::randomness::is_mixed;
use crate::secrecy::{Grade, Secrecy, is_digits};
use crate::{Masker, Scope, placeholder};

/// A longer run is no label.
pub(crate) const MAX_LABEL_BYTES: usize = 40;

impl Masker {
    /// `runs` are in the page's order, and each has been masked alone.
    pub(crate) fn mask_across_runs(&mut self, runs: &mut [String], scope: &mut Scope) {
        for at in 1..runs.len() {
            // `<b>Password</b>: <code>X</code>` has a run for its colon.
            let first = at - 1 - usize::from(at > 1 && runs[at - 1].len() == 1);
            let (before, after) = runs.split_at_mut(at);
            let run = &mut after[0];
            // A form's labels follow one another, so a plain word counts only where a sentence leads up to it.
            if starts_with_value(run) || before[at - 1].ends_with(" is") {
                let lead = before[first..].join(" ").replace(" :", ":") + " ";
                let masked = self.mask_text(&[&lead, run.as_str()].concat(), scope);
                masked.strip_prefix(&lead).inspect(|masked| (*masked).clone_into(run));
            } else if run.starts_with("is ") && starts_with_value(&before[at - 1]) {
                let tail = [" ", run.as_str()].concat();
                let masked = self.mask_text(&[before[at - 1].as_str(), &tail].concat(), scope);
                masked.strip_suffix(&tail).inspect(|masked| (*masked).clone_into(&mut before[at - 1]));
            }
        }
        self.mask_password_column(runs, scope);
    }

    /// A table's cells come long after their heading.
    fn mask_password_column(&mut self, runs: &mut [String], scope: &mut Scope) {
        let Some(last) = runs.iter().rposition(|run| looks_like_password(run)) else { return };
        let is_heading = |run: &String| run.len() <= MAX_LABEL_BYTES && self.names.get(run).secrecy >= Secrecy::Always;
        let Some(heading) = runs[..last].iter().position(is_heading) else { return };
        for run in runs[heading..].iter_mut().filter(|run| looks_like_password(run)) {
            *run = placeholder(self.note(run, Grade::Likely, scope));
        }
    }
}

fn starts_with_value(run: &str) -> bool {
    let word = run.split(' ').next().unwrap_or_default();
    word.len() >= 3 && (is_digits(word) || word.len() >= 6 && is_mixed(word))
}

/// One word with small letters and digits, and with capitals or symbols.
fn looks_like_password(run: &str) -> bool {
    let has = |test: fn(&u8) -> bool| run.as_bytes().iter().any(test);
    (8..=128).contains(&run.len())
        && !has(|byte| b" @/[".contains(byte))
        && has(u8::is_ascii_digit)
        && has(u8::is_ascii_lowercase)
        && has(|byte| byte.is_ascii_uppercase() || b"!#$%^&*".contains(byte))
}
