//! The typed seams between our wasm modules, and between them and the page. Each interface is bound here once.

pub mod call_log;
pub mod data;
pub mod describe;
pub mod hub;
pub mod js;
mod names;
pub mod page_storage;
pub mod probe;
pub mod replayer;
pub mod text;
pub mod thrown;
pub mod validator;
pub mod web_storage;
