//! A lane: its backdrop, its title, and how it is doing.

use queuescope_core::Shape as BrokerShape;
use queuescope_explain::counted;
use queuescope_explain::topology::Lane;

use super::{Canvas, Frame, PANEL_RADIUS};
use crate::geometry::{Rect, point, rect};
use crate::layout::{Flow, PROCESS_HEADER};
use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::shape::{Anchor, Shape};
use crate::text::{HEADING_GAP, NAME, SMALL, SMALL_BESIDE_NAME, SMALL_BOLD};

/// From the top of the header.
const TITLE_MIDDLE: f32 = 11.0;
const LINE_PITCH: f32 = 19.0;
const GAP_BEFORE_STATUS: f32 = 10.0;
/// Of the header's width.
const MOST_STATUS_FRACTION: f32 = 0.6;

/// What a lane says beside or under its title, all through the run.
pub struct Subtitle {
    products: String,
    /// Copies are worth counting where there is another lane that needs more or fewer.
    counts_copies: bool,
}

pub fn subtitles(run: &PreparedRun) -> Vec<Subtitle> {
    let lanes = &run.topology.lanes;
    let copies_by_the_end = |lane: &Lane| -> u64 {
        let stores = lane.brokers.iter().filter(|id| run.drawn_as(**id) != BrokerShape::Topic);
        stores.map(|id| run.report.brokers[id.index()].accepted).sum()
    };
    let copies: Vec<u64> = lanes.iter().filter(|lane| !lane.imagined).map(copies_by_the_end).collect();
    let lanes_differ = copies.iter().any(|count| *count != copies[0]);
    let subtitle = |lane: &Lane| {
        if lane.imagined {
            return Subtitle { products: "imagined".into(), counts_copies: false };
        }
        let names: Vec<_> =
            run.scenario().products(&lane.brokers, &lane.jobs).iter().map(|product| product.name).collect();
        Subtitle { products: names.join(" + "), counts_copies: lanes_differ }
    };
    lanes.iter().map(subtitle).collect()
}

/// Those of the lanes, and of the processes that hold several jobs.
pub fn draw_backdrops(frame: &Frame, canvas: &mut Canvas) {
    const CAPTION_INSET: f32 = 14.0;
    const CAPTION_END_MARGIN: f32 = 10.0;
    for &index in &frame.layout.shown.lanes {
        let (lane, area) = (&frame.run.topology.lanes[index], &frame.layout.lanes[index]);
        canvas.add(if lane.imagined {
            Shape::rounded(area.inset(0.75), PANEL_RADIUS).stroke(Paint::Line, 1.5).dashed()
        } else {
            Shape::rounded(*area, PANEL_RADIUS).fill(Paint::Lane)
        });
    }
    for (&process, host_card) in frame.layout.processes.iter().zip(&frame.layout.cards) {
        if process.h > host_card.area.h {
            let room = process.w - (CAPTION_INSET + CAPTION_END_MARGIN);
            let caption = SMALL.first_fitting(&["One process, one delivery", "One process"], room);
            let at = point(process.x + CAPTION_INSET, process.y + PROCESS_HEADER / 2.0 + 1.0);
            canvas.add(Shape::rounded(process, 15.0).fill(Paint::Tray));
            canvas.add(Shape::text(caption, at, SMALL, Anchor::Start, Paint::Dim));
        }
    }
}

/// One line in a wide lane. Two in a narrow one, clear of the wire that runs down its left.
pub fn header_area(frame: &Frame, index: usize) -> Rect {
    let lane = frame.layout.lanes[index];
    match frame.layout.flow {
        Flow::Across => rect(lane.x + 16.0, lane.y + 8.0, lane.w - 32.0, 22.0),
        Flow::Down => rect(lane.x + 21.0, lane.y + 7.0, lane.w - 33.0, 40.0),
    }
}

pub fn draw_header(frame: &Frame, canvas: &mut Canvas, index: usize) {
    let lane = &frame.run.topology.lanes[index];
    let area = header_area(frame, index);
    let verdict = frame.lane_verdict(index);
    let status = SMALL_BOLD.first_fitting(&[&verdict.words, &verdict.brief], area.w * MOST_STATUS_FRACTION);
    let before_status = area.right() - SMALL_BOLD.width(&status) - GAP_BEFORE_STATUS;

    let title_at = point(area.x, area.y + TITLE_MIDDLE);
    let (title, subtitle_at) = match frame.layout.flow {
        Flow::Across => {
            // A long title may take all of the subtitle's room, and the gap before it too.
            let title = NAME.fit_heading(&lane.title, before_status + HEADING_GAP - area.x);
            let beside = title_at.shifted(NAME.clearance(&title), SMALL_BESIDE_NAME);
            (title, beside)
        }
        Flow::Down => (NAME.fit(&lane.title, area.w), title_at.shifted(0.0, LINE_PITCH)),
    };
    let Subtitle { products, counts_copies } = &frame.layout.subtitles[index];
    let copies: u64 = lane.brokers.iter().map(|id| frame.state().broker(*id).written).sum();
    let room = before_status - subtitle_at.x;
    let subtitle = if *counts_copies && copies > 0 {
        let brief = format!("{products} · {}", counted(copies, "copy", "copies"));
        SMALL.first_fitting(&[&format!("{brief} written"), &brief, products], room)
    } else {
        SMALL.first_fitting(&[products], room)
    };

    canvas.add(Shape::text(title, title_at, NAME, Anchor::Start, Paint::Ink));
    canvas.add(Shape::text(subtitle, subtitle_at, SMALL, Anchor::Start, Paint::Dim));
    canvas.add(Shape::text(status, point(area.right(), subtitle_at.y), SMALL_BOLD, Anchor::End, verdict.tone.paint()));
}
