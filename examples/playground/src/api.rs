//! The shop's API: the files in `site/api/`, so that any web server can stand in for a backend.

use crate::bug;
use gloo_net::http::Request;
use serde::{Deserialize, de::DeserializeOwned};
use std::collections::HashMap;

#[derive(Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Delivery {
    pub carrier: String,
    pub working_days: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Coupon {
    pub percent_off: u32,
}

pub async fn delivery() -> Result<Delivery, String> {
    get(if bug::is_on() { "deliveries" } else { "delivery" }).await
}

pub async fn coupon(code: &str) -> Result<Coupon, String> {
    get(&format!("coupons/{}", js_sys::encode_uri_component(code))).await
}

/// How many of each plant the greenhouse has, by its id.
pub async fn stock() -> Result<HashMap<String, u32>, String> {
    get("stock").await
}

async fn get<T: DeserializeOwned>(resource: &str) -> Result<T, String> {
    let text = fetch_text(&format!("api/{resource}.json")).await?;
    serde_json::from_str(&text).map_err(|error| error.to_string())
}

/// The body of a successful answer.
pub async fn fetch_text(path: &str) -> Result<String, String> {
    let response = Request::get(path).send().await.map_err(|error| error.to_string())?;
    if !response.ok() {
        return Err(format!("the server answered with status {}", response.status()));
    }
    response.text().await.map_err(|error| error.to_string())
}
