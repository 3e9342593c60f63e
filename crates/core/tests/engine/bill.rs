//! The bill, against sums worked out from the price list.

use crate::harness::verify;

#[test]
fn sqs_bills_each_started_64_kib_of_each_call_price_1() {
    // Two requests to send, two to receive and one to delete, for each of a million records.
    verify(
        "producer.shop = { to = 'orders', count = 1000, weight = 1000, size = '65KiB' }
         sqs.orders = {}
         job.search.from = 'orders'
         expect = { cost_usd = 2, brokers.orders.bill = { requests = 5000000, usd = 2 } }",
    );
}

#[test]
fn a_batch_is_one_call_price_1() {
    verify(
        "producer.shop = { to = 'orders', count = 20, every = 0, batch = 10 }
         sqs.orders = {}
         job.search = { from = 'orders', batch = 10, ack = 'after-batch' }
         expect.brokers.orders.bill = { requests = 6, bytes = 8000 }",
    );
}

#[test]
fn idle_workers_pay_for_an_empty_long_poll_every_20_s_price_1() {
    verify(
        "run_for = '1d'
         producer.shop = { to = 'orders', count = 0 }
         sqs.orders.fifo = true
         job.search = { from = 'orders', workers = 2 }
         expect.brokers.orders.bill = { requests = 8640, usd = 0.00432 }",
    );
}

#[test]
fn sns_bills_the_publish_and_each_queue_its_copy_price_2() {
    verify(
        "producer.shop = { to = 'fan', count = 10, weight = 1000 }
         sns.fan.subscriptions = { a = {}, b = {} }
         sqs = { a = {}, b = {} }
         expect = { cost_usd = 0.013, brokers.fan.bill.usd = 0.005 }",
    );
}

#[test]
fn kinesis_bills_open_shards_by_the_hour_and_records_by_25_kib_price_3() {
    verify(
        "run_for = '1d'
         producer.shop = { to = 'roads', count = 100, weight = 10, size = '26KiB' }
         kinesis.roads.shards = 2
         job.late = { from = 'roads', enhanced_fan_out = true, start_at = '18h' }
         event = [{ at = '12h', set = { 'kinesis.roads.shards' = 4 } }]
         expect.brokers.roads.bill = { shard_hours = 72, requests = 2000, usd = 1.080028 }
         expect.jobs.late.bill = { shard_hours = 24, usd = 0.36 }",
    );
}

#[test]
fn lambda_bills_invocations_and_memory_by_the_second_price_5() {
    verify(
        "producer.shop = { to = 'fan', count = 100 }
         sns.fan.subscriptions.thumbs = {}
         job.thumbs = { runtime = 'lambda', work = 2, memory = '1GiB' }
         expect.jobs.thumbs.bill = { requests = 100, usd = 0.003353 }",
    );
}

#[test]
fn pubsub_bills_1000_bytes_a_request_at_least_even_for_what_is_filtered_pub_17_20() {
    verify(
        "producer.shop = { to = 'orders', count = 20, every = 0, batch = 10, size = 164, weight = 1000 }
         pubsub.orders.subscriptions = { single = {}, bulk = {}, none.filter = 'attributes:x' }
         job = { a.from = 'single', b = { from = 'bulk', batch = 20, work = 0 } }
         expect.brokers.orders.bill = { requests = 2000, bytes = 4000000, usd = 0.000146 }
         expect.brokers.single.bill.bytes = 20000000
         expect.brokers.bulk.bill.bytes = 4000000
         expect.brokers.none.bill.bytes = 4000000",
    );
}

#[test]
fn a_scenario_s_prices_replace_the_list_and_kafka_s_topics_share_its_cluster() {
    verify(
        "run_for = '10h'
         producer.shop.to = ['a', 'b', 'roads']
         kafka = { a = {}, b = {} }
         kinesis.roads = {}
         price = { kafka_cluster_hour = '$0.60', kinesis_shard_hour = 1 }
         expect = { cost_usd = 16, brokers.a.bill.usd = 3 }",
    );
}
