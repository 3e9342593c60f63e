//! The remedies that only Kafka has, or has its own setting for.

use queuescope_core::{Consumer, Duration, Input, Kafka, Protocol, Share};

use crate::fixes::{Proposal, RETENTIONS, Remedy, TIMEOUTS, VendorRemedies, compact};
use crate::sentence::{Sentence, say};

/// KAF-48, KAF-49: within what a share group may choose.
const LOCKS: &[Duration] = &[Duration::seconds(30), Duration::seconds(45), Duration::seconds(60)];
const DELIVERY_LIMITS: &[u32] = &[5, 10];
const SHORT_SESSION: Duration = Duration::seconds(10);
/// The settings that only a member of a share group may have.
const SHARE_GROUP_ONLY: [&str; 5] = ["protocol", "lock_duration", "max_attempts", "on_failure", "heartbeat"];

impl VendorRemedies for Kafka {
    fn apply(&self, proposal: &mut Proposal, remedy: Remedy) -> Option<Sentence> {
        let Input::Log(consumer) = &proposal.host_job().input else { return None };
        let topic = &proposal.source_path();
        match (remedy, proposal.scenario.groups[consumer.group.index()].protocol) {
            (Remedy::GroupEach, _) => proposal.unset_for(&proposal.competing_hosts(), "group"),
            (Remedy::NoSizeLimit, _) => proposal.unset(topic, "retention_bytes"),
            (Remedy::IdempotentProducer, _) if !self.idempotence => proposal.set(topic, "idempotence", true),
            (_, Protocol::Share(share)) => return for_share_group(proposal, remedy, share),
            (_, protocol) => return for_consumer_group(proposal, remedy, self, consumer, protocol),
        }
        Some(remedy.label())
    }
}

/// The jobs of one group must agree on its settings, so those are set for every member.
fn for_share_group(proposal: &mut Proposal, remedy: Remedy, share: Share) -> Option<Sentence> {
    let members = &proposal.competing_hosts();
    Some(match remedy {
        Remedy::LongerTimeout => {
            let lock = proposal.next_longer(proposal.longest_hold().max(share.lock), LOCKS)?;
            proposal.set_for(members, "lock_duration", compact(lock));
            say!("a lock of {}", lock)
        }
        Remedy::Heartbeat => proposal.add_heartbeat(share.lock),
        Remedy::MoreReceives => {
            let limit = proposal.next_above(share.max_attempts.into(), DELIVERY_LIMITS)?;
            proposal.set_for(members, "max_attempts", limit);
            say!("a delivery limit of {}", limit)
        }
        Remedy::KeepOrder => {
            for field in SHARE_GROUP_ONLY {
                proposal.require_unset(&proposal.host_path(), field);
            }
            "a consumer group in place of a share group".into()
        }
        _ => return None,
    })
}

fn for_consumer_group(
    proposal: &mut Proposal,
    remedy: Remedy,
    topic: &Kafka,
    consumer: &Consumer,
    protocol: Protocol,
) -> Option<Sentence> {
    let (host, topic_path) = (&proposal.host_path(), &proposal.source_path());
    let members = &proposal.competing_hosts();
    match remedy {
        Remedy::MoreWorkers => {
            let workers = proposal.add_workers()?;
            // KAF-20: workers beyond the partitions would sit idle.
            if workers > u64::from(topic.partitions) {
                proposal.set(topic_path, "partitions", workers);
                return Some(say!("{} workers and {} partitions", workers, workers));
            }
            return Some(say!("{} workers", workers));
        }
        Remedy::LongerTimeout => {
            let interval = proposal.outlast_work(host, "max_poll_interval", consumer.max_poll_interval, TIMEOUTS)?;
            return Some(say!("allowing {} between polls", interval));
        }
        Remedy::KeepOffsets => {
            let length = proposal.lengthen(topic_path, "offset_retention", topic.offset_retention, RETENTIONS)?;
            return Some(say!("keeping offsets for {}", length));
        }
        Remedy::StaticMembers => proposal.set_for(members, "static_members", true),
        Remedy::ShorterSession if consumer.session_timeout > SHORT_SESSION => {
            proposal.set_for(members, "session_timeout", compact(SHORT_SESSION));
            return Some(say!("a session timeout of {}", SHORT_SESSION));
        }
        Remedy::Cooperative if protocol == Protocol::Eager => {
            proposal.set_for(members, "protocol", "cooperative");
            proposal.unset_for(members, "assignor");
        }
        Remedy::ConsumerProtocol if protocol != Protocol::Consumer => {
            proposal.set_for(members, "protocol", "consumer");
            // KAF-29: these become the broker's to choose.
            proposal.unset_for(members, "assignor");
            proposal.unset_for(members, "session_timeout");
        }
        // KAF-9: within a partition, only a producer's retries put records out of order.
        Remedy::KeepOrder => {
            proposal.require(topic_path, "idempotence", true);
            return Some(Remedy::IdempotentProducer.label());
        }
        _ => return None,
    }
    Some(remedy.label())
}
