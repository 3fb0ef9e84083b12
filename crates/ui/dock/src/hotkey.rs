//! A key combination such as `ctrl+shift+k`.

use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use crate::dom;

/// The keys of a US keyboard whose place is named by a word.
const SYMBOL_PLACES: [(&str, &str); 11] = [
    ("/", "Slash"),
    ("\\", "Backslash"),
    (".", "Period"),
    (",", "Comma"),
    (";", "Semicolon"),
    ("'", "Quote"),
    ("`", "Backquote"),
    ("[", "BracketLeft"),
    ("]", "BracketRight"),
    ("-", "Minus"),
    ("=", "Equal"),
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hotkey {
    ctrl: bool,
    shift: bool,
    alt: bool,
    meta: bool,
    key: String,
}

impl Hotkey {
    /// `None` unless the text is any modifiers and then one key.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_lowercase().replace(' ', "");
        let (modifiers, key) = match text.strip_suffix("++") {
            Some(modifiers) => (modifiers, "+"),
            None => text.rsplit_once('+').unwrap_or(("", &text)),
        };
        let mut hotkey = Self { key: key.to_owned(), ..Self::default() };
        for modifier in modifiers.split_terminator('+') {
            *hotkey.modifier(modifier)? = true;
        }
        (!key.is_empty() && hotkey.modifier(key).is_none()).then_some(hotkey)
    }

    fn modifier(&mut self, name: &str) -> Option<&mut bool> {
        match name {
            "ctrl" | "control" => Some(&mut self.ctrl),
            "shift" => Some(&mut self.shift),
            "alt" | "option" => Some(&mut self.alt),
            "meta" | "cmd" | "command" => Some(&mut self.meta),
            _ => None,
        }
    }

    pub fn matches(&self, press: &KeyPress) -> bool {
        let held = &press.keys;
        let is_function_key = self.key.strip_prefix('f').is_some_and(|number| number.parse::<u8>().is_ok());
        let is_typing =
            press.is_in_field && (press.alt_graph || !(self.ctrl || self.alt || self.meta || is_function_key));
        // A layout may need Shift for a digit or a symbol, as German does for `/`.
        let may_need_shift = self.key.len() == 1 && !self.key.starts_with(char::is_alphabetic);
        let is_same_key = match held.key == self.key {
            true => held.shift == self.shift || (held.shift && may_need_shift),
            false => held.shift == self.shift && self.is_at_place_of(press),
        };
        is_same_key && (held.ctrl, held.alt, held.meta) == (self.ctrl, self.alt, self.meta) && !is_typing
    }

    /// Shift, Option and non-Latin layouts type another character, and then the key's place decides.
    fn is_at_place_of(&self, KeyPress { keys: held, code, .. }: &KeyPress) -> bool {
        let is_foreign = !held.key.is_ascii() || held.key == "dead";
        let is_symbol = !held.key.starts_with(|first: char| first.is_ascii_alphanumeric());
        match (code.strip_prefix("Key"), code.strip_prefix("Digit")) {
            (Some(letter), _) => letter.eq_ignore_ascii_case(&self.key) && (is_foreign || (is_symbol && held.alt)),
            (_, Some(digit)) => digit == self.key && (is_foreign || is_symbol),
            _ if code == "Space" => self.key == "space",
            _ => SYMBOL_PLACES.contains(&(&self.key, code)) && (is_foreign || (is_symbol && (held.shift || held.alt))),
        }
    }
}

/// What the user pressed.
#[derive(Default)]
pub struct KeyPress {
    /// The modifiers, and the character that they and the layout gave.
    keys: Hotkey,
    /// The key's place, as a US keyboard names it.
    code: String,
    /// Windows reports AltGr, which types characters, as Ctrl and Alt.
    alt_graph: bool,
    is_in_field: bool,
}

impl KeyPress {
    pub fn of(event: &KeyboardEvent) -> Self {
        let (ctrl, shift, alt, meta) = (event.ctrl_key(), event.shift_key(), event.alt_key(), event.meta_key());
        let is_editable = |element: &web_sys::Element| element.dyn_ref().is_some_and(HtmlElement::is_content_editable);
        let field = dom::origin_of(event)
            .filter(|target| dom::matches(target, "input, textarea, select") || is_editable(target));
        Self {
            keys: Hotkey { ctrl, shift, alt, meta, key: event.key().to_lowercase() },
            code: event.code(),
            alt_graph: ctrl && event.get_modifier_state("AltGraph"),
            is_in_field: field.is_some(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_combinations_as_people_type_them() {
        let expected = Hotkey { ctrl: true, shift: true, key: "k".into(), ..Hotkey::default() };
        assert_eq!(Hotkey::parse("Shift + Control + K"), Some(expected));
        assert_eq!(Hotkey::parse("cmd++"), Some(Hotkey { meta: true, key: "+".into(), ..Hotkey::default() }));
        assert_eq!(Hotkey::parse("F2"), Some(Hotkey { key: "f2".into(), ..Hotkey::default() }));
        assert_eq!(["", "ctrl+", "ctrl+shift", "hyper+k"].map(Hotkey::parse), [None, None, None, None]);
    }

    fn press(typed: &str, code: &str) -> KeyPress {
        KeyPress { keys: Hotkey::parse(typed).unwrap(), code: code.into(), ..KeyPress::default() }
    }

    #[test]
    fn works_on_other_layouts() {
        let cases = [
            ("US", "ctrl+shift+/", "ctrl+shift+?", "Slash", true),
            ("US", "shift+1", "shift+!", "Digit1", true),
            ("US", "?", "shift+?", "Slash", true),
            ("US", "ctrl+/", "ctrl+shift+?", "Slash", false),
            ("US", "ctrl+k", "ctrl+shift+k", "KeyK", false),
            ("Mac", "alt+k", "alt+˚", "KeyK", true),
            ("Mac", "alt+e", "alt+dead", "KeyE", true),
            ("German", "ctrl+shift+/", "ctrl+shift+/", "Digit7", true),
            ("German", "ctrl+/", "ctrl+shift+/", "Digit7", true),
            ("German", "ctrl+/", "ctrl+-", "Slash", false),
            ("German", "ctrl+z", "ctrl+y", "KeyZ", false),
            ("French", "ctrl+1", "ctrl+&", "Digit1", true),
            ("French", "ctrl+m", "ctrl+,", "KeyM", false),
            ("Dvorak", "ctrl+k", "ctrl+k", "KeyV", true),
            ("Dvorak", "ctrl+v", "ctrl+k", "KeyV", false),
            ("Russian", "ctrl+shift+k", "ctrl+shift+Л", "KeyK", true),
            ("Russian", "ctrl+`", "ctrl+ё", "Backquote", true),
        ];
        for (layout, hotkey, typed, code, expected) in cases {
            assert_eq!(Hotkey::parse(hotkey).unwrap().matches(&press(typed, code)), expected, "{hotkey} on {layout}");
        }
    }

    #[test]
    fn typing_is_no_hotkey() {
        let fires = |keys, alt_graph| {
            Hotkey::parse(keys).unwrap().matches(&KeyPress { is_in_field: true, alt_graph, ..press(keys, "") })
        };
        assert!(!fires("shift+i", false) && !fires("f", false) && !fires("enter", false) && !fires("ctrl+alt+l", true));
        assert!(fires("ctrl+i", false) && fires("f2", false) && fires("ctrl+alt+l", false));
    }
}
