use std::{fmt, str::FromStr};

/// The longest name that a browser accepts.
pub const MAX_NAME_LENGTH: usize = 128;

/// A name that `registerTool` accepts.
///
/// ```
/// use machvive_model::ToolName;
///
/// assert!("cart.add-item".parse::<ToolName>().is_ok());
/// assert!("add item".parse::<ToolName>().is_err());
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ToolName(String);

/// Why a text is no tool name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NameError {
    #[error("a tool's name may hold only A-Z, a-z, 0-9, \"_\", \".\" and \"-\", not {found:?}")]
    Character { found: char },
    #[error("a tool's name has 1 to {MAX_NAME_LENGTH} characters, not {length}")]
    Length { length: usize },
}

/// Whether a tool's name may hold this character.
pub fn is_name_char(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '.' | '-')
}

impl FromStr for ToolName {
    type Err = NameError;

    fn from_str(raw: &str) -> Result<Self, NameError> {
        match (raw.chars().find(|&character| !is_name_char(character)), raw.len()) {
            (Some(found), _) => Err(NameError::Character { found }),
            (None, 1..=MAX_NAME_LENGTH) => Ok(Self(raw.to_owned())),
            (None, length) => Err(NameError::Length { length }),
        }
    }
}

impl fmt::Display for ToolName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn refusals_name_their_cause() {
        assert_eq!("".parse::<ToolName>(), Err(NameError::Length { length: 0 }));
        assert_eq!("a".repeat(129).parse::<ToolName>(), Err(NameError::Length { length: 129 }));
        assert_eq!("café".parse::<ToolName>(), Err(NameError::Character { found: 'é' }));
        assert!("a".repeat(128).parse::<ToolName>().is_ok());
    }
}
