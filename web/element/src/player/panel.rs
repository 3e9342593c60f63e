//! The panel under a figure: a message's story, or what a place holds.

use std::rc::Rc;

use queuescope_core::{Cause, JobId, MessageId, Node, Scenario, Time};
use queuescope_format::{Document, Edits, Setting};
use queuescope_scene::{Fix, Inspection, Moment, Show, Story, fixes, inspect, story};

/// It remembers names, as a change to the scenario can renumber everything.
pub struct Panel {
    name: String,
    message: Option<String>,
    told: Option<Told>,
}

/// The content, and what it was worked out from.
struct Told {
    show: Rc<Show>,
    when: (Time, usize),
    content: Rc<Content>,
}

pub enum Content {
    Story {
        job: JobId,
        message: MessageId,
        /// The jobs of its lane, whose stories of this message are a click away.
        neighbours: Vec<JobId>,
        /// `None` until the job is owed the message.
        story: Option<Story>,
        fixes: Rc<[Fix]>,
    },
    Inspection(Inspection),
    /// A change took the subject out of the scenario.
    Gone,
}

fn name(scenario: &Scenario, node: Node) -> &str {
    match node {
        Node::Producer(id) => &scenario.producer(id).name,
        Node::Broker(id) => &scenario.broker(id).name,
        Node::Job(id) => &scenario.job(id).name,
    }
}

impl Content {
    fn fixes_for(&self, cause: Cause) -> Option<Rc<[Fix]>> {
        match self {
            Content::Story { story: Some(story), fixes, .. } if story.verdict.cause == Some(cause) => {
                Some(fixes.clone())
            }
            _ => None,
        }
    }
}

impl Panel {
    pub fn ask(scenario: &Scenario, job: JobId, message: MessageId) -> Self {
        Self { message: Some(scenario.message_name(message)), ..Self::inspect(scenario, Node::Job(job)) }
    }

    pub fn inspect(scenario: &Scenario, node: Node) -> Self {
        Self { name: name(scenario, node).into(), message: None, told: None }
    }

    pub fn fix(&self, index: usize) -> Option<Vec<Setting>> {
        let Content::Story { fixes, .. } = &*self.told.as_ref()?.content else { return None };
        fixes.get(index).map(|fix| fix.settings.clone())
    }

    pub fn content(&mut self, document: &Document, edits: &Edits, show: &Rc<Show>, moment: Moment) -> Rc<Content> {
        let (scenario, facts) = (&show.figure.scenario, show.facts_by(moment));
        // Telling takes a pass over the facts, so it keeps pace with the clock only to a second.
        let when = (Time(moment.time.0 / 1_000_000), facts.len());
        let earlier = self.told.take().filter(|told| Rc::ptr_eq(&told.show, show));
        let nodes = scenario.producer_ids().map(Node::Producer).chain(scenario.broker_ids().map(Node::Broker));
        let subject = nodes.chain(scenario.job_ids().map(Node::Job)).find(|node| name(scenario, *node) == self.name);
        let content = match (&earlier, subject, self.message.as_ref().map(|name| scenario.message_named(name))) {
            (Some(told), ..) if told.when == when => told.content.clone(),
            (_, Some(node), None) => Rc::new(Content::Inspection(inspect(scenario, facts, moment.time, node))),
            (_, Some(Node::Job(job)), Some(Some(message))) => {
                let story = story(scenario, facts, moment.time, job, message);
                let fixes = story.as_ref().and_then(|story| story.verdict.cause).map(|cause| {
                    let known = earlier.as_ref().and_then(|told| told.content.fixes_for(cause));
                    known.unwrap_or_else(|| fixes(document, edits, scenario, job, message, cause).into())
                });
                let neighbours = show.cast.lanes[show.cast.lane_of(scenario.source(job))].jobs.clone();
                Rc::new(Content::Story { job, message, neighbours, story, fixes: fixes.unwrap_or_default() })
            }
            _ => Rc::new(Content::Gone),
        };
        self.told = Some(Told { show: show.clone(), when, content: content.clone() });
        content
    }
}
