//! Who is in a figure: its graph, its lanes, each job's colour, and how much room each place will come to need.

use queuescope_core::{BrokerId, Change, GroupId, JobId, Node, ProducerId, Scenario, System, Time, Verb};
use queuescope_format::{ControlKind, Figure};

use crate::run_state::RunState;

pub struct Topology {
    pub lanes: Vec<Lane>,
    /// Every way that a message can go, apart from into a job that runs inside another.
    pub edges: Vec<(Node, Node)>,
    pub jobs: Vec<Role>,
    /// For each broker, the records that each of its partitions will hold.
    pub records: Vec<Vec<usize>>,
    /// For each producer, the control that makes it publish.
    pub buttons: Vec<Option<usize>>,
    lane_of: Vec<usize>,
}

pub struct Lane {
    pub title: String,
    pub imagined: bool,
    pub brokers: Vec<BrokerId>,
    pub jobs: Vec<JobId>,
}

pub struct Role {
    pub colour: u8,
    pub seats: usize,
    pub cells: usize,
    /// The big number at the end of the run.
    pub effects: u64,
}

fn edges(scenario: &Scenario) -> Vec<(Node, Node)> {
    let mut edges = Vec::new();
    for id in scenario.producer_ids() {
        edges.extend(scenario.producer(id).to.iter().map(|to| (Node::Producer(id), Node::Broker(*to))));
    }
    for id in scenario.job_ids() {
        if scenario.host(id) == id {
            edges.push((Node::Broker(scenario.source(id)), Node::Job(id)));
        }
        let onward = scenario.job(id).to.iter().copied().chain(scenario.on_failure(id));
        edges.extend(onward.map(|to| (Node::Job(scenario.host(id)), Node::Broker(to))));
    }
    for id in scenario.broker_ids() {
        let broker = scenario.broker(id);
        let onward = broker.subscribers().into_iter().chain(broker.dead_letter().map(|route| route.queue));
        edges.extend(onward.map(|to| (Node::Broker(id), Node::Broker(to))));
    }
    edges
}

/// Whether a broker, or a subscription's topic, receives what another broker or a job has given up on.
pub fn takes_failures(scenario: &Scenario, id: BrokerId) -> bool {
    let id = if let System::PubsubSubscription(taken) = &scenario.broker(id).system { taken.topic } else { id };
    scenario.brokers.iter().any(|broker| broker.dead_letter().is_some_and(|to| to.queue == id))
        || scenario.job_ids().any(|job| scenario.on_failure(job) == Some(id))
}

/// If `to` subscribes to `topic`: from when, and whether through a filter.
pub fn feed(scenario: &Scenario, topic: BrokerId, to: BrokerId) -> Option<(Time, bool)> {
    match (&scenario.broker(topic).system, &scenario.broker(to).system) {
        (System::Sns(sns), _) => {
            let taken = sns.subscriptions.iter().find(|taken| taken.queue == to)?;
            Some((taken.created_at, taken.filter.is_some()))
        }
        (System::Pubsub(_), System::PubsubSubscription(taken)) if taken.topic == topic => {
            Some((taken.created_at, taken.filter.is_some()))
        }
        _ => None,
    }
}

pub fn is_subscription(scenario: &Scenario, id: BrokerId) -> bool {
    matches!(scenario.broker(id).system, System::PubsubSubscription(_))
}

/// The broker that stands for a node when lanes are worked out.
fn anchor(scenario: &Scenario, node: Node) -> Option<usize> {
    match node {
        Node::Producer(_) => None,
        Node::Broker(id) => Some(id.index()),
        Node::Job(id) => Some(scenario.source(id).index()),
    }
}

/// The author's lanes, grown to all that their members touch, then one for each connected set that is left.
fn lanes(figure: &Figure, edges: &[(Node, Node)]) -> (Vec<Lane>, Vec<usize>) {
    let scenario = &figure.scenario;
    let links: Vec<_> = edges.iter().filter_map(|(a, b)| anchor(scenario, *a).zip(anchor(scenario, *b))).collect();
    let written = figure.lanes.iter().map(|lane| (lane.title.clone(), lane.imagined, lane.members.clone()));
    let found = scenario.broker_ids().map(|id| (String::new(), false, vec![Node::Broker(id)]));
    let mut lane_of = vec![None; scenario.brokers.len()];
    let mut lanes = Vec::new();
    for (title, imagined, members) in written.chain(found) {
        let mut open: Vec<usize> = members.iter().filter_map(|member| anchor(scenario, *member)).collect();
        while let Some(broker) = open.pop() {
            if lane_of[broker].is_none() {
                lane_of[broker] = Some(lanes.len());
                open.extend(links.iter().filter(|(a, b)| [*a, *b].contains(&broker)).map(|(a, b)| a + b - broker));
            }
        }
        let inside = |broker: BrokerId| lane_of[broker.index()] == Some(lanes.len());
        let brokers: Vec<_> = scenario.broker_ids().filter(|id| inside(*id)).collect();
        let jobs = scenario.job_ids().filter(|id| inside(scenario.source(*id))).collect();
        let fed = |id: &&BrokerId| links.iter().any(|(a, b)| *b == id.index() && a != b);
        if let Some(first) = brokers.iter().find(|id| !fed(id)).or(brokers.first()) {
            let title = if title.is_empty() { scenario.broker(*first).label.clone() } else { title };
            lanes.push(Lane { title, imagined, brokers, jobs });
        }
    }
    (lanes, lane_of.into_iter().flatten().collect())
}

fn publish_button(figure: &Figure, producer: ProducerId) -> Option<usize> {
    let name = figure.scenario.producer(producer).name.as_str().into();
    figure.controls.iter().position(
        |control| matches!(&control.kind, ControlKind::Button { event } if event.get("publish") == Some(&name)),
    )
}

/// The most partitions that a log ever has.
fn partitions(scenario: &Scenario, log: BrokerId, end: &RunState) -> usize {
    let topic = match &scenario.broker(log).system {
        System::Kafka(topic) => topic,
        System::Kinesis(stream) => return end.store(log).open.end.max(stream.shards as usize),
        _ => return 0,
    };
    let changes = scenario.events.iter().flat_map(|event| match &event.verb {
        Verb::Set(changes) => changes.as_slice(),
        _ => &[],
    });
    changes.fold(topic.partitions, |most, change| match change {
        Change::Partitions(id, count) if *id == log => most.max(*count),
        _ => most,
    }) as usize
}

impl Topology {
    pub fn of(figure: &Figure) -> Self {
        Self::new(figure, &RunState::new(&figure.scenario))
    }

    pub fn lane_of_job(&self, scenario: &Scenario, job: JobId) -> &Lane {
        &self.lanes[self.lane_of(scenario.source(job))]
    }

    /// `end` is the world when the run is over.
    pub fn new(figure: &Figure, end: &RunState) -> Self {
        let scenario = &figure.scenario;
        let edges = edges(scenario);
        let (lanes, lane_of) = lanes(figure, &edges);
        let mut roles: Vec<&str> = Vec::new();
        let jobs = scenario.job_ids().map(|id| {
            let role = scenario.job(id).role.as_str();
            let turn = roles.iter().position(|known| *known == role).unwrap_or_else(|| {
                roles.push(role);
                roles.len() - 1
            });
            Role {
                colour: (turn % 6) as u8,
                seats: end.jobs[scenario.host(id).index()].seats.len().max(1),
                cells: end.jobs[id.index()].owed.len(),
                effects: end.ledger.tally(id).effects,
            }
        });
        let records = scenario.broker_ids().map(|id| {
            let held = |index: usize| end.store(id).partitions.get(index).map_or(0, |part| part.records.len());
            (0..partitions(scenario, id, end)).map(held).collect()
        });
        let buttons = scenario.producer_ids().map(|id| publish_button(figure, id)).collect();
        Self { lanes, edges, jobs: jobs.collect(), records: records.collect(), buttons, lane_of }
    }

    pub fn colour(&self, job: JobId) -> u8 {
        self.jobs[job.index()].colour
    }

    pub fn lane_of(&self, broker: BrokerId) -> usize {
        self.lane_of[broker.index()]
    }

    /// " (One queue)", to tell namesakes in different lanes apart.
    pub fn aside(&self, broker: BrokerId) -> String {
        if self.lanes.len() > 1 { format!(" ({})", self.lanes[self.lane_of(broker)].title) } else { String::new() }
    }

    /// Whether the stage draws this control, so that the page need not.
    pub fn draws_control(&self, index: usize) -> bool {
        self.buttons.contains(&Some(index))
    }

    /// An imagined lane shows what a reader expects of a queue, whatever simulates it.
    pub fn look(&self, scenario: &Scenario, broker: BrokerId) -> Look {
        match scenario.broker(broker).system {
            System::Sns(_) | System::Pubsub(_) => Look::Hub,
            System::Kafka(_) | System::Kinesis(_) if !self.lanes[self.lane_of(broker)].imagined => Look::Log,
            _ => Look::Tray,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Look {
    Hub,
    Tray,
    Log,
}

pub fn groups_on(scenario: &Scenario, log: BrokerId) -> Vec<GroupId> {
    (0..scenario.groups.len() as u16).map(GroupId).filter(|id| scenario.groups[id.index()].log == log).collect()
}

/// The jobs whose workers are the group's members.
pub fn members(scenario: &Scenario, group: GroupId) -> Vec<JobId> {
    scenario.job_ids().filter(|id| scenario.host(*id) == *id && scenario.group_of(*id) == Some(group)).collect()
}

/// A job, then those that run inside it.
pub fn hosted_jobs(scenario: &Scenario, host: JobId) -> Vec<JobId> {
    let guests = scenario.job_ids().filter(|id| *id != host && scenario.host(*id) == host);
    std::iter::once(host).chain(guests).collect()
}
