//! What a function on a stream sends to its failure destination: a pointer to a batch, with none of its records (LAM-9).

use queuescope_core::{Fact, MessageCopy, Scenario, Time};

use crate::labels::distinct_label;
use crate::run_state::Notice;
use crate::sentence::{Sentence, say};

/// "Relay gave up on a batch of 4 from Roads, r1 to r4".
pub(crate) fn notice_words(scenario: &Scenario, facts: &[(Time, Fact)], notice: Notice) -> Sentence {
    let stream = distinct_label(scenario, scenario.source(notice.job));
    let batch = batch_of(facts, notice);
    match batch[..] {
        [first, .., last] => {
            let size = batch.len();
            say!("{} gave up on a batch of {} from {}, {} to {}", notice.job, size, stream, first.message, last.message)
        }
        [only] => say!("{} gave up on a batch of 1 from {}, {}", notice.job, stream, only.message),
        [] => say!("{} gave up on a batch from {}", notice.job, stream),
    }
}

/// A batch is given up in one unbroken series of facts.
fn batch_of(facts: &[(Time, Fact)], notice: Notice) -> Vec<MessageCopy> {
    let given_up = |(_, fact): &(Time, Fact)| match *fact {
        Fact::GaveUp { job, copy, .. } if job == notice.job => Some(copy),
        _ => None,
    };
    let instant = &facts[facts.partition_point(|(at, _)| *at < notice.at)..];
    let series = instant.split(|fact| given_up(fact).is_none());
    let mut batches = series.map(|series| series.iter().filter_map(given_up).collect::<Vec<_>>());
    batches.find(|batch| batch.iter().any(|copy| copy.id == notice.record)).unwrap_or_default()
}
