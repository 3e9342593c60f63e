//! What particular pictures must say, and have room for.

use std::rc::Rc;

use queuescope_core::Time;
use queuescope_format::Document;
use queuescope_scene::{Form, Layer, Playhead, PreparedRun, Stage};

use crate::defects::{Labels, Motion, defects};

/// Every text in the picture of a figure, at the end of each tenth of its run.
fn texts(document: &Document, width: f32) -> Vec<Vec<String>> {
    let run = Rc::new(PreparedRun::load(document, &[]).unwrap());
    let mut stage = Stage::new(run.clone(), width);
    let at = |tenth| {
        let position = run.timeline.length() * tenth / 10;
        let scene = stage.scene(position, run.timeline.moment_without_motion(position));
        assert_eq!(defects(&scene, Motion::AtRest, Labels::MayBeCut), [""; 0]);
        let shapes = scene.parts.into_iter().flat_map(|part| part.shapes);
        shapes.filter_map(|shape| if let Form::Text { text, .. } = shape.form { Some(text) } else { None }).collect()
    };
    (0..=10).map(at).collect()
}

fn written(text: &str) -> Document {
    Document::parse("test", &format!("producer.shop = {{ to = 'orders', count = 40, every = 0.1 }}\n{text}")).unwrap()
}

fn has(texts: &[String], wanted: &str) -> bool {
    texts.iter().any(|text| text == wanted)
}

#[test]
fn on_a_phone_a_full_queue_keeps_its_name() {
    let document =
        written("sqs.orders.label = 'Order queue'\nlane.one = { members = 'orders' }\njob.a.from = 'orders'");
    assert!(texts(&document, 343.0).iter().all(|texts| has(texts, "Order queue")));
}

#[test]
fn the_legend_names_only_marks_that_the_figure_can_show() {
    let marks = |text| {
        let texts = texts(&written(text), 700.0).remove(0);
        ["cursor", "read, uncommitted", "locked", "new segment"].map(|mark| has(&texts, mark))
    };
    assert_eq!(marks("sqs.orders = {}\njob.a.from = 'orders'"), [false; 4]);
    assert_eq!(marks("kafka.orders.segment = 1\njob.a.from = 'orders'"), [true, true, false, true]);
    assert_eq!(marks("kafka.orders = {}\njob.a = { from = 'orders', protocol = 'share' }"), [true, false, true, false]);
}

#[test]
fn one_order_is_not_orders() {
    let all = texts(&written("sqs.orders = {}\njob.a = { from = 'orders', unit = 'orders kept', work = 0, crash_on = 'o1', restart_after = 900 }"), 900.0).concat();
    assert!(has(&all, "order kept") && has(&all, "orders kept"));
}

#[test]
fn two_filters_before_one_queue_share_a_funnel() {
    let topics = "sns.orders.subscriptions.q.filter.a = [1]\nsns.other.subscriptions.q.filter.a = [2]\nsqs.q = {}";
    assert!(has(&texts(&written(topics), 668.0)[0], "Q"));
}

#[test]
fn what_has_no_room_is_counted() {
    let jobs: String = (0..9).map(|job| format!("job.j{job} = {{ from = 'orders', workers = 60 }}\n")).collect();
    let document = written(&format!("kafka.orders.partitions = 50\n{jobs}"));
    for width in [343.0, 1100.0] {
        let all = texts(&document, width).concat();
        assert!(has(&all, "44 more partitions, holding 0") && has(&all, "3 more cursors") && has(&all, "0 of 60 busy"));
    }
}

#[test]
fn a_small_price_leaves_room_in_the_key() {
    let document = Document::parse("figure", queuescope_figures::toml("three-clouds").unwrap()).unwrap();
    let run = Rc::new(PreparedRun::load(&document, &[]).unwrap());
    let position = run.timeline.position(Playhead::after(Time(90_000_000)));
    for width in [343.0, 920.0] {
        let scene = Stage::new(run.clone(), width).scene(position, run.timeline.moment(position));
        assert_eq!(defects(&scene, Motion::Allowed, Labels::Whole), [""; 0]);
    }
}

#[test]
fn on_a_phone_a_wire_leaves_a_log_below_its_flags() {
    let document = written("kafka.orders = {}\njob.a.from = 'orders'\njob.b.from = 'orders'");
    let run = Rc::new(PreparedRun::load(&document, &[]).unwrap());
    let scene = Stage::new(run.clone(), 343.0).scene(0, run.timeline.moment_without_motion(0));
    let shapes = |layer| scene.parts.iter().filter(move |part| part.layer == layer).flat_map(|part| &part.shapes);
    let flag =
        shapes(Layer::Solid).find(|shape| matches!(&shape.form, Form::Text { text, .. } if text.starts_with("B ·")));
    let Form::Path { data, .. } = &shapes(Layer::Wires).last().unwrap().form else { panic!("no wire") };
    let start: f32 = data.split([' ', 'C']).nth(1).unwrap().parse().unwrap();
    assert!(start > flag.unwrap().bounds().unwrap().bottom());
}
