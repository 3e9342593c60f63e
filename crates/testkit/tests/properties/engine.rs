//! Histories: the ledger balances, a lease has one holder, and order holds where it is promised.

use queuescope_core::{
    Cause, Fact, Ledger, Protocol, Recording, Scenario, Sink, Stopped, System, Value, record, record_up_to, run,
};
use queuescope_format::fields::{Kind, SECTIONS, Section};
use queuescope_format::{Document, figure_from_toml, unmet};
use queuescope_testkit::{Faults, assert_balanced, audit, scenario};

use crate::property::{Coverage, check_property};

const WAYS: &str = "SQS, SQS FIFO, Lambda on SQS, Lambda on SQS FIFO, Lambda on SNS, Kinesis, Lambda on Kinesis, \
    Pub/Sub, ordered Pub/Sub, Eager, Cooperative, Consumer, Share";
const FACTS: &str = "Refused, Visible, LeaseExtended, BackedOff, Unsubscribed, AckRefused, Rebalancing, Paused, Evicted, \
    Reopened, LockRenewed, Unlocked, Rolled, Unanswered, Changed, Throttled, ReadDelayed, Resharded, Polled, TimedOut, \
    GaveUp, Reported";

/// The way in which each job reads.
fn ways(scenario: &Scenario) -> Vec<String> {
    let way = |job| {
        let source = match &scenario.broker(scenario.source(job)).system {
            System::Sqs(queue) if queue.internal => "SNS",
            System::Sqs(queue) if queue.fifo => "SQS FIFO",
            System::Sqs(_) => "SQS",
            System::Kinesis(_) => "Kinesis",
            System::PubsubSubscription(subscription) if subscription.ordering => "ordered Pub/Sub",
            System::PubsubSubscription(_) => "Pub/Sub",
            _ => match scenario.groups[scenario.group_of(job).unwrap().index()].protocol {
                Protocol::Share(_) => "Share",
                other => return format!("{other:?}"),
            },
        };
        format!("{}{source}", if scenario.job(scenario.host(job)).lambda.is_some() { "Lambda on " } else { "" })
    };
    scenario.job_ids().map(way).collect()
}

fn survey(scenario: &Scenario, Recording { facts, report }: &Recording, coverage: &mut Coverage) {
    let (ways, mut kinds) = (ways(scenario), std::collections::HashSet::new());
    for (_, fact) in facts {
        if kinds.insert(std::mem::discriminant(fact)) {
            coverage.count(format!("{fact:?}").split(' ').next().unwrap());
        }
    }
    for (job, way) in report.jobs.iter().zip(&ways) {
        job.causes.iter().for_each(|(cause, _)| coverage.count(cause.name()));
        // A redelivery is what puts a lease, or an order, at risk.
        coverage.count_if(job.deliveries > job.owed, way);
    }
}

#[test]
fn any_history_is_sound_and_comes_out_the_same_twice() {
    let causes = Cause::ALL.iter().map(|cause| cause.name());
    let situations: Vec<_> = WAYS.split(", ").chain(FACTS.split(", ")).chain(causes).collect();
    check_property(600, Faults::Injected, &situations, |document, coverage| {
        let scenario = document.figure(&[]).unwrap().scenario;
        // A run that goes on and on is judged by its beginning.
        let recording = record_up_to(&scenario, 4_000);
        audit(&scenario, &recording);
        if matches!(recording.report.stopped, Stopped::Budget { .. }) {
            coverage.count("cut off");
        } else {
            assert_eq!(run(&scenario), recording.report);
        }
        let mut ledger = Ledger::new(&scenario);
        for stretch in recording.facts.chunks(recording.facts.len() / 16 + 1) {
            stretch.iter().for_each(|(at, fact)| ledger.record(*at, fact));
            scenario.job_ids().for_each(|job| assert_balanced(&ledger.tally(job)));
        }
        survey(&scenario, &recording, coverage);
    });
}

#[test]
fn with_no_faults_everyone_gets_everything_once_and_in_the_order_promised() {
    let situations: Vec<_> = WAYS.split(", ").chain(["order promised", "order lost", "Resharded", "Paused"]).collect();
    check_property(200, Faults::None, &situations, |document, coverage| {
        let figure = document.figure(&[]).unwrap();
        let (scenario, expect) = (&figure.scenario, figure.expect.as_ref().unwrap());
        let recording = record(scenario);
        audit(scenario, &recording);
        assert_eq!(recording.report.stopped, Stopped::Idle);
        let unmet = unmet(expect, &recording.report.to_value(scenario));
        assert!(unmet.is_empty(), "{unmet:?}");
        survey(scenario, &recording, coverage);
        for ((job, report), way) in scenario.jobs.iter().zip(&recording.report.jobs).zip(ways(scenario)) {
            let expected = expect.get("jobs").and_then(|jobs| jobs.get(&job.name)).unwrap();
            coverage.count(&way);
            coverage.count_if(expected.get("out_of_order").is_some(), "order promised");
            coverage.count_if(report.out_of_order > 0, "order lost");
        }
    });
}

#[test]
fn the_generator_uses_every_field_that_can_change_a_run() {
    fn note(section: &Section, table: &Value, used: &mut Vec<(&'static str, &'static str)>) {
        for (field, value) in section.fields.iter().filter_map(|field| Some((field, table.get(field.name)?))) {
            used.push((section.heading, field.name));
            match (field.kind, value) {
                (Kind::Named(inner, _), Value::Table(all)) => all.iter().for_each(|(_, one)| note(inner, one, used)),
                (Kind::Listed(inner, _), Value::List(all)) => all.iter().for_each(|one| note(inner, one, used)),
                _ => {}
            }
        }
    }
    let mut used = Vec::new();
    for seed in 0..200 {
        note(SECTIONS[0], &Document::parse("random", &scenario(seed, Faults::Injected)).unwrap().tree, &mut used);
    }
    let tables = ["producer.", "sqs.", "sns.", "kafka.", "kinesis.", "pubsub.", "job.NAME]", "event"];
    let sections =
        SECTIONS.iter().filter(|section| tables.iter().any(|table| section.heading.contains(&format!("[{table}"))));
    let fields: Vec<_> =
        sections.flat_map(|section| section.fields.iter().map(|field| (section.heading, field.name))).collect();
    assert!(fields.len() > 100);
    assert_eq!(fields.iter().filter(|field| !used.contains(field)).collect::<Vec<_>>(), [] as [&(&str, &str); 0]);
}

#[test]
fn the_audit_notices_a_second_holder_and_a_message_out_of_turn() {
    for broker in ["sqs.orders.fifo = true", "kafka.orders = {}", "kinesis.orders = {}", "sqs.orders = {}"] {
        let text = format!(
            "producer.shop = {{ to = 'orders', count = 2, every = 0, keys = ['a'] }}\n{broker}\njob.a = {{ from = 'orders', batch = 2 }}"
        );
        let scenario = figure_from_toml(&text).unwrap().scenario;
        let mut recording = record(&scenario);
        audit(&scenario, &recording);
        let first = recording.facts.iter().position(|(_, fact)| matches!(fact, Fact::Delivered { .. })).unwrap();
        let complaint = if broker == "sqs.orders = {}" {
            recording.facts.insert(first, recording.facts[first]);
            "cannot happen"
        } else {
            recording.facts.swap(first, first + 1);
            "is out of turn"
        };
        let panic = std::panic::catch_unwind(|| audit(&scenario, &recording)).unwrap_err();
        assert!(panic.downcast_ref::<String>().unwrap().contains(complaint), "{broker}");
    }
}
