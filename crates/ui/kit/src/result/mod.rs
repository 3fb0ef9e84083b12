//! A tool's result: MCP content blocks where it has them, else text or a tree.

mod audio;
mod image;
mod svg;

use js_sys::Uint8Array;
use leptos::prelude::*;
use machvive_model::UNDEFINED;
use wasm_bindgen::prelude::*;

use crate::{Json, JsonTree, LongText};

/// More blocks than this are a list to page through, which the tree does.
const MOST_BLOCKS: usize = 50;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Uint8Array, js_name = fromBase64, catch)]
    fn from_base64(text: &str) -> Result<Uint8Array, JsValue>;
}

/// Shows what a tool returned, of any size.
#[component]
pub fn ResultView(#[prop(into)] value: Json) -> impl IntoView {
    let content = value.member("content").filter(Json::is_array);
    let blocks: Vec<_> = content.iter().flat_map(Json::members).map(|(_, block)| block).take(MOST_BLOCKS + 1).collect();
    let views = if (1..=MOST_BLOCKS).contains(&blocks.len()) {
        blocks.into_iter().map(block).chain(beside_content(&value)).collect()
    } else {
        vec![value.as_str().map_or_else(|| tree(None, value.clone()), |content| text(&content))]
    };
    view! { class = "mv", <div class="blocks">{views}</div> }
}

fn block(block: Json) -> AnyView {
    let string = |name| block.member(name).and_then(|value| Some(value.as_str()?.into_owned()));
    let bytes = string("data").and_then(|data| from_base64(&data).ok());
    let is_svg = string("mimeType").is_some_and(|media_type| media_type.to_lowercase().starts_with("image/svg"));
    match (string("type").as_deref(), string("text"), bytes) {
        (Some("text"), Some(content), _) => text(&content),
        (Some("image"), _, Some(bytes)) if is_svg => view! { class = "mv", <svg::SvgBlock bytes /> }.into_any(),
        (Some("image"), _, Some(bytes)) => view! { class = "mv", <image::ImageBlock bytes block /> }.into_any(),
        (Some("audio"), _, Some(bytes)) => view! { class = "mv", <audio::AudioBlock bytes block /> }.into_any(),
        (Some("image" | "audio"), _, None) => tree(Some("Its data is not base64"), block),
        _ => tree(None, block),
    }
}

/// The other members of a result that has `content`, such as `structuredContent`.
fn beside_content(result: &Json) -> Option<AnyView> {
    let rest = result.without(&["content", "isError"]);
    (rest.text() != "{}").then(|| tree(Some("Beside the content"), rest))
}

fn text(content: &str) -> AnyView {
    match Json::parse(content).filter(|value| value.is_object() || value.is_array()) {
        Some(value) => tree(Some("JSON in text"), value),
        None if content.is_empty() || content == UNDEFINED => tree(None, Json::string(content)),
        None => plain_text(None, content),
    }
}

fn plain_text(caption: Option<&'static str>, content: &str) -> AnyView {
    let text = content.into();
    well(caption, view! { class = "mv", <pre><LongText text /></pre> }.into_any())
}

fn tree(caption: Option<&'static str>, value: Json) -> AnyView {
    well(caption, view! { class = "mv", <JsonTree value /> }.into_any())
}

fn well(caption: Option<&str>, content: AnyView) -> AnyView {
    let caption = caption.map(|caption| view! { class = "mv", <p class="block-kind">{caption.to_owned()}</p> });
    view! { class = "mv", <div class="well">{caption} {content}</div> }.into_any()
}
