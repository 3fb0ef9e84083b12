//! A row for each call, safe to open in a spreadsheet.

use serde_json::Value;

use machvive_model::Recording;
use machvive_replay::values::shorten;

/// A spreadsheet's cell holds 32,767 UTF-16 units.
const LONGEST_CELL: usize = 32_000;
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

pub fn write(recording: &Recording) -> String {
    // Without the byte order mark, Excel does not read UTF-8.
    let mut out = String::from("\u{feff}id,tool,status,startedAt,durationMs,caller,url,params,result,error,note\r\n");
    for entry in &recording.entries {
        let optional = |text: &Option<String>| cell(text.as_deref().unwrap_or_default());
        let cells = [
            cell(&entry.id),
            cell(&entry.tool),
            cell(entry.status.as_str()),
            cell(&entry.started_at.to_string()),
            Value::from(entry.duration_ms).to_string(),
            cell(entry.caller.map_or("", |caller| caller.as_str())),
            optional(&entry.url),
            cell(&entry.params().to_string()),
            optional(&entry.result.as_ref().map(Value::to_string)),
            optional(&entry.error),
            optional(&entry.note),
        ];
        out += &cells.join(",");
        out += "\r\n";
    }
    out
}

/// A leading apostrophe keeps a spreadsheet from reading a formula, a number or a date.
fn cell(text: &str) -> String {
    let text = shorten(text, if text.chars().any(|c| c.len_utf16() > 1) { LONGEST_CELL / 2 } else { LONGEST_CELL });
    let is_numeric = text.bytes().any(|byte| byte.is_ascii_digit())
        && text.bytes().all(|byte| byte.is_ascii_digit() || b" .,:/-+%$()eE".contains(&byte));
    let is_formula = |text: &str| text.trim_start().starts_with(FORMULA_STARTS);

    let mut cell = String::from(if is_numeric || is_formula(&text) { "\"'" } else { "\"" });
    for (at, character) in text.char_indices() {
        cell.push(character);
        match character {
            '"' => cell.push('"'),
            // Where the list separator is a semicolon, a spreadsheet starts a new cell at these.
            ';' | '\n' if text[at + 1..].starts_with(FORMULA_STARTS) => cell.push('\''),
            _ => {}
        }
    }
    cell + "\""
}
