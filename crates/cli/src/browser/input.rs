//! Real input events, which a page cannot tell from a person's.

use anyhow::Result;
use serde_json::{Value, json};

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

    /// Replaces the selection all at once, as a phone's keyboard does. A field that is drawn from the app's state would
    /// lose the first part if a second came before its next drawing.
    pub(super) fn type_text(&mut self, text: &str) -> Result<()> {
        let Some((at, _)) = text.char_indices().next_back() else { return self.press("Delete") };
        if text.len() == 1 && !text.contains(char::is_whitespace) {
            return self.press(text);
        }
        let unknown_key = json!({ "type": "rawKeyDown", "key": "Unidentified", "windowsVirtualKeyCode": 229 });
        self.command("Input.dispatchKeyEvent", unknown_key)?;
        self.command("Input.insertText", json!({ "text": text }))?;
        self.command("Input.dispatchKeyEvent", key_event("keyUp", &text[at..])).map(drop)
    }

    /// Presses and releases a key, named as `KeyboardEvent.key` names it.
    pub(super) fn press(&mut self, key: &str) -> Result<()> {
        self.send("Input.dispatchKeyEvent", key_event("keyDown", key))?;
        self.command("Input.dispatchKeyEvent", key_event("keyUp", key)).map(drop)
    }
}

fn key_event(kind: &str, key: &str) -> Value {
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
    let (kind, text) = match (kind, text) {
        ("keyDown", "") => ("rawKeyDown", ""),
        ("keyDown", _) => (kind, text),
        _ => (kind, ""),
    };
    json!({ "type": kind, "key": key, "code": code, "windowsVirtualKeyCode": key_code, "text": text })
}
