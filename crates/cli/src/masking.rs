//! The gate through which all that the CLI prints or writes about a page passes.

use anyhow::{Context, Result};
use machvive_mask::{Cleared, Gate, GateOptions, Masker};
use machvive_model::Recording;
use machvive_model::query::Personal;
use serde_json::Value;

#[derive(clap::Args, Clone, Copy, Default)]
pub struct PersonalOption {
    /// Keep names, addresses and other personal data, in place of stand-ins
    #[arg(long)]
    pub keep_personal: bool,
}

impl PersonalOption {
    pub fn gate(self, masker: &Masker) -> Gate {
        let personal = if self.keep_personal { Personal::Keep } else { Personal::Replace };
        masker.gate(GateOptions { personal, ..GateOptions::default() })
    }
}

/// Maskers with one key give a secret the same placeholder. Threads share this, since they cannot share a masker.
#[derive(Clone, Copy)]
pub struct MaskKey([u8; 16]);

impl MaskKey {
    /// A key that nobody else has.
    pub fn random() -> Result<Self> {
        let mut key = [0; 16];
        getrandom::fill(&mut key).ok().context("the system gives no random numbers")?;
        Ok(Self(key))
    }

    pub fn masker(self) -> Masker {
        Masker::new(self.0)
    }
}

/// A gate with the default settings.
pub fn new_gate() -> Result<Gate> {
    Ok(PersonalOption::default().gate(&MaskKey::random()?.masker()))
}

/// Clears tool descriptors as a recording's are cleared: a schema's property named `password` is no secret.
pub fn clear_descriptors(gate: &mut Gate, tools: Vec<Value>) -> Cleared<Vec<Value>> {
    let descriptors = tools.into_iter().enumerate().map(|(index, tool)| (index.to_string(), tool)).collect();
    let cleared = gate.recording(Recording { descriptors, ..Recording::default() });
    cleared.map(|recording| recording.descriptors.into_values().collect())
}
