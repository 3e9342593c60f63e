//! A figure that has been run and is ready to play.

use queuescope_core::{Fact, Recording, Report, Time, record_within};
use queuescope_format::{Document, Error, Figure, Setting, words};

use crate::cast::Cast;
use crate::chart::Plot;
use crate::timeline::{self, Moment, Timeline};
use crate::world::World;

const MOST_FACTS: usize = 1_000_000;

pub struct Show {
    pub figure: Figure,
    pub report: Report,
    pub cast: Cast,
    pub timeline: Timeline,
    /// In the order they play, which differs from the run's only between lanes within an instant.
    pub(crate) facts: Vec<(Time, Fact)>,
    pub(crate) plots: Vec<Plot>,
}

impl Show {
    /// Runs the document with these settings.
    pub fn load(document: &Document, settings: &[Setting]) -> Result<Self, Error> {
        let figure = document.figure(settings)?;
        let Recording { facts, report } = record_within(&figure.scenario, MOST_FACTS).ok_or_else(|| {
            let cause = format!("this run has more than {} steps, too many to draw", words::count(MOST_FACTS as u64));
            let advice = "Send fewer messages or set `run_for`. `queuescope run` reports on runs of any size.";
            Error::new(cause, Some(advice.into())).in_file(document.name())
        })?;
        // The author's notes describe the run as written. Of any other they could be false.
        let as_written = settings.is_empty()
            || figure.notes.is_empty()
            || document
                .figure(&[])
                .ok()
                .and_then(|written| record_within(&written.scenario, facts.len()))
                .is_some_and(|written| written.report.digest == report.digest);
        let cast = Cast::new(&figure, &World::after(&figure.scenario, &facts));
        let notes = if as_written { figure.notes.as_slice() } else { &[] };
        let (timeline, facts) = timeline::arrange(&figure, &cast, &facts, report.ended_at, notes);
        let mut show = Self { figure, report, cast, timeline, facts, plots: Vec::new() };
        show.plots = show.figure.charts.iter().map(|chart| Plot::new(&show, chart)).collect();
        Ok(show)
    }

    /// All that has happened by this moment, without the beat in progress.
    pub fn facts_by(&self, moment: Moment) -> &[(Time, Fact)] {
        self.first_facts(self.timeline.beats[moment.done - 1].facts)
    }

    pub(crate) fn first_facts(&self, count: usize) -> &[(Time, Fact)] {
        &self.facts[..count]
    }

    pub(crate) fn facts_of(&self, beat: usize) -> &[(Time, Fact)] {
        let from = beat.checked_sub(1).map_or(0, |before| self.timeline.beats[before].facts);
        &self.facts[from..self.timeline.beats[beat].facts]
    }
}
