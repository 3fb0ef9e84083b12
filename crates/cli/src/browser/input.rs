//! Real input events, which a page cannot tell from a person's.

use anyhow::Result;
use serde_json::json;

use super::page::Page;

impl Page {
    pub(super) fn click(&mut self, x: f64, y: f64, count: u8) -> Result<()> {
        let press = |kind, buttons| json!({ "type": kind, "x": x, "y": y, "button": "left", "buttons": buttons, "clickCount": count });
        self.send("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": x, "y": y }))?;
        self.send("Input.dispatchMouseEvent", press("mousePressed", 1))?;
        self.command("Input.dispatchMouseEvent", press("mouseReleased", 0)).map(drop)
    }

    pub(super) fn hover(&mut self, x: f64, y: f64) -> Result<()> {
        self.command("Input.dispatchMouseEvent", json!({ "type": "mouseMoved", "x": x, "y": y })).map(drop)
    }

    /// Replaces the selection. The last character is a keystroke, for pages that listen to `keyup`.
    pub(super) fn type_text(&mut self, text: &str) -> Result<()> {
        let (pasted, last) = match text.char_indices().next_back() {
            None => return self.press("Delete"),
            Some((at, last)) if last.is_ascii_graphic() => text.split_at(at),
            Some(_) => (text, ""),
        };
        if !pasted.is_empty() {
            self.command("Input.insertText", json!({ "text": pasted }))?;
        }
        if last.is_empty() { Ok(()) } else { self.press(last) }
    }

    /// Presses and releases a key, named as `KeyboardEvent.key` names it.
    pub(super) fn press(&mut self, key: &str) -> Result<()> {
        let (code, key_code, text) = match (key, key.as_bytes()) {
            ("Enter", _) => (key, 13, "\r"),
            ("Escape", _) => (key, 27, ""),
            ("Delete", _) => (key, 46, ""),
            ("ArrowLeft", _) => (key, 37, ""),
            ("ArrowUp", _) => (key, 38, ""),
            ("ArrowRight", _) => (key, 39, ""),
            ("ArrowDown", _) => (key, 40, ""),
            (" ", _) => ("Space", 32, key),
            (_, [letter]) if letter.is_ascii_alphanumeric() => ("", letter.to_ascii_uppercase(), key),
            (_, [_]) => ("", 0, key),
            _ => (key, 0, ""),
        };
        let event = |kind, text| json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code, "text": text });
        self.send("Input.dispatchKeyEvent", event(if text.is_empty() { "rawKeyDown" } else { "keyDown" }, text))?;
        self.command("Input.dispatchKeyEvent", event("keyUp", "")).map(drop)
    }
}
