//! Keeps each job's score up to date without judging every message again.

use std::ops::Range;

use queuescope_core::{Cause, Fact, JobId, MessageId};

use crate::timeline::Score;
use queuescope_explain::run_state::RunState;

/// Messages are judged in blocks of this many, and a block only once a fact has named one of them.
const BLOCK: u32 = 128;

pub(super) struct Scoreboard {
    totals: Vec<Score>,
    /// For each block, each job's part of its total.
    blocks: Vec<Vec<Score>>,
    touched: Vec<bool>,
}

impl Scoreboard {
    pub fn new(jobs: usize) -> Self {
        Self { totals: vec![Score::default(); jobs], blocks: Vec::new(), touched: Vec::new() }
    }

    pub fn note(&mut self, fact: &Fact) {
        if let Some(MessageId(message)) = named(fact) {
            let block = (message / BLOCK) as usize;
            if block >= self.touched.len() {
                self.touched.resize(block + 1, false);
            }
            self.touched[block] = true;
        }
    }

    /// `found` hears of each cause that holds for a job among some messages that were touched.
    pub fn scores(&mut self, state: &RunState, found: &mut dyn FnMut(JobId, Range<u32>, Cause)) -> Vec<Score> {
        self.blocks.resize(self.touched.len(), Vec::new());
        for (block, (touched, parts)) in self.touched.iter_mut().zip(&mut self.blocks).enumerate() {
            if !std::mem::take(touched) {
                continue;
            }
            parts.resize(self.totals.len(), Score::default());
            for (job, (total, part)) in self.totals.iter_mut().zip(parts).enumerate() {
                let (job, messages) = (JobId(job as u16), block as u32 * BLOCK..(block as u32 + 1) * BLOCK);
                let tally = state.ledger.tally_of(job, messages.clone());
                tally.causes.iter().for_each(|(cause, _)| found(job, messages.clone(), *cause));
                let fresh = Score::from(&tally);
                // These two are the whole job's, and not the block's.
                let was = Score { out_of_order: total.out_of_order, invocations: total.invocations, ..*part };
                (*total, *part) = (total.plus(fresh).minus(was), fresh);
            }
        }
        self.totals.clone()
    }
}

fn named(fact: &Fact) -> Option<MessageId> {
    match *fact {
        Fact::Sent { message, .. }
        | Fact::Owed { message, .. }
        | Fact::Refused { message, .. }
        | Fact::Unanswered { message, .. }
        | Fact::Throttled { message, .. }
        | Fact::Reported { message, .. } => Some(message),
        Fact::Accepted { copy, .. }
        | Fact::Removed { copy, .. }
        | Fact::Visible { copy, .. }
        | Fact::Delivered { copy, .. }
        | Fact::Finished { copy, .. }
        | Fact::Released { copy, .. }
        | Fact::Passed { copy, .. }
        | Fact::Reopened { copy, .. }
        | Fact::Unlocked { copy, .. }
        | Fact::GaveUp { copy, .. } => Some(copy.message),
        _ => None,
    }
}
