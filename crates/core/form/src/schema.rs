//! A JSON Schema as a graph of nodes, with its local references resolved.

use std::collections::HashMap;
use std::ops::Index;

use machvive_schema::{References, is_marked_secret};
use serde_json::{Map, Value};

use crate::json::{self, JsonError, MAX_LEVELS};
use crate::pointer;
use crate::types::Types;

pub(crate) type NodeId = usize;

/// A parsed schema. Keywords that are malformed or lead nowhere are skipped; the validator reports them.
#[derive(Debug)]
pub struct Schema {
    nodes: Vec<Node>,
}

/// One subschema.
#[derive(Debug, Default)]
pub struct Node {
    /// Where it is in the document; `None` for a node made up to stand for a keyword.
    pub pointer: Option<String>,
    pub types: Types,
    pub is_secret: bool,
    /// Those that hold no subschema.
    pub keywords: Map<String, Value>,
    pub properties: Vec<(String, NodeId)>,
    pub required: Vec<String>,
    pub patterns: Vec<(String, NodeId)>,
    pub additional: Option<NodeId>,
    pub prefix: Vec<NodeId>,
    pub items: Option<NodeId>,
    /// What also applies: `$ref`, `allOf`, and a made-up node for each of `oneOf` and `anyOf`.
    pub also: Vec<NodeId>,
    pub branches: Vec<NodeId>,
    pub conditions: Vec<Condition>,
}

/// `if`, or one entry of the `dependent…` keywords.
#[derive(Debug)]
pub struct Condition {
    pub test: Test,
    pub then: Option<NodeId>,
    pub otherwise: Option<NodeId>,
}

#[derive(Debug)]
pub enum Test {
    /// The object fits the subschema at this pointer.
    Fits(String),
    /// The object has this property.
    Has(String),
}

impl Schema {
    pub(crate) const ROOT: NodeId = 0;

    /// Reads a schema's JSON text.
    pub fn parse(text: &str) -> Result<Self, JsonError> {
        let document = json::parse_schema(text)?;
        let references = References::new(&document);
        let mut reader = Reader { references, nodes: Vec::new(), known: HashMap::new(), pending: Vec::new() };
        reader.node(String::new(), &document, 0);
        // A work list, so that a long chain of references cannot overflow the stack.
        while let Some((id, source, level)) = reader.pending.pop() {
            if level > MAX_LEVELS {
                return Err(JsonError::TooDeep);
            }
            reader.read(id, source, level);
        }
        Ok(Self { nodes: reader.nodes })
    }

    /// The schema of input that can only be written as JSON.
    pub fn unknown() -> Self {
        let keywords = Map::from_iter([("default".to_owned(), Map::new().into())]);
        Self { nodes: vec![Node { types: Types::NONE, keywords, ..Node::default() }] }
    }
}

impl Index<NodeId> for Schema {
    type Output = Node;

    fn index(&self, id: NodeId) -> &Node {
        &self.nodes[id]
    }
}

struct Reader<'a> {
    references: References<'a>,
    nodes: Vec<Node>,
    known: HashMap<String, NodeId>,
    pending: Vec<(NodeId, &'a Value, usize)>,
}

impl<'a> Reader<'a> {
    fn node(&mut self, pointer: String, source: &'a Value, level: usize) -> NodeId {
        if let Some(&id) = self.known.get(&pointer) {
            return id;
        }
        let id = self.add(Node { pointer: Some(pointer.clone()), ..Node::default() });
        self.known.insert(pointer, id);
        self.pending.push((id, source, level));
        id
    }

    fn add(&mut self, node: Node) -> NodeId {
        self.nodes.push(node);
        self.nodes.len() - 1
    }

    fn list(&mut self, at: &str, sources: &'a [Value], level: usize) -> Vec<NodeId> {
        let numbered = sources.iter().enumerate();
        numbered.map(|(index, source)| self.node(format!("{at}/{index}"), source, level)).collect()
    }

    fn map(&mut self, at: &str, sources: &'a Map<String, Value>, level: usize) -> Vec<(String, NodeId)> {
        sources.iter().map(|(name, source)| (name.clone(), self.node(pointer::join(at, name), source, level))).collect()
    }

    fn read(&mut self, id: NodeId, source: &'a Value, level: usize) {
        let mut node = std::mem::take(&mut self.nodes[id]);
        let here = node.pointer.clone().unwrap_or_default();
        node.is_secret = is_marked_secret(source);
        if source == false {
            node.types = Types::NONE;
        }
        for (keyword, value) in source.as_object().into_iter().flatten() {
            let at = || pointer::join(&here, keyword);
            match (keyword.as_str(), value) {
                ("type", _) => node.types = Types::declared(value),
                ("required", Value::Array(names)) => node.required = strings(names),
                ("properties", Value::Object(map)) => node.properties = self.map(&at(), map, level + 1),
                ("patternProperties", Value::Object(map)) => node.patterns = self.map(&at(), map, level + 1),
                ("additionalProperties", _) => node.additional = Some(self.node(at(), value, level + 1)),
                ("prefixItems" | "items", Value::Array(list)) => node.prefix = self.list(&at(), list, level + 1),
                ("items", _) => node.items = Some(self.node(at(), value, level + 1)),
                ("additionalItems", _) if source["items"].is_array() => {
                    node.items = Some(self.node(at(), value, level + 1));
                }
                ("$ref", Value::String(reference)) => {
                    let target = self.references.resolve(&here, reference);
                    node.also.extend(target.map(|(pointer, source)| self.node(pointer, source, 0)));
                }
                ("allOf", Value::Array(list)) => node.also.extend(self.list(&at(), list, level)),
                ("oneOf" | "anyOf", Value::Array(list)) => {
                    let branches = self.list(&at(), list, level);
                    node.also.push(self.add(Node { branches, ..Node::default() }));
                }
                ("if", _) => {
                    let [then, otherwise] = ["then", "else"]
                        .map(|side| source.get(side).map(|value| self.node(pointer::join(&here, side), value, level)));
                    node.conditions.push(Condition { test: Test::Fits(at()), then, otherwise });
                }
                ("dependencies" | "dependentRequired" | "dependentSchemas", Value::Object(map)) => {
                    for (name, dependent) in map {
                        let then = match dependent {
                            Value::Array(names) => self.add(Node { required: strings(names), ..Node::default() }),
                            schema => self.node(pointer::join(&at(), name), schema, level),
                        };
                        let test = Test::Has(name.clone());
                        node.conditions.push(Condition { test, then: Some(then), otherwise: None });
                    }
                }
                ("$defs" | "definitions" | "then" | "else", _) => {}
                _ => drop(node.keywords.insert(keyword.clone(), value.clone())),
            }
        }
        self.nodes[id] = node;
    }
}

fn strings(values: &[Value]) -> Vec<String> {
    values.iter().filter_map(Value::as_str).map(str::to_owned).collect()
}
