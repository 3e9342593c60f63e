//! A group's flag on one partition: whose it is, where the group would resume, and how far its owner has read.

use queuescope_core::{GroupId, JobId};
use queuescope_explain::roughly;
use queuescope_explain::topology::members;

use super::log::Row;
use super::{Canvas, Frame};
use crate::geometry::{Point, Px, clamped, lerp, point, rect};
use crate::layout::{FLAG_ROOM, ROW_HEIGHT};
use crate::palette::Paint;
use crate::shape::{Anchor, Shape};
use crate::text::SMALL_BOLD;

const MOST_NAME_WIDTH: f32 = 90.0;
const FLAG_HEIGHT: f32 = 20.0;
const FLAG_RADIUS: f32 = 6.0;
/// On both sides of its text together.
const FLAG_PADDING: f32 = 16.0;
const POINTER_HEIGHT: f32 = 6.0;
const POINTER_HALF_WIDTH: f32 = 6.5;
const READ_DOT_RADIUS: f32 = 4.0;
/// Between the bars of groups whose flags are on one side of the row.
const READ_BAR_PITCH: f32 = 3.0;

/// The job whose name and colour a group's cursor takes: its owner's or, if it has none, the group's first.
pub fn job_of(frame: &Frame, row: Row, group: GroupId) -> Option<JobId> {
    let cursor = frame.state().cursor(group, row.partition);
    cursor.owner.map(|owner| owner.job).or_else(|| members(frame.scenario, group).first().copied())
}

/// `rank` is the group's place among the log's flags. The first is above the row, and the others below it in turn.
pub fn draw(frame: &Frame, canvas: &mut Canvas, row: Row, group: GroupId, rank: usize) {
    let log = row.log;
    let [before, after] = frame.before_and_after(|state| state.cursor(group, row.partition));
    let Some(first_offset) = before.offset.or(after.offset) else { return };
    let cursor = frame.state().cursor(group, row.partition);
    let Some(job) = job_of(frame, row, group) else { return };

    let opacity = lerp(before.offset.is_some().into(), after.offset.is_some().into(), frame.phase(0.0, 1.0));
    let offset = lerp(first_offset as f32, after.offset.unwrap_or(first_offset) as f32, frame.phase(0.3, 1.0));
    let away_from_row = if rank == 0 { -1.0 } else { 1.0 };
    let flags_between = rank.saturating_sub(1) as f32;
    let row_edge = row.cell_centre(offset).shifted(0.0, away_from_row * (ROW_HEIGHT / 2.0 + 1.0));
    let pointer_base = row_edge.shifted(0.0, away_from_row * (POINTER_HEIGHT + flags_between * FLAG_ROOM));
    let paint = frame.run.job_paint(job);

    // A bar runs from the committed offset to where the owner has read, and ends in a dot.
    let read_to = lerp(before.position as f32, after.position as f32, frame.phase(0.0, 0.6));
    let [from, to] = [offset, read_to].map(|offset| row.left_edge_of(offset));
    if to > from + 2.0 * READ_DOT_RADIUS && frame.scenario.groups[group.index()].share().is_none() {
        let end = point(to - READ_DOT_RADIUS, row_edge.y + away_from_row * flags_between * READ_BAR_PITCH);
        canvas.add(Shape::path(format!("M{end}H{}", Px(from + READ_DOT_RADIUS))).stroke(paint, 2.5).faded(opacity));
        canvas.add(Shape::dot(end, 2.0 * READ_DOT_RADIUS, paint).faded(opacity));
    }
    if flags_between > 0.0 {
        let pole = format!("M{}L{pointer_base}", row_edge.shifted(0.0, 1.0));
        canvas.add(Shape::path(pole).stroke(paint, 1.5).faded(opacity));
    }

    // A job that is wholly down says so on its card, and its flag still tells where it will resume.
    let is_stalled = cursor.paused_since.is_some() && frame.has_worker_up(job);
    let accent = if is_stalled { Paint::Bad } else { paint };
    canvas.add(pointer(pointer_base, away_from_row).fill(accent).faded(opacity));

    let right = log.area.right() - log.padding;
    let name = owner_name(frame, row, group, job);
    let [full, brief] = match cursor.paused_since {
        Some(since) if is_stalled => [format!("paused {}", roughly(frame.time - since)), "paused".into()],
        _ => progress_words(frame, row, group, cursor.offset.unwrap_or(first_offset)),
    };
    let wordings: [&str; 4] = [&format!("{name} · {full}"), &format!("{name} · {brief}"), &brief, &name];
    let text = SMALL_BOLD.first_fitting(&wordings, right - log.cells_left - FLAG_PADDING);
    let width = SMALL_BOLD.width(&text) + FLAG_PADDING;
    let centre = point(
        clamped(row_edge.x, log.cells_left + width / 2.0, right - width / 2.0),
        pointer_base.y + away_from_row * FLAG_HEIGHT / 2.0,
    );
    let area = rect(centre.x - width / 2.0, centre.y - FLAG_HEIGHT / 2.0, width, FLAG_HEIGHT);
    let flag = Shape::rounded(area, FLAG_RADIUS).faded(opacity);
    let (flag, ink) = match cursor.paused_since {
        Some(_) => (flag.fill(Paint::Card).stroke(accent, 1.2).dashed(), accent),
        None => (flag.fill(paint), Paint::Page),
    };
    canvas.add(flag);
    canvas.add(Shape::text(text, centre, SMALL_BOLD, Anchor::Middle, ink).faded(opacity));
}

/// A triangle that points at the row. It reaches a pixel into its flag, so that no seam shows.
fn pointer(base: Point, away_from_row: f32) -> Shape {
    let tip = base.shifted(0.0, -away_from_row * POINTER_HEIGHT);
    let [left, right] = [-POINTER_HALF_WIDTH, POINTER_HALF_WIDTH].map(|x| base.shifted(x, away_from_row));
    Shape::path(format!("M{tip}L{left}L{right}z"))
}

/// "Search", or "Search 2" while one of its several workers is reading.
fn owner_name(frame: &Frame, row: Row, group: GroupId, job: JobId) -> String {
    let cursor = frame.state().cursor(group, row.partition);
    let name = SMALL_BOLD.fit(&frame.scenario.job(job).label, MOST_NAME_WIDTH);
    match cursor.owner {
        Some(owner) if cursor.paused_since.is_none() && frame.run.sizes.job(job).workers > 1 => {
            format!("{name} {}", owner.ordinal + 1)
        }
        _ => name,
    }
}

/// What the group will read next, in full and in brief.
fn progress_words(frame: &Frame, row: Row, group: GroupId, offset: usize) -> [String; 2] {
    let cursor = frame.state().cursor(group, row.partition);
    let partition = row.records(frame.state());
    let brief = match partition.records_from(offset).next() {
        Some(_) if cursor.delayed_until > frame.time => "throttled".into(),
        Some(_) if cursor.offset < Some(partition.start) => "overtaken".into(),
        Some((_, (copy, _))) => {
            let word = if frame.scenario.groups[group.index()].share().is_some() { "oldest open" } else { "next" };
            format!("{word}: {}", frame.scenario.message_name(copy.message))
        }
        None => "caught up".into(),
    };
    let uncommitted = cursor.position.saturating_sub(offset);
    if uncommitted > 1 && row.log.partitions.consumer_groups {
        [format!("{brief} · {uncommitted} uncommitted"), brief]
    } else {
        [brief.clone(), brief]
    }
}
