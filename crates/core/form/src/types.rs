//! Sets of JSON types.

use serde_json::Value;

/// The types that a schema allows. `NUMBER` includes `INTEGER`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Types(u8);

impl Types {
    pub const NONE: Self = Self(0);
    pub const NULL: Self = Self(1);
    pub const BOOLEAN: Self = Self(2);
    pub const INTEGER: Self = Self(4);
    pub const NUMBER: Self = Self(4 | 8);
    pub const STRING: Self = Self(16);
    pub const ARRAY: Self = Self(32);
    pub const OBJECT: Self = Self(64);
    pub const ALL: Self = Self(127);

    const NAMED: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("null", Self::NULL),
    ];

    /// Reads the keyword `type`. What is malformed allows everything; the validator reports it.
    pub fn declared(keyword: &Value) -> Self {
        match keyword {
            Value::Array(names) => Self(names.iter().fold(0, |bits, name| bits | Self::declared(name).0)),
            name => Self::NAMED.iter().find(|(known, _)| name == known).map_or(Self::ALL, |&(_, types)| types),
        }
    }

    pub fn allows(self, value: &Value) -> bool {
        self.overlaps(match value {
            Value::Null => Self::NULL,
            Value::Bool(_) => Self::BOOLEAN,
            Value::Number(number) if number.as_f64().is_some_and(|number| number.fract() == 0.0) => Self::INTEGER,
            Value::Number(_) => Self::NUMBER.without(Self::INTEGER),
            Value::String(_) => Self::STRING,
            Value::Array(_) => Self::ARRAY,
            Value::Object(_) => Self::OBJECT,
        })
    }

    pub fn overlaps(self, other: Self) -> bool {
        self.and(other) != Self::NONE
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Each single type in the set, with its name.
    pub fn each(self) -> impl Iterator<Item = (&'static str, Self)> {
        let has_fractions = self.and(Self::NUMBER) == Self::NUMBER;
        Self::NAMED
            .into_iter()
            .filter(move |&(_, one)| self.and(one) == one && !(has_fractions && one == Self::INTEGER))
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::ALL
    }
}
