//! Follows a large run, and keeps a few hundred snapshots of it.
//!
//! The run's length is not known until it ends. So snapshots are spaced by the time and the facts so far, and thinned
//! out as both grow.

use std::mem;
use std::rc::Rc;

use queuescope_core::{Fact, Ledger, Time};
use queuescope_explain::run_state::{ProducerStage, ProducerStep, RunState};
use queuescope_format::Figure;

use super::observer::Observer;
use super::scoreboard::Scoreboard;
use crate::chart;
use crate::score::Score;
use crate::timeline::{HighlightTracker, Highlights, setup_length};

/// At a resolution of n, no two snapshots are further apart than 1/n of the run's time or of its facts, unless nothing
/// happens between them.
const HIGHEST_RESOLUTION: u64 = 300;
const LOWEST_RESOLUTION: u64 = 12;
/// What all snapshots together may hold. Thousands of workers or partitions make large ones, so there are fewer.
const MOST_ITEMS: u64 = 400_000;

/// How things stood when an instant was over.
pub(crate) struct Snapshot {
    pub at: Time,
    /// Only as much of it as can be drawn.
    pub state: Rc<RunState>,
    /// For each job.
    pub scores: Vec<Score>,
    /// Nothing happened between the previous snapshot and this one's instant.
    pub follows_directly: bool,
    pub highlights: Highlights,
    facts_seen: u64,
}

pub(super) struct Sampler<'a> {
    figure: &'a Figure,
    state: RunState,
    /// Shared by all snapshots, which keep the few verdicts that they need in place of a ledger.
    empty_ledger: Rc<Ledger>,
    scoreboard: Scoreboard,
    tracker: HighlightTracker,
    snapshots: Vec<Snapshot>,
    /// The instant that is being recorded.
    now: Time,
    instants_since_snapshot: u64,
    facts_seen: u64,
    /// The first snapshot comes after this many facts.
    setup_length: u64,
    resolution: u64,
    kept_by_last_thinning: usize,
}

impl<'a> Sampler<'a> {
    /// `first_facts` are only looked at, and must still be recorded.
    pub fn new(figure: &'a Figure, first_facts: &[(Time, Fact)]) -> Self {
        Self {
            figure,
            state: RunState::new(&figure.scenario),
            empty_ledger: Rc::new(Ledger::new(&figure.scenario)),
            scoreboard: Scoreboard::new(figure.scenario.jobs.len()),
            tracker: HighlightTracker::default(),
            snapshots: Vec::new(),
            now: Time::START,
            instants_since_snapshot: 0,
            facts_seen: 0,
            setup_length: setup_length(first_facts) as u64,
            resolution: HIGHEST_RESOLUTION,
            kept_by_last_thinning: 0,
        }
    }

    pub fn record(&mut self, facts: &[(Time, Fact)], observer: &mut Observer<'_>) {
        let scenario = &self.figure.scenario;
        for (at, fact) in facts {
            let is_new_instant = *at > self.now;
            if self.facts_seen == self.setup_length || (is_new_instant && self.is_snapshot_due(*at)) {
                self.take_snapshot();
            }
            if is_new_instant || self.instants_since_snapshot == 0 {
                self.instants_since_snapshot += 1;
            }
            self.now = *at;
            self.facts_seen += 1;
            if let Fact::Sent { producer, message, resend: false } = *fact
                && scenario.producer(producer).database
            {
                self.state.apply_producer_step(ProducerStep { producer, message, stage: ProducerStage::Write });
            }
            self.state.apply(scenario, *at, fact);
            observer.observe(*at, fact, &self.state);
            self.scoreboard.note(fact);
            self.tracker.note_fact(scenario, *at, fact);
        }
    }

    /// The snapshots, and the whole state at the end.
    pub fn finish(mut self) -> (Vec<Snapshot>, RunState) {
        self.take_snapshot();
        self.thin_out();
        (self.snapshots, self.state)
    }

    /// Before the run moves on to `next`.
    fn is_snapshot_due(&self, next: Time) -> bool {
        let Some(last) = self.snapshots.last() else { return false };
        self.tracker.has_remark() || self.is_too_far(last, next, self.facts_seen)
    }

    /// Whether a snapshot must be kept between `last` and a moment that is this far into the run.
    fn is_too_far(&self, last: &Snapshot, at: Time, facts_seen: u64) -> bool {
        let in_time = (at - last.at).0.saturating_mul(self.resolution) > self.now.0;
        let in_facts = (facts_seen - last.facts_seen) * self.resolution > self.facts_seen;
        in_time || in_facts
    }

    fn take_snapshot(&mut self) {
        let Self { figure, state, tracker, .. } = self;
        let scores = self.scoreboard.scores(state, &mut |job, messages, cause| {
            tracker.note_cause(&figure.scenario, state, job, messages, cause);
        });
        let previous_scores = self.snapshots.last().map_or(&[][..], |last| &last.scores);
        let highlights = tracker.take(previous_scores, &scores);
        let (mut drawable, items) = state.snapshot(&figure.scenario, &self.empty_ledger);
        drawable.precomputed.backlogs = chart::backlogs(figure, state);
        self.resolution = self.resolution.min(MOST_ITEMS / (items as u64 + 1)).max(LOWEST_RESOLUTION);
        self.snapshots.push(Snapshot {
            at: self.now,
            state: Rc::new(drawable),
            scores,
            follows_directly: self.instants_since_snapshot <= 1,
            highlights,
            facts_seen: self.facts_seen,
        });
        self.instants_since_snapshot = 0;
        if self.snapshots.len() > self.kept_by_last_thinning + self.resolution as usize {
            self.thin_out();
        }
    }

    /// Drops each snapshot whose neighbours are close enough without it, unless it has something to say.
    fn thin_out(&mut self) {
        let mut rest = mem::take(&mut self.snapshots).into_iter().peekable();
        while let Some(snapshot) = rest.next() {
            if let (Some(previous), Some(next)) = (self.snapshots.last(), rest.peek_mut())
                && snapshot.highlights.remark.is_none()
                && !self.is_too_far(previous, next.at, next.facts_seen)
            {
                next.follows_directly = false;
                next.highlights.inherit_marks(&snapshot.highlights);
            } else {
                self.snapshots.push(snapshot);
            }
        }
        self.kept_by_last_thinning = self.snapshots.len();
    }
}
