//! What ends a run that would not end by itself.

use alloc::format;
use alloc::string::String;

use super::Engine;
use crate::Scenario;

/// Enough for one failing record to be retried every two seconds until a log's default retention removes it.
const BASE_STEPS: u64 = 5_000_000;
/// A little more than it takes to write, deliver, handle, acknowledge and expire one message.
const STEPS_PER_ERRAND: u64 = 26;
/// Room for retries: as much again, up to this many.
const MOST_SPARE_STEPS: u64 = 20_000_000;
/// So many deliveries of one message are a loop, not bad rng.
const LOOPING: u32 = 20;

impl Scenario {
    /// How many steps a run may take. Each fact is a step, and so is each thing that falls due.
    pub fn step_budget(&self) -> u64 {
        let errands = u64::from(self.message_count()) * self.jobs.len().max(self.brokers.len()) as u64;
        let needed = errands * STEPS_PER_ERRAND;
        BASE_STEPS + needed + needed.min(MOST_SPARE_STEPS)
    }
}

impl Engine<'_> {
    pub(super) fn culprit(&self) -> String {
        let scenario = self.scenario;
        if let Some((attempts, job, message)) = self.journal.most_repeated.filter(|(most, ..)| *most >= LOOPING) {
            let (message, job) = (scenario.message_name(message), &scenario.job(job).name);
            return format!("{message} kept coming back to {job}: it was delivered {attempts} times.");
        }
        let published = self.journal.ledger.published();
        let mut brokers = scenario.brokers.iter().zip(&self.journal.brokers);
        if let Some((broker, totals)) = brokers.find(|(_, totals)| totals.rejected > 2 * published) {
            return format!("Writes to {} kept being tried again: it rejected {}.", broker.name, totals.rejected);
        }
        let events = scenario.events.len() - self.agenda.len();
        if events >= LOOPING as usize {
            return format!("The events kept making work: {events} of {} had happened.", scenario.events.len());
        }
        if self.journal.rebalances >= LOOPING.into() {
            return format!("Kafka's groups kept rebalancing: {} times in all.", self.journal.rebalances);
        }
        match scenario.producers.iter().zip(&self.sent).find(|(producer, sent)| sent.0 < producer.count) {
            Some((producer, sent)) => {
                format!("{} had sent only {} of its {} messages.", producer.name, sent.0, producer.count)
            }
            None => {
                format!("The messages kept coming back: there were {} deliveries.", self.journal.ledger.deliveries())
            }
        }
    }
}
