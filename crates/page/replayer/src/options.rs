//! The contract's `ReplayOptions`.

use std::time::Duration;

use js_sys::{Array, Object};
use machvive_bridge::js::get;
use wasm_bindgen::prelude::*;

/// In milliseconds.
#[derive(Clone, Copy)]
pub struct Limits {
    pub wait: u32,
    pub timeout: u32,
}

impl Limits {
    pub fn wait(self) -> Duration {
        Duration::from_millis(self.wait.into())
    }

    pub fn timeout(self) -> Duration {
        Duration::from_millis(self.timeout.into())
    }
}

pub struct Options {
    pub limits: Limits,
    pub ignore: Vec<String>,
    pub secrets: Vec<(String, String)>,
}

impl Options {
    pub fn read(options: &JsValue) -> Result<Self, JsError> {
        let refuse = |name: &str, what: &str| JsError::new(&format!("The replay option {name} must be {what}."));
        let milliseconds = |name: &str, default: u32| match get(options, name) {
            absent if absent.is_undefined() => Ok(default),
            given => {
                let number = given.as_f64().filter(|ms| (0.0..=864e5).contains(ms));
                number.map(|ms| ms as u32).ok_or_else(|| refuse(name, "a number of milliseconds, up to a day"))
            }
        };
        let (ignore, secrets) = (get(options, "ignore"), get(options, "secrets"));
        let ignore = Array::of1(&ignore)
            .flat(1)
            .iter()
            .filter(|item| !item.is_undefined())
            .map(|item| item.as_string())
            .collect::<Option<_>>();
        let entries = if secrets.is_object() { Object::entries(secrets.unchecked_ref()) } else { Array::new() };
        let secret = |entry: JsValue| Some((get(&entry, "0").as_string()?, get(&entry, "1").as_string()?));
        Ok(Self {
            limits: Limits { wait: milliseconds("waitMs", 5_000)?, timeout: milliseconds("timeoutMs", 30_000)? },
            ignore: ignore.ok_or_else(|| refuse("ignore", "a list of pointers"))?,
            secrets: entries
                .iter()
                .map(secret)
                .collect::<Option<_>>()
                .ok_or_else(|| refuse("secrets", "an object of strings"))?,
        })
    }
}
