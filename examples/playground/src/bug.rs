//! The switch of the planted bug, which is in [`crate::api::delivery`].
//!
//! It is kept in the address, so that `machvive replay --url` can set it too.

use leptos::prelude::window;
use wasm_bindgen::JsValue;
use web_sys::Url;

const PARAM: &str = "bug";

pub fn is_on() -> bool {
    address().is_ok_and(|address| address.search_params().get(PARAM).as_deref() == Some("on"))
}

pub fn switch(on: bool) -> Result<(), JsValue> {
    let address = address()?;
    if on {
        address.search_params().set(PARAM, "on");
    } else {
        address.search_params().delete(PARAM);
    }
    window().history()?.replace_state_with_url(&JsValue::NULL, "", Some(&address.href()))
}

fn address() -> Result<Url, JsValue> {
    Url::new(&window().location().href()?)
}
