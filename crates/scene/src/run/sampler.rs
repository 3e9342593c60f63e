//! Follows a large run, and keeps a few hundred stills of it.
//!
//! The run's length is not known until it ends. So stills are spaced by the time and the facts so far, and thinned
//! out as both grow.

use std::mem;
use std::rc::Rc;

use queuescope_core::{Fact, Ledger, Time};
use queuescope_format::Figure;

use super::scoreboard::Scoreboard;
use crate::chart;
use crate::timeline::{HighlightTracker, Highlights, Score, prelude};
use queuescope_explain::run_state::{Errand, Leg, RunState};

/// No two stills are further apart than this share of the run's time or of its facts, unless nothing lies between.
const FINEST: u64 = 300;
/// A world with thousands of workers or partitions makes heavy stills, so it gets fewer.
const COARSEST: u64 = 12;
const MOST_ITEMS: u64 = 400_000;

/// How things stood when an instant was over.
pub(crate) struct Snapshot {
    pub at: Time,
    /// Only as much of it as can be drawn.
    pub state: Rc<RunState>,
    /// For each job.
    pub scores: Vec<Score>,
    /// Nothing happened between the still before and this instant.
    pub after_a_lull: bool,
    pub news: Highlights,
    facts: u64,
}

pub(super) struct Sampler<'a> {
    figure: &'a Figure,
    state: RunState,
    blank: Rc<Ledger>,
    board: Scoreboard,
    reporter: HighlightTracker,
    stills: Vec<Snapshot>,
    /// The instant that is being recorded, and how many have been since the last still.
    now: Time,
    instants: u64,
    facts: u64,
    /// How many of the first facts only set the stage.
    prelude: u64,
    fineness: u64,
    /// How many stills the last thinning left.
    kept: usize,
}

impl<'a> Sampler<'a> {
    /// `first` are some of the first facts, which must still be recorded.
    pub fn new(figure: &'a Figure, first: &[(Time, Fact)]) -> Self {
        Self {
            figure,
            state: RunState::new(&figure.scenario),
            blank: Rc::new(Ledger::new(&figure.scenario)),
            board: Scoreboard::new(figure.scenario.jobs.len()),
            reporter: HighlightTracker::default(),
            stills: Vec::new(),
            now: Time::START,
            instants: 0,
            facts: 0,
            prelude: prelude(first) as u64,
            fineness: FINEST,
            kept: 0,
        }
    }

    pub fn record(&mut self, facts: &[(Time, Fact)]) {
        let scenario = &self.figure.scenario;
        for (at, fact) in facts {
            let later = *at > self.now;
            let due = |last: &Snapshot| later && (self.reporter.has_remark() || self.too_far(last, *at, self.facts));
            if self.facts == self.prelude || self.stills.last().is_some_and(due) {
                self.take_still();
            }
            self.instants += u64::from(later || self.instants == 0);
            self.now = *at;
            self.facts += 1;
            if let Fact::Sent { producer, message, resend: false } = *fact
                && scenario.producer(producer).database
            {
                self.state.run_errand(Errand { producer, message, leg: Leg::Write });
            }
            self.state.apply(scenario, *at, fact);
            self.board.note(fact);
            self.reporter.hear(scenario, *at, fact);
        }
    }

    /// The stills, and the whole world at the end.
    pub fn finish(mut self) -> (Vec<Snapshot>, RunState) {
        self.take_still();
        self.thin_out();
        (self.stills, self.state)
    }

    /// Whether something must be kept between `last` and a moment that is this far into the run.
    fn too_far(&self, last: &Snapshot, at: Time, facts: u64) -> bool {
        (at - last.at).0.saturating_mul(self.fineness) > self.now.0 || (facts - last.facts) * self.fineness > self.facts
    }

    fn take_still(&mut self) {
        let Self { figure, state, reporter, .. } = self;
        let scores = self.board.scores(state, &mut |job, messages, cause| {
            reporter.look_into(&figure.scenario, state, job, messages, cause);
        });
        let news = reporter.news(self.stills.last().map_or(&[], |last| &last.scores), &scores);
        let (mut thin, items) = state.thinned(&figure.scenario, &self.blank);
        thin.kept.backlogs = chart::backlogs(figure, state);
        self.fineness = self.fineness.min(MOST_ITEMS / (items as u64 + 1)).max(COARSEST);
        let after_a_lull = mem::take(&mut self.instants) <= 1;
        self.stills.push(Snapshot {
            at: self.now,
            state: Rc::new(thin),
            scores,
            after_a_lull,
            news,
            facts: self.facts,
        });
        if self.stills.len() > self.kept + self.fineness as usize {
            self.thin_out();
        }
    }

    /// Drops each still whose neighbours are close enough without it, unless it has something to say.
    fn thin_out(&mut self) {
        let mut rest = mem::take(&mut self.stills).into_iter().peekable();
        while let Some(still) = rest.next() {
            match (self.stills.last(), rest.peek_mut()) {
                (Some(last), Some(next)) if !still.news.has_remark() && !self.too_far(last, next.at, next.facts) => {
                    next.after_a_lull = false;
                    next.news.absorb(&still.news);
                }
                _ => self.stills.push(still),
            }
        }
        self.kept = self.stills.len();
    }
}
