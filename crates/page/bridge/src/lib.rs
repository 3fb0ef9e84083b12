//! The typed seams between our wasm modules, and between them and the page. Each interface is bound here once.

pub mod hub;
pub mod js;
pub mod replayer;
pub mod validator;
