//! The lines under the stage that say what its cells and a log's marks mean. They name only what the figure can show.

use queuescope_core::{Fate, Group, System};

use super::glyphs::{DOT, TICK};
use super::{Pen, cells};
use crate::geometry::{Point, Rect, point};
use crate::layout::{CELL, Layout};
use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL;
use queuescope_explain::topology::{Look, takes_failures};

const SAMPLE: f32 = CELL + 2.0;

#[derive(Default)]
pub struct Legend {
    pub frame: Rect,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy)]
enum Sample {
    Cell(Fate),
    Flag,
    Read,
    Lock,
    Finished,
    Segment,
}

/// Whether the figure can show it, a sample, and its meaning.
type Entry = (bool, Sample, &'static str);

impl Legend {
    /// `frame` has no height yet.
    pub fn new(run: &PreparedRun, layout: &Layout, mut frame: Rect) -> Self {
        let scenario = &run.figure.scenario;
        let cells = layout.cards.iter().any(|card| card.cells.places > 0);
        let dead_letters = scenario.broker_ids().any(|id| takes_failures(scenario, id));
        let drawn = |group: &&Group| run.topology.look(scenario, group.log) == Look::Log;
        let [cursors, shares] = [false, true]
            .map(|share| scenario.groups.iter().filter(drawn).any(|group| group.share().is_some() == share));
        let segments = scenario.brokers.iter().any(
            |broker| matches!(&broker.system, System::Kafka(log) if log.segment < run.report.ended_at.since_start()),
        );
        let fates = [
            (cells, Sample::Cell(Fate::Pending), "waiting"),
            (cells, Sample::Cell(Fate::Once), "once"),
            (cells, Sample::Cell(Fate::Duplicated), "twice"),
            (cells, Sample::Cell(Fate::Missed), "missed"),
            (cells && dead_letters, Sample::Cell(Fate::DeadLettered), "dead letter"),
        ];
        let marks = [
            (cursors || shares, Sample::Flag, "cursor"),
            (cursors, Sample::Read, "read, uncommitted"),
            (shares, Sample::Lock, "locked"),
            (shares, Sample::Finished, "done"),
            (segments, Sample::Segment, "new segment"),
        ];
        let mut pen = Pen { shapes: Vec::new(), targets: &mut Vec::new() };
        for (heading, entries) in [(("A cell for each message:", true), &fates), (("In a log:", false), &marks)] {
            frame.h += section(&mut pen, heading, entries, point(frame.x, frame.bottom()), frame.w);
        }
        Self { frame, shapes: pen.shapes }
    }
}

/// Returns its height. A heading with no room beside the entries gets a line of its own, if it is needed.
fn section(pen: &mut Pen, (heading, needed): (&str, bool), entries: &[Entry], corner: Point, width: f32) -> f32 {
    let shown = entries.iter().filter(|(shown, ..)| *shown);
    let (count, spans) =
        shown.clone().fold((0.0, 0.0), |(count, sum), (.., text)| (count + 1.0, sum + SAMPLE + SMALL.width(text)));
    if count == 0.0 {
        return 0.0;
    }
    let words = |text, at| Shape::text(text, at, SMALL, Anchor::Start, Paint::Dim);
    let mut at = corner.shifted(0.0, CELL / 2.0);
    let gap = ((width - SMALL.width(heading) - spans) / count).min(14.0);
    if gap >= 8.0 || needed {
        pen.add(words(heading, at));
        at = if gap >= 8.0 { at.shifted(SMALL.width(heading) + gap, 0.0) } else { at.shifted(0.0, 21.0) };
    }
    for &(_, sample, text) in shown {
        let span = SAMPLE + SMALL.width(text);
        if at.x + span > corner.x + width + 0.1 {
            at = point(corner.x, at.y + CELL);
        }
        draw(pen, sample, at.shifted(CELL / 2.0 - 1.0, 0.0));
        pen.add(words(text, at.shifted(SAMPLE, 0.0)));
        at.x += span + gap.max(8.0);
    }
    at.y + CELL / 2.0 - corner.y
}

fn draw(pen: &mut Pen, sample: Sample, at: Point) {
    let icon = |data| Shape::icon(data, at, 1.0);
    let tile = Shape::rounded(at.square(CELL - 6.0), 4.0).fill(Paint::Dim).faded(0.28);
    match sample {
        Sample::Cell(fate) => cells::cell(pen, at, (fate, 2), "", 1.0),
        Sample::Flag => pen.add(icon("M-8-5h16v7h-5l-3 4-3-4h-5z").fill(Paint::Dim).stroke(Paint::Dim, 2.0)),
        Sample::Read => {
            pen.add(tile);
            pen.add(icon("M-8-8h13a1.5 1.5 0 1 1 0 .1").stroke(Paint::Dim, 2.5));
        }
        Sample::Lock => pen.add(icon("M0-8a8 8 0 1 1-8 8").stroke(Paint::Dim, 2.5)),
        Sample::Finished => {
            pen.add(icon(DOT).stroke(Paint::Good, 14.0));
            pen.add(Shape::icon(TICK, at, 0.75).stroke(Paint::Page, 2.2));
        }
        Sample::Segment => pen.add(icon("M4-9v18").stroke(Paint::Dim, 1.5)),
    }
}
