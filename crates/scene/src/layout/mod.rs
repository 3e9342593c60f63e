//! Where everything goes. It comes from the graph, the final sizes and the width, and holds still while a run plays.

mod across;
mod card;
mod down;
mod filters;
mod log;
mod queue;
mod shown;
mod tree;

use queuescope_core::{BrokerId, JobId, Node, ProducerId, Scenario, Shape as BrokerShape};
use queuescope_explain::topology::hosted_jobs;

use crate::chart;
use crate::draw::{Legend, Subtitle, subtitles};
use crate::geometry::{Point, Rect, Wire, point, rect};
use crate::run::PreparedRun;

pub(crate) use across::LONGEST_BEND;
pub(crate) use card::{BADGE_ROOM, CELL_PITCH, Card, WORKER_SIZE};
pub(crate) use filters::FILTER_SIZE;
pub(crate) use log::{FLAG_ROOM, FOOTNOTE_HEIGHT, LogLayout, ROW_HEIGHT};
pub(crate) use queue::{QUEUE_HEIGHT, SLOT_PITCH, has_room_for_name, slots_height};
pub use shown::{Density, Shown};

const TOPIC_SIZE: f32 = 48.0;
/// The room above the cards of jobs that share a process, for its caption.
pub(crate) const PROCESS_HEADER: f32 = 24.0;
const PROCESS_PADDING: f32 = 5.0;
/// Of the box for a producer's caller or database.
const SIDE_BOX_HEIGHT: f32 = 44.0;
/// Keeps an outline from being cut off at the edge of the stage.
const OUTLINE_ROOM: f32 = 1.0;
const GAP: f32 = 8.0;

/// The direction in which messages move through a lane.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Flow {
    #[default]
    Across,
    Down,
}

/// Each list is indexed like the scenario's or the topology's, and has a blank for whatever is not shown.
#[derive(Default)]
pub(crate) struct Layout {
    pub width: f32,
    pub height: f32,
    pub shown: Shown,
    pub flow: Flow,
    pub lanes: Vec<Rect>,
    pub subtitles: Vec<Subtitle>,
    pub producers: Vec<ProducerLayout>,
    pub brokers: Vec<Rect>,
    logs: Vec<Option<LogLayout>>,
    /// For each job, the box around its card and those of the jobs that run inside it.
    pub processes: Vec<Rect>,
    pub cards: Vec<Card>,
    /// For each edge.
    pub wires: Vec<Option<Wire>>,
    /// The centres of the funnels that stand for filters.
    pub filters: Vec<Point>,
    pub legend: Legend,
    /// For each of `shown.charts`.
    pub charts: Vec<Rect>,
}

/// A producer, with whoever calls it and the database that it writes to.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProducerLayout {
    pub card: Rect,
    pub caller: Option<Rect>,
    pub database: Option<Rect>,
}

impl ProducerLayout {
    /// The box around all three.
    pub fn area(self) -> Rect {
        let side_boxes = || [self.caller, self.database].into_iter().flatten();
        let top = side_boxes().fold(self.card.y, |top, side| top.min(side.y));
        let bottom = side_boxes().fold(self.card.bottom(), |bottom, side| bottom.max(side.bottom()));
        rect(self.card.x, top, self.card.w, bottom - top)
    }
}

impl Layout {
    pub fn new(run: &PreparedRun, width: f32) -> Self {
        Self::of(run, width, &Shown::all(run))
    }

    pub fn of(run: &PreparedRun, width: f32, shown: &Shown) -> Self {
        let scenario = run.scenario();
        let layout = Layout {
            width,
            shown: shown.clone(),
            lanes: vec![Rect::default(); run.topology.lanes.len()],
            producers: vec![ProducerLayout::default(); scenario.producers.len()],
            brokers: vec![Rect::default(); scenario.brokers.len()],
            processes: vec![Rect::default(); scenario.jobs.len()],
            cards: vec![Card::default(); scenario.jobs.len()],
            ..Layout::default()
        };
        let mut builder = LayoutBuilder { run, scenario, layout };
        let lanes = tree::lanes(run, shown);
        let bottom = across::arrange(&mut builder, &lanes).unwrap_or_else(|| down::arrange(&mut builder, &lanes));
        let log = |node| builder.log(node).filter(|_| shown.includes(run, node));
        builder.layout.logs = scenario.broker_ids().map(Node::Broker).map(log).collect();

        let mut layout = builder.layout;
        layout.filters = filters::place(run, &layout);
        layout.subtitles = subtitles(run);
        layout.height = bottom.max(0.0);
        if shown.legend {
            let left = match (layout.flow, shown.lanes.first()) {
                (Flow::Across, Some(lane)) => layout.lanes[*lane].x + across::LANE_PADDING,
                _ => 0.0,
            };
            layout.legend = Legend::new(run, &layout, point(left, layout.next_top()), width - left);
            if layout.legend.area.h > 0.0 {
                layout.height = layout.legend.area.bottom();
            }
        }
        layout.charts = chart::panels(shown.charts.len(), width, layout.next_top(), shown.lanes.is_empty());
        layout.height = layout.charts.last().map_or(layout.height, |chart| chart.bottom());
        layout
    }

    /// Where something can start, under all that has been placed.
    fn next_top(&self) -> f32 {
        if self.height > 0.0 { self.height + GAP } else { 0.0 }
    }

    /// `None` unless the broker is shown, and drawn as a log.
    pub fn log(&self, broker: BrokerId) -> Option<&LogLayout> {
        self.logs[broker.index()].as_ref()
    }
}

/// A layout in the making, with the steps that both flows share.
struct LayoutBuilder<'a> {
    run: &'a PreparedRun,
    scenario: &'a Scenario,
    layout: Layout,
}

impl LayoutBuilder<'_> {
    fn shown_producers(&self) -> Vec<ProducerId> {
        self.scenario.producer_ids().filter(|id| self.layout.shown.includes(self.run, Node::Producer(*id))).collect()
    }

    fn connect(&mut self, wire: impl Fn(&Self, Node, Node) -> Wire) {
        let edges = self.run.topology.edges.iter();
        let wires = edges.map(|&(from, to)| self.layout.shown.includes(self.run, to).then(|| wire(self, from, to)));
        self.layout.wires = wires.collect();
    }

    /// `None` unless the node is a broker.
    fn shape(&self, node: Node) -> Option<BrokerShape> {
        match node {
            Node::Broker(broker) => Some(self.run.drawn_as(broker)),
            Node::Producer(_) | Node::Job(_) => None,
        }
    }

    /// The inside of the node where it now stands, if it is drawn as a log.
    fn log(&self, node: Node) -> Option<LogLayout> {
        let Node::Broker(broker) = node else { return None };
        LogLayout::new(self.run, broker, self.area(node), self.layout.flow)
    }

    fn area(&self, node: Node) -> Rect {
        match node {
            Node::Producer(id) => self.layout.producers[id.index()].card,
            Node::Broker(id) => self.layout.brokers[id.index()],
            Node::Job(id) => self.layout.processes[id.index()],
        }
    }

    /// Where a wire comes in from the left.
    fn entrance(&self, node: Node) -> Point {
        let area = self.area(node);
        self.log(node).map_or(point(area.x, area.centre().y), |log| log.entrance())
    }

    /// Puts a broker's or a job's top left corner at `corner`, and returns its height.
    fn place(&mut self, node: Node, corner: Point, width: f32) -> f32 {
        let top_edge = rect(corner.x, corner.y, width, 0.0);
        match node {
            Node::Broker(broker) => self.place_broker(broker, top_edge),
            Node::Job(host) => self.place_process(host, top_edge),
            Node::Producer(_) => unreachable!("producers stand outside the lanes"),
        }
        self.area(node).h
    }

    fn place_broker(&mut self, broker: BrokerId, top_edge: Rect) {
        let flow = self.layout.flow;
        let h = match self.run.drawn_as(broker) {
            BrokerShape::Topic => TOPIC_SIZE,
            BrokerShape::Queue => queue::height(self.run, broker, top_edge.w, flow),
            BrokerShape::Log => LogLayout::new(self.run, broker, top_edge, flow).map_or(0.0, |log| log.height()),
        };
        self.layout.brokers[broker.index()] = Rect { h, ..top_edge };
    }

    fn place_process(&mut self, host: JobId, top_edge: Rect) {
        let jobs = hosted_jobs(self.scenario, host);
        let (header, padding) = if jobs.len() > 1 { (PROCESS_HEADER, PROCESS_PADDING) } else { (0.0, 0.0) };
        let mut process = Rect { h: header, ..top_edge };
        for job in jobs {
            let card =
                Card::new(self.run, job, point(process.x + padding, process.bottom()), process.w - 2.0 * padding);
            process.h += card.area.h + padding;
            self.layout.cards[job.index()] = card;
        }
        self.layout.processes[host.index()] = process;
    }
}
