//! The lines under the stage that say what its cells and a log's marks mean. They name only what the figure can show.

use queuescope_core::Fate;
use queuescope_explain::topology::takes_failures;

use super::Canvas;
use super::cells::{self, Outcome};
use super::glyphs::{self, TICK};
use super::record_marks::READ_TINT_OPACITY;
use crate::geometry::{Point, ROUNDING_SLACK, Rect, point, rect};
use crate::layout::{CELL_PITCH, Layout};
use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL;

const ROW_HEIGHT: f32 = CELL_PITCH;
const HEADING_ROW_HEIGHT: f32 = 21.0;
const SAMPLE_ROOM: f32 = CELL_PITCH + 2.0;
const LEAST_GAP: f32 = 8.0;
const MOST_GAP: f32 = 14.0;

/// It is the same at every moment, so it is drawn once, with the layout.
#[derive(Default)]
pub struct Legend {
    pub area: Rect,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Copy)]
enum Entry {
    Cell(Fate),
    Cursor,
    Uncommitted,
    Locked,
    Finished,
    NewSegment,
}

struct Section {
    heading: &'static str,
    /// With no room beside the entries, an essential heading gets a row of its own, and another is left out.
    heading_is_essential: bool,
    entries: Vec<Entry>,
}

impl Legend {
    pub fn new(run: &PreparedRun, layout: &Layout, corner: Point, width: f32) -> Self {
        let sections = [
            Section {
                heading: "A cell for each message:",
                heading_is_essential: true,
                entries: cell_entries(run, layout),
            },
            Section { heading: "In a log:", heading_is_essential: false, entries: log_entries(run, layout) },
        ];
        let mut canvas = Canvas::default();
        let mut area = rect(corner.x, corner.y, width, 0.0);
        for section in sections.iter().filter(|section| !section.entries.is_empty()) {
            area.h += section.draw(&mut canvas, point(area.x, area.bottom()), width);
        }
        Self { area, shapes: canvas.shapes }
    }
}

fn cell_entries(run: &PreparedRun, layout: &Layout) -> Vec<Entry> {
    if layout.cards.iter().all(|card| card.cells.places == 0) {
        return Vec::new();
    }
    let mut fates = vec![Fate::Pending, Fate::Once, Fate::Duplicated, Fate::Missed];
    if run.scenario().broker_ids().any(|id| takes_failures(run.scenario(), id)) {
        fates.push(Fate::DeadLettered);
    }
    fates.into_iter().map(Entry::Cell).collect()
}

fn log_entries(run: &PreparedRun, layout: &Layout) -> Vec<Entry> {
    let scenario = run.scenario();
    let groups = || scenario.groups.iter().filter(|group| layout.log(group.log).is_some());
    let mut segment_spans = scenario.brokers.iter().filter_map(|broker| broker.capabilities().partitions?.segment);
    let mut entries = Vec::new();
    if groups().next().is_some() {
        entries.push(Entry::Cursor);
    }
    if groups().any(|group| group.share().is_none()) {
        entries.push(Entry::Uncommitted);
    }
    if groups().any(|group| group.share().is_some()) {
        entries.extend([Entry::Locked, Entry::Finished]);
    }
    if segment_spans.any(|span| span < run.report.ended_at.since_start()) {
        entries.push(Entry::NewSegment);
    }
    entries
}

impl Section {
    /// Returns its height.
    fn draw(&self, canvas: &mut Canvas, corner: Point, width: f32) -> f32 {
        let words = |text, at| Shape::text(text, at, SMALL, Anchor::Start, Paint::Dim);
        let heading_width = SMALL.width(self.heading);
        let entries_width: f32 = self.entries.iter().map(|entry| entry.width()).sum();
        let gap = ((width - heading_width - entries_width) / self.entries.len() as f32).min(MOST_GAP);
        let mut at = corner.shifted(0.0, ROW_HEIGHT / 2.0);
        if gap >= LEAST_GAP {
            canvas.add(words(self.heading, at));
            at.x += heading_width + gap;
        } else if self.heading_is_essential {
            canvas.add(words(self.heading, at));
            at.y += HEADING_ROW_HEIGHT;
        }
        for entry in &self.entries {
            if at.x + entry.width() > corner.x + width + ROUNDING_SLACK {
                at = point(corner.x, at.y + ROW_HEIGHT);
            }
            entry.draw_sample(canvas, at.shifted(CELL_PITCH / 2.0 - 1.0, 0.0));
            canvas.add(words(entry.meaning(), at.shifted(SAMPLE_ROOM, 0.0)));
            at.x += entry.width() + gap.max(LEAST_GAP);
        }
        at.y + ROW_HEIGHT / 2.0 - corner.y
    }
}

impl Entry {
    fn meaning(self) -> &'static str {
        match self {
            Entry::Cell(Fate::Pending) => "waiting",
            Entry::Cell(Fate::Once) => "once",
            Entry::Cell(Fate::Duplicated) => "twice",
            Entry::Cell(Fate::Missed) => "missed",
            Entry::Cell(Fate::DeadLettered) => "dead letter",
            Entry::Cursor => "cursor",
            Entry::Uncommitted => "read, uncommitted",
            Entry::Locked => "locked",
            Entry::Finished => "done",
            Entry::NewSegment => "new segment",
        }
    }

    fn width(self) -> f32 {
        SAMPLE_ROOM + SMALL.width(self.meaning())
    }

    fn draw_sample(self, canvas: &mut Canvas, at: Point) {
        let icon = |data, stroke_width| Shape::icon(data, at, 1.0).stroke(Paint::Dim, stroke_width);
        match self {
            Entry::Cell(fate) => cells::draw_cell(canvas, at, Outcome { fate, effects: 2 }, "", 1.0),
            Entry::Cursor => canvas.add(icon("M-8-5h16v7h-5l-3 4-3-4h-5z", 2.0).fill(Paint::Dim)),
            Entry::Uncommitted => {
                canvas.add(Shape::rounded(at.square(18.0), 4.0).fill(Paint::Dim).faded(READ_TINT_OPACITY));
                canvas.add(icon("M-8-8h13a1.5 1.5 0 1 1 0 .1", 2.5));
            }
            Entry::Locked => canvas.add(icon("M0-8a8 8 0 1 1-8 8", 2.5)),
            Entry::Finished => glyphs::badge(canvas, TICK, at, Paint::Good, 1.0),
            Entry::NewSegment => canvas.add(icon("M4-9v18", 1.5)),
        }
    }
}
