//! Winds a world to any beat of a show: forwards by applying facts, and backwards by starting again, as a show keeps
//! few enough of them. A sampled show has a still ready for each beat.

use std::rc::Rc;

use crate::run::PreparedRun;
use crate::timeline::Score;
use queuescope_explain::run_state::RunState;

pub(crate) struct Replayer {
    pub state: Rc<RunState>,
    /// For each job.
    pub scores: Vec<Score>,
    done: usize,
}

impl Replayer {
    pub fn new(run: &PreparedRun) -> Self {
        Self { state: Rc::new(RunState::new(&run.figure.scenario)), scores: Vec::new(), done: 0 }
    }

    /// Leaves the world as it is when `done` beats are over.
    pub fn wind(&mut self, run: &PreparedRun, done: usize) {
        if done == self.done {
            return;
        }
        if let Some(still) = run.still(done) {
            *self = Self { state: still.state.clone(), scores: still.scores.clone(), done };
            return;
        }
        if done < self.done {
            *self = Self::new(run);
        }
        let scenario = &run.figure.scenario;
        let state = Rc::get_mut(&mut self.state).expect("only a still's state is shared");
        for beat in self.done..done {
            if let Some(errand) = run.timeline.beats[beat].errand {
                state.run_errand(errand);
            }
            for (at, fact) in run.facts_of(beat) {
                state.apply(scenario, *at, fact);
            }
        }
        self.done = done;
        self.scores = scenario.job_ids().map(|job| Score::of(state, job)).collect();
    }
}
