//! Answers a question about a run, from JSON to JSON, so that the page can load this code apart from the player.
//!
//! It shares no memory with the player. A run is a pure function of its scenario, so it runs the figure again.

mod answer;

use queuescope_core::{Cause, JobId, MessageId, Node, Time, Value};
use queuescope_format::{Document, Edits, Error, Origin, Shared, to_json};

use crate::{PreparedRun, RunLoader};
use queuescope_explain::{Fix, fixes, inspect, roughly, story};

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
    run: PreparedRun,
    /// Whether the run is so large that `show` holds only its start.
    partial: bool,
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

impl Run {
    fn load(json: &str) -> Result<Self, Error> {
        let Shared { origin: Origin::Scenario(tree), edits, .. } = Shared::from_json(json)? else {
            return Err(Error::new("the question came without its scenario", Some("Reload the page.".into())));
        };
        let document = Document::from_tree("scenario", tree);
        let mut loader = RunLoader::new(&document, &edits.flatten(&document.tree))?;
        let (run, partial) = loader.advance().map_or_else(|| (loader.start_only(), true), |run| (run, false));
        Ok(Self { json: json.into(), document, edits, run, partial, fixes: None })
    }

    fn answer(&mut self, name: &str, message: Option<&str>, now: Time, facts: usize) -> Value {
        if !self.partial {
            return self.tell(name, message, now, facts);
        }
        let kept_to = self.run.report.ended_at;
        let facts = self.run.facts.partition_point(|(at, _)| *at <= now);
        let mut answer = self.tell(name, message, now.min(kept_to), facts);
        if now >= kept_to {
            answer::qualify(
                &mut answer,
                &format!("as of {}, since later details are not kept", roughly(kept_to.since_start())),
            );
        }
        answer
    }

    fn tell(&mut self, name: &str, message: Option<&str>, now: Time, facts: usize) -> Value {
        let (run, facts) = (&self.run, self.run.first_facts(facts));
        let scenario = &run.figure.scenario;
        let nodes = scenario.producer_ids().map(Node::Producer).chain(scenario.broker_ids().map(Node::Broker));
        let subject = nodes.chain(scenario.job_ids().map(Node::Job)).find(|node| scenario.name(*node) == name);
        let (job, message) = match (subject, message.map(|name| scenario.message_named(name))) {
            (Some(node), None) => return answer::inspection(&inspect(scenario, facts, now, node)),
            (Some(Node::Job(job)), Some(Some(message))) => (job, message),
            _ => return answer::notice("That is no longer part of this run."),
        };
        let story = story(&run.figure, facts, now, job, message);
        let fixes = story.as_ref().and_then(|story| story.verdict.cause).map(|cause| {
            self.fixes.take_if(|(mended, _)| *mended != (job, message, cause));
            let search = || ((job, message, cause), fixes(&self.document, &self.edits, scenario, job, message, cause));
            self.fixes.get_or_insert_with(search).1.as_slice()
        });
        answer::story(run, job, message, story.as_ref(), fixes.unwrap_or_default())
    }
}
