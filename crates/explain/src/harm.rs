//! The ways in which a design can wrong a job.

use queuescope_core::{Cause, Fate, JobId, MessageId};
use serde::{Deserialize, Serialize};

use crate::causes::{self, HarmEntry, Telling};
use crate::sentence::{Sentence, say};

/// What a check looks for: a miss, a repeat, an undeserved dead letter, a block, or disorder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Harm {
    /// One for which [`Harm::of`] gives a harm.
    Cause(Cause),
    /// A message took effect before an earlier one with its key.
    OutOfOrder,
}

impl Harm {
    /// `None` if the cause is no fault of the design: the message merely waits, or its own handler gave out.
    pub fn of(cause: Cause) -> Option<Self> {
        causes::entry(cause).harm.map(|_| Self::Cause(cause))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        Cause::ALL.iter().copied().filter_map(Self::of).chain([Self::OutOfOrder])
    }

    /// Its name in reports and after `--accept`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cause(cause) => cause.name(),
            Self::OutOfOrder => "out-of-order",
        }
    }

    /// The fields of a job, or of what it reads, that bear on it.
    pub fn deciding_fields(self) -> &'static [&'static str] {
        self.entry().deciding_fields
    }

    /// Whether it is only a wait, which a run that ends too soon may show although it would have cleared.
    pub fn may_clear(self) -> bool {
        match self {
            Self::Cause(cause) => cause.fate() == Fate::Pending,
            Self::OutOfOrder => false,
        }
    }

    pub(crate) fn entry(self) -> HarmEntry {
        match self {
            Self::Cause(cause) => causes::entry(cause).harm.unwrap_or(HarmEntry::decided_by(&[])),
            Self::OutOfOrder => causes::OUT_OF_ORDER,
        }
    }
}

/// The title of a finding in which the message has this cause, such as "Search misses o1".
pub fn headline(cause: Cause, job: JobId, message: MessageId) -> Sentence {
    match causes::entry(cause).telling {
        Telling::Miss(_) => say!("{} misses {}", job, message),
        Telling::Repeat => say!("{} handles {} more than once", job, message),
        Telling::DeadLetter => say!("{} becomes a dead letter without failing in {}", message, job),
        Telling::Wait(_) => say!("{} stays blocked on its way to {}", message, job),
    }
}
