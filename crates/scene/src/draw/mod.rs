//! Draws one moment. Every part is drawn from the worlds before and after the beat in progress, so nothing jumps.

mod cells;
mod cursors;
mod glyphs;
mod in_flight;
mod job;
pub(crate) mod lane;
pub(crate) mod legend;
mod log;
mod producer;
pub(crate) mod queue;
pub(crate) mod queue_tags;
mod record_marks;
mod row_head;
mod topic;
mod wires;
mod workers;

use queuescope_core::{BrokerId, Fact, MessageCopy, MessageId, Node, Scenario, Time};

use crate::chart;
use crate::geometry::{Point, Rect, rect, smoothstep};
use crate::layout::Layout;
use crate::run::PreparedRun;
use crate::run::Replayer;
use crate::shape::{Action, Form, Layer, Part, Scene, Shape, Target};
use crate::timeline::Position;
use queuescope_explain::run_state::{Errand, RunState};
use queuescope_explain::topology::Look;

pub(crate) struct Frame<'a> {
    pub run: &'a PreparedRun,
    pub scenario: &'a Scenario,
    pub layout: &'a Layout,
    pub before: &'a Replayer,
    pub after: &'a Replayer,
    /// The beat in progress. At rest it is empty, `progress` is 1, and the two worlds are the same.
    pub facts: &'a [(Time, Fact)],
    pub errand: Option<Errand>,
    pub progress: f32,
    pub time: Time,
    pub position: Position,
}

/// The part being drawn, and the targets of the whole scene.
pub(crate) struct Pen<'a> {
    shapes: Vec<Shape>,
    targets: &'a mut Vec<Target>,
}

impl Pen<'_> {
    pub fn add(&mut self, shape: Shape) {
        let blank = matches!(&shape.form, Form::Text { text, .. } if text.is_empty());
        if shape.opacity > 0.01 && !blank {
            self.shapes.push(shape);
        }
    }

    fn target(&mut self, key: String, area: Rect, radius: f32, label: String, action: Action) {
        self.targets.push(Target { key, area, radius, label, action });
    }
}

impl Frame<'_> {
    pub fn draw(&self) -> Scene {
        let layout = self.layout;
        let (mut parts, mut targets) = (Vec::new(), Vec::new());
        let mut part = |layer, frame, draw: &dyn Fn(&mut Pen)| {
            let mut pen = Pen { shapes: Vec::new(), targets: &mut targets };
            draw(&mut pen);
            parts.push(Part { layer, frame, shapes: pen.shapes });
        };
        let whole = rect(0.0, 0.0, layout.width, layout.height);
        part(Layer::Backdrop, whole, &|pen| lane::backdrops(self, pen));
        part(Layer::Wires, whole, &|pen| wires::draw(self, pen));
        for id in self.scenario.producer_ids() {
            part(Layer::Solid, producer::frame(layout.desks[id.index()]), &|pen| producer::draw(self, pen, id));
        }
        for (index, members) in self.run.topology.lanes.iter().enumerate() {
            part(Layer::Solid, lane::header(self, index), &|pen| lane::draw(self, pen, index));
            for &id in &members.brokers {
                let frame = layout.brokers[id.index()];
                match self.look(id) {
                    Look::Hub => part(Layer::Solid, frame, &|pen| topic::draw(self, pen, id)),
                    Look::Tray => part(Layer::Solid, queue::frame(self, id), &|pen| queue::draw(self, pen, id)),
                    Look::Log => part(Layer::Solid, frame, &|pen| log::draw(self, pen, id)),
                }
            }
            for &id in &members.jobs {
                part(Layer::Solid, layout.cards[id.index()].frame, &|pen| job::draw(self, pen, id));
            }
        }
        part(Layer::Solid, layout.legend.frame, &|pen| pen.shapes.clone_from(&layout.legend.shapes));
        for (plot, frame) in self.run.plots.iter().zip(&layout.charts) {
            part(Layer::Solid, *frame, &|pen| chart::draw(self, pen, plot, *frame));
        }
        part(Layer::Moving, whole, &|pen| in_flight::draw(self, pen));
        Scene { width: layout.width, height: layout.height, parts, targets }
    }

    fn look(&self, broker: BrokerId) -> Look {
        self.run.topology.look(self.scenario, broker)
    }

    /// The reel for whatever cannot be blended, such as words.
    fn shown(&self) -> &Replayer {
        if self.progress < 0.6 { self.before } else { self.after }
    }

    pub fn state(&self) -> &RunState {
        &self.shown().state
    }

    fn phase(&self, from: f32, to: f32) -> f32 {
        smoothstep(self.progress, from, to)
    }

    fn happening(&self) -> impl Iterator<Item = Fact> {
        self.facts.iter().map(|(_, fact)| *fact)
    }

    fn disc(&self, pen: &mut Pen, message: MessageId, at: Point, size: f32, opacity: f32) {
        glyphs::disc(pen, &self.scenario.message_name(message), at, size, opacity);
    }

    fn inspectable(&self, pen: &mut Pen, node: Node, area: Rect, radius: f32) {
        let (name, lane) = match node {
            Node::Producer(id) => (&self.scenario.producer(id).name, None),
            Node::Broker(id) => (&self.scenario.broker(id).name, Some(id)),
            Node::Job(id) => (&self.scenario.job(id).name, Some(self.scenario.source(id))),
        };
        let label = format!(
            "Inspect {}{}",
            self.scenario.label(node),
            lane.map(|id| self.run.topology.aside(id)).unwrap_or_default()
        );
        pen.target(format!("inspect:{name}"), area, radius, label, Action::Inspect(node));
    }

    /// Makes a stored message ask why, for the nearest job that has most to say about it.
    fn askable(&self, pen: &mut Pen, broker: BrokerId, copy: MessageCopy, at: Point) {
        let topology = &self.run.topology;
        let judged = topology.lanes[topology.lane_of(broker)].jobs.iter().filter_map(|job| {
            let verdict = self.state().ledger.verdict(*job, copy.message)?;
            Some((*job, (self.scenario.source(*job) != broker, verdict.cause.is_none())))
        });
        if let Some((job, _)) = judged.min_by_key(|(_, rank)| *rank) {
            let name = self.scenario.message_name(copy.message);
            let label = format!(
                "Ask about {name} in {}{}",
                self.scenario.broker(broker).label,
                self.run.topology.aside(broker)
            );
            pen.target(format!("message:{}", copy.id.0), at.square(32.0), 16.0, label, Action::Ask(job, copy.message));
        }
    }
}
