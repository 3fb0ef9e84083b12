//! Forms driven as a user would, beside the real validator.

mod controls;
mod drafts;
mod driver;
mod limits;
mod sending;
