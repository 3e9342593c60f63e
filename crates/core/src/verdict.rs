//! What became of one message for one job, and why.

use serde::{Deserialize, Serialize};

/// What has become of one message, for one job that is owed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fate {
    /// It had exactly one effect.
    Once,
    /// It had more than one.
    Duplicated,
    /// It had none, and no longer can.
    Missed,
    /// It had none, and was set aside where it can be found.
    DeadLettered,
    /// It has had none, but still can.
    Pending,
}

macro_rules! causes {
    ($($fate:ident: $($cause:ident $name:literal),+;)+) => {
        /// Why a message did not have exactly one effect. Each belongs to one [`Fate`], and `docs/causes.md` explains it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum Cause {
            $($(#[serde(rename = $name)] $cause,)+)+
        }

        impl Cause {
            pub const ALL: &[Cause] = &[$($(Cause::$cause,)+)+];

            /// Its key in the report.
            pub const fn name(self) -> &'static str {
                match self {
                    $($(Cause::$cause => $name,)+)+
                }
            }

            pub const fn fate(self) -> Fate {
                match self {
                    $($(Cause::$cause)|+ => Fate::$fate,)+
                }
            }
        }
    };
}

causes! {
    Missed:
        TakenByOtherJob "taken-by-other-job",
        Filtered "filtered",
        Expired "expired",
        JoinedLate "joined-late",
        SkippedByReset "skipped-by-reset",
        AckedBeforeWork "acked-before-work",
        SkippedAfterError "skipped-after-error",
        WriteRejected "write-rejected",
        Deduplicated "deduplicated";
    Duplicated:
        LeaseExpired "lease-expired",
        CrashBeforeAck "crash-before-ack",
        NeverAcked "never-acked",
        BatchRetried "batch-retried",
        Rebalance "rebalance",
        ProducerResent "producer-resent",
        BrokerDuplicate "broker-duplicate",
        Replayed "replayed",
        MultiplePaths "multiple-paths";
    DeadLettered:
        HandlerFailed "handler-failed",
        ReceivesUsedUp "receives-used-up";
    Pending:
        Backlog "backlog",
        Blocked "blocked",
        JobDown "job-down",
        Retrying "retrying";
}

/// The ledger's answer about one message and one job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Verdict {
    pub effects: u32,
    /// `None` when the message had exactly one effect.
    pub cause: Option<Cause>,
}

impl Verdict {
    pub fn fate(self) -> Fate {
        self.cause.map_or(Fate::Once, Cause::fate)
    }
}
