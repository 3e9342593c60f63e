//! Each vendor's own words for the same deeds.

use queuescope_core::{JobId, Scenario, System};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Dialect {
    Queue,
    Subscription,
    Log,
    Share,
    /// An imagined lane is simulated by a log, but its reader has not met one yet.
    Sketch,
}

impl Dialect {
    /// That of whatever the job reads.
    pub fn of(scenario: &Scenario, job: JobId) -> Self {
        match scenario.broker(scenario.source(job)).system {
            System::PubsubSubscription(_) => Self::Subscription,
            _ if scenario.share_of(job).is_some() => Self::Share,
            System::Kafka(_) | System::Kinesis(_) => Self::Log,
            _ => Self::Queue,
        }
    }

    pub fn acknowledge(self) -> &'static str {
        match self {
            Self::Queue => "delete it",
            Self::Log => "move the cursor past it",
            Self::Share => "accept it",
            Self::Subscription | Self::Sketch => "acknowledge it",
        }
    }

    pub fn acknowledged(self) -> &'static str {
        match self {
            Self::Queue => "deleted it",
            Self::Log => "moved the cursor past it",
            Self::Share => "accepted it",
            Self::Subscription | Self::Sketch => "acknowledged it",
        }
    }

    pub fn acknowledging(self) -> &'static str {
        match self {
            Self::Queue => "deleting",
            Self::Log => "committing",
            Self::Share => "accepting",
            Self::Subscription | Self::Sketch => "acknowledging",
        }
    }

    /// What follows "Search received it", and what follows "Search asked first."
    pub fn lease(self) -> [&'static str; 2] {
        match self {
            Self::Subscription => {
                [", with an ack deadline of {}", "The subscription handed it over{}, with an ack deadline of {}"]
            }
            Self::Share => {
                [", and the share group locked it for {}", "The share group handed it over{} and locked it for {}"]
            }
            _ => [", and the queue hid it for {}", "The queue handed it over{} and hid it for {}"],
        }
    }
}
