//! A producer, with its button, its caller and its database.

use queuescope_core::{Node, ProducerId};

use super::glyphs::{DRUM, PERSON};
use super::{Frame, Pen};
use crate::geometry::{Point, Rect, clamped, point, rect};
use crate::layout::{Flow, ProducerLayout};
use crate::palette::Paint;
use crate::shape::{Action, Anchor, Shape};
use crate::text::{Font, NAME, SMALL, SMALL_BOLD};
use queuescope_explain::sentence::counted;

const BUTTON: Font = Font { size: 13.0, bold: true };

pub fn frame(desk: ProducerLayout) -> Rect {
    let boxes = || [desk.caller, desk.database].into_iter().flatten();
    let top = boxes().fold(desk.card.y, |top, side| top.min(side.y));
    let bottom = boxes().fold(desk.card.bottom(), |bottom, side| bottom.max(side.bottom()));
    rect(desk.card.x, top, desk.card.w, bottom - top)
}

/// The ends of the short wire from the card to one of its side boxes.
pub fn errand_wire(card: Rect, side: Rect) -> (Point, Point) {
    let x = side.centre().x;
    if side.y < card.y {
        (point(x, card.y), point(x, side.bottom()))
    } else {
        (point(x, card.bottom()), point(x, side.y))
    }
}

pub fn draw(frame: &Frame, pen: &mut Pen, id: ProducerId) {
    let (producer, desk) = (frame.scenario.producer(id), frame.layout.desks[id.index()]);
    let (card, outbox) = (desk.card, &frame.state().producers[id.index()]);
    if let Some((side, caller)) = desk.caller.zip(producer.caller.as_ref()) {
        let status = match (outbox.answered, outbox.sent > 0 || outbox.in_hand.is_some()) {
            (true, _) => ("200 OK", Paint::Good),
            (false, true) => ("waiting", Paint::Dim),
            (false, false) => ("", Paint::Dim),
        };
        side_box(pen, card, side, |at| Shape::icon(PERSON, at, 0.95).fill(Paint::Dim), caller, status);
    }
    if let Some(side) = desk.database {
        let drum = |at| Shape::icon(DRUM, at, 0.95).stroke(Paint::Dim, 1.6);
        side_box(pen, card, side, drum, "Database", (&counted(outbox.rows, "row", "rows"), Paint::Dim));
    }

    pen.add(Shape::rounded(card, 12.0).fill(Paint::Card).stroke(Paint::Line, 1.0));
    frame.inspectable(pen, Node::Producer(id), card, 12.0);
    let control = frame.run.topology.buttons[id.index()].map(|index| (index, &frame.run.figure.controls[index].label));
    let sent = format!("{} sent", outbox.sent);
    let button = if frame.layout.flow == Flow::Across {
        let top = point(card.centre().x, card.y + 20.0);
        pen.add(Shape::text(NAME.fit(&producer.label, card.w - 14.0), top, NAME, Anchor::Middle, Paint::Ink));
        pen.add(Shape::text(sent, top.shifted(0.0, 19.0), SMALL, Anchor::Middle, Paint::Dim));
        rect(card.x + 10.0, card.bottom() - 40.0, card.w - 20.0, 30.0)
    } else {
        let width = control.map_or(0.0, |(_, label)| clamped(BUTTON.width(label) + 36.0, 60.0, card.w * 0.4));
        let left = point(card.x + 14.0, card.centre().y);
        let label = NAME.fit_heading(&producer.label, card.w - width - SMALL.width(&sent) - 32.0);
        pen.add(Shape::text(sent, left.shifted(NAME.clearance(&label), 0.7), SMALL, Anchor::Start, Paint::Dim));
        pen.add(Shape::text(label, left, NAME, Anchor::Start, Paint::Ink));
        rect(card.right() - 8.0 - width, card.y + 8.0, width, card.h - 16.0)
    };
    if let Some((index, label)) = control {
        pen.add(Shape::pill(button).fill(Paint::Message));
        pen.add(Shape::text(
            BUTTON.fit(label, button.w - 14.0),
            button.centre(),
            BUTTON,
            Anchor::Middle,
            Paint::OnMessage,
        ));
        pen.target(format!("press:{index}"), button, button.h / 2.0, label.clone(), Action::Press(index));
    }
}

fn side_box(
    pen: &mut Pen,
    card: Rect,
    side: Rect,
    icon: fn(Point) -> Shape,
    name: &str,
    (status, paint): (&str, Paint),
) {
    let (from, to) = errand_wire(card, side);
    pen.add(Shape::path(format!("M{from}L{to}")).stroke(Paint::Line, 2.0));
    pen.add(Shape::rounded(side, 12.0).fill(Paint::Lane));
    let left = point(side.x + (side.w - 80.0).max(0.0) / 3.0 + 25.0, side.centre().y);
    pen.add(icon(left.shifted(-14.0, 0.0)));
    let room = side.right() - left.x - 4.0;
    let rise = if status.is_empty() { 0.0 } else { 8.0 };
    pen.add(Shape::text(SMALL_BOLD.fit(name, room), left.shifted(0.0, -rise), SMALL_BOLD, Anchor::Start, Paint::Ink));
    pen.add(Shape::text(SMALL.fit(status, room), left.shifted(0.0, rise), SMALL, Anchor::Start, paint));
}
