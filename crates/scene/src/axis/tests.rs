use super::*;
use crate::geometry::Rect;
use crate::shape::Form;

fn at(seconds: u64) -> Time {
    Time::START + Duration::seconds(seconds)
}

fn words(axis: &TimeAxis, marked: Option<Time>) -> Vec<(String, Rect)> {
    let text = |shape: Shape| match &shape.form {
        Form::Text { text, .. } => Some((text.clone(), shape.bounds()?)),
        _ => None,
    };
    let mut words: Vec<_> =
        axis.shapes(0.0, marked.map(|time| (time, Paint::Bad))).into_iter().filter_map(text).collect();
    words.sort_by(|(_, one), (_, other)| one.x.total_cmp(&other.x));
    words
}

fn labels(instants: &[Time], width: f32) -> String {
    let axis = TimeAxis::new(instants[0]..instants[instants.len() - 1], instants.iter().copied(), 0.0..width);
    words(&axis, None).into_iter().map(|(text, _)| text).collect::<Vec<_>>().join(", ")
}

#[test]
fn ticks_are_round_from_milliseconds_to_days() {
    assert_eq!(labels(&[at(0), Time(37_000)], 300.0), "0 ms, 10 ms, 20 ms, 30 ms, 40 ms");
    assert_eq!(labels(&[at(0), Time(1_300_000)], 300.0), "0 s, 0.5 s, 1 s, 1.5 s");
    assert_eq!(labels(&[at(0), at(17)], 520.0), "0 s, 5 s, 10 s, 15 s, 20 s");
    assert_eq!(labels(&[at(0), at(700)], 300.0), "0 min, 5 min, 10 min, 15 min");
    assert_eq!(labels(&[at(0), at(330_000)], 300.0), "0 days, 1 day, 2 days, 3 days, 4 days");
}

#[test]
fn after_a_long_wait_ticks_add_to_the_first() {
    let instants = [at(0), at(9), at(345_600), at(345_608)];
    assert_eq!(labels(&instants, 400.0), "0 s, 5 s, 10 s, 4 days, +5 s, +10 s");
    assert_eq!(labels(&[0, 1, 6, 30, 31].map(at), 270.0), "0 s, 2 s, 4 s, 6 s, 30 s, 32 s");
}

#[test]
fn a_wait_that_crushes_nothing_is_kept() {
    for instants in [[at(0), at(1), at(15)], [at(0), at(40), at(130)], [at(0), at(0), at(9_000)]] {
        assert_eq!(TimeAxis::new(at(0)..instants[2], instants, 0.0..600.0).breaks().count(), 0, "{instants:?}");
    }
}

#[test]
fn a_time_is_exact_or_says_that_it_is_not() {
    let written = [Time(4_250_000), at(90), at(3_605), at(4_805)].map(time_label);
    assert_eq!(written, ["4.25 s", "1 min 30 s", "1 h 5 s", "≈ 1 h 20 min"]);
}

/// Bursts of activity of many lengths, with waits of many lengths between them, at many widths.
fn every_axis(check: impl Fn(&TimeAxis, &[Time], f32)) {
    let lengths = || (0..27).map(|power| Duration(3u64.pow(power) * 7 - 7));
    for (burst, wait) in lengths().flat_map(|burst| lengths().step_by(2).map(move |wait| (burst, wait))) {
        for (start, bursts) in [(Time::START, 1), (Time::START, 2), (Time(1_234_567_890), 3), (at(7), 5)] {
            let starts = (0..bursts).map(|index| start + (burst + wait).times(index));
            let instants: Vec<_> =
                starts.flat_map(|start| [start, start + Duration(burst.0 / 2), start + burst]).collect();
            for width in [130.0, 250.0, 420.0, 900.0] {
                let axis = TimeAxis::new(start..instants[instants.len() - 1], instants.clone(), 50.0..50.0 + width);
                check(&axis, &instants, width);
            }
        }
    }
}

#[test]
fn every_axis_is_true_to_scale_outside_its_breaks() {
    every_axis(|axis, instants, width| {
        assert!((axis.pixels().end - 50.0 - width).abs() < 0.01, "it fills its room: {instants:?}");
        assert!(instants.is_sorted_by(|one, next| axis.x(*one) <= axis.x(*next)), "{instants:?}");
        let ticks: Vec<_> = axis.ticks().collect();
        assert!(ticks[0] <= instants[0] && ticks.last() >= instants.last(), "{instants:?}");
        assert!(ticks.iter().all(|tick| tick.0.is_multiple_of(axis.step.length.0)), "{instants:?}");

        let mut step_width = None;
        for pair in ticks.windows(2) {
            if axis.breaks().any(|gap| gap.times == (pair[0]..pair[1])) {
                assert!(!instants.iter().any(|instant| pair[0] < *instant && *instant < pair[1]), "{instants:?}");
            } else {
                assert_eq!(pair[1] - pair[0], axis.step.length);
                let width = axis.x(pair[1]) - axis.x(pair[0]);
                assert!((width - *step_width.get_or_insert(width)).abs() < 0.01, "{instants:?}");
            }
        }
    });
}

#[test]
fn no_labels_collide_or_stray() {
    every_axis(|axis, instants, width| {
        for marked in [None, Some(instants[1])] {
            let words = words(axis, marked);
            assert!(!words.is_empty());
            assert!(words.is_sorted_by(|(_, one), (_, next)| one.right() + 4.0 < next.x), "{words:?}");
            let room = 49.9 - TimeAxis::OVERHANG..50.1 + width + TimeAxis::OVERHANG;
            assert!(words.iter().all(|(_, area)| room.contains(&area.x) && room.contains(&area.right())), "{words:?}");
        }
        if width >= 250.0 && instants[0] == Time::START && axis.breaks().count() == 0 {
            assert_eq!(words(axis, None).len(), axis.ticks().count(), "each tick has its label: {instants:?}");
        }
    });
}

#[test]
fn the_end_of_time_is_no_trouble() {
    for start in [Time::START, Time(u64::MAX - 1), Time(u64::MAX)] {
        let axis = TimeAxis::new(start..Time(u64::MAX), [at(1)], 0.0..300.0);
        assert!(axis.x(Time(u64::MAX)).is_finite() && !axis.shapes(0.0, None).is_empty());
    }
}
