//! Producers, brokers and jobs.

use queuescope_core::*;
use queuescope_format::figure_from_toml;

use crate::{assert_refused, shop};

#[test]
fn what_is_left_out_takes_the_vendors_default() {
    let scenario = shop("", "").scenario;
    // SQS-1
    let System::Sqs(queue) = &scenario.brokers[0].system else { panic!() };
    assert_eq!((queue.visibility_timeout, queue.retention), (Duration::seconds(30), Duration::days(4)));
    assert!(queue.stale_deletes && !queue.fifo);
    // KAF-1
    let System::Kafka(log) = &scenario.brokers[3].system else { panic!() };
    assert_eq!((log.retention, log.retention_bytes, log.segment_bytes), (Some(Duration::days(7)), None, 1 << 30));
    // KAF-10
    let Input::Log(consumer) = &scenario.jobs[2].input else { panic!() };
    assert_eq!((consumer.session_timeout, consumer.from_earliest), (Duration::seconds(45), false));
    assert_eq!((scenario.seed, scenario.jobs[0].work), (1, Work::Fixed(Duration::seconds(1))));
}

#[test]
fn what_is_written_reaches_the_job() {
    let more = r#"
        [job.billing]
        from = "orders"
        to = "inbox"
        workers = 3
        work = { p50 = "1s", p99 = "20s" }
        work_on = { o2 = "40s" }
        batch = 10
        in_batch = "parallel"
        ack = "after-batch"
        heartbeat = "10s"
        idempotent = true
        wants = "matching"
        fail_on = "o1"
        fail_rate = 0.25
        on_error = "skip"
        crash_point = "before-effect"
    "#;
    let job = shop(more, "").scenario.jobs.remove(3);
    assert_eq!((job.workers, job.batch, job.parallel, job.ack), (3, 10, true, Ack::AfterBatch));
    assert_eq!(job.work, Work::LogNormal { p50: Duration::seconds(1), p99: Duration::seconds(20) });
    assert_eq!((job.work_on, job.to), (vec![(MessageId(1), Duration::seconds(40))], vec![BrokerId(1)]));
    assert_eq!((job.heartbeat, job.idempotency), (Some(Duration::seconds(10)), Idempotency::Atomic));
    assert_eq!(
        (job.fail_on, job.fail_rate, job.crash_point),
        (vec![MessageId(0)], Rate(250_000), CrashPoint::BeforeEffect)
    );
    assert!(job.skip_errors && !job.wants_all);
}

#[test]
fn tables_keep_the_order_in_which_they_are_first_mentioned() {
    let text = "[sns.zebra.subscriptions.inbox]\n[sns.apple]\n[sns.zebra]\n[sqs.inbox]\n[kafka.log]";
    let names: Vec<_> =
        figure_from_toml(text).unwrap().scenario.brokers.into_iter().map(|broker| broker.name).collect();
    assert_eq!(names, ["zebra", "apple", "inbox", "log"]);
}

#[test]
fn kafka_keeps_records_for_ever_at_minus_one() {
    for forever in ["-1", "forever"] {
        let scenario = shop("", &format!("kafka.log.retention={forever}")).scenario;
        assert!(matches!(&scenario.brokers[3].system, System::Kafka(log) if log.retention.is_none()));
    }
}

#[test]
fn jobs_with_one_group_id_share_a_group() {
    let scenario = shop("[job.a]\nfrom = 'log'\ngroup = 'counter'\n[job.b]\nfrom = 'log'", "").scenario;
    assert_eq!(scenario.groups.iter().map(|group| &group.name).collect::<Vec<_>>(), ["counter", "b"]);
}

#[test]
fn labels_come_from_names_and_a_role_has_one() {
    let more =
        "[job.b]\nfrom = 'log'\nrole = 'help_desk-search'\n[job.c]\nfrom = 'log'\nrole = 'search'\nlabel = '検索'";
    let labels: Vec<_> = shop(more, "").scenario.jobs.into_iter().map(|job| job.label).collect();
    assert_eq!(labels, ["検索", "Mailer", "Counter", "Help desk search", "検索"]);
    assert_refused(more, &[("job.search.label=Find", "has the same role")]);
}

#[test]
fn ids_past_the_count_drop_out_but_foreign_ones_are_refused() {
    let scenario = shop("[producer.till]\nto = 'orders'", r#"job.search.crash_on=["o3", "o4", "p1"]"#).scenario;
    assert_eq!(scenario.jobs[0].crash_on, [MessageId(2), MessageId(3)]);
    assert_refused("", &[("job.search.fail_on=x1", "not a message id"), ("job.search.work_on.o0=1", "such as o1")]);
}

#[test]
fn references_to_a_disabled_table_drop_out() {
    let more = r#"
        [[event]]
        at = 1
        crash = "mailer/1"
        [lane.copies]
        members = ["inbox", "mailer"]
        [chart.waiting]
        series = ["mailer.lag"]
        [expect.jobs.mailer]
        once = 3
    "#;
    let figure = shop(more, r#"job.mailer.enabled=false; sqs.inbox.enabled=false; job.search.to="inbox""#);
    assert_eq!(
        figure.scenario.brokers[1].system,
        System::Sns(Sns { fifo: false, quotas: false, subscriptions: vec![] })
    );
    assert!(figure.scenario.events.is_empty() && figure.scenario.jobs[0].to.is_empty());
    assert!(figure.lanes.is_empty() && figure.charts.is_empty());
    assert_eq!(figure.expect.unwrap().get("jobs"), Some(&Value::Table(vec![])));
    assert_refused("", &[("sqs.inbox.enabled=false", "`job.mailer.from` names `inbox`, which is disabled")]);
}

#[test]
fn a_disabled_table_may_stand_in_for_another() {
    let scenario =
        shop("[kafka.orders]\nenabled = false", "kafka.orders.enabled=true; sqs.orders.enabled=false").scenario;
    assert!(matches!(scenario.jobs[0].input, Input::Log(_)));
}

#[test]
fn values_that_the_vendor_refuses_are_refused() {
    let cases = [
        // SQS-1, SQS-2, SQS-3, SQS-15
        ("sqs.orders.visibility_timeout=13h", "from 0 s to 12 h"),
        ("sqs.orders.retention=59s", "from 1 min to 14 days"),
        (
            r#"producer.checkout.attributes={"a":1,"b":1,"c":1,"d":1,"e":1,"f":1,"g":1,"h":1,"i":1,"j":1,"k":1}"#,
            "10 attr",
        ),
        ("job.search.batch=11", "from 1 to 10"),
        ("sqs.orders.fifo=true; sqs.orders.dead_letter=inbox", "of the same type"),
        // SNS-9
        ("sqs.inbox.fifo=true", "FIFO queue to a standard topic"),
        // KAF-1, KAF-10
        ("kafka.log.segment_bytes=1KiB", "from 1 MiB"),
        ("job.counter.session_timeout=5s", "from 6 s to 30 min"),
    ];
    assert_refused("", &cases);
}

#[test]
fn fields_that_do_not_apply_are_refused() {
    let cases = [
        ("job.search.group=a", "it is for Kafka"),
        ("job.search.ack=auto", "only on Kafka"),
        ("job.counter.heartbeat=5s", "has no leases"),
        (r#"job.audit={"inside":"search","workers":2}"#, "inside another"),
        ("job.search.inside=mailer", "cannot go with `from`"),
        ("job.search.from=topic", "An SNS topic keeps nothing"),
        ("sqs.orders.max_receives=3", "without `dead_letter`"),
        ("sqs.orders.fifo=true; sqs.orders.reorder_rate=0.1", "to a FIFO queue"),
        ("producer.checkout.hot_key_rate=0.5", "unless `keys` is a number"),
    ];
    assert_refused("", &cases);
}

#[test]
fn a_default_that_is_spelled_out_changes_nothing() {
    let spelled_out = shop("[sns.topic]\nfifo = false", "producer.checkout.weight=1; job.counter.protocol=eager");
    assert_eq!(spelled_out, shop("", ""));
}

#[test]
fn cycles_and_collisions_are_refused() {
    let cases = [
        ("job.mailer.to=topic", "closes a cycle: topic → inbox → mailer → topic"),
        ("sqs.orders.dead_letter=orders", "orders → orders"),
        (r#"job.a={"inside":"b"}; job.b={"inside":"a"}"#, "a → b → a"),
        (r#"producer.till={"to":"orders","prefix":"o"}"#, "collide with those of `checkout`"),
        (r#"producer.till={"to":"orders","prefix":"o1"}"#, "collide"),
        (r#"job.orders={"from":"log"}"#, "same name as `sqs.orders`"),
        (r#"producer.checkout.to=["log","log"]"#, "a second time"),
    ];
    assert_refused("", &cases);
}

#[test]
fn a_filter_is_the_same_as_text_or_as_a_table() {
    let filter = |policy: &str| {
        let at = "sns.topic.subscriptions.inbox";
        let mut scenario = shop("", &format!("{at}.filter_scope=body; {at}.filter={policy}")).scenario;
        let System::Sns(mut topic) = scenario.brokers.remove(2).system else { panic!() };
        topic.subscriptions.remove(0).filter
    };
    let condition =
        Condition { path: vec!["order".into(), "item".into()], any_of: vec![Test::Equals("laptop".into())] };
    assert_eq!(filter(r#"{"order":{"item":["laptop"]}}"#).unwrap().alternatives, [[condition]]);
    // SNS-14
    assert_eq!(filter(r#""{\"order.item\": [\"laptop\"]}""#), filter(r#"{"order":{"item":["laptop"]}}"#));
    assert_eq!(filter("{}"), None);
}

#[test]
fn policies_that_sns_refuses_are_refused() {
    // SNS-12, SNS-13, SNS-17
    for (policy, piece) in [
        (r#"{"a":{"b":[1]}}"#, "may nest"),
        (r#"{"a":"x"}"#, "no list of values"),
        (r#"{"a":[]}"#, "no list of values"),
        (r#"{"a":[[1]]}"#, "neither a value nor an operator"),
        (r#"{"a":[1e10]}"#, "past a billion"),
        (r#"{"a":[1],"b":[1],"c":[1],"d":[1],"e":[1],"f":[1]}"#, "more complex"),
        (r#"{"a":[1,2,3,4,5,6],"b":[1,2,3,4,5,6],"c":[1,2,3,4,5]}"#, "more complex"),
        ("{item: laptop}", "invalid JSON"),
    ] {
        assert_refused("", &[(&format!("sns.topic.subscriptions.inbox.filter={policy}"), piece)]);
    }
}
