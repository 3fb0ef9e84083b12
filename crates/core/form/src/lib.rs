//! From a JSON Schema to a tree of fields, and from the fields to a JSON value.
//!
//! ```
//! use machvive_form::{Edit, Form, NoJudge, Schema};
//!
//! let schema = Schema::parse(r#"{"properties": {"chairs": {"type": "integer"}, "note": {"type": "string"}}}"#)?;
//! let mut form = Form::new(schema, &NoJudge);
//! let chairs = form.review(&NoJudge).fields.iter().find(|field| field.pointer == "/chairs").unwrap().id;
//! form.edit(chairs, Edit::Input("3".into()), &NoJudge);
//! assert_eq!(form.review(&NoJudge).value, serde_json::json!({"chairs": 3}));
//! # Ok::<(), machvive_form::json::JsonError>(())
//! ```

mod about;
mod build;
mod draft;
mod edit;
mod example;
mod field;
mod form;
mod number;
mod review;
mod samples;
mod schema;
mod settle;
mod shape;
mod spec;
mod types;
mod view;

pub use about::About;
pub use build::{MAX_FIELDS, MAX_ROWS};
pub use draft::{Draft, Outline};
pub use edit::Edit;
pub use field::FieldId;
pub use form::{Form, Source};
pub use machvive_model::pointer;
pub use machvive_schema::{Judge, NoJudge, Violation, json};
pub use review::{Problem, Review};
pub use schema::Schema;
pub use shape::Choice;
pub use view::{FieldView, Presence, Role, Widget};
