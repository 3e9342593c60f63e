//! A lane: its backdrop, its title, and how it is doing.

use queuescope_core::{Scenario, System};

use super::{Frame, Pen};
use crate::geometry::{Rect, point, rect};
use crate::layout::{Flow, ROOF};
use crate::palette::Paint;
use crate::run::PreparedRun;
use crate::shape::{Anchor, Shape};
use crate::text::{NAME, SMALL, SMALL_BOLD};
use crate::timeline::Score;
use queuescope_explain::sentence::counted;
use queuescope_explain::topology::{Lane, Look};

pub fn backdrops(frame: &Frame, pen: &mut Pen) {
    for (lane, area) in frame.run.topology.lanes.iter().zip(&frame.layout.lanes) {
        pen.add(match lane.imagined {
            true => Shape::rounded(area.inset(0.75), 14.0).stroke(Paint::Line, 1.5).dashed(),
            false => Shape::rounded(*area, 14.0).fill(Paint::Lane),
        });
    }
    let roofed = frame.layout.homes.iter().zip(&frame.layout.cards).filter(|(home, card)| home.h > card.frame.h);
    for (&home, _) in roofed {
        pen.add(Shape::rounded(home, 15.0).fill(Paint::Tray));
        let caption = SMALL.first_fitting(&["One process, one delivery", "One process"], home.w - 24.0);
        pen.add(Shape::text(
            caption,
            point(home.x + 14.0, home.y + ROOF / 2.0 + 1.0),
            SMALL,
            Anchor::Start,
            Paint::Dim,
        ));
    }
}

pub fn header(frame: &Frame, index: usize) -> Rect {
    let lane = frame.layout.lanes[index];
    match frame.layout.flow {
        Flow::Across => rect(lane.x + 16.0, lane.y + 8.0, lane.w - 32.0, 22.0),
        Flow::Down => rect(lane.x + 21.0, lane.y + 7.0, lane.w - 33.0, 40.0),
    }
}

/// What a lane's second line says all through the run.
pub struct Subtitle {
    systems: String,
    /// Copies are worth counting where there is another lane that needs more or fewer.
    counts_copies: bool,
}

pub fn subtitles(run: &PreparedRun) -> Vec<Subtitle> {
    let (scenario, lanes) = (&run.figure.scenario, &run.topology.lanes);
    let written_by_the_end = |lane: &Lane| {
        let stores = lane.brokers.iter().filter(|id| run.topology.look(scenario, **id) != Look::Hub);
        stores.map(|id| run.report.brokers[id.index()].accepted).sum::<u64>()
    };
    let mut totals = lanes.iter().filter(|lane| !lane.imagined).map(written_by_the_end);
    let first = totals.next();
    let differ = totals.any(|total| Some(total) != first);
    lanes
        .iter()
        .map(|lane| Subtitle { systems: systems(scenario, lane), counts_copies: differ && !lane.imagined })
        .collect()
}

fn systems(scenario: &Scenario, lane: &Lane) -> String {
    if lane.imagined {
        return "imagined".into();
    }
    let has = |test: fn(&System) -> bool| lane.brokers.iter().any(|id| test(&scenario.broker(*id).system));
    let names = [
        (has(|system| matches!(system, System::Kafka(_))), "Kafka"),
        (lane.jobs.iter().any(|job| scenario.share_of(*job).is_some()), "share group"),
        (has(|system| matches!(system, System::Pubsub(_))), "Pub/Sub"),
        (has(|system| matches!(system, System::Kinesis(_))), "Kinesis"),
        (lane.jobs.iter().any(|job| scenario.job(*job).lambda.is_some()), "Lambda"),
        (has(|system| matches!(system, System::Sns(_))), "SNS"),
        (has(|system| matches!(system, System::Sqs(queue) if !queue.fifo && !queue.internal)), "SQS"),
        (has(|system| matches!(system, System::Sqs(queue) if queue.fifo)), "SQS FIFO"),
    ];
    names.iter().filter(|(present, _)| *present).map(|(_, name)| *name).collect::<Vec<_>>().join(" + ")
}

pub fn draw(frame: &Frame, pen: &mut Pen, index: usize) {
    let (lane, area) = (&frame.run.topology.lanes[index], header(frame, index));
    let score = lane.jobs.iter().fold(Score::default(), |sum, job| sum.plus(frame.shown().scores[job.index()]));
    let (status, paint) = match score.wrong() + score.out_of_order {
        0 if score.waiting > 0 && frame.position >= frame.run.timeline.length() => {
            (format!("{} still waiting", score.waiting), Paint::Ink)
        }
        0 if score.once == 0 => (String::new(), Paint::Dim),
        0 => ("nothing missed".into(), Paint::Good),
        wrong => (
            SMALL_BOLD.first_fitting(&[&score.troubles().join(" · "), &format!("{wrong} wrong")], area.w * 0.6),
            Paint::Bad,
        ),
    };
    let before_status = area.right() - SMALL_BOLD.width(&status) - 10.0;

    let first = point(area.x, area.y + 11.0);
    let title = match frame.layout.flow {
        Flow::Across => NAME.fit_heading(&lane.title, before_status + 9.0 - area.x),
        Flow::Down => NAME.fit(&lane.title, area.w),
    };
    let second = match frame.layout.flow {
        Flow::Across => first.shifted(NAME.clearance(&title), 0.7),
        Flow::Down => first.shifted(0.0, 19.0),
    };
    let Subtitle { systems, counts_copies } = &frame.layout.subtitles[index];
    let (written, room) =
        (lane.brokers.iter().map(|id| frame.state().store(*id).written).sum(), before_status - second.x);
    let detail = if *counts_copies && written > 0 {
        let brief = format!("{systems} · {}", counted(written, "copy", "copies"));
        SMALL.first_fitting(&[&format!("{brief} written"), &brief, systems], room)
    } else {
        SMALL.first_fitting(&[systems], room)
    };

    pen.add(Shape::text(title, first, NAME, Anchor::Start, Paint::Ink));
    pen.add(Shape::text(detail, second, SMALL, Anchor::Start, Paint::Dim));
    pen.add(Shape::text(status, point(area.right(), second.y), SMALL_BOLD, Anchor::End, paint));
}
