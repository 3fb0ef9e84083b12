//! A call as JavaScript to paste in a console or a test.

use machvive_form::json;
use serde_json::Value;

pub(super) fn call_as_code(tool: &str, input: &Value) -> String {
    let name = Value::from(tool);
    // In an object literal, only a computed `__proto__` is an ordinary property.
    let line = |line: &str| match line.trim_start().starts_with("\"__proto__\":") {
        true => line.replacen("\"__proto__\"", "[\"__proto__\"]", 1),
        false => line.to_owned(),
    };
    let literal = json::pretty(input).lines().map(line).collect::<Vec<_>>().join("\n");
    format!(
        "const tools = await document.modelContext.getTools();\n\
         const tool = tools.find(({{ name }}) => name === {name});\n\
         await document.modelContext.executeTool(tool, {literal});\n"
    )
}
