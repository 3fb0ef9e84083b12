//! Sizes and counts as people read them.

/// A count with its thousands set apart.
///
/// ```
/// assert_eq!(machvive_kit::format::count(1_234_567), "1,234,567");
/// ```
pub fn count(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", count(number / 1000), number % 1000),
    }
}

/// A count and its noun, which takes an "s" in the plural.
pub fn counted(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(number), if number == 1 { "" } else { "s" })
}

/// A size in B, KB or MB.
pub fn bytes(size: usize) -> String {
    match size {
        0..1000 => format!("{size} B"),
        1000..999_500 => format!("{} KB", short(size as f64 / 1e3)),
        _ => format!("{} MB", short(size as f64 / 1e6)),
    }
}

/// One decimal below ten.
fn short(number: f64) -> String {
    match (number * 10.0).round() as u64 {
        tenths @ 0..100 => format!("{}.{}", tenths / 10, tenths % 10),
        _ => (number.round() as u64).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_change_where_rounding_would_overflow_them() {
        let sizes = [(999, "999 B"), (1000, "1.0 KB"), (9960, "10 KB"), (999_499, "999 KB"), (999_500, "1.0 MB")];
        for (size, text) in sizes {
            assert_eq!(bytes(size), text);
        }
        let times = [(0.0, "<0.1 ms"), (0.34, "0.3 ms"), (999.6, "1.0 s"), (12_400.0, "12 s"), (59_800.0, "1 min 0 s")];
        for (milliseconds, text) in times {
            assert_eq!(machvive_model::duration_text(milliseconds), text);
        }
        assert_eq!([counted(1, "call"), counted(1002, "call")], ["1 call", "1,002 calls"]);
    }
}
