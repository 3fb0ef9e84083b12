//! JSON Schema validation whose errors name a field, in plain words.
//!
//! ```
//! use machvive_schema::CompiledSchema;
//!
//! let schema = CompiledSchema::new(r#"{"properties": {"volume": {"maximum": 11}}}"#)?;
//! let broken = schema.check(&serde_json::json!({"volume": 12}));
//! assert_eq!((&*broken[0].pointer, &*broken[0].message), ("/volume", "Must be at most 11."));
//! # Ok::<(), machvive_schema::SchemaError>(())
//! ```

mod compiled;
pub mod json;
mod judge;
mod pattern;
mod references;
mod secret_marks;
mod wording;

pub use compiled::{CompiledSchema, SchemaError, fits_format, matches_pattern, sample_pattern};
pub use judge::{Judge, NoJudge, Violation};
pub use references::{References, for_each_subschema};
pub use secret_marks::{SecretMarks, is_marked_secret};
