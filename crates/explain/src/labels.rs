//! Names that tell brokers apart, where their authors gave them one label.

use queuescope_core::{BrokerId, Scenario};

use crate::brokers::vendor;

/// The broker's label or, if another has it too, such as "Orders (Kafka topic)".
pub fn distinct_label(scenario: &Scenario, broker: BrokerId) -> String {
    label_among(scenario, broker, scenario.broker_ids())
}

/// The same, where only these `others` could be mistaken for it.
pub(crate) fn label_among(scenario: &Scenario, id: BrokerId, others: impl IntoIterator<Item = BrokerId>) -> String {
    let (broker, kind) = (scenario.broker(id), vendor(scenario, id).kind());
    let is_namesake = |other: &BrokerId| *other != id && scenario.broker(*other).label == broker.label;
    let namesakes: Vec<_> = others.into_iter().filter(is_namesake).collect();
    if namesakes.is_empty() {
        broker.label.clone()
    } else if namesakes.iter().all(|other| vendor(scenario, *other).kind() != kind) {
        format!("{} ({kind})", broker.label)
    } else {
        format!("{} ({kind} “{}”)", broker.label, broker.name)
    }
}
