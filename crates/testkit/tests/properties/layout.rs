//! Holds every built-in figure, and random scenarios, to one standard: nothing overlaps and nothing is clipped.

use std::rc::Rc;

use queuescope_format::{ControlKind, Document, Setting};
use queuescope_scene::{Form, Layer, PreparedRun, Stage};
use queuescope_testkit::Faults;

use crate::defects::{Labels, Motion, defects};
use crate::property::{check_property, short_run};

/// The widths of whole screens, and of what a figure is left with on the two smallest.
const WIDTHS: [f32; 8] = [288.0, 320.0, 343.0, 375.0, 600.0, 668.0, 700.0, 1100.0];

fn check(name: &str, document: &Document, settings: &[Setting], samples: u32, labels: Labels) -> Vec<String> {
    let run = Rc::new(PreparedRun::load(document, settings).unwrap());
    let mut found = Vec::new();
    for width in WIDTHS {
        let mut stage = Stage::new(run.clone(), width);
        for position in (0..=samples).map(|sample| run.timeline.length() * sample / samples) {
            let (moving, still) = (run.timeline.moment(position), run.timeline.moment_without_motion(position));
            let mut defects_here = defects(&stage.scene(position, moving), Motion::Allowed, labels);
            defects_here.extend(defects(&stage.scene(position, still), Motion::AtRest, labels));
            let changes: Vec<_> = settings.iter().take(1).map(Setting::to_string).collect();
            found.extend(
                defects_here.first().map(|defect| format!("{name} {changes:?} at {width} px, {position} ms: {defect}")),
            );
            if !defects_here.is_empty() {
                break;
            }
        }
    }
    found
}

fn figures() -> impl Iterator<Item = (&'static str, Document)> {
    let read = |name: &&'static str| (*name, Document::parse(name, queuescope_figures::toml(name).unwrap()).unwrap());
    queuescope_figures::names().iter().map(read)
}

fn assert_none(defects: Vec<String>) {
    assert!(defects.is_empty(), "{} defects:\n{}", defects.len(), defects.join("\n"));
}

#[test]
fn no_figure_overlaps_or_clips_as_it_plays() {
    assert_none(figures().flat_map(|(name, document)| check(name, &document, &[], 40, Labels::Whole)).collect());
}

#[test]
fn no_figure_overlaps_or_clips_at_the_ends_of_its_controls() {
    let mut found = Vec::new();
    for (name, document) in figures() {
        for control in document.figure(&[]).unwrap().controls {
            let (ControlKind::Slider { stops: choices, .. } | ControlKind::Options { options: choices, .. }) =
                control.kind
            else {
                continue;
            };
            for choice in [choices.first(), choices.last()].into_iter().flatten() {
                found.extend(check(name, &document, &choice.settings, 8, Labels::Whole));
            }
        }
    }
    assert_none(found);
}

#[test]
fn no_random_scenario_overlaps_or_clips() {
    let situations = ["across", "cut short", "right to left", "emoji", "more partitions"];
    check_property(60, Faults::Injected, &situations, |document, coverage| {
        let Some(run) = short_run(document) else { return coverage.count("too long") };
        let mut rng = fastrand::Rng::with_seed(run.report.digest);
        for width in [288.0, 343.0, 668.0, 1100.0, rng.u16(240..1400).into()] {
            let (mut stage, length) = (Stage::new(run.clone(), width), run.timeline.length());
            for position in [rng.u32(..=length / 2), rng.u32(length / 2..=length), length] {
                for (moment, motion) in [
                    (run.timeline.moment(position), Motion::Allowed),
                    (run.timeline.moment_without_motion(position), Motion::AtRest),
                ] {
                    let scene = stage.scene(position, moment);
                    if let Some(defect) = defects(&scene, motion, Labels::MayBeCut).first() {
                        panic!("{defect}, at {width} px and {position} ms");
                    }
                    let shapes = scene.parts.iter().flat_map(|part| &part.shapes);
                    for shape in shapes.filter(|_| position == length && motion == Motion::AtRest) {
                        let Form::Text { text, .. } = &shape.form else { continue };
                        coverage.count_if(text.contains('…'), "cut short");
                        coverage.count_if(text.contains(['ب', 'ח']), "right to left");
                        coverage.count_if(text.contains(['📦', '💻']), "emoji");
                        coverage.count_if(text.contains("more partitions"), "more partitions");
                    }
                    coverage.count_if(
                        scene
                            .parts
                            .iter()
                            .any(|part| part.layer == Layer::Solid && part.frame.x == 1.0 && part.frame.w < 130.0),
                        "across",
                    );
                }
            }
        }
    });
}

#[test]
fn crowded_scenarios_and_long_names_fit_too() {
    let text = include_str!("../../../scene/tests/crowded.toml");
    let document = Document::parse("crowded", text).unwrap();
    let few = Setting::parse_all("producer.shop.count=9; job.many.workers=3; kafka.wide.partitions=3").unwrap();
    assert_none(
        [
            check("crowded", &document, &[], 12, Labels::MayBeCut),
            check("crowded", &document, &few, 12, Labels::MayBeCut),
        ]
        .concat(),
    );
}

#[test]
fn subscriptions_and_share_groups_fit_with_every_option() {
    let document = Document::parse("subscriptions", include_str!("../../../scene/tests/subscriptions.toml")).unwrap();
    assert_none(check("subscriptions", &document, &[], 60, Labels::Whole));
}

#[test]
fn the_check_notices_a_label_on_top_of_another() {
    let (_, document) = figures().next().unwrap();
    let run = Rc::new(PreparedRun::load(&document, &[]).unwrap());
    let mut scene = Stage::new(run.clone(), 700.0).scene(0, run.timeline.moment_without_motion(0));
    let part = scene.parts.iter_mut().find(|part| part.layer == Layer::Solid).unwrap();
    part.shapes.push(part.shapes.iter().find(|shape| matches!(shape.form, Form::Text { .. })).unwrap().clone());
    assert_eq!(defects(&scene, Motion::AtRest, Labels::Whole).len(), 1);
}
