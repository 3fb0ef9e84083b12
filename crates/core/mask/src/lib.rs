//! Masks secrets, and replaces personal data in what leaves.
//!
//! A [`Masker`] puts a placeholder in place of each secret before a call is stored. It finds them by schema, by name,
//! by shape and as echoes. A [`Gate`] clears data to leave the browser or the CLI, and makes the only [`Cleared`] values.
//!
//! ```
//! use machvive_mask::{Masker, Scope};
//!
//! let (mut masker, mut call) = (Masker::new([7; 16]), Scope::default());
//! let hidden = masker.placeholder("hunter2!");
//! let params = masker.mask_json(r#"{"password":"hunter2!"}"#, &mut call);
//! assert_eq!(params, format!(r#"{{"password":"{hidden}"}}"#));
//! assert_eq!(masker.mask_text("hunter2! is wrong", &mut call), format!("{hidden} is wrong"));
//! ```

mod base64;
mod containers;
mod descriptor;
mod fingerprints;
mod gate;
mod known;
mod masker;
mod names;
mod page_text;
mod part;
mod personal;
mod placeholder;
mod randomness;
mod records;
mod runs;
mod scope;
mod sealed;
mod secrecy;
mod sent;
mod strings;
mod text;
mod typed;
mod walk;
mod words;

pub use fingerprints::Fingerprint;
pub use gate::{Cleared, Gate, GateOptions, Review, ReviewItem};
pub use machvive_model::cut::is_cut;
pub use machvive_model::query::Personal;
pub use masker::Masker;
use masker::Pass;
pub use names::is_secret_name;
pub use personal::{People, has_email, is_personal_name, is_stand_in, stand_ins};
use placeholder::placeholder;
pub use placeholder::{is_placeholder, placeholders};
pub use scope::Scope;
pub use sent::SentField;
pub use text::has_secret_shape;
pub use words::words;
