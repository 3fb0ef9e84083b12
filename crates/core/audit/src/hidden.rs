//! Characters that a model reads and a person does not see.

use std::ops::RangeInclusive;

const TAGS: RangeInclusive<char> = '\u{E0000}'..='\u{E007F}';
const BLACK_FLAG: char = '\u{1F3F4}';

/// The first hidden character that no script or emoji in the text accounts for.
pub(crate) fn first_hidden(text: &str) -> Option<char> {
    if text.is_ascii() {
        return text.chars().find(|&character| is_invisible(character));
    }
    let characters: Vec<char> = text.chars().collect();
    let right_to_left = characters.iter().any(|character| ('\u{590}'..='\u{8FF}').contains(character));
    let is_accounted_for = |at: usize| {
        let before = &characters[..at];
        let follows_symbol = before.last().is_some_and(|&last| !last.is_ascii() && !is_invisible(last));
        match characters[at] {
            // Joiners shape Persian, the scripts of India and emoji; Thai and Khmer break words with U+200B.
            '\u{200B}'..='\u{200D}' => {
                follows_symbol || (characters[at] == '\u{200D}' && before.ends_with(&['\u{FE0F}']))
            }
            '\u{200E}' | '\u{200F}' | '\u{61C}' | '\u{2066}'..='\u{2069}' => right_to_left,
            '\u{FE0F}' if characters.get(at + 1) == Some(&'\u{20E3}') => true,
            '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => follows_symbol,
            // The flags of England, Scotland and Wales are a black flag and six tags.
            tag if TAGS.contains(&tag) => {
                before.iter().rev().take(6).find(|character| !TAGS.contains(character)) == Some(&BLACK_FLAG)
            }
            _ => false,
        }
    };
    (0..characters.len()).find(|&at| is_invisible(characters[at]) && !is_accounted_for(at)).map(|at| characters[at])
}

fn is_invisible(character: char) -> bool {
    match character {
        '\t' | '\n' | '\r' => false,
        '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' | '\u{180E}' | '\u{3164}' | '\u{FEFF}' | '\u{FFA0}' => true,
        '\u{200B}'..='\u{200F}' | '\u{202A}'..='\u{202E}' | '\u{2060}'..='\u{206F}' => true,
        '\u{FE00}'..='\u{FE0F}' | '\u{E0000}'..='\u{E01EF}' => true,
        _ => character.is_control(),
    }
}
