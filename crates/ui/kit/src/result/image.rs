use js_sys::{Array, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, CanvasRenderingContext2d, HtmlCanvasElement, ImageBitmap};

use super::{tree, well};
use crate::{Json, format};

/// A bitmap. It is drawn on a canvas, since a page's policy may refuse `data:` and `blob:` images.
#[component]
pub(super) fn ImageBlock(bytes: Uint8Array, block: Json) -> impl IntoView {
    let size = format::bytes(bytes.length() as usize);
    let decoded = RwSignal::new_local(None);
    spawn_local(async move { _ = decoded.try_set(Some(decode(&bytes).await)) });
    move || match decoded.get() {
        None => well(Some("Image"), ().into_any()),
        Some(Err(_)) => tree(Some("An image that cannot be drawn here"), block.clone()),
        Some(Ok(bitmap)) => {
            let caption = format!("Image, {} × {}, {size}", bitmap.width(), bitmap.height());
            let canvas = NodeRef::new();
            canvas.on_load(move |canvas| _ = draw(&canvas, &bitmap));
            let label = "The image that the tool returned";
            well(
                Some(&caption),
                view! { class = "mv", <canvas class="block-image" role="img" aria-label=label node_ref=canvas /> }
                    .into_any(),
            )
        }
    }
}

async fn decode(bytes: &Uint8Array) -> Result<ImageBitmap, JsValue> {
    let blob = Blob::new_with_u8_array_sequence(&Array::of1(bytes))?;
    Ok(JsFuture::from(window().create_image_bitmap_with_blob(&blob)?).await?.unchecked_into())
}

fn draw(canvas: &HtmlCanvasElement, bitmap: &ImageBitmap) -> Result<(), JsValue> {
    canvas.set_width(bitmap.width());
    canvas.set_height(bitmap.height());
    let context: CanvasRenderingContext2d = canvas.get_context("2d")?.ok_or(JsValue::NULL)?.unchecked_into();
    context.draw_image_with_image_bitmap(bitmap, 0.0, 0.0)
}
