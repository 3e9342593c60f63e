//! An author's emphasis, noun and lane subtitle, wherever a figure shows them.

use std::rc::Rc;

use queuescope_core::{JobId, MessageId, Node, WorkerId};
use queuescope_explain::{Span, story};
use queuescope_scene::export::svg_document;
use queuescope_scene::{PreparedRun, Stage, Theme};

use crate::{prepare, prepare_with, texts};

const OWN_WORDS: &str = include_str!("../../../../tests/fixtures/v1/own-words.toml");
const ROADS: &str = "
producer.sensors = { to = 'roads', count = 4, every = 0, noun = 'reading' }
sqs.roads = {}
job.store = { from = 'roads', batch = 2 }
chart.waiting.series = 'backlog'
chart.writes.series = 'publish-rate'
";

fn texts_at_the_end(run: &Rc<PreparedRun>, width: f32) -> Vec<String> {
    let end = run.timeline.length();
    let scene = Stage::new(run.clone(), width).scene(end, run.timeline.moment(end));
    texts(&scene).into_iter().map(String::from).collect()
}

#[track_caller]
fn assert_drawn(run: &Rc<PreparedRun>, width: f32, expected: &[&str]) {
    let drawn = texts_at_the_end(run, width);
    for text in expected {
        assert!(drawn.iter().any(|other| other == text), "no {text:?} in {drawn:?}");
    }
}

#[test]
fn marks_become_spans_and_plain_text_has_none() {
    let run = prepare(OWN_WORDS);
    assert_eq!(
        run.notes_shown(),
        [
            "2 * 3 photos, snake_case and a *lone star stay as typed.",
            "After 5 s the visibility_timeout is up, and Resize 2 can take o1."
        ]
    );
    let note = run.timeline.narrations().rfind(|narration| narration.is_authors).unwrap();
    let picked_out: Vec<_> = note.sentence.spans().iter().filter(|span| !matches!(span, Span::Text(_))).collect();
    assert_eq!(
        picked_out,
        [
            &Span::Strong("5 s".into()),
            &Span::Code("visibility_timeout".into()),
            &Span::Worker(WorkerId { job: JobId(0), ordinal: 1 }),
            &Span::Message(MessageId(0))
        ]
    );
    assert!(run.challenge.as_ref().unwrap().goal.spans().contains(&Span::Strong("once".into())));
}

#[test]
fn a_generated_sentence_has_a_worker_as_one_name() {
    let run = prepare_with(OWN_WORDS, "note=");
    let second = Span::Worker(WorkerId { job: JobId(0), ordinal: 1 });
    assert!(run.timeline.narrations().any(|narration| narration.sentence.spans().contains(&second)));
}

#[test]
fn the_noun_takes_the_place_of_message() {
    let run = prepare(ROADS);
    assert_drawn(&run, 1100.0, &["4 readings sent", "reading", "readings", "readings per second"]);
    assert_eq!(run.closing_sentence(), "4 readings sent. Every job handled all that it was owed, once.");

    let (scenario, history) = (&run.figure.scenario, run.history_at(run.timeline.moment(run.timeline.length() / 2)));
    let waiting = story(&run.figure, history.facts, history.now, JobId(0), MessageId(3)).unwrap();
    let mut said = texts_at_the_end(&run, 1100.0);
    said.extend(run.timeline.narrations().map(|narration| narration.sentence.plain(scenario)));
    said.extend(run.chart_descriptions());
    said.extend(waiting.steps.iter().map(|step| step.sentence.plain(scenario)));
    for node in scenario.broker_ids().map(Node::Broker).chain(scenario.producer_ids().map(Node::Producer)) {
        said.push(queuescope_explain::inspect(scenario, history.facts, history.now, node).heading);
    }
    assert!(said.iter().any(|text| text.contains("received 2 readings at once")), "{said:?}");
    assert!(!said.iter().any(|text| text.contains("message")), "{said:?}");
}

#[test]
fn one_message_takes_the_singular() {
    let run = prepare_with(ROADS, "producer.sensors.count=1; job.store.unit=readings stored");
    assert_drawn(&run, 1100.0, &["1 reading sent", "reading stored"]);
}

#[test]
fn a_noun_is_used_only_where_it_is_true() {
    let run = prepare(OWN_WORDS);
    assert_drawn(&run, 1100.0, &["2 photos sent", "3 people sent", "a message"]);
    assert!(run.closing_sentence().starts_with("2 photos and 3 people sent."));
    let mixed = prepare_with(OWN_WORDS, "producer.camera.noun=");
    assert!(mixed.closing_sentence().starts_with("5 messages sent."));
    // The chart counts 40 where the producer sent 4.
    assert_drawn(&prepare_with(ROADS, "producer.sensors.weight=10"), 1100.0, &["4 readings sent", "messages"]);
}

#[test]
fn a_noun_with_no_room_is_left_out_of_the_count() {
    let run = prepare_with(ROADS, "producer.sensors.noun=roadside weather measurement");
    assert_drawn(&run, 1100.0, &["4 sent"]);
}

#[test]
fn a_lanes_subtitle_takes_the_place_of_its_product() {
    for width in [366.0, 1100.0] {
        let drawn = texts_at_the_end(&prepare(OWN_WORDS), width);
        assert!(
            drawn.contains(&"Our job table".into()) && drawn.iter().any(|text| text.starts_with("Kafka")),
            "{drawn:?}"
        );
        assert!(!drawn.iter().any(|text| text.contains("SQS")), "{drawn:?}");
    }
    assert_drawn(&prepare_with(OWN_WORDS, "lane.photos.imagined=true"), 1100.0, &["imagined · Our job table"]);
}

/// What an exported picture of the end has after its stage.
fn exported_closing(text: &str, width: f32) -> String {
    let run = prepare(&format!("{ROADS}note = [{{ at = 'end', text = '{text}' }}]"));
    let svg = svg_document(&mut Stage::new(run.clone(), width), run.timeline.length(), Theme::Light);
    svg.rsplit("</g>").nth(1).unwrap().into()
}

#[test]
fn an_export_has_strong_words_in_bold_and_code_in_a_box() {
    let svg = exported_closing("Set `<b>` *now*.", 900.0);
    let line_of = |text: &str| svg.lines().position(|line| line.contains(text)).unwrap_or_else(|| panic!("{svg}"));
    assert!(svg.lines().nth(line_of(">&lt;b&gt;</text>") - 1).unwrap().contains("<rect"), "{svg}");
    assert!(svg.contains("font-weight=\"600\">now</tspan>") && !svg.contains(['*', '`']), "{svg}");
}

#[test]
fn an_export_sets_hebrew_from_the_right() {
    let svg = exported_closing("Store קיבל את o1.", 900.0);
    let row = svg.lines().find(|line| line.contains("קיבל")).unwrap();
    assert!(row.contains("x=\"900\"") && row.contains("text-anchor=\"end\"") && row.contains('\u{202b}'), "{row}");
}

#[test]
fn an_export_keeps_a_number_with_its_unit() {
    for letters in 1..12 {
        let svg = exported_closing(&format!("{} {}", "i".repeat(letters), "5 min, ".repeat(12)), 340.0);
        assert_eq!(svg.matches("5 min").count(), 12, "{svg}");
    }
}
