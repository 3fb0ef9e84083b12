//! The parts of a recording that can hold the page's data.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Part {
    Params,
    Result,
    Error,
    Note,
    PageAddress,
    Entry,
    Effects,
    IgnoredPaths,
    FlowName,
    TypedValue,
    TypedAddress,
    Element,
    Dialog,
    Request,
    RequestBody,
    ResponseBody,
    Console,
    NextPage,
    PageText,
    ToolDescriptor,
    #[default]
    Text,
}

impl Part {
    /// As a review names it.
    pub fn in_words(self) -> &'static str {
        match self {
            Self::Params => "params",
            Self::Result => "result",
            Self::Error => "error",
            Self::Note => "note",
            Self::PageAddress => "page address",
            Self::Entry => "entry",
            Self::Effects => "effects",
            Self::IgnoredPaths => "ignored paths",
            Self::FlowName => "flow name",
            Self::TypedValue => "typed value",
            Self::TypedAddress => "typed address",
            Self::Element => "element",
            Self::Dialog => "dialog",
            Self::Request => "request",
            Self::RequestBody => "request body",
            Self::ResponseBody => "response body",
            Self::Console => "console",
            Self::NextPage => "next page",
            Self::PageText => "page text",
            Self::ToolDescriptor => "tool descriptor",
            Self::Text => "text",
        }
    }
}
