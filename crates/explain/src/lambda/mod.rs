//! AWS Lambda. It is no broker, but a runtime for jobs, with pollers and limits of its own.

use queuescope_core::Fact;

use crate::brokers::Product;
use crate::narration::{Remark, Subject, deliveries_to};
use crate::sentence::{counted, say};

pub(crate) const PRODUCT: Product = Product { rank: 50, name: "Lambda" };

/// The remark on a fact that only Lambda has.
pub(crate) fn narrate(fact: &Fact, beat: &[Fact]) -> Option<Remark> {
    Some(match *fact {
        Fact::Polled { job, copy, throttled: true, .. } => {
            Subject::Throttle.remark(say!("{} was throttled, so {} used up a receive for nothing.", job, copy.message))
        }
        Fact::Polled { copy, throttled: false, .. } => {
            Subject::Receive.remark(say!("Lambda received {}, and is waiting for the batch to fill.", copy.message))
        }
        Fact::Invoked { worker } => {
            let size = Some(deliveries_to(worker, beat)).filter(|size| *size > 0)?;
            Subject::Batch.remark(say!("Lambda invoked {} with {}.", worker.job, counted(size, "message", "messages")))
        }
        Fact::TimedOut { worker } => {
            Subject::Failure.remark(say!("{} timed out, which fails its whole batch.", worker.job))
        }
        _ => return None,
    })
}
