//! The remedies that only Kafka has, or has its own setting for.

use queuescope_core::{Duration, Input, Kafka, Protocol};

use super::draft::Draft;
use super::remedy::{RETENTIONS, Remedy, TIMEOUTS, written};
use crate::sentence::{Sentence, say};
use crate::story::route::sharers;

/// KAF-48, KAF-49: within what a share group may choose.
const LOCKS: &[u32] = &[30, 45, 60];
const ATTEMPTS: &[u32] = &[5, 10];
const SHORT_SESSION: Duration = Duration::seconds(10);

impl Draft<'_> {
    pub fn apply_to_kafka(&mut self, remedy: Remedy, log: &Kafka) -> Option<Sentence> {
        let Input::Log(consumer) = &self.scenario.job(self.host).input else { return None };
        let (job, topic) = (&self.job_path(self.host), &self.broker_path(self.source));
        // The jobs of one group must agree on its settings.
        let members = &sharers(self.scenario, self.job);
        match (remedy, self.scenario.groups[consumer.group.index()].protocol) {
            (Remedy::IdempotentProducer, _) if !log.idempotence => self.set(topic, "idempotence", true.into()),
            (Remedy::LongerTimeout, Protocol::Share(share)) => {
                let floor = self.longest_hold().max(share.lock);
                let lock = Duration::seconds(self.above(floor.0 / 1_000_000, LOCKS)?);
                self.set_for(members, "lock_duration", written(lock));
                return Some(say!("a lock of {}", lock));
            }
            (Remedy::Heartbeat, Protocol::Share(share)) => return Some(self.heartbeat(share.lock)),
            (Remedy::MoreReceives, Protocol::Share(share)) => {
                let attempts = self.above(share.max_attempts.into(), ATTEMPTS)?;
                self.set_for(members, "max_attempts", attempts.into());
                return Some(say!("a delivery limit of {}", attempts));
            }
            (_, Protocol::Share(_)) => return None,
            (Remedy::LongerTimeout, _) => {
                let floor = self.longest_hold().max(consumer.max_poll_interval);
                let interval = self.lengthen(job, "max_poll_interval", floor, TIMEOUTS)?;
                return Some(say!("allowing {} between polls", interval));
            }
            (Remedy::KeepOffsets, _) => {
                let length = self.lengthen(topic, "offset_retention", log.offset_retention, RETENTIONS)?;
                return Some(say!("keeping offsets for {}", length));
            }
            (Remedy::StaticMembers, _) => self.set_for(members, "static_members", true.into()),
            (Remedy::ShorterSession, _) if consumer.session_timeout > SHORT_SESSION => {
                self.set_for(members, "session_timeout", written(SHORT_SESSION));
                return Some(say!("a session timeout of {}", SHORT_SESSION));
            }
            (Remedy::Cooperative, Protocol::Eager) => {
                self.set_for(members, "protocol", "cooperative".into());
                self.unset_for(members, "assignor");
            }
            (Remedy::ConsumerProtocol, Protocol::Eager | Protocol::Cooperative) => {
                self.set_for(members, "protocol", "consumer".into());
                // KAF-29: these become the broker's to choose.
                ["assignor", "session_timeout"].iter().for_each(|key| self.unset_for(members, key));
            }
            _ => return None,
        }
        Some(remedy.summary().into())
    }
}
