//! Answers a question about a run, from JSON to JSON, so that the page can load this code apart from the player.
//!
//! It shares no memory with the player. A run is a pure function of its scenario, so it runs the figure again.

mod answer;

use std::rc::Rc;

use queuescope_core::{Cause, JobId, MessageId, Node, Time, Value};
use queuescope_format::{Document, Edits, Error, Origin, Shared, to_json};

use crate::{Fix, Playhead, Show, Stage, export, fixes, inspect, story};

/// Asks what the node called `name` holds or, given a message, for that job's story of it.
pub struct Question<'a> {
    /// The JSON of a [`Shared`] that holds its scenario.
    pub run: &'a str,
    pub name: &'a str,
    pub message: Option<&'a str>,
    /// The playhead: its time, and how many facts lie before it.
    pub micros: u64,
    pub facts: usize,
}

/// Answers for one figure, and keeps its latest run.
#[derive(Default)]
pub struct Explainer {
    run: Option<Run>,
}

struct Run {
    json: String,
    document: Document,
    edits: Edits,
    playhead: Option<(Time, u32)>,
    show: Show,
    /// Finding fixes takes many trial runs, so the last found are kept with what they mend.
    fixes: Option<((JobId, MessageId, Cause), Vec<Fix>)>,
}

impl Explainer {
    /// `answer.rs` lists the keys.
    pub fn answer(&mut self, &Question { run, name, message, micros, facts }: &Question) -> String {
        let known = self.run.take().filter(|known| known.json == run);
        let answer = match known.map_or_else(|| Run::load(run), Ok) {
            Ok(run) => self.run.insert(run).answer(name, message, Time(micros), facts),
            Err(error) => answer::notice(&error.to_string()),
        };
        to_json(&answer, false)
    }
}

/// The SVG of `run`, the JSON of a [`Shared`] that holds its scenario, at its playhead or else at its end.
pub fn picture(run: &str, width: f32, dark: bool) -> Result<String, Error> {
    let Run { show, playhead, .. } = Run::load(run)?;
    let position = show.timeline.position(playhead.map_or(Playhead::END, |(time, into)| Playhead { time, into }));
    Ok(export::svg(&mut Stage::new(Rc::new(show), width), position, dark))
}

impl Run {
    fn load(json: &str) -> Result<Self, Error> {
        let Shared { origin: Origin::Scenario(tree), edits, playhead } = Shared::from_json(json)? else {
            return Err(Error::new("the question came without its scenario", Some("Reload the page.".into())));
        };
        let document = Document::from_tree("scenario", tree);
        let show = Show::load(&document, &edits.flatten(&document.tree))?;
        Ok(Self { json: json.into(), document, edits, playhead, show, fixes: None })
    }

    fn answer(&mut self, name: &str, message: Option<&str>, now: Time, facts: usize) -> Value {
        let (scenario, facts) = (&self.show.figure.scenario, self.show.first_facts(facts));
        let nodes = scenario.producer_ids().map(Node::Producer).chain(scenario.broker_ids().map(Node::Broker));
        let subject = nodes.chain(scenario.job_ids().map(Node::Job)).find(|node| scenario.name(*node) == name);
        let (job, message) = match (subject, message.map(|name| scenario.message_named(name))) {
            (Some(node), None) => return answer::inspection(&inspect(scenario, facts, now, node)),
            (Some(Node::Job(job)), Some(Some(message))) => (job, message),
            _ => return answer::notice("That is no longer part of this run."),
        };
        let story = story(&self.show.figure, facts, now, job, message);
        let fixes = story.as_ref().and_then(|story| story.verdict.cause).map(|cause| {
            self.fixes.take_if(|(mended, _)| *mended != (job, message, cause));
            let search = || ((job, message, cause), fixes(&self.document, &self.edits, scenario, job, message, cause));
            self.fixes.get_or_insert_with(search).1.as_slice()
        });
        answer::story(&self.show, job, message, story.as_ref(), fixes.unwrap_or_default())
    }
}
