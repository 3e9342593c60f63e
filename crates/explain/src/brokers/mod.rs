//! All that differs from one vendor to the next: words, story steps, inspector pages and remedies.
//!
//! To add a broker, implement [`Vendor`] and its three supertraits for its settings in a module here, and add its arm
//! to [`vendor`]. What [`Capabilities`](queuescope_core::Capabilities) already say needs no code.

mod kafka;
mod kinesis;
mod pubsub;
mod sns;
mod sqs;
mod vocabulary;

use queuescope_core::{BrokerId, Fact, JobId, Scenario, System, Time};

use crate::fixes::VendorRemedies;
use crate::inspect::VendorPage;
use crate::narration::Remark;
use crate::story::VendorSteps;
pub use vocabulary::Vocabulary;
use vocabulary::{AckWords, LeaseWords};

/// One kind of broker, implemented on its settings. A method with a default adds nothing to the common wording.
pub(crate) trait Vendor: VendorSteps + VendorPage + VendorRemedies {
    fn vocabulary(&self) -> &'static Vocabulary;

    /// The words for what passes between this broker and one job that reads it.
    fn reader_vocabulary(&self, _scenario: &Scenario, _job: JobId) -> &'static Vocabulary {
        self.vocabulary()
    }

    /// The remark on a fact that only this vendor has.
    fn narrate(&self, _scenario: &Scenario, _at: Time, _fact: &Fact) -> Option<Remark> {
        None
    }

    /// What this topic's filter lets through to one subscriber, if that holds for the whole run.
    fn filter_caption(&self, _scenario: &Scenario, _subscriber: BrokerId) -> Option<String> {
        None
    }
}

/// The crate's only match on the vendor.
pub(crate) fn vendor(scenario: &Scenario, broker: BrokerId) -> &dyn Vendor {
    match &scenario.broker(broker).system {
        System::Sqs(queue) => queue,
        System::Sns(topic) => topic,
        System::Kafka(topic) => topic,
        System::Kinesis(stream) => stream,
        System::Pubsub(topic) => topic,
        System::PubsubSubscription(subscription) => subscription,
    }
}

/// The vendor of the broker that a job reads.
pub(crate) fn source_vendor(scenario: &Scenario, job: JobId) -> &dyn Vendor {
    vendor(scenario, scenario.source(job))
}

/// The words of a broker's vendor.
pub fn vocabulary(scenario: &Scenario, broker: BrokerId) -> &'static Vocabulary {
    vendor(scenario, broker).vocabulary()
}

/// The words for how a job receives and acknowledges.
pub(crate) fn reader_vocabulary(scenario: &Scenario, job: JobId) -> &'static Vocabulary {
    source_vendor(scenario, job).reader_vocabulary(scenario, job)
}
