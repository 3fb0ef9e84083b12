//! Texts and numbers that an example may use, the most natural first.

use serde_json::Value;

use crate::Judge;
use crate::schema::Schema;
use crate::spec::Spec;

/// No text is padded beyond this.
const MAX_LENGTH: usize = 100_000;

/// By `format`, or by how a property's name ends.
const TEXTS: [(&str, &str); 13] = [
    ("date-time", "2030-01-15T09:30:00Z"),
    ("date", "2030-01-15"),
    ("time", "09:30:00Z"),
    ("duration", "PT30M"),
    ("email", "name@example.com"),
    ("uri", "https://example.com/"),
    ("url", "https://example.com/"),
    ("hostname", "example.com"),
    ("ipv4", "192.0.2.1"),
    ("ipv6", "2001:db8::1"),
    ("uuid", "00000000-0000-4000-8000-000000000001"),
    ("phone", "+1 202 555 0100"),
    ("color", "#336699"),
];

/// A text that has this `format`.
pub(crate) fn of_format(format: &str) -> Option<&'static str> {
    TEXTS.iter().find(|(kind, _)| *kind == format).map(|(_, text)| *text)
}

pub(crate) fn texts(schema: &Schema, spec: &Spec, judge: &dyn Judge, name: &str, variant: usize) -> Vec<Value> {
    let format = spec.text(schema, "format");
    let subject = format.unwrap_or(name).to_ascii_lowercase();
    let word = if variant == 0 { "example" } else { "example 1" };
    let natural = TEXTS.iter().find(|(kind, _)| subject.ends_with(kind)).map_or(word, |(_, text)| text);
    // A browser puts the pattern of a form's time, month, week or colour input in `format`.
    let pattern = spec.text(schema, "pattern").or(format.filter(|format| format.starts_with('^')));
    let sample = pattern.and_then(|pattern| judge.sample_pattern(pattern));
    let fits_pattern = pattern.is_none_or(|pattern| judge.matches_pattern(pattern, natural));
    let stems = fits_pattern.then_some(natural).into_iter().chain(sample.as_deref()).chain(["Example-1a!", "A1"]);

    let least = spec.count(schema, "minLength").unwrap_or(0).min(MAX_LENGTH);
    let most = spec.count(schema, "maxLength").unwrap_or(MAX_LENGTH);
    let mut texts = Vec::new();
    for stem in stems {
        let lacking = least.saturating_sub(stem.chars().count());
        let padding = |with: Option<char>| String::from(with.unwrap_or('a')).repeat(lacking);
        for padded in [format!("{stem}{}", padding(stem.chars().last())), padding(stem.chars().next()) + stem] {
            texts.push(vary(&padded.chars().take(most).collect::<String>(), variant).into());
        }
    }
    texts
}

/// Counts on in the last letters or digits of `text`, which most patterns allow.
pub(crate) fn vary(text: &str, mut steps: usize) -> String {
    let mut characters: Vec<char> = text.chars().collect();
    for character in characters.iter_mut().rev() {
        let (first, size) = match character {
            '0'..='9' => (b'0', 10),
            'a'..='z' => (b'a', 26),
            'A'..='Z' => (b'A', 26),
            _ => continue,
        };
        let position = usize::from(*character as u8 - first) + steps;
        *character = char::from(first + (position % size) as u8);
        steps = position / size;
    }
    characters.into_iter().collect()
}

pub(crate) fn numbers(schema: &Schema, spec: &Spec, variant: usize) -> Vec<Value> {
    let bounds = |keywords: [&'static str; 2]| {
        spec.nodes(schema).flat_map(move |node| keywords.map(|name| node.keywords.get(name)?.as_f64())).flatten()
    };
    let low = bounds(["minimum", "exclusiveMinimum"]).reduce(f64::max);
    let high = bounds(["maximum", "exclusiveMaximum"]).reduce(f64::min);
    let step = spec.keyword(schema, "multipleOf").and_then(Value::as_f64).unwrap_or(1.0);
    let turn = variant as f64;

    let mut numbers = vec![((1.0 / step).ceil() + turn) * step];
    for extra in [0.0, 1.0] {
        numbers.extend(low.map(|low| ((low / step).ceil() + turn + extra) * step));
        numbers.extend(high.map(|high| ((high / step).floor() - turn - extra) * step));
    }
    numbers.extend(low.zip(high).map(|(low, high)| low + (high - low) / (turn + 2.0)));
    numbers.extend([0.0, 2.0, 0.5]);
    // Rounding undoes the binary error in 3 × 0.1.
    let tidy = |number: f64| if number.abs() < 1e6 { (number * 1e9).round() / 1e9 } else { number };
    let as_value =
        |number: f64| if number as i64 as f64 == number { (number as i64).into() } else { Value::from(number) };
    numbers.into_iter().map(tidy).map(as_value).collect()
}
