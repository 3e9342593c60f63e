//! What a run would cost.

mod usage;

use crate::{Duration, Node, Scenario, System, Time};
pub use usage::Bill;

const MILLION: u64 = 1_000_000;
const HOUR: u64 = Duration::hours(1).0;
/// SQS-11: an idle worker's long poll comes back empty this often, and is a request.
const LONG_POLL: Duration = Duration::seconds(20);

/// In millionths of a US dollar.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prices {
    /// The date of the list that the scenario's own prices override.
    pub as_of: &'static str,
    pub sqs_million_requests: u64,
    pub sqs_fifo_million_requests: u64,
    pub sns_million_requests: u64,
    pub sns_fifo_million_requests: u64,
    pub kinesis_shard_hour: u64,
    pub kinesis_million_put_units: u64,
    pub fan_out_shard_hour: u64,
    pub fan_out_gb: u64,
    pub lambda_million_requests: u64,
    pub lambda_million_gb_seconds: u64,
    pub pubsub_tib: u64,
    pub kafka_cluster_hour: u64,
}

/// One broker's or function's part of the bill.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Charge {
    /// As the vendor counts them: for Kinesis, PUT units.
    pub requests: u64,
    /// Written and read, as the vendor counts them.
    pub bytes: u64,
    /// In millionths, as is `dollars`.
    pub shard_hours: u64,
    pub dollars: u64,
}

impl Bill {
    /// What the node has run up by `now`. Only brokers, Lambda functions and enhanced fan-out cost anything.
    pub fn charge(&self, scenario: &Scenario, node: Node, now: Time) -> Option<Charge> {
        let prices = &scenario.prices;
        let cost = |price: u64, amount: u128, unit: u64| {
            let exact = amount.saturating_mul(price.into());
            saturate(exact.saturating_add((unit / 2).into()) / u128::from(unit))
        };
        let (mut charge, mut shard_time);
        match node {
            Node::Broker(id) if !scenario.broker(id).is_internal() => {
                let (usage, system) = (self.brokers[id.index()], &scenario.broker(id).system);
                charge = Charge { requests: usage.requests, bytes: usage.bytes, ..Charge::default() };
                shard_time = usage.busy.total(now);
                if let System::Sqs(_) = system {
                    charge.requests += saturate(core::mem::take(&mut shard_time) / u128::from(LONG_POLL.0));
                }
                let by_request = |price| cost(price, charge.requests.into(), MILLION);
                charge.dollars = match system {
                    System::Sqs(queue) => by_request(if queue.fifo {
                        prices.sqs_fifo_million_requests
                    } else {
                        prices.sqs_million_requests
                    }),
                    System::Sns(topic) => by_request(if topic.fifo {
                        prices.sns_fifo_million_requests
                    } else {
                        prices.sns_million_requests
                    }),
                    System::Kinesis(_) => by_request(prices.kinesis_million_put_units).saturating_add(cost(
                        prices.kinesis_shard_hour,
                        shard_time,
                        HOUR,
                    )),
                    // The topics are taken to share one cluster equally.
                    System::Kafka(_) => {
                        let topics = scenario.brokers.iter().filter(|it| matches!(it.system, System::Kafka(_))).count();
                        cost(prices.kafka_cluster_hour, now.0.into(), HOUR * topics as u64)
                    }
                    _ => cost(prices.pubsub_tib, usage.bytes.into(), 1 << 40),
                };
            }
            Node::Job(id) => {
                let (job, usage, source) = (scenario.job(id), self.jobs[id.index()], scenario.source(id));
                let streams = matches!(scenario.broker(source).system, System::Kinesis(_)) && scenario.host(id) == id;
                let fans_out = streams && job.poll_every.is_none();
                if !fans_out && job.lambda.is_none() {
                    return None;
                }
                let since = usage.registered.filter(|_| fans_out);
                shard_time = since.map_or(0, |before| self.brokers[source.index()].busy.total(now) - before);
                let bytes = if fans_out { usage.bytes } else { 0 };
                let memory = job.lambda.as_ref().map_or(0, |lambda| lambda.memory);
                let parts = [
                    cost(prices.fan_out_shard_hour, shard_time, HOUR),
                    cost(prices.fan_out_gb, bytes.into(), 1 << 30),
                    cost(prices.lambda_million_requests, usage.requests.into(), MILLION),
                    cost(
                        prices.lambda_million_gb_seconds,
                        usage.busy.total(now) * u128::from(memory),
                        1_024 * MILLION * MILLION,
                    ),
                ];
                let dollars = parts.into_iter().fold(0, u64::saturating_add);
                charge = Charge { requests: usage.requests, bytes, shard_hours: 0, dollars };
            }
            _ => return None,
        }
        charge.shard_hours = saturate(shard_time / u128::from(HOUR / MILLION));
        Some(charge)
    }
}

fn saturate(amount: u128) -> u64 {
    amount.try_into().unwrap_or(u64::MAX)
}
