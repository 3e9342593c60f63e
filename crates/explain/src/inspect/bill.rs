//! What a broker or function has cost so far.

use queuescope_core::{Bill, Duration, Fact, Node, System, Time};
use queuescope_format::words;

use super::Page;
use crate::sentence::{Sentence, say};

impl Page<'_> {
    pub fn bill(&mut self, node: Node, facts: &[(Time, Fact)]) {
        let (scenario, mut bill) = (self.scenario, Bill::new(self.scenario));
        facts.iter().for_each(|(at, fact)| bill.record(scenario, *at, fact));
        let Some(charge) = bill.charge(scenario, node, self.now) else { return };
        let requests =
            |noun| say!("{} {}{}", words::count(charge.requests), noun, if charge.requests == 1 { "" } else { "s" });
        let bytes = || Sentence::from(words::size(charge.bytes));
        // A millionth of an hour is 3,600 µs.
        let shard_time = || say!("{} of shard time", Duration(charge.shard_hours.saturating_mul(3_600)));
        let mut used = Vec::new();
        match node {
            Node::Broker(id) => match scenario.broker(id).system {
                System::Sqs(_) | System::Sns(_) => used.push(requests("request")),
                System::Pubsub(_) | System::PubsubSubscription(_) => used.push(bytes()),
                System::Kinesis(_) => used.extend([shard_time(), requests("PUT unit")]),
                System::Kafka(_) if scenario.prices.kafka_cluster_hour == 0 => {
                    return self.set("Bill so far", "unknown: Kafka has no list price".into());
                }
                System::Kafka(_) => used.push(say!("its share of the cluster over {}", self.now.since_start())),
            },
            Node::Job(id) => {
                used.extend(scenario.job(id).lambda.as_ref().map(|_| requests("invocation")));
                if charge.shard_hours > 0 {
                    used.extend([shard_time(), say!("{} of enhanced fan-out", bytes())]);
                }
            }
            Node::Producer(_) => {}
        }
        let basis = if used.is_empty() { Sentence::default() } else { say!(" for {}", Sentence::list(used)) };
        self.set("Bill so far", say!("{}{}", words::dollars(charge.dollars), basis));
    }
}
