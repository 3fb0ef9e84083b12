//! WebMCP tool names, descriptors and results.

mod descriptor;
mod name;
mod result;

pub use descriptor::{Annotations, Descriptor};
pub use name::{MAX_NAME_LENGTH, NameError, ToolName, is_name_char};
pub use result::to_tool_result;
