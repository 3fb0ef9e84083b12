//! The page's tools, as MCP tools.

use std::collections::HashSet;

use machvive_mask::Cleared;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use super::own_tools;
use crate::browser::Tool;

/// The longest name that MCP advises, less room for a number.
const STEM_BYTES: usize = 120;

/// Each tool's name in the list. Where a name is taken, by our own tools or by another frame's, it gets a number.
pub fn listed_names(tools: &[Tool]) -> Vec<String> {
    let mut taken: HashSet<String> = own_tools::list().into_iter().map(|tool| tool.name.into()).collect();
    let keeps: Vec<_> = tools.iter().map(|tool| taken.insert(tool.descriptor.name.clone())).collect();
    let name = |(tool, keeps_name): (&Tool, bool)| {
        let own = &tool.descriptor.name;
        let mut numbered = (2_u32..).map(|number| format!("{own:.STEM_BYTES$}_{number}"));
        if keeps_name { own.clone() } else { numbered.find(|name| taken.insert(name.clone())).unwrap_or_default() }
    };
    tools.iter().zip(keeps).map(name).collect()
}

pub fn to_mcp(descriptors: &Cleared<Vec<Value>>) -> Vec<model::Tool> {
    descriptors.iter().map(tool).collect()
}

fn tool(descriptor: &Value) -> model::Tool {
    let text = |member: &str| descriptor[member].as_str().unwrap_or_default().to_owned();
    let hints = &descriptor["annotations"];
    let mut annotations = ToolAnnotations::new().read_only(hints["readOnlyHint"] == true);
    annotations.destructive_hint = (hints["consequentialHint"] == true).then_some(true);
    annotations.open_world_hint = (hints["untrustedContentHint"] == true).then_some(true);
    let mut tool = model::Tool::new(text("name"), text("description"), input_schema(&descriptor["inputSchema"]));
    tool.title = Some(text("title")).filter(|title| !title.is_empty());
    tool.with_annotations(annotations)
}

/// A browser takes any schema, but a client refuses the whole list over one that is not shaped as MCP says.
fn input_schema(schema: &Value) -> JsonObject {
    let mut schema = schema.as_object().cloned().unwrap_or_default();
    schema.insert("type".into(), "object".into());
    schema.retain(|key, value| match key.as_str() {
        "properties" => value.is_object(),
        "required" => value.as_array().is_some_and(|names| names.iter().all(Value::is_string)),
        "$schema" => value.is_string(),
        _ => true,
    });
    let properties = schema.get_mut("properties").and_then(Value::as_object_mut);
    properties.into_iter().flatten().filter(|(_, it)| !it.is_object()).for_each(|(_, property)| *property = json!({}));
    schema
}
