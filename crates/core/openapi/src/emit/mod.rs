//! A plan as source files.

mod literal;

use std::collections::HashSet;

use heck::ToLowerCamelCase;
use machvive_audit::among;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{Plan, Risk, Route, Tool, document, parallel};
use literal::{literal, string, write_member};

pub(crate) const TOOLS_FOLDER: &str = "tools";
/// JavaScript's own words, and the names that our modules use.
const RESERVED: &str = "arguments await break case catch class const continue debugger default delete do else enum eval
    export extends false finally for function if implements import in instanceof interface let new null package private
    protected public return static super switch this throw true try typeof undefined var void while with yield
    defineTool inputSchema request route tools exports require module";
/// Windows has devices of these names in every folder.
const DEVICES: &str = "con prn aux nul com1 com2 com3 com4 lpt1 lpt2 lpt3";

/// The kind of app that the code is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Framework {
    Next,
    React,
    Nuxt,
    SvelteKit,
    None,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[serde(alias = "ts")]
    TypeScript,
    #[serde(alias = "js")]
    JavaScript,
}

/// How the code is to be written.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub framework: Framework,
    pub language: Language,
    /// Whether imports end in `.js`, as browsers and Node need. Next cannot find TypeScript files that way.
    pub import_extensions: bool,
}

impl Target {
    /// How an import of one of our modules ends.
    pub fn import_suffix(self) -> &'static str {
        if self.import_extensions { ".js" } else { "" }
    }
}

/// One generated file.
#[derive(Debug)]
pub struct File {
    /// From the output folder, with forward slashes.
    pub path: String,
    pub text: String,
}

/// A module for each tool, the request module, the list of enabled tools, and the registrar.
pub fn files(plan: &Plan, target: Target) -> Vec<File> {
    let extension = if target.language == Language::TypeScript { "ts" } else { "js" };
    let file = |stem: &str, text| File { path: format!("{stem}.{extension}"), text };
    let suffix = target.import_suffix();
    let registrar = match target.framework {
        Framework::Next => include_str!("templates/next.tmpl"),
        Framework::React => include_str!("templates/react.tmpl"),
        Framework::Nuxt | Framework::SvelteKit | Framework::None => include_str!("templates/module.tmpl"),
    };
    let mut files = vec![
        file("request", request_module(&plan.base_url, target.language)),
        file("register", fill(registrar, target.language, &[("EXT", suffix)])),
    ];

    let (mut imports, mut list) = (String::new(), String::new());
    let (mut identifiers, mut modules) = (HashSet::new(), Vec::new());
    let mut tools: Vec<_> = plan.tools.iter().collect();
    tools.sort_by_key(|tool| &tool.module_name);
    for tool in tools {
        let name = &tool.module_name;
        let stem = format!("{TOOLS_FOLDER}/{name}{}", if among(name, DEVICES) { "_" } else { "" });
        let identifier = identifier(name, &mut identifiers);
        if tool.is_enabled() {
            imports += &format!("import {{ {identifier} }} from \"./{stem}{suffix}\";\n");
            list += &format!("\n  {identifier},");
        }
        modules.push((stem, identifier, tool));
    }
    files.extend(parallel::in_runs(&modules, |modules| {
        modules.iter().map(|(stem, identifier, tool)| file(stem, tool_module(tool, identifier, plan, target))).collect()
    }));
    list.extend((!list.is_empty()).then_some('\n'));
    let slots = [("IMPORTS", imports.as_str()), ("TOOLS", &list)];
    files.push(file(
        "index",
        fill(include_str!("templates/index.tmpl"), target.language, &slots).trim_start().to_owned(),
    ));
    files
}

/// The module through which every tool sends its request.
pub fn request_module(base_url: &str, language: Language) -> String {
    let template = concat!(
        include_str!("templates/request/types.tmpl"),
        "\n",
        include_str!("templates/request/send.tmpl"),
        "\n",
        include_str!("templates/request/input.tmpl"),
        "\n",
        include_str!("templates/request/params.tmpl"),
        "\n",
        include_str!("templates/request/body.tmpl"),
        "\n",
        include_str!("templates/request/answer.tmpl"),
    );
    fill(template, language, &[("BASE_URL", &string(base_url))])
}

/// What a tool passes to the request module, but for its `inputSchema`.
pub fn route(tool: &Tool, plan: &Plan) -> Route {
    let mut route = tool.operation.route.clone();
    route.server.take_if(|server| plan.is_base_url_chosen || *server == plan.base_url);
    route.confirm = tool.confirmation();
    route.writes_to_default_server = tool.risk() != Risk::Read && !plan.is_base_url_chosen;
    route
}

fn tool_module(tool: &Tool, identifier: &str, plan: &Plan, target: Target) -> String {
    let mut members = String::new();
    for (key, value) in document::members(&tool.descriptor_with(Value::Null, Some(Value::Null))) {
        match key.as_str() {
            "inputSchema" => members += "  inputSchema,\n",
            "outputSchema" => tool.operation.output_schema.iter().for_each(|it| write_member(&mut members, key, it)),
            _ => write_member(&mut members, key, value),
        }
    }
    let [route, input_schema] = [&json!(route(tool, plan)), &tool.operation.input_schema].map(literal);
    let slots = [
        ("EXT", target.import_suffix()),
        ("NAME", identifier),
        ("ROUTE", &route),
        ("INPUT_SCHEMA", &input_schema),
        ("MEMBERS", members.trim_end()),
    ];
    fill(include_str!("templates/tool.tmpl"), target.language, &slots)
}

fn identifier(name: &str, taken: &mut HashSet<String>) -> String {
    let mut identifier = name.to_lower_camel_case();
    if identifier.starts_with(|first: char| first.is_ascii_digit()) {
        identifier.insert_str(0, "tool");
    }
    while among(&identifier, RESERVED) || !taken.insert(identifier.clone()) {
        identifier.push_str("Tool");
    }
    identifier
}

/// Fills a template, where `«this»` is for TypeScript alone and `‹THIS›` is a slot. What goes in is not read again.
fn fill(template: &str, language: Language, slots: &[(&str, &str)]) -> String {
    let template = template.replace("\r\n", "\n");
    let pieces = template.split(['«', '»']).enumerate();
    let source: String =
        pieces.filter(|(at, _)| at % 2 == 0 || language == Language::TypeScript).map(|(_, piece)| piece).collect();
    let value = |slot: &str| slots.iter().find(|(name, _)| *name == slot).map_or("", |&(_, value)| value);
    source.split(['‹', '›']).enumerate().map(|(at, piece)| if at % 2 == 0 { piece } else { value(piece) }).collect()
}
