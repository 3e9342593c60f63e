//! What holds for any scenario, tried on random ones.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use queuescope_core::{Ledger, Sink, Stopped, record, record_within, run};

use crate::audit::{assert_balanced, audit};
use crate::story::scenario;

/// A scenario's text with each `<a|b|c>` replaced by one of its choices.
fn any_filling(template: &'static str) -> impl Strategy<Value = String> {
    let pieces = template.split(['<', '>']).enumerate();
    let choices =
        pieces.map(|(nth, piece)| select(if nth % 2 == 1 { piece.split('|').collect() } else { vec![piece] }));
    choices.collect::<Vec<_>>().prop_map(|chosen| chosen.concat())
}

const BROKERS: &str = "
    seed = <1|2|3|4|5|6|7|8>
    [producer.shop]
    to = <['fan', 'log']|['fan', 'log', 'line']|['inbox', 'fan', 'line']|['log', 'line']>
    count = <3|6|15>
    every = <0|0.3|1|20>
    arrivals = <'even'|'poisson'>
    attributes = [{ kind = 'a' }, { kind = 'b' }]
    <|keys = 3|keys = ['ann']>
    <||operation_ids = ['x', 'y']|dedup_ids = ['x', 'y', 'z']>
    [sns.fan.subscriptions.inbox]
    <|created_at = 2|filter.kind = ['a']>
    [sqs.inbox]
    visibility_timeout = <1|5|30>
    <|delay = 3|retention = 60|duplicate_rate = 0.4|reorder_rate = 0.5|stale_delete = 'ignored'>
    dead_letter = 'dlq'
    max_receives = <1|2|5>
    [sqs.dlq]
    [sqs.line]
    fifo = true
    visibility_timeout = <2|5|30>
    <|delay = 3|retention = 60|dead_letter = 'spare'\nmax_receives = 2>
    [sqs.spare]
    fifo = true
    [kafka.log]
    partitions = <1|2|3>
    <|retention = 20\nsegment = 1\nretention_check = 5>
    [kafka.archive]
";

const HABITS: &str = "
    workers = <1|2|3>
    work = <0|1|4|12|{ p50 = 1, p99 = 20 }>
    batch = <1|1|3|10>
    <||in_batch = 'parallel'>
    <||idempotent = true|idempotent = 'check-first'>
    <||fail_on = 'o2'|fail_rate = 0.3>
    <||on_error = 'skip'>
    <||crash_on = 'o1'|crash_rate = 0.2>
    <|crash_point = 'before-effect'>
    <|restart_after = 0|restart_after = 50>
    <||start_at = 4|wants = 'matching'>
";

const ON_A_QUEUE: &str = "ack = <'after'|'after'|'after-batch'|'before'|'never'>\n<||heartbeat = 0.1|heartbeat = 3>\n";

const ON_A_LOG: &str = "
    from = 'log'
    ack = <'after'|'after-batch'|'before'|'never'|'auto'|'background'>
    <|start_from = 'earliest'>
    <|static_members = true>
    <|group = 'shared'>
    <|max_poll_interval = 10>
    <|session_timeout = 6>
    <|retry_after = 0>
    <||to = 'fan'|to = ['line', 'archive']>
";

const LISTENERS: &str = "
    [job.guest]
    inside = <'a'|'c'|'d'>
    <|fail_on = 'o3'|crash_rate = 0.1>
    [job.undertaker]
    from = 'dlq'
    <|to = 'archive'>
    [job.archivist]
    from = 'archive'
";

const EVENT: &str = "[[event]]\nat = <0|1|2.5|3|7|12|30|61>\n<\
    crash = 'a'|crash = 'd/1'\nfor = 2|crash = 'e'\nfor = 50|crash = 'c'\nfor = 0|stop = 'b'\nfor = 5|stop = 'd'|\
    stop = 'e/1'\nfor = 1|restart = 'd'|restart = 'a'|publish = 'shop'|resend = 'o2'|redrive = 'dlq'|\
    rewind = 'd'\nto = 'earliest'|rewind = 'e'\nto = 2|set = { 'job.d.workers' = 4 }|set = { 'job.d.workers' = 1 }|\
    set = { 'job.a.workers' = 1 }|set = { 'kafka.log.partitions' = 5 }|set = { 'job.e.max_poll_interval' = 3 }|\
    set = { 'sqs.inbox.visibility_timeout' = 2 }|set = { 'job.c.fail_on' = [] }|\
    set = { 'sns.fan.subscriptions.inbox.filter' = { kind = ['b'] } }>\n";

const JOBS: [(&str, &str); 5] = [
    ("[job.a]\nfrom = 'inbox'\n", ON_A_QUEUE),
    ("[job.b]\nfrom = 'inbox'\n<|to = 'archive'>\n", ON_A_QUEUE),
    ("[job.c]\nfrom = 'line'\n", ON_A_QUEUE),
    ("[job.d]\n", ON_A_LOG),
    ("[job.e]\n", ON_A_LOG),
];

fn any_scenario() -> impl Strategy<Value = String> {
    let jobs = JOBS.into_iter().flat_map(|(head, source)| [head, source, HABITS]);
    let parts = ["run_for = <10|90|300>", BROKERS].into_iter().chain(jobs).chain([LISTENERS]);
    prop_oneof![with_events(parts.collect(), EVENT), any_aws_scenario(), any_kafka_scenario(), any_pubsub_scenario()]
}

fn with_events(parts: Vec<&'static str>, event: &'static str) -> impl Strategy<Value = String> {
    let (parts, events) = (parts.into_iter().map(any_filling), prop::collection::vec(any_filling(event), 0..6));
    (parts.collect::<Vec<_>>(), events).prop_map(|(parts, events)| parts.concat() + &events.concat())
}

const AWS: &str = "
    run_for = <10|90|400>
    seed = <1|2|3|4>
    [producer.shop]
    to = ['roads', 'inbox', 'fan']
    <count = 12\nevery = 0|count = 9\nevery = 0.3|phases = [{ for = 2, every = 0.25 }, { for = 5 }, { for = 60, every = 20 }]>
    <|keys = 3|keys = ['ann']>
    <|weight = 400|size = '200KiB'>
    <|retries = 1|on_reject = 'wait'|on_reject = 'wait'\nbatch = 4>
    [kinesis.roads]
    shards = <2|3>
    [sns.fan.subscriptions.events]
    [sqs.inbox]
    <|duplicate_rate = 0.3|dead_letter = 'failures'\nmax_receives = 2|retention = 60>
    [sqs.failures]
    [job.kcl]
    from = 'roads'
    ack = <'after'|'after-batch'|'before'|'never'>
    <|enhanced_fan_out = true|poll_every = 3|start_from = 'earliest'>
";

const FUNCTION: &str = "
    runtime = 'lambda'
    work = <0|0.4|2>
    <||fail_on = 'o2'|fail_rate = 0.3|crash_rate = 0.2>
    <||reserved_concurrency = 1|reserved_concurrency = 0|start_at = 4>
";

const MAPPING: &str =
    "batch = <1|3|10>\n<|batch_window = 2|batch_window = 40>\n<|partial_batch = true>\n<||in_batch = 'parallel'>\n";
const GIVING_UP: &str = "<|max_retries = 0|max_retries = 2>\n<|max_record_age = 60>\n<|on_failure = 'failures'>\n";

const AWS_EVENT: &str = "[[event]]\nat = <0|1|2.5|3|7|12|30|61>\n<\
    crash = 'kcl/1'\nfor = 2|crash = 'kcl'\nfor = 30|stop = 'kcl/1'|restart = 'kcl'|crash = 'shards'\nfor = 5|\
    stop = 'shards'\nfor = 1|crash = 'queue/1'\nfor = 3|stop = 'queue'\nfor = 50|crash = 'events'\nfor = 1|\
    publish = 'shop'|resend = 'o2'|rewind = 'kcl'\nto = 'earliest'|rewind = 'shards'\nto = 2|\
    set = { 'kinesis.roads.shards' = 2 }|set = { 'kinesis.roads.shards' = 4 }|set = { 'kinesis.roads.shards' = 3 }|\
    set = { 'job.kcl.workers' = 4 }|set = { 'job.kcl.workers' = 1 }|set = { 'job.shards.timeout' = 9 }>\n";

fn any_aws_scenario() -> impl Strategy<Value = String> {
    let on_a_stream = "[job.shards]\nfrom = 'roads'\n<|bisect = true>\n<|parallelization = 3>\n<|to = 'fan'>\n";
    let on_a_queue = "[job.queue]\nfrom = 'inbox'\n<|max_concurrency = 2>\n<|to = 'roads'>\n";
    let parts = [
        &[AWS, HABITS][..],
        &[on_a_stream, FUNCTION, MAPPING, GIVING_UP],
        &[on_a_queue, FUNCTION, MAPPING],
        &["[job.events]\n", FUNCTION, GIVING_UP],
        &["[job.undertaker]\nfrom = 'failures'\n[job.rival]\nfrom = 'inbox'\nenabled = <true|false>\n"],
    ];
    with_events(parts.concat(), AWS_EVENT)
}

const KAFKA: &str = "
    run_for = <20|120|400>
    seed = <1|2|3|4>
    [producer.shop]
    to = 'log'
    count = <6|25>
    every = <0|0.3|4>
    <|keys = 5|keyless = true>
    [kafka.log]
    partitions = <1|3|5>
    <|retention = 20\nsegment = 1\nretention_check = 5>
    <|metadata_refresh = 30>
    <||lost_ack_rate = 0.3|lost_write_rate = 0.3>
    <|idempotence = false>
    [kafka.dlq]
    [job.undertaker]
    from = 'dlq'
    [job.group]
    from = 'log'
    <protocol = 'cooperative'|protocol = 'consumer'|protocol = 'consumer'\nassignor = 'range'|assignor = 'sticky'>
    ack = <'after'|'after-batch'|'before'|'never'|'auto'|'background'>
    <|start_from = 'earliest'>
    <|static_members = true>
    <|max_poll_interval = 10>
";

const SHARE: &str = "
    [job.share]
    from = 'log'
    protocol = 'share'
    <|lock_duration = 15>
    <|max_attempts = 2|on_failure = 'dlq'|start_from = 'earliest'>
";

const KAFKA_EVENT: &str = "[[event]]\nat = <0|1|2.5|3|7|12|15|30|61>\n<\
    crash = 'group/1'\nfor = 2|crash = 'group'\nfor = 50|crash = 'group/1'|stop = 'group/1'\nfor = 4|restart = 'group'|\
    crash = 'share'\nfor = 3|stop = 'share/1'\nfor = 40|rewind = 'share'|rewind = 'share'\nto = 3|rewind = 'group'|\
    set = { 'job.group.workers' = 4 }|set = { 'job.group.workers' = 1 }|set = { 'job.group.workers' = 7 }|\
    set = { 'kafka.log.partitions' = 6 }|resend = 'o2'>\n";

fn any_kafka_scenario() -> impl Strategy<Value = String> {
    with_events(vec![KAFKA, HABITS, SHARE, ON_A_QUEUE, HABITS], KAFKA_EVENT)
}

const PUBSUB: &str = "
    run_for = <20|120|900>
    seed = <1|2|3|4>
    [producer.shop]
    to = 'topic'
    count = <4|15>
    every = <0|0.3|9>
    attributes = [{ kind = 'a' }, { kind = 'b' }]
    <|keys = 3|keys = ['ann']>
    [pubsub.topic]
    <|retention = '10m'>
    [pubsub.failed.subscriptions.morgue]
    [job.undertaker]
    from = 'morgue'
    [pubsub.topic.subscriptions.inbox]
    <|ordering = true|ordering = true|reorder_rate = 0.5>
    <|exactly_once = true|late_ack = 'ignored'|duplicate_rate = 0.4>
    <|min_backoff = 2|dead_letter = 'failed'|dead_letter = 'failed'\nmax_backoff = 15>
    <|retain_acked = true|retention = '10m'>
    <||created_at = 2|filter = 'attributes.kind = \"a\"'>
    [job.rival]
    from = 'inbox'
    enabled = <true|false>
    [job.puller]
    from = 'inbox'
    <|max_extension = 8>
";

const PUBSUB_EVENT: &str = "[[event]]\nat = <0|1|2.5|7|12|30|61|700>\n<\
    crash = 'puller/1'\nfor = 2|stop = 'puller'\nfor = 650|rewind = 'puller'|rewind = 'puller'\nto = 2|resend = 'o2'|\
    set = { 'pubsub.topic.subscriptions.inbox.ack_deadline' = 25 }|set = { 'job.puller.fail_on' = [] }>\n";

fn any_pubsub_scenario() -> impl Strategy<Value = String> {
    with_events(vec![PUBSUB, ON_A_QUEUE, HABITS], PUBSUB_EVENT)
}

/// Leases and poll intervals outlast any batch, and nothing goes wrong.
const FAULTLESS: &str = "
    seed = <1|2|3|4>
    producer.shop = { to = ['fan', 'line', 'log', 'roads', 'google'], count = <1|7|40>, every = <0|0.2|3>, keys = <2|9|['ann']> }
    sns.fan.subscriptions.inbox = {}
    sqs = { inbox.delay = <0|5>, line.fifo = true, onward = {} }
    kafka.log = { partitions = <1|2|7>, partitioner = <'java'|'librdkafka'> }
    job.a = { from = 'inbox', workers = <1|4>, batch = <1|10>, in_batch = 'parallel', ack = <'after'|'before'> }
    job.b = { from = 'line', workers = <1|4>, batch = <1|10>, work = <0|2>, ack = <'after'|'after-batch'> }
    job.c = { from = 'log', to = 'onward', workers = <1|3>, batch = <1|50>, ack = <'after'|'auto'|'background'> }
    job.d = { from = 'log', start_at = <0|9>, start_from = 'earliest', workers = <1|3>, ack = <'after'|'after-batch'> }
    job.e.from = 'onward'
    job.f.inside = 'b'
    kinesis.roads.shards = 2
    sns.fan.subscriptions.i = {}
    job.g = { from = 'roads', workers = <1|3>, batch = <1|50>, ack = <'after'|'after-batch'>, work = <0|2> }
    job.h = { from = 'roads', runtime = 'lambda', timeout = 60, parallelization = <1|4>, batch_window = <0|5> }
    job.i = { runtime = 'lambda', reserved_concurrency = <1|9> }
    pubsub.google.subscriptions.keyed = { ordering = true, ack_deadline = 600 }
    job.j = { from = 'keyed', workers = <1|4>, batch = <1|10>, ack = <'after'|'after-batch'> }
    job.k = { from = 'log', protocol = <'cooperative'|'consumer'>, workers = 3, ack = <'after'|'auto'>, batch = <1|5> }
    job.l = { from = 'log', protocol = 'share', workers = <1|4>, batch = <1|10> }
    [[event]]
    at = <0|1|5>
    <stop = 'c'\nfor = 4|stop = 'd/1'\nfor = 9|set = { 'job.c.workers' = 5 }|publish = 'shop'|\
    stop = 'k/2'\nfor = 2|set = { 'job.k.workers' = 5 }|stop = 'g/1'\nfor = 9|set = { 'kinesis.roads.shards' = 3 }|set = { 'kinesis.roads.shards' = 1 }>
";

proptest! {
    #![proptest_config(ProptestConfig { cases: 512, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_history_is_sound_and_comes_out_the_same_twice(text in any_scenario()) {
        let scenario = scenario(&text);
        let recording = record_within(&scenario, 30_000);
        prop_assume!(recording.is_some());
        let recording = recording.unwrap();
        audit(&scenario, &recording);
        prop_assert_eq!(run(&scenario), recording.report);
    }

    #[test]
    fn a_ledger_balances_after_any_prefix(text in any_scenario(), length in 0..1_500_usize) {
        let scenario = scenario(&text);
        let recording = record_within(&scenario, 30_000);
        prop_assume!(recording.is_some());
        let mut ledger = Ledger::new(&scenario);
        recording.unwrap().facts.iter().take(length).for_each(|(at, fact)| ledger.record(*at, fact));
        scenario.job_ids().for_each(|job| assert_balanced(&ledger.tally(job)));
    }

    #[test]
    fn with_no_faults_everyone_gets_everything_once_and_in_the_order_promised(text in any_filling(FAULTLESS)) {
        let scenario = scenario(&text);
        let recording = record(&scenario);
        audit(&scenario, &recording);
        let report = recording.report;
        prop_assert_eq!(report.stopped, Stopped::Idle);
        for job in &report.jobs {
            prop_assert_eq!((job.once, job.deliveries), (report.published, report.published));
        }
        prop_assert!(report.jobs[1..4].iter().chain(&report.jobs[6..8]).chain(&report.jobs[9..11]).all(|job| job.out_of_order == 0));
    }
}
