//! Copies JavaScript strings into wasm.

use std::cell::Cell;

use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    type TextEncoder;
    #[wasm_bindgen(constructor)]
    fn new() -> TextEncoder;
    #[wasm_bindgen(method, js_name = encodeInto)]
    fn encode_into(this: &TextEncoder, text: &JsString, into: &mut [u8]) -> Encoded;
    type Encoded;
    #[wasm_bindgen(method, getter)]
    fn read(this: &Encoded) -> u32;
    #[wasm_bindgen(method, getter)]
    fn written(this: &Encoded) -> usize;
}

/// A larger buffer is not kept for the next text.
const KEPT_BUFFER_BYTES: usize = 8 << 20;
/// Up to this length, calling the encoder costs more than it saves.
const SHORT_UNITS: u32 = 200;
const MOST_BYTES_A_CHARACTER: usize = 4;

thread_local! {
    static ENCODER: TextEncoder = TextEncoder::new();
    static BUFFER: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A JavaScript string as UTF-8. The browser's encoder is twenty times as quick as wasm-bindgen's loop.
pub struct Text {
    buffer: Vec<u8>,
    length: usize,
    /// Whether `buffer` goes back to `BUFFER`.
    is_lent: bool,
}

impl Text {
    pub fn of(string: &JsValue) -> Self {
        let string = string.unchecked_ref::<JsString>();
        if string.length() <= SHORT_UNITS {
            let buffer = String::from(string).into_bytes();
            return Self { length: buffer.len(), buffer, is_lent: false };
        }
        let mut text = Self::with_room(0);
        text.push(string);
        text
    }

    pub fn with_room(bytes: usize) -> Self {
        let mut text = Self { buffer: BUFFER.take(), length: 0, is_lent: true };
        text.reserve(bytes);
        text
    }

    fn reserve(&mut self, bytes: usize) {
        if self.buffer.len() < self.length + bytes {
            // `resize` would fill it byte by byte.
            let mut larger = vec![0; self.length + self.length / 4 + bytes];
            larger[..self.length].copy_from_slice(&self.buffer[..self.length]);
            self.buffer = larger;
        }
    }

    pub fn push(&mut self, string: &JsString) {
        let units = string.length();
        self.reserve(units as usize + units as usize / 8 + MOST_BYTES_A_CHARACTER);
        let encoded = ENCODER.with(|encoder| encoder.encode_into(string, &mut self.buffer[self.length..]));
        self.length += encoded.written();
        if self.buffer.len() - self.length < MOST_BYTES_A_CHARACTER && encoded.read() < units {
            self.push(&string.slice(encoded.read(), units));
        }
    }

    /// Checks the bytes, so ask once.
    pub fn as_str(&self) -> &str {
        simdutf8::basic::from_utf8(&self.buffer[..self.length]).unwrap_or_default()
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if self.is_lent && self.buffer.len() <= KEPT_BUFFER_BYTES {
            BUFFER.set(std::mem::take(&mut self.buffer));
        }
    }
}
