//! The time of day, in milliseconds since 1970.

use js_sys::{Date, JSON};

pub fn now_ms() -> u64 {
    Date::now() as u64
}

/// In the person's time zone, such as "Today, 14:03:22" or "3 Feb 2027, 09:15:00".
pub fn describe(time_ms: u64) -> String {
    let date = Date::new(&(time_ms as f64).into());
    let day = if date.to_date_string() == Date::new_0().to_date_string() {
        "Today".into()
    } else {
        let options = JSON::parse(r#"{"dateStyle": "medium"}"#).unwrap_or_default();
        String::from(date.to_locale_date_string("en-GB", &options))
    };
    format!("{day}, {:02}:{:02}:{:02}", date.get_hours(), date.get_minutes(), date.get_seconds())
}
