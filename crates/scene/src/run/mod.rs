//! A figure that has been run and is ready to play.

mod loader;
mod replayer;
mod sampler;
mod scoreboard;

use std::rc::Rc;

use queuescope_core::{Fact, JobId, Report, Time};
use queuescope_format::{Document, Error, Figure, Setting};

use crate::chart::Plot;
use crate::palette::Paint;
use crate::timeline::{Moment, Timeline};
use queuescope_explain::topology::Topology;

pub use loader::RunLoader;
pub(crate) use replayer::Replayer;
pub(crate) use sampler::Snapshot;

pub struct PreparedRun {
    pub figure: Rc<Figure>,
    pub report: Report,
    pub topology: Topology,
    pub timeline: Timeline,
    /// In the order they play, which differs from the run's only between lanes within an instant.
    pub(crate) facts: Vec<(Time, Fact)>,
    /// What a large run keeps in place of its facts.
    pub(crate) stills: Vec<Snapshot>,
    /// The first facts of a sampled run, unless they are all of them.
    opening_facts: Vec<(Time, Fact)>,
    pub(crate) plots: Vec<Plot>,
    /// The digest of the run that the author's notes describe, if that is known.
    noted: Option<u64>,
}

/// The facts behind a moment, as `queuescope_explain` takes them.
#[derive(Clone, Copy)]
pub struct History<'a> {
    pub facts: &'a [(Time, Fact)],
    /// The moment's time, or `truncated_at` if there is one.
    pub now: Time,
    /// The time of the last fact that a sampled run kept, if the moment is not before it.
    pub truncated_at: Option<Time>,
}

impl PreparedRun {
    /// Runs the document with these settings, however long that takes.
    pub fn load(document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        let mut loader = RunLoader::new(document, settings)?;
        loop {
            if let Some(run) = loader.advance() {
                return Ok(run);
            }
        }
    }

    /// Whether the run was too large to keep its facts, and plays from stills.
    pub fn is_sampled(&self) -> bool {
        !self.stills.is_empty()
    }

    /// All that has happened by this moment, without the beat in progress. A sampled show has none to give.
    pub fn facts_by(&self, moment: Moment) -> &[(Time, Fact)] {
        self.first_facts(self.timeline.beats[moment.done - 1].facts)
    }

    /// All that has happened by this moment, or as much of it as a sampled run has kept.
    pub fn history_at(&self, moment: Moment) -> History<'_> {
        let Some(&(last_kept, _)) = self.opening_facts.last() else {
            return History { facts: self.facts_by(moment), now: moment.time, truncated_at: None };
        };
        let count = self.opening_facts.partition_point(|(at, _)| *at <= moment.time);
        History {
            facts: &self.opening_facts[..count],
            now: moment.time.min(last_kept),
            truncated_at: (moment.time >= last_kept).then_some(last_kept),
        }
    }

    /// The job's colour, in the picture and in prose.
    pub fn job_paint(&self, job: JobId) -> Paint {
        Paint::Job(self.topology.colour(job))
    }

    /// Whether the stage draws the figure's control with this index, so that the page need not.
    pub fn draws_control(&self, index: usize) -> bool {
        self.topology.draws_control(index)
    }

    /// What a sampled show displays when `done` beats are over.
    pub(crate) fn still(&self, done: usize) -> Option<&Snapshot> {
        self.stills.get(self.timeline.beats[done - 1].still)
    }

    pub(crate) fn first_facts(&self, count: usize) -> &[(Time, Fact)] {
        &self.facts[..count]
    }

    pub(crate) fn facts_of(&self, beat: usize) -> &[(Time, Fact)] {
        let from = beat.checked_sub(1).map_or(0, |before| self.timeline.beats[before].facts);
        &self.facts[from..self.timeline.beats[beat].facts]
    }
}
