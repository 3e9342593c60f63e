//! The playback clock, and what is drawn and said along it.

use std::rc::Rc;

use queuescope_core::{Duration, Time};
use queuescope_explain::later;
use queuescope_format::Document;
use queuescope_scene::{Form, Layer, MarkKind, Paint, Playhead, Point, PreparedRun, Scene, Stage};

fn built_in(name: &str) -> Rc<PreparedRun> {
    written(queuescope_figures::toml(name).unwrap())
}

fn written(text: &str) -> Rc<PreparedRun> {
    Rc::new(PreparedRun::load(&Document::parse("scenario", text).unwrap(), &[]).unwrap())
}

fn all() -> impl Iterator<Item = (&'static str, Rc<PreparedRun>)> {
    queuescope_figures::names().iter().map(|name| (*name, built_in(name)))
}

/// Each sentence that playing shows, with how long it stays.
fn spoken(run: &PreparedRun) -> Vec<(String, u32)> {
    let mut lines: Vec<(String, u32)> = Vec::new();
    for position in 0..=run.timeline.length() {
        let text = run.timeline.narration_while_playing(position).unwrap().sentence.plain(&run.figure.scenario);
        match lines.last_mut() {
            Some((last, shown)) if *last == text => *shown += 1,
            _ => lines.push((text, 1)),
        }
    }
    lines
}

fn texts(scene: &Scene) -> Vec<&str> {
    let shapes = scene.parts.iter().flat_map(|part| &part.shapes);
    shapes
        .filter_map(|shape| if let Form::Text { text, .. } = &shape.form { Some(text.as_str()) } else { None })
        .collect()
}

#[test]
fn rewinding_gives_the_picture_that_playing_gave() {
    for (name, run) in all().chain([("crowded", written(include_str!("crowded.toml")))]) {
        let positions: Vec<_> = (0..=12).map(|twelfth| run.timeline.length() * twelfth / 12).collect();
        let mut stage = Stage::new(run.clone(), 900.0);
        let played: Vec<_> = positions.iter().map(|at| stage.scene(*at, run.timeline.moment(*at))).collect();
        for (at, scene) in positions.iter().zip(played).rev() {
            assert!(stage.scene(*at, run.timeline.moment(*at)) == scene, "{name} at {at}");
        }
    }
}

#[test]
fn the_ledger_on_screen_ends_as_the_report_does() {
    for (name, run) in all().chain([("crowded", written(include_str!("crowded.toml")))]) {
        let rows = Stage::new(run.clone(), 900.0).ledger(run.timeline.moment(run.timeline.length()), 0);
        for (row, job) in rows.iter().zip(&run.report.jobs) {
            let counts = [job.owed, job.once, job.duplicated, job.missed, job.dead_lettered, job.pending];
            assert_eq!(row.cells[1..7], counts.map(|count| count.to_string()), "{name}: {}", row.job);
        }
    }
}

#[test]
fn a_playhead_leads_back_to_the_same_moment() {
    for (name, run) in all() {
        let timeline = &run.timeline;
        for position in (0..=timeline.length()).step_by(7) {
            let found = timeline.position(timeline.playhead(position));
            assert_eq!(timeline.moment(found), timeline.moment(position), "{name} at {position}");
        }
    }
}

#[test]
fn seeking_to_a_time_shows_all_that_happened_then() {
    let run = built_in("dashboard-zero");
    let position = run.timeline.position(Playhead::after(Time(4_000_000)));
    let rows = Stage::new(run.clone(), 900.0).ledger(run.timeline.moment(position), 1);
    assert_eq!([&rows[0].cells[7], &rows[1].cells[7]], ["o1 handled once", "o1 missed"]);
}

#[test]
fn a_month_of_waiting_is_labelled_and_plays_in_seconds() {
    let run = built_in("replay");
    let (from, to, wait) = run.timeline.squeezes().next().unwrap();
    assert!(wait > Duration::days(29) && to - from < 3_000);
    assert_eq!(run.timeline.moment((from + to) / 2).skipping, Some(wait));
    assert_eq!(
        [wait, Duration::seconds(3_557), Duration::seconds(90)].map(later),
        ["30 days later", "1 h later", "1 min 30 s later"]
    );
}

#[test]
fn every_figure_is_over_in_a_minute_and_rests_on_its_own_conclusion() {
    for (name, run) in all() {
        assert!(run.timeline.length() <= 60_000, "{name} plays for {} ms", run.timeline.length());
        assert_eq!(spoken(&run).pop().unwrap().0, run.figure.notes.last().unwrap().text, "{name}");
    }
}

#[test]
fn every_note_is_shown_and_every_sentence_stays_long_enough_to_read() {
    for (name, run) in all() {
        let lines = spoken(&run);
        for note in &run.figure.notes {
            assert!(lines.iter().any(|(text, _)| *text == note.text), "{name} never says: {}", note.text);
        }
        for (text, shown) in &lines[1..lines.len() - 1] {
            assert!(*shown as usize >= 40 * text.chars().count(), "{name} shows for {shown} ms: {text}");
        }
    }
}

#[test]
fn one_order_is_told_step_by_step() {
    let lines: Vec<_> = spoken(&built_in("dashboard-zero")).into_iter().map(|(text, _)| text).collect();
    assert_eq!(
        lines[1..5],
        [
            "Checkout published o1.",
            "Search received o1, and the queue hid it for 10 s.",
            "Search finished its work on o1.",
            "Search deleted the only copy of o1, so Counter will not get it.",
        ]
    );
}

#[test]
fn the_scrubber_marks_publishes_crashes_and_losses() {
    let run = built_in("three-ways");
    let count = |kind| run.timeline.marks.iter().filter(|mark| mark.kind == kind).count();
    assert_eq!([MarkKind::Publish, MarkKind::Crash, MarkKind::Loss].map(count), [6, 1, 6]);
}

#[test]
fn a_chart_reads_the_lag_and_its_age_at_the_playhead() {
    let run = built_in("search-down");
    let position = run.timeline.position(Playhead::after(Time::START + Duration::minutes(65)));
    let scene = Stage::new(run.clone(), 900.0).scene(position, run.timeline.moment(position));
    for reading in ["Search: 3", "Counter: 0", "Search: 45", "minutes"] {
        assert!(texts(&scene).contains(&reading), "{reading} is not among {:?}", texts(&scene));
    }
}

/// The messages that can plainly be seen, and where.
fn discs(scene: &Scene, least_radius: f32, least_opacity: f32) -> Vec<Point> {
    let shapes = scene.parts.iter().flat_map(|part| &part.shapes);
    let seen = shapes.filter(|shape| shape.fill == Some(Paint::Message) && shape.opacity >= least_opacity);
    seen.filter_map(|shape| match shape.form {
        Form::Circle { centre, radius } if radius >= least_radius => Some(centre),
        _ => None,
    })
    .collect()
}

#[test]
fn a_message_never_jumps() {
    // A day of traffic has too many hops to show, and plays as counts and levels.
    for (name, run) in all().filter(|(name, _)| *name != "three-clouds") {
        for width in [343.0, 1000.0] {
            let mut stage = Stage::new(run.clone(), width);
            let mut before = Vec::new();
            for position in (0..run.timeline.length().min(12_000)).step_by(12) {
                let scene = stage.scene(position, run.timeline.moment(position));
                for disc in discs(&scene, 14.0, 0.9) {
                    let near = before.iter().any(|was: &Point| was.distance(disc) < 40.0);
                    assert!(near, "{name} at {width} px, {position} ms: a message appeared at {disc}");
                }
                before = discs(&scene, 1.0, 0.05);
            }
        }
    }
}

#[test]
fn with_reduced_motion_nothing_is_ever_in_flight() {
    let run = built_in("three-ways");
    let mut stage = Stage::new(run.clone(), 900.0);
    for position in (0..run.timeline.length()).step_by(97) {
        let scene = stage.scene(position, run.timeline.moment_without_motion(position));
        assert!(scene.parts.iter().all(|part| part.layer != Layer::Moving || part.shapes.is_empty()));
    }
}

/// The texts on a wide stage once all that happens at this second is over.
fn texts_at(run: &Rc<PreparedRun>, seconds: u64) -> Vec<String> {
    let position = run.timeline.position(Playhead::after(Time::START + Duration::seconds(seconds)));
    let scene = Stage::new(run.clone(), 1100.0).scene(position, run.timeline.moment_without_motion(position));
    texts(&scene).into_iter().map(String::from).collect()
}

fn assert_shows(run: &Rc<PreparedRun>, seconds: u64, wanted: &[&str]) {
    let shown = texts_at(run, seconds);
    for text in wanted {
        assert!(shown.iter().any(|other| other == text), "no `{text}` at {seconds} s in {shown:?}");
    }
}

#[test]
fn only_the_eager_group_is_drawn_as_wholly_paused() {
    let shown = texts_at(&built_in("rebalance"), 35);
    let cards: Vec<_> = shown.iter().filter(|text| text.ends_with(" paused")).collect();
    assert_eq!(cards, ["3 of 3 paused", "1 of 3 paused", "1 of 3 paused"]);
    assert_eq!(shown.iter().filter(|text| *text == "Search · paused 23.0 s").count(), 3);
}

#[test]
fn a_flag_counts_what_is_read_but_not_committed() {
    assert_shows(&built_in("rebalance"), 59, &["Search 3 · next: o3 · 3 uncommitted"]);
}

#[test]
fn the_lag_of_a_share_group_leaves_out_what_it_finished_beyond_its_cursor() {
    let wanted = ["Invoices · oldest open: o2", "Invoices (Consumer group): 5", "Invoices (Share group): 1"];
    assert_shows(&built_in("share-group"), 11, &wanted);
}

#[test]
fn a_cost_chart_ends_on_the_bill() {
    assert_shows(&built_in("three-clouds"), 86_400, &["Kinesis: $0.72", "Pub/Sub: $0.012", "Kafka: $6.00"]);
}

#[test]
fn subscriptions_and_share_groups_are_told_in_their_own_words() {
    let run = written(include_str!("subscriptions.toml"));
    let mut told = String::new();
    for position in (0..run.timeline.length()).step_by(50) {
        told += &run.timeline.narration_while_stepping(position).unwrap().sentence.plain(&run.figure.scenario);
    }
    for words in ["into 2 subscriptions", "backs off for 10 s", "is locked to it", "lost its lock", "and expired"] {
        assert!(told.contains(words), "never says `{words}`");
    }
    assert!(!told.contains("queue") && !told.contains("visible"));
    assert_shows(&run, 10, &["o1 backs off for 10.0 s", "1/5"]);
    assert_shows(&run, 90_000, &["expired"]);
}
