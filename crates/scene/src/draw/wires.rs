//! The wires between places. One to a job wears its colour, and breaks into dashes while nobody is reading.

use queuescope_core::{BrokerId, JobId, Node};

use super::glyphs::FUNNEL;
use super::{Frame, Pen, row_head};
use crate::geometry::{Wire, point};
use crate::layout::{Flow, GATE};
use crate::palette::Paint;
use crate::shape::Shape;
use queuescope_explain::topology::{Look, feed, takes_failures};

impl Frame<'_> {
    pub(super) fn wire(&self, from: Node, to: Node) -> Option<&Wire> {
        self.run.topology.edges.iter().position(|edge| *edge == (from, to)).map(|index| &self.layout.wires[index])
    }

    /// In the wide layout each partition has its own wire to its reader.
    pub(super) fn wire_to(&self, job: JobId, partition: usize) -> Option<Wire> {
        let source = self.scenario.source(job);
        let wire = self.wire(Node::Broker(source), Node::Job(job))?;
        if self.look(source) != Look::Log || self.layout.flow == Flow::Down {
            return Some(wire.clone());
        }
        let start = point(wire.start().x, self.layout.rack(source).rail(partition));
        Some(
            Wire::starting_at(start)
                .across(point(wire.end().x.min(start.x + 150.0), wire.end().y))
                .straight(wire.end()),
        )
    }

    /// Whether the topic is copying into `to` by now.
    pub(super) fn feeds(&self, topic: BrokerId, to: BrokerId) -> bool {
        feed(self.scenario, topic, to).is_some_and(|(since, _)| since <= self.time)
            && !self.state().store(to).unsubscribed
    }
}

fn line(pen: &mut Pen, wire: &Wire, paint: Paint, live: bool) {
    pen.add(Shape::path(wire.path_data()).stroke(if live { paint } else { Paint::Line }, 2.0).dashed_if(!live));
}

pub fn draw(frame: &Frame, pen: &mut Pen) {
    for (edge, wire) in frame.run.topology.edges.iter().zip(&frame.layout.wires) {
        match *edge {
            (Node::Broker(source), Node::Job(job)) => to_job(frame, pen, source, job),
            (Node::Broker(from), Node::Broker(to)) => line(pen, wire, Paint::Line, frame.feeds(from, to)),
            (Node::Job(job), Node::Broker(to)) => line(
                pen,
                wire,
                Paint::Line,
                !takes_failures(frame.scenario, to) || frame.scenario.job(job).to.contains(&to),
            ),
            _ => line(pen, wire, Paint::Line, true),
        }
    }
    for &at in &frame.layout.gates {
        pen.add(Shape::circle(at, GATE / 2.0).fill(Paint::Card).stroke(Paint::Ink, 1.5));
        pen.add(Shape::icon(FUNNEL, at.shifted(0.0, 0.8), 1.0).fill(Paint::Ink));
    }
}

fn to_job(frame: &Frame, pen: &mut Pen, source: BrokerId, job: JobId) {
    let state = frame.state();
    let up = state.jobs[job.index()].seats.iter().any(|seat| seat.away.is_none());
    let (mut partitions, mut reading) = (vec![0], up && !state.store(source).unsubscribed);
    let group = frame.scenario.group_of(job).filter(|_| frame.look(source) == Look::Log);
    let paused = |partition: usize| group.is_some_and(|group| state.cursor(group, partition).paused_since.is_some());
    let across = frame.layout.flow == Flow::Across;
    if let Some(group) = group {
        let rack = frame.layout.rack(source);
        let reads_all = frame.scenario.job(job).lambda.is_some() || frame.scenario.share_of(job).is_some();
        let owns = |partition: &usize| {
            state.cursor(group, *partition).owner.map_or(reads_all, |owner| owner.job == job)
                && row_head::exists(frame, source, *partition)
        };
        let owned: Vec<usize> = (0..rack.rows + rack.unlisted).filter(owns).take(rack.rows).collect();
        reading &= !owned.iter().all(|partition| paused(*partition));
        if across {
            partitions = if owned.is_empty() { vec![rack.rows / 2] } else { owned };
        }
    }
    // Wires merge at the card, where a live one must lie over a paused one.
    for live in [false, true] {
        for &partition in partitions.iter().filter(|partition| live == (reading && !(across && paused(**partition)))) {
            if let Some(wire) = frame.wire_to(job, partition) {
                line(pen, &wire, frame.run.job_paint(job), live);
            }
        }
    }
}
