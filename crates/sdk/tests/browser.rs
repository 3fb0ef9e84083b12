//! The SDK against Chromium's own WebMCP.
#![cfg(target_arch = "wasm32")]

use gloo_timers::future::TimeoutFuture;
use js_sys::{Function, Promise};
use leptos::prelude::*;
use machvive_sdk::{NoInput, RegisterError, Tool, use_tool_when};
use schemars::JsonSchema;
use serde::Deserialize;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use wasm_bindgen_test::*;

wasm_bindgen_test_configure!(run_in_browser);

#[derive(Deserialize, JsonSchema)]
struct Halve {
    /// An even number.
    number: u32,
}

fn halve(name: &str) -> Tool {
    Tool::new("math.halve", name, "Halves a number.", |Halve { number }| async move {
        if number % 2 == 0 { Ok([number / 2]) } else { Err("That number is odd.") }
    })
}

/// Evaluates `expression` with `tool` as the listed tool of that name.
async fn with_tool(name: &str, expression: &str) -> JsValue {
    let body = format!(
        "const context = document.modelContext;
        return context.getTools().then((tools) => tools.find((tool) => tool.name === name)).then((tool) => {expression})"
    );
    let promise = Function::new_with_args("name", &body).call1(&JsValue::NULL, &name.into()).unwrap();
    JsFuture::from(promise.unchecked_into::<Promise>()).await.unwrap()
}

async fn is_listed(name: &str) -> bool {
    TimeoutFuture::new(0).await;
    with_tool(name, "tool").await.is_object()
}

#[wasm_bindgen_test]
async fn an_agent_sees_the_schema_and_gets_the_result() {
    let registration = halve("halve").read_only().register().unwrap();
    registration.accepted().await.unwrap();
    assert_eq!(with_tool("halve", "tool.inputSchema.properties.number.description").await, "An even number.");
    assert_eq!(with_tool("halve", "tool.annotations.readOnlyHint").await, true);
    let result = with_tool("halve", "context.executeTool(tool, {number: 6})").await;
    assert_eq!(result, r#"{"content":[{"type":"text","text":"[3]"}]}"#);
    for input in ["{number: 7}", "{number: '6'}"] {
        let call = format!("context.executeTool(tool, {input}).catch((error) => error.name)");
        assert_eq!(with_tool("halve", &call).await, "UnknownError");
    }
    drop(registration);
    assert!(!is_listed("halve").await);
}

#[wasm_bindgen_test]
async fn a_result_that_has_a_schema_is_not_wrapped() {
    let tool = halve("typed").output_schema::<[u32; 1]>();
    assert_eq!(tool.descriptor().output_schema.as_ref().unwrap()["items"]["type"], "integer");
    let registration = tool.register().unwrap();
    registration.accepted().await.unwrap();
    assert_eq!(with_tool("typed", "context.executeTool(tool, {number: 6})").await, "[3]");
}

#[wasm_bindgen_test]
async fn a_duplicate_name_is_refused() {
    let _first = halve("twice").register().unwrap();
    let second = Tool::new("other.tool", "twice", "Another.", |NoInput {}| async { Ok::<_, &str>(()) }).register();
    assert!(matches!(second.unwrap().accepted().await, Err(RegisterError::Refused(_))));
}

#[wasm_bindgen_test]
async fn the_hook_follows_its_condition_and_its_owner() {
    _ = any_spawner::Executor::init_wasm_bindgen();
    let (owner, wanted) = (Owner::new(), ArcRwSignal::new(false));
    let condition = wanted.clone();
    owner.with(|| use_tool_when(move || condition.get(), halve("hooked")));
    assert!(!is_listed("hooked").await);
    for now in [true, false, true] {
        wanted.set(now);
        assert_eq!(is_listed("hooked").await, now);
    }
    owner.cleanup();
    assert!(!is_listed("hooked").await);
}
