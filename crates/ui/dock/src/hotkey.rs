//! A key combination such as `ctrl+shift+k`.

use web_sys::KeyboardEvent;

#[derive(Debug, Default, PartialEq)]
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
        let text = text.to_ascii_lowercase().replace(' ', "");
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

    pub fn is_pressed_in(&self, event: &KeyboardEvent) -> bool {
        let modifiers = (event.ctrl_key(), event.shift_key(), event.alt_key(), event.meta_key());
        modifiers == (self.ctrl, self.shift, self.alt, self.meta) && self.is_key(&event.key(), &event.code())
    }

    fn is_key(&self, typed: &str, code: &str) -> bool {
        // Shift, Option and non-Latin layouts type another character, and then the key's place decides.
        let is_plain = typed.bytes().all(|byte| byte.is_ascii_alphanumeric()) && typed != "Dead";
        let place = code.strip_prefix("Key").or(code.strip_prefix("Digit")).unwrap_or(code);
        typed.eq_ignore_ascii_case(&self.key) || (!is_plain && place.eq_ignore_ascii_case(&self.key))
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

    #[test]
    fn the_keys_place_counts_only_where_a_modifier_changed_the_character() {
        let is = |hotkey, typed, code| Hotkey::parse(hotkey).unwrap().is_key(typed, code);
        assert!(is("alt+k", "˚", "KeyK") && is("shift+1", "!", "Digit1") && is("ctrl+space", " ", "Space"));
        assert!(is("ctrl+k", "k", "KeyV") && !is("ctrl+v", "k", "KeyV"));
    }
}
