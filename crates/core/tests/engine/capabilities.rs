//! What a scenario tells code that does not know the vendor.

use queuescope_core::{BrokerId, Duration, JobId, RandomFault, Scenario, Shape, SubscriptionFilter, Time, run};
use queuescope_format::{Document, Setting, broker_path};

use crate::harness::scenario;

const EVERY_VENDOR: &str = "producer.shop.to = ['fan', 'log', 'roads', 'feed', 'ordered']
    sns.fan.subscriptions = { inbox = { created_at = '5s', filter = { kind = ['sale'] } }, notify = {} }
    sqs = { inbox.visibility_timeout = '45s', ordered.fifo = true }
    kafka.log.partitions = 3
    kinesis.roads.shards = 2
    pubsub.feed.subscriptions.pull = { ack_deadline = '20s', filter = 'attributes:kind' }
    [job]
    on-queue.from = 'inbox'
    inner.inside = 'on-queue'
    on-log = { from = 'log', max_poll_interval = '1m' }
    sharer = { from = 'log', protocol = 'share', lock_duration = '15s' }
    on-stream.from = 'roads'
    on-subscription.from = 'pull'
    notify = { runtime = 'lambda', timeout = '7s' }";

fn broker(scenario: &Scenario, name: &str) -> BrokerId {
    scenario.broker_ids().find(|id| scenario.broker(*id).name == name).unwrap()
}

fn job(scenario: &Scenario, name: &str) -> JobId {
    scenario.job_ids().find(|id| scenario.job(*id).name == name).unwrap()
}

fn with_setting(setting: &str) -> Scenario {
    let document = Document::parse("test", EVERY_VENDOR).unwrap();
    document.figure(&[Setting::parse(setting).unwrap()]).unwrap_or_else(|error| panic!("{setting}: {error}")).scenario
}

#[test]
fn a_broker_has_what_its_shape_promises() {
    let scenario = scenario(EVERY_VENDOR);
    let report = run(&scenario);
    for (broker, totals) in scenario.brokers.iter().zip(&report.brokers) {
        let capabilities = broker.capabilities();
        let is_declared_queue = capabilities.shape == Shape::Queue && !capabilities.internal;
        assert_eq!(capabilities.lease.is_some(), is_declared_queue, "{}", broker.name);
        assert_eq!(capabilities.partitions.is_some(), capabilities.shape == Shape::Log, "{}", broker.name);
        assert_eq!(!broker.subscribers().is_empty(), capabilities.shape == Shape::Topic, "{}", broker.name);
        let partitions_in_run = totals.partitions.as_ref().map(|partitions| partitions.len() as u32);
        assert_eq!(capabilities.partitions.map(|partitions| partitions.count), partitions_in_run, "{}", broker.name);
    }
}

#[test]
fn the_fields_that_capabilities_name_are_the_ones_that_set_them() {
    let scenario = scenario(EVERY_VENDOR);
    assert!(!scenario.uses_chance());
    for id in scenario.broker_ids() {
        let (capabilities, path) = (scenario.capabilities(id), broker_path(&scenario, id));
        if let Some(lease) = capabilities.lease {
            let changed = with_setting(&format!("{path}.{}=99s", lease.field));
            assert_eq!(changed.capabilities(id).lease.unwrap().length, Duration::seconds(99), "{path}");
        }
        if let Some(partitions) = capabilities.partitions {
            let changed = with_setting(&format!("{path}.{}=9", partitions.field));
            assert_eq!(changed.capabilities(id).partitions.unwrap().count, 9, "{path}");
        }
        for fault in capabilities.random_faults {
            assert!(with_setting(&format!("{path}.{}=0.5", fault.field())).uses_chance(), "{path}: {fault:?}");
        }
    }
}

#[test]
fn a_stronger_guarantee_rules_a_random_fault_out() {
    let faults = |scenario: &Scenario, name| scenario.capabilities(broker(scenario, name)).random_faults;
    let plain = scenario(EVERY_VENDOR);
    assert_eq!(faults(&plain, "inbox"), [RandomFault::Duplicate, RandomFault::Reorder]);
    assert!(faults(&plain, "ordered").is_empty());
    assert_eq!(faults(&with_setting("pubsub.feed.subscriptions.pull.ordering=true"), "pull"), [RandomFault::Duplicate]);
    assert_eq!(
        faults(&with_setting("pubsub.feed.subscriptions.pull.exactly_once=true"), "pull"),
        [RandomFault::Reorder]
    );
}

#[test]
fn a_job_s_time_limit_is_its_own_or_else_its_queue_s() {
    let scenario = scenario(EVERY_VENDOR);
    let limit = |name| {
        let (owner, limit) = scenario.time_limit(job(&scenario, name))?;
        Some((scenario.name(owner), limit.field, limit.length))
    };
    assert_eq!(limit("on-queue"), Some(("inbox", "visibility_timeout", Duration::seconds(45))));
    assert_eq!(limit("inner"), limit("on-queue"));
    assert_eq!(limit("on-subscription"), Some(("pull", "ack_deadline", Duration::seconds(20))));
    assert_eq!(limit("on-log"), Some(("on-log", "max_poll_interval", Duration::minutes(1))));
    assert_eq!(limit("sharer"), Some(("sharer", "lock_duration", Duration::seconds(15))));
    assert_eq!(limit("notify"), Some(("notify", "timeout", Duration::seconds(7))));
    assert_eq!(limit("on-stream"), None);
}

#[test]
fn a_subscription_is_found_whichever_end_declares_it() {
    let scenario = scenario(EVERY_VENDOR);
    let [fan, inbox, feed, pull] = ["fan", "inbox", "feed", "pull"].map(|name| broker(&scenario, name));
    let by_topic = scenario.subscription(fan, inbox).unwrap();
    assert_eq!(by_topic.created_at, Time::START + Duration::seconds(5));
    assert!(matches!(by_topic.filter, Some(SubscriptionFilter::Policy(_))));
    let [(topic, by_queue)] = scenario.subscriptions_of(pull).collect::<Vec<_>>()[..] else { panic!("not just one") };
    assert_eq!((topic, scenario.capabilities(pull).parent_topic), (feed, Some(feed)));
    assert!(matches!(by_queue.filter, Some(SubscriptionFilter::Expression(_))));
    assert_eq!([scenario.subscription(fan, pull), scenario.subscription(feed, inbox)], [None, None]);
}
