use std::rc::Rc;

use queuescope_core::JobId;
use queuescope_format::Document;

use super::*;
use crate::layout::Shown;
use crate::{PreparedRun, Stage, Theme};

const TWO_LANES: &str = "producer.shop = { to = ['orders', 'log'], count = 3 }
    sqs.orders.visibility_timeout = 2
    kafka.log = {}
    job.mail = { from = 'orders', workers = 2, work = 3 }
    job.search.from = 'log'
    lane.queue.members = 'orders'
    lane.log.members = 'log'";

/// Plain and spotlit scenes from all through the run.
fn scenes(lanes: &[usize], nodes: &[Node]) -> (Layout, Vec<(Scene, Scene)>) {
    let run = Rc::new(PreparedRun::load(&Document::parse("test", TWO_LANES).unwrap(), &[]).unwrap());
    let (layout, mut stage) = (Layout::of(&run, 900.0, &Shown::all(&run)), Stage::new(run.clone(), 900.0));
    let both = |position| {
        let plain = stage.scene(position, run.timeline.moment_without_motion(position));
        let mut lit = plain.clone();
        apply(&mut lit, &layout, lanes, nodes);
        (plain, lit)
    };
    let scenes = (0..=run.timeline.length()).step_by(500).map(both).collect();
    (layout, scenes)
}

fn shapes(scene: &Scene) -> impl Iterator<Item = &Shape> {
    scene.parts.iter().flat_map(|part| &part.shapes)
}

fn colour(paint: Paint, theme: Theme) -> [f32; 3] {
    let hex = paint.swatch().colour(theme);
    [1, 3, 5].map(|start| f32::from(u8::from_str_radix(&hex[start..start + 2], 16).unwrap()) / 255.0)
}

/// As WCAG defines it.
fn contrast(one: [f32; 3], other: [f32; 3]) -> f32 {
    let linear =
        |channel: f32| if channel <= 0.04045 { channel / 12.92 } else { ((channel + 0.055) / 1.055).powf(2.4) };
    let [one, other] =
        [one, other].map(|colour| colour.map(linear)).map(|[r, g, b]| 0.2126 * r + 0.7152 * g + 0.0722 * b);
    (one.max(other) + 0.05) / (one.min(other) + 0.05)
}

#[test]
fn text_in_a_faded_lane_keeps_its_contrast() {
    for (lit_lane, theme) in [(0, Theme::Light), (0, Theme::Dark), (1, Theme::Light), (1, Theme::Dark)] {
        let (layout, scenes) = scenes(&[lit_lane], &[]);
        for (plain, lit) in &scenes {
            assert_eq!(shapes(lit).count(), shapes(plain).count() + 2, "one sheet, one outline, and nothing lost");
            let is_faded = |shape: &Shape| is_text(shape) && is_in(&[layout.lanes[1 - lit_lane]], place_of(shape));
            assert!(shapes(lit).any(is_faded));
            for (index, text) in shapes(lit).enumerate().filter(|(_, shape)| is_faded(shape)) {
                let middle = text.bounds().unwrap().centre();
                let is_behind = |shape: &&Shape| !is_text(shape) && is_in(shape.bounds().as_slice(), middle);
                let mut background = colour(Paint::Page, theme);
                for shape in shapes(lit).take(index).filter(is_behind) {
                    let Some(fill) = shape.fill.map(|paint| colour(paint, theme)) else { continue };
                    background = [0, 1, 2].map(|c| background[c] + (fill[c] - background[c]) * shape.opacity);
                }
                let ratio = contrast(colour(text.fill.unwrap(), theme), background);
                assert!(ratio >= 4.5, "{ratio} in {theme:?} for {text:?}");
                assert!(!shapes(lit).skip(index).any(|shape| shape.opacity == SHEET_OPACITY), "{text:?} is covered");
            }
        }
    }
}

#[test]
fn a_lit_job_is_drawn_whole_above_its_faded_lane() {
    let (layout, scenes) = scenes(&[], &[Node::Job(JobId(0))]);
    for (plain, lit) in &scenes {
        let card = plain.parts.iter().find(|part| part.frame == layout.cards[0].area).unwrap();
        assert!(lit.parts.iter().skip_while(|part| part.layer != Layer::Spotlight).any(|part| part == card));
    }
}

#[test]
fn with_nothing_in_focus_nothing_fades() {
    assert!(scenes(&[], &[]).1.iter().all(|(plain, lit)| plain == lit));
}
