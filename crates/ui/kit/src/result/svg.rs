//! Draws an SVG image by building its elements. A page's policy may refuse `data:` and `blob:` images and `DOMParser`,
//! and a canvas cannot decode SVG. Only what draws is built: nothing that runs a script or makes a request.

use js_sys::{Array, Uint8Array};
use leptos::prelude::*;
use quick_xml::{
    Reader, XmlVersion, escape,
    events::{BytesStart, Event},
};
use wasm_bindgen::prelude::*;
use web_sys::{CssStyleSheet, Element, HtmlElement, ShadowRootInit, ShadowRootMode};

use super::{plain_text, well};
use crate::format;

const NAMESPACE: &str = "http://www.w3.org/2000/svg";
const MOST_ELEMENTS: u32 = 20_000;
const MOST_LEVELS: usize = 64;
const DRAWING_ELEMENTS: &str = "svg g defs symbol use switch title desc path rect circle ellipse line polyline polygon \
    text tspan textPath linearGradient radialGradient stop pattern marker clipPath mask filter feBlend feColorMatrix \
    feComposite feDropShadow feFlood feGaussianBlur feMerge feMergeNode feOffset";
/// The image shrinks to fit, and takes neither the colour nor the font of the panel.
const FRAME_STYLES: &str = ":host > svg { display: block; max-width: 100%; max-height: 320px; \
    height: auto; color: #000; font: 16px serif }";

#[component]
pub(super) fn SvgBlock(bytes: Uint8Array) -> impl IntoView {
    let source = String::from_utf8_lossy(&bytes.to_vec()).into_owned();
    let Some(drawing) = Drawing::read(&source) else {
        return plain_text(Some("An SVG image that is malformed, or too large to draw here"), &source);
    };
    let left_out = if drawing.is_whole { "" } else { ", without its scripts, animation and outside files" };
    let caption = format!("SVG image, {}{left_out}", format::bytes(source.len()));
    let host = NodeRef::<leptos::html::Div>::new();
    host.on_load(move |host| _ = drawing.show_in(&host));
    let label = "The image that the tool returned";
    let image =
        view! { class = "mv", <div class="block-image svg" role="img" aria-label=label><div node_ref=host /></div> };
    well(Some(&caption), image.into_any())
}

struct Drawing {
    root: Element,
    styles: String,
    /// Nothing that could show was left out.
    is_whole: bool,
}

impl Drawing {
    fn read(source: &str) -> Option<Self> {
        let mut reader = Reader::from_str(source);
        reader.config_mut().expand_empty_elements = true;
        let holder = document().create_element("div").ok()?;
        let mut drawing = Self { root: holder.clone(), styles: String::new(), is_whole: true };
        let (mut open, mut elements) = (vec![holder.clone()], 0);
        while open.len() <= MOST_LEVELS && elements <= MOST_ELEMENTS {
            let parent = open.last()?.clone();
            match reader.read_event().ok()? {
                Event::Start(tag) => {
                    elements += 1;
                    match drawing.element(&tag) {
                        Some(element) => open.push(parent.append_child(&element).ok()?.unchecked_into()),
                        None => drawing.leave_out(&tag, &reader.read_text(tag.name()).ok()?.into_inner()),
                    }
                }
                Event::End(_) => _ = open.pop(),
                Event::Text(text) => parent.append_with_str_1(&text.into_inner()).ok()?,
                Event::CData(text) => parent.append_with_str_1(&text.into_inner()).ok()?,
                Event::GeneralRef(name) => {
                    parent.append_with_str_1(&unescaped(&format!("&{};", name.into_inner()))).ok()?
                }
                Event::Eof if open.len() == 1 => {
                    drawing.root = holder.first_element_child().filter(|root| root.local_name() == "svg")?;
                    return drawing.copies_fit(MOST_ELEMENTS - elements).then_some(drawing);
                }
                Event::Eof => break,
                _ => {}
            }
        }
        None
    }

    fn element(&mut self, tag: &BytesStart) -> Option<Element> {
        // A link's content still shows.
        let name = Some(tag.local_name().into_inner()).map(|name| if name == "a" { "g" } else { name });
        let name = name.filter(|name| DRAWING_ELEMENTS.split(' ').any(|known| known == *name))?;
        let element = document().create_element_ns(Some(NAMESPACE), name).ok()?;
        for attribute in tag.attributes().flatten().filter(|attribute| attribute.key.as_namespace_binding().is_none()) {
            let name = attribute.key.local_name().into_inner();
            let value = attribute.normalized_value(XmlVersion::Implicit1_0).unwrap_or_default();
            if !is_passive(name, &value) {
                self.is_whole = false;
            } else if name == "style" {
                // A page's policy may refuse the attribute, but not this.
                element.unchecked_ref::<HtmlElement>().style().set_css_text(&value);
            } else {
                _ = element.set_attribute(name, &value);
            }
        }
        Some(element)
    }

    /// Notes an element that is not built. A style sheet is kept for the shadow root.
    fn leave_out(&mut self, tag: &BytesStart, content: &str) {
        let content = unescaped(content).replace("<![CDATA[", "").replace("]]>", "");
        match tag.name().into_inner() {
            "style" if names_no_file(&content) => self.styles += &(content + "\n"),
            // An editor's own notes.
            name if name == "metadata" || name.contains(':') => {}
            _ => self.is_whole = false,
        }
    }

    /// Whether the copies that `<use>` makes stay within `room` elements. Copies of copies multiply.
    fn copies_fit(&self, mut room: u32) -> bool {
        let uses_in = |element: &Element| Array::from(&element.get_elements_by_tag_name("use")).to_vec();
        let mut waiting = uses_in(&self.root);
        while let Some(copy) = waiting.pop() {
            let link = copy.unchecked_into::<Element>().get_attribute("href").unwrap_or_default();
            let selector = format!("[id={:?}]", link.trim_start_matches('#'));
            let Ok(Some(original)) = self.root.query_selector(&selector) else { continue };
            let Some(left) = room.checked_sub(1 + original.get_elements_by_tag_name("*").length()) else {
                return false;
            };
            room = left;
            waiting.extend(uses_in(&original));
            waiting.extend((original.local_name() == "use").then(|| original.into()));
        }
        true
    }

    /// A shadow root keeps the image's styles and ids to itself.
    fn show_in(&self, host: &Element) -> Result<(), JsValue> {
        let length = |name| self.root.get_attribute(name)?.trim_end_matches("px").parse::<f64>().ok();
        match (length("width"), length("height"), self.root.has_attribute("viewBox")) {
            // Without a view box it would be cropped instead of scaled.
            (Some(width), Some(height), false) => {
                self.root.set_attribute("viewBox", &format!("0 0 {width} {height}"))?
            }
            (None, ..) => self.root.set_attribute("width", "300")?,
            _ => {}
        }
        let sheet = CssStyleSheet::new()?;
        sheet.replace_sync(&format!("{FRAME_STYLES}\n{}", self.styles))?;
        let shadow = host.attach_shadow(&ShadowRootInit::new(ShadowRootMode::Open))?;
        shadow.set_adopted_style_sheets(&Array::of1(&sheet));
        shadow.append_with_node_1(&self.root)
    }
}

fn unescaped(text: &str) -> String {
    escape::unescape(text).map_or_else(|_| text.to_owned(), Into::into)
}

/// Whether an attribute neither runs a script nor points outside the image.
fn is_passive(name: &str, value: &str) -> bool {
    match name.to_ascii_lowercase().as_str() {
        "href" => value.starts_with('#') && !value.contains('%'),
        "tabindex" | "autofocus" => false,
        name => !name.starts_with("on") && names_no_file(value),
    }
}

/// Whether every address in this CSS is a part of the image itself. An escape could spell anything, so it is refused.
fn names_no_file(css: &str) -> bool {
    let css = css.to_ascii_lowercase();
    let is_fragment = |address: &str| address.trim_ascii_start().trim_start_matches(['"', '\'']).starts_with('#');
    !["\\", "@import", "image-set(", "image(", "src("].iter().any(|word| css.contains(word))
        && css.split("url(").skip(1).all(is_fragment)
}

#[cfg(test)]
mod tests {
    use super::is_passive;

    #[test]
    fn only_attributes_that_stay_inside_the_image_are_kept() {
        for (name, value) in [("d", "M0 0h9"), ("href", "#dot"), ("fill", "url(#sky)"), ("style", "mask: URL( '#m')")] {
            assert!(is_passive(name, value), "{name}={value}");
        }
        let refused = [
            ("onload", "run()"),
            ("ONCLICK", "run()"),
            ("href", "/other.svg#dot"),
            ("fill", "url(#sky) url(/sky.svg)"),
            ("style", r"cursor: \75rl(/a.png)"),
            ("style", "mask: image-set('/a.png' 1x)"),
        ];
        for (name, value) in refused {
            assert!(!is_passive(name, value), "{name}={value}");
        }
    }
}
