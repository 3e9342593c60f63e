//! Amounts and files as people write them, and amounts as we say them.

use queuescope_core::{Duration, Rate};
use queuescope_format::{Document, decode, figure_from_toml, parse_duration, to_json, words};

use crate::{SHOP, shop};

#[test]
fn every_spelling_of_ninety_seconds_gives_the_same_figure() {
    let spellings =
        ["90.0", "9e1", "'90'", "'90 s'", "'90 Seconds'", "'1m30s'", "'1.5 min'", "' 1 min 30\u{A0}s '", "'90000ms'"];
    for spelling in spellings {
        assert_eq!(shop(&format!("work = {spelling}"), ""), shop("work = 90", ""), "{spelling}");
    }
}

#[test]
fn what_could_mean_two_things_is_no_duration() {
    for text in ["", "s", "1m30", "30s 1m", "1,5s", "1 500 ms", "1.2.3s", "-5s", "5 months", "1e400"] {
        assert_eq!(parse_duration(text), None, "{text}");
    }
}

#[test]
fn sizes_tell_kilobytes_from_kibibytes() {
    let size = |text| shop("", &format!("producer.checkout.size={text}")).scenario.producers[0].size;
    assert_eq!(["200", "200B", "1KiB", "1.5 kb", "0.1MB"].map(size), [200, 200, 1_024, 1_500, 100_000]);
}

#[test]
fn a_javascript_fraction_is_rounded_to_millionths() {
    let rate = |text| shop("", &format!("job.search.crash_rate={text}")).scenario.jobs[0].crash_rate;
    assert_eq!(["0.30000000000000004", "0.6666666666666666", "1e-6"].map(rate), [300_000, 666_667, 1].map(Rate));
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_figure() {
    let text = format!("caption = '''注文\n📦'''{SHOP}");
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{FEFF}{windows}");
    let utf16 = |text: &str, order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect::<Vec<_>>();
    let json = to_json(&Document::parse("", &text).unwrap().tree, true);
    let files = [
        marked.clone().into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(&format!("\u{FEFF}{json}"), u16::to_be_bytes),
    ];
    for bytes in files {
        assert_eq!(figure_from_toml(&decode(&bytes).unwrap()), Ok(figure_from_toml(&text).unwrap()));
    }
}

#[test]
fn durations_are_said_in_at_most_two_units() {
    for (exact, said) in [
        ("0", "0 s"),
        ("5us", "5 µs"),
        ("250ms", "250 ms"),
        ("4500ms", "4.5 s"),
        ("12.345s", "12.3 s"),
        ("59.99s", "1 min"),
        ("90", "1 min 30 s"),
        ("1h0m10s", "1 h"),
        ("23h59m59s", "1 day"),
        ("36h", "1 day 12 h"),
        ("1w", "7 days"),
    ] {
        assert_eq!(words::duration(parse_duration(exact).unwrap()), said);
    }
    assert!(words::duration(Duration(u64::MAX)).contains("days"));
}

#[test]
fn sizes_and_rates_are_said_in_round_terms() {
    assert_eq!([0, 200, 1_536, 2 << 20, 1_000_000].map(words::size), ["0 B", "200 B", "1.5 KiB", "2 MiB", "1 MB"]);
    let rates = [0, 200_000, 333_333, 300_000, 1_000_000].map(|parts| words::rate(Rate(parts)));
    assert_eq!(rates, ["never", "1 in 5", "1 in 3", "30%", "always"]);
}
