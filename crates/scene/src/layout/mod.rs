//! Where everything goes. It comes from the graph and the width alone, and holds still while a run plays.

mod across;
mod card;
mod down;
mod filters;
mod log;

use queuescope_core::{BrokerId, JobId, Node, ProducerId, Report, Scenario};

use crate::chart;
use crate::draw::lane::{self, Subtitle};
use crate::draw::{legend::Legend, queue, queue_tags};
use crate::geometry::{Point, Rect, Wire, point, rect};
use crate::run::PreparedRun;
use queuescope_explain::topology::{Look, Topology, hosted_jobs};

pub(crate) use card::{CELL, Card, SEAT};
pub(crate) use filters::GATE;
pub(crate) use log::{FLAG, FOOTNOTE, LogLayout, ROW};

pub(crate) const HUB: f32 = 48.0;
pub(crate) const TRAY: f32 = 44.0;
/// The room above the cards of jobs that share a process, for its caption.
pub(crate) const ROOF: f32 = 24.0;
const NAME_ROW: f32 = 17.0;
const WALL: f32 = 5.0;
const GAP: f32 = 8.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Flow {
    #[default]
    Across,
    Down,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub width: f32,
    pub height: f32,
    pub flow: Flow,
    pub lanes: Vec<Rect>,
    pub subtitles: Vec<Subtitle>,
    pub desks: Vec<ProducerLayout>,
    pub brokers: Vec<Rect>,
    racks: Vec<LogLayout>,
    /// For each job, the box around its card and its guests' cards.
    pub homes: Vec<Rect>,
    pub cards: Vec<Card>,
    /// One for each of the topology's edges.
    pub wires: Vec<Wire>,
    /// The funnels that stand for filters.
    pub gates: Vec<Point>,
    pub legend: Legend,
    pub charts: Vec<Rect>,
}

/// A producer, with whoever calls it and the database that it writes to.
#[derive(Clone, Copy, Default)]
pub(crate) struct ProducerLayout {
    pub card: Rect,
    pub caller: Option<Rect>,
    pub database: Option<Rect>,
}

/// A lane's graph as a tree: a node with several sources hangs under the one furthest downstream.
struct Branch {
    node: Node,
    depth: usize,
    children: Vec<Branch>,
}

/// A layout being made, with what both flows need to know about nodes.
struct Plan<'a> {
    scenario: &'a Scenario,
    topology: &'a Topology,
    report: &'a Report,
    layout: Layout,
}

impl Layout {
    pub fn new(run: &PreparedRun, width: f32) -> Self {
        let (scenario, topology) = (&run.figure.scenario, &run.topology);
        let layout = Layout {
            width,
            brokers: vec![Rect::default(); scenario.brokers.len()],
            homes: vec![Rect::default(); scenario.jobs.len()],
            cards: vec![Card::default(); scenario.jobs.len()],
            ..Layout::default()
        };
        let mut plan = Plan { scenario, topology, report: &run.report, layout };
        let trees = plan.trees();
        let bottom = across::arrange(&mut plan, &trees).unwrap_or_else(|| down::arrange(&mut plan, &trees));
        plan.layout.racks = scenario.broker_ids().map(|id| plan.rack(id)).collect();
        let mut layout = plan.layout;
        layout.place_gates(run);
        layout.subtitles = lane::subtitles(run);
        let left = layout.lanes.first().filter(|_| layout.flow == Flow::Across).map_or(0.0, |lane| lane.x + 12.0);
        layout.legend = Legend::new(run, &layout, rect(left, bottom + GAP, width - left, 0.0));
        layout.charts = chart::arrange(&run.plots, width, layout.legend.frame.bottom() + GAP);
        layout.height = layout.charts.iter().fold(layout.legend.frame.bottom(), |low, chart| low.max(chart.bottom()));
        layout
    }

    /// Of a broker that is drawn as a log.
    pub fn rack(&self, log: BrokerId) -> &LogLayout {
        &self.racks[log.index()]
    }
}

impl Plan<'_> {
    fn trees(&self) -> Vec<Vec<Branch>> {
        let inner = |(from, _): &&(Node, Node)| !matches!(from, Node::Producer(_));
        let slot = |node: Node| match node {
            Node::Job(job) => self.scenario.brokers.len() + job.index(),
            Node::Broker(broker) => broker.index(),
            Node::Producer(_) => 0,
        };
        // Scenarios have no cycles, so this settles.
        let mut under: Vec<(usize, Option<Node>)> =
            vec![(0, None); self.scenario.brokers.len() + self.scenario.jobs.len()];
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for (from, to) in self.topology.edges.iter().filter(inner) {
                if under[slot(*to)].0 <= under[slot(*from)].0 {
                    under[slot(*to)] = (under[slot(*from)].0 + 1, Some(*from));
                    settled = false;
                }
            }
        }
        fn grow(node: Node, depth: usize, topology: &Topology, parent: &dyn Fn(Node) -> Option<Node>) -> Branch {
            let mut children: Vec<Branch> = Vec::new();
            for (_, to) in topology.edges.iter().filter(|(from, to)| *from == node && parent(*to) == Some(node)) {
                if children.iter().all(|child| child.node != *to) {
                    children.push(grow(*to, depth + 1, topology, parent));
                }
            }
            Branch { node, depth, children }
        }
        let parent = |node| under[slot(node)].1;
        let roots = |brokers: &[BrokerId]| {
            let nodes = brokers.iter().map(|id| Node::Broker(*id)).filter(|node| parent(*node).is_none());
            nodes.map(|node| grow(node, 0, self.topology, &parent)).collect()
        };
        self.topology.lanes.iter().map(|lane| roots(&lane.brokers)).collect()
    }

    /// `None` for a job.
    fn look(&self, node: Node) -> Option<Look> {
        match node {
            Node::Broker(broker) => Some(self.topology.look(self.scenario, broker)),
            _ => None,
        }
    }

    fn frame(&self, node: Node) -> Rect {
        match node {
            Node::Producer(id) => self.layout.desks[id.index()].card,
            Node::Broker(id) => self.layout.brokers[id.index()],
            Node::Job(id) => self.layout.homes[id.index()],
        }
    }

    fn rack(&self, log: BrokerId) -> LogLayout {
        LogLayout::new(self.scenario, self.topology, log, self.layout.brokers[log.index()], self.layout.flow)
    }

    /// Puts a node's top left corner at `corner`, and returns its height.
    fn place(&mut self, node: Node, corner: Point, width: f32) -> f32 {
        let mut frame = rect(corner.x, corner.y, width, 0.0);
        match node {
            Node::Job(host) => frame.h = self.house(host, frame),
            Node::Broker(id) => {
                self.layout.brokers[id.index()] = frame;
                frame.h = match self.topology.look(self.scenario, id) {
                    Look::Hub => HUB,
                    Look::Tray => self.name_row(id, width) + TRAY + queue_tags::height(self.scenario, id),
                    Look::Log => self.rack(id).height(),
                };
                self.layout.brokers[id.index()] = frame;
            }
            Node::Producer(_) => {}
        }
        frame.h
    }

    /// A tray that flows downwards has no caption, so if its messages may come to cover its name, that gets a row.
    fn name_row(&self, id: BrokerId, width: f32) -> f32 {
        let most = self.report.brokers[id.index()].accepted as usize;
        let covered = !queue::has_room_for_name(&self.scenario.broker(id).label, most, width);
        if covered && self.layout.flow == Flow::Down { NAME_ROW } else { 0.0 }
    }

    fn house(&mut self, host: JobId, mut home: Rect) -> f32 {
        let jobs = hosted_jobs(self.scenario, host);
        let (roof, wall) = if jobs.len() > 1 { (ROOF, WALL) } else { (0.0, 0.0) };
        home.h = roof;
        for job in jobs {
            let card =
                Card::new(self.scenario, self.topology, job, point(home.x + wall, home.bottom()), home.w - 2.0 * wall);
            home.h += card.frame.h + wall;
            self.layout.cards[job.index()] = card;
        }
        self.layout.homes[host.index()] = home;
        home.h
    }

    /// Where a wire comes in from the left.
    fn entrance(&self, node: Node) -> Point {
        let frame = self.frame(node);
        match (node, self.look(node)) {
            (Node::Broker(log), Some(Look::Log)) => self.rack(log).entrance(),
            _ => point(frame.x, frame.centre().y),
        }
    }

    fn has_button(&self, producer: ProducerId) -> bool {
        self.topology.buttons[producer.index()].is_some()
    }
}
