//! Brings a run's state to any beat: forwards by applying facts, and backwards by starting again, which is quick
//! because a run keeps few facts. A sampled run has a snapshot ready for each beat.

use std::rc::Rc;

use queuescope_explain::run_state::RunState;

use crate::run::PreparedRun;
use crate::score::{LaneScore, Score};

pub(crate) struct Replayer {
    pub state: Rc<RunState>,
    /// For each job.
    pub scores: Vec<Score>,
    /// For each lane.
    pub lane_scores: Vec<LaneScore>,
    beats_done: usize,
}

impl Replayer {
    pub fn new(run: &PreparedRun) -> Self {
        Self {
            state: Rc::new(RunState::new(run.scenario())),
            scores: Vec::new(),
            lane_scores: Vec::new(),
            beats_done: 0,
        }
    }

    /// Leaves the state as it is once this many beats are over.
    pub fn seek(&mut self, run: &PreparedRun, beats_done: usize) {
        if beats_done == self.beats_done {
            return;
        }
        match run.snapshot(beats_done) {
            Some(snapshot) => (self.state, self.scores) = (snapshot.state.clone(), snapshot.scores.clone()),
            None => self.replay(run, beats_done),
        }
        self.beats_done = beats_done;
        let score = |jobs| LaneScore::of(run.scenario(), jobs, &self.scores, &self.state);
        self.lane_scores = run.topology.lanes.iter().map(|lane| score(&lane.jobs)).collect();
    }

    fn replay(&mut self, run: &PreparedRun, beats_done: usize) {
        if beats_done < self.beats_done {
            *self = Self::new(run);
        }
        let scenario = run.scenario();
        let state = Rc::get_mut(&mut self.state).expect("only a snapshot's state is shared");
        for beat in self.beats_done..beats_done {
            if let Some(step) = run.timeline.beats[beat].producer_step {
                state.apply_producer_step(step);
            }
            for (at, fact) in run.facts_of_beat(beat) {
                state.apply(scenario, *at, fact);
            }
        }
        self.scores = scenario.job_ids().map(|job| Score::from(&state.ledger.tally(job))).collect();
    }
}
