//! Writes the files of `js/generated/`. Each crate whose types cross into JavaScript keeps its file current in a test.

use std::fmt::{self, Write};

use serde::Serialize;
use ts_rs::{Config, TS};

/// A TypeScript module of generated types and constants.
///
/// ```
/// use machvive_model::{Caller, Declarations};
///
/// let module = Declarations::default().with::<Caller>().constant("STORE", "calls").to_string();
/// assert!(module.contains(r#"export type Caller = "inspector" | "replay" | "script" | "agent";"#));
/// assert!(module.contains(r#"export const STORE = "calls";"#));
/// ```
#[derive(Default)]
pub struct Declarations(String);

impl Declarations {
    /// Imports types from a sibling file, such as `model`.
    pub fn import(mut self, names: &[&str], from: &str) -> Self {
        _ = writeln!(self.0, "import type {{ {} }} from './{from}.js';", names.join(", "));
        self
    }

    /// Declares a type, with its documentation.
    pub fn with<T: TS>(mut self) -> Self {
        let config = Config::new().with_large_int("number");
        _ = writeln!(self.0, "\n{}export {}", T::docs().unwrap_or_default(), T::decl(&config));
        self
    }

    /// Declares a constant.
    pub fn constant(mut self, name: &str, value: impl Serialize) -> Self {
        _ = writeln!(self.0, "\nexport const {name} = {};", serde_json::json!(value));
        self
    }
}

impl fmt::Display for Declarations {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            out,
            "// Generated from the Rust types. To write it again: UPDATE_EXPECT=1 cargo test generated\n{}",
            self.0
        )
    }
}
