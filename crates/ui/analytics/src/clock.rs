//! Moments in the user's time zone.

use js_sys::Date;
use machvive_model::Time;

const MONTHS: [&str; 12] = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

fn day(date: &Date) -> String {
    format!("{} {}", date.get_date(), MONTHS[date.get_month() as usize % 12])
}

fn time(date: &Date) -> String {
    format!("{:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds())
}

/// `14:03:07`, after the day unless that is today.
pub fn brief(at: f64) -> String {
    let date = Date::new(&at.into());
    match date.to_date_string() == Date::new_0().to_date_string() {
        true => time(&date),
        false => format!("{} {}", day(&date), time(&date)),
    }
}

/// As [`brief`], with milliseconds.
pub fn precise(at: f64) -> String {
    format!("{}.{:03}", brief(at), Date::new(&at.into()).get_milliseconds())
}

/// `2 Jan 2027, 14:03:07.120`.
pub fn full(at: f64) -> String {
    let date = Date::new(&at.into());
    format!("{} {}, {}.{:03}", day(&date), date.get_full_year(), time(&date), date.get_milliseconds())
}

/// The value of a `datetime-local` input.
pub fn for_input(at: f64) -> String {
    let date = Date::new(&at.into());
    format!("{:04}-{:02}-{:02}T{}", date.get_full_year(), date.get_month() + 1, date.get_date(), time(&date))
}

/// Reads the value of a `datetime-local` input.
pub fn parse(text: &str) -> Option<f64> {
    Some(Date::parse(text)).filter(|at| at.is_finite())
}

/// A time of a recording, in the milliseconds that this module takes.
pub fn millis(time: Time) -> f64 {
    time.millis() as f64
}

/// A moment on an axis that is `length` milliseconds long, as exact as that needs.
pub fn on_axis(at: f64, length: f64) -> String {
    if length < 20_000.0 { precise(at) } else { brief(at) }
}
