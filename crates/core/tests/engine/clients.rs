//! Kafka's producers: records without a key, and the client's own retries.

use crate::harness::{deliveries, verify};

fn partitions_used(producer: &str, partitioner: &str) -> usize {
    let run = verify(&format!(
        "producer.shop = {{ to = 'orders', count = 100, {producer} }}
         kafka.orders = {{ partitions = 6, partitioner = '{partitioner}' }}
         expect.brokers.orders.accepted = 100"
    ));
    run.report.brokers[0].partitions.iter().flatten().filter(|count| **count > 0).count()
}

#[test]
fn keyless_records_stick_for_16_kib_in_java_and_10_ms_in_librdkafka_kaf_7() {
    assert_eq!(partitions_used("keyless = true, size = 50", "java"), 1);
    assert_eq!(partitions_used("keyless = true, size = '8KiB'", "java"), 6);
    assert_eq!(partitions_used("keyless = true, every = 0", "librdkafka"), 1);
    assert_eq!(partitions_used("keyless = true, every = '10ms'", "librdkafka"), 6);
}

#[test]
fn an_empty_key_is_a_key_only_to_java_kaf_4_6() {
    assert_eq!(partitions_used("keys = [''], size = '8KiB'", "java"), 1);
    assert_eq!(partitions_used("keys = ['']", "librdkafka"), 6);
}

#[test]
fn a_lost_ack_writes_twice_unless_the_producer_is_idempotent_kaf_2_9() {
    for (topic, outcome) in [
        ("partitioner = 'java'", "once = 2"),
        ("idempotence = false", "causes.producer-resent = 2"),
        ("partitioner = 'librdkafka'", "causes.producer-resent = 2"),
    ] {
        verify(&format!(
            "producer.shop = {{ to = 'orders', count = 2 }}
             kafka.orders = {{ lost_ack_rate = 1, {topic} }}
             job.search.from = 'orders'
             expect.jobs.search.{outcome}"
        ));
    }
}

#[test]
fn a_retried_write_is_overtaken_unless_the_producer_is_idempotent_kaf_9() {
    for (idempotence, disorder) in [(true, "0"), (false, "'>= 5'")] {
        verify(&format!(
            "producer.shop = {{ to = 'orders', count = 50, every = '20ms', keys = ['ann'] }}
             kafka.orders = {{ lost_write_rate = 0.3, idempotence = {idempotence} }}
             job.search.from = 'orders'
             expect.jobs.search = {{ once = 50, out_of_order = {disorder} }}"
        ));
    }
}

#[test]
fn the_retry_comes_100_ms_later_and_an_application_s_resend_is_still_new_kaf_9() {
    let run = verify(
        "producer.shop.to = 'orders'
         kafka.orders.lost_write_rate = 1
         job.search.from = 'orders'
         event = [{ at = 5, resend = 'o1' }]
         expect.jobs.search.causes.producer-resent = 1",
    );
    assert_eq!(deliveries(&run), "1@0.1 1@5.1");
}
