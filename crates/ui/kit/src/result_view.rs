//! A tool's result: MCP content blocks where it has them, else text or a tree.

use crate::{JsonTree, LongText, format, js};
use js_sys::{Array, JsString, Object, Uint8Array};
use leptos::{html, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};

/// More blocks than this are a list to page through, which the tree does.
const MOST_BLOCKS: u32 = 50;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = Uint8Array, js_name = fromBase64, catch)]
    fn from_base64(text: &JsValue) -> Result<Uint8Array, JsValue>;
}

/// Shows what a tool returned, of any size.
#[component]
pub fn ResultView(value: JsValue) -> impl IntoView {
    let content = js::get(&value, "content").dyn_into::<Array>().ok();
    let views = match content.filter(|content| (1..=MOST_BLOCKS).contains(&content.length())) {
        Some(content) => content.iter().map(block).chain(other_members(&value)).collect(),
        None if value.is_string() => vec![text(value.unchecked_into())],
        None => vec![tree(None, value)],
    };
    view! { class = "mv", <div class="blocks">{views}</div> }
}

fn block(block: JsValue) -> AnyView {
    match (js::get(&block, "type").as_string().as_deref(), js::get(&block, "text").dyn_into()) {
        (Some("text"), Ok(words)) => text(words),
        (Some("image"), _) => image(block),
        _ => tree(None, block),
    }
}

/// What stands beside `content`, such as `structuredContent`.
fn other_members(result: &JsValue) -> Option<AnyView> {
    let members = Object::entries(result.unchecked_ref::<Object>());
    let members = members.filter(&mut |member, _, _| {
        let key = member.unchecked_into::<Array>().get(0);
        key != "content" && key != "isError"
    });
    let rest = Object::from_entries(&members).ok().filter(|_| members.length() > 0)?;
    Some(tree(Some("Beside the content"), rest.into()))
}

fn well(kind: Option<&'static str>, content: AnyView) -> AnyView {
    let kind = kind.map(|kind| view! { class = "mv", <p class="block-kind">{kind}</p> });
    view! { class = "mv", <div class="well">{kind} {content}</div> }.into_any()
}

fn tree(kind: Option<&'static str>, value: JsValue) -> AnyView {
    well(kind, view! { class = "mv", <JsonTree value /> }.into_any())
}

fn text(text: JsString) -> AnyView {
    match js::parse(&text).filter(JsValue::is_object) {
        Some(value) => tree(Some("JSON in text"), value),
        None if text.length() == 0 => tree(None, text.into()),
        None => well(None, view! { class = "mv", <pre><LongText text /></pre> }.into_any()),
    }
}

/// Drawn on a canvas, since a page's policy may refuse `data:` and `blob:` images.
fn image(block: JsValue) -> AnyView {
    let canvas = NodeRef::<html::Canvas>::new();
    let caption = RwSignal::new(Some("Image".to_owned()));
    let data = js::get(&block, "data");
    canvas.on_load(move |canvas| {
        spawn_local(async move {
            caption.try_set(draw(&canvas, &data).await.ok());
        });
    });
    let drawn = Memo::new(move |_| caption.read().is_some());
    let shown = move || match drawn.get() {
        true => view! { class = "mv",
            <div class="well">
                <p class="block-kind">{caption}</p>
                <canvas class="block-image" role="img" aria-label="The image that the tool returned" node_ref=canvas />
            </div>
        }
        .into_any(),
        false => tree(Some("An image that cannot be drawn here"), block.clone()),
    };
    shown.into_any()
}

/// Returns a caption.
async fn draw(canvas: &HtmlCanvasElement, base64: &JsValue) -> Result<String, JsValue> {
    let bytes = from_base64(base64)?;
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(&bytes))?;
    let bitmap: ImageBitmap = JsFuture::from(window().create_image_bitmap_with_blob(&blob)?).await?.unchecked_into();
    canvas.set_width(bitmap.width());
    canvas.set_height(bitmap.height());
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_image_bitmap(&bitmap, 0.0, 0.0)?;
    Ok(format!("Image, {} × {}, {}", bitmap.width(), bitmap.height(), format::bytes(bytes.length() as usize)))
}
