//! What real clients and emulators computed: kafka-python 3.0.13 and 2.2.21, librdkafka 2.16.0 and kinesalite 3.3.3.

use queuescope_core::{Fact, Partitioner, record, shard_of};

use crate::story::scenario;

const PARTITION_COUNTS: [u32; 5] = [1, 2, 3, 6, 12];

/// A key, and its partition at each count under the Java partitioner and under librdkafka's.
const KEYS: &[(&str, [u32; 5], [u32; 5])] = &[
    ("o1", [0, 1, 1, 1, 7], [0, 1, 2, 5, 5]),
    ("o2", [0, 0, 2, 2, 2], [0, 1, 1, 1, 7]),
    ("o3", [0, 1, 2, 5, 11], [0, 1, 2, 5, 5]),
    ("o4", [0, 0, 0, 0, 0], [0, 0, 2, 2, 2]),
    ("o5", [0, 0, 0, 0, 6], [0, 0, 1, 4, 4]),
    ("o6", [0, 0, 2, 2, 2], [0, 0, 2, 2, 2]),
    ("o7", [0, 1, 0, 3, 9], [0, 0, 0, 0, 0]),
    ("o8", [0, 1, 2, 5, 11], [0, 1, 1, 1, 1]),
    ("o9", [0, 0, 0, 0, 0], [0, 1, 2, 5, 11]),
    ("o10", [0, 1, 1, 1, 1], [0, 1, 0, 3, 9]),
    ("o11", [0, 0, 2, 2, 8], [0, 1, 0, 3, 3]),
    ("o12", [0, 1, 2, 5, 11], [0, 1, 0, 3, 9]),
    ("user-1", [0, 0, 2, 2, 8], [0, 0, 2, 2, 8]),
    ("user-2", [0, 0, 2, 2, 8], [0, 0, 1, 4, 10]),
    ("user-3", [0, 1, 2, 5, 11], [0, 0, 0, 0, 0]),
    ("user-42", [0, 0, 1, 4, 4], [0, 1, 1, 1, 7]),
    ("user-1001", [0, 0, 1, 4, 10], [0, 1, 0, 3, 3]),
    ("user-1002", [0, 1, 2, 5, 5], [0, 1, 2, 5, 5]),
    ("alice", [0, 1, 0, 3, 9], [0, 1, 2, 5, 11]),
    ("bob", [0, 0, 0, 0, 6], [0, 0, 2, 2, 8]),
    ("carol", [0, 0, 2, 2, 2], [0, 1, 2, 5, 11]),
    ("dave", [0, 0, 1, 4, 10], [0, 0, 2, 2, 8]),
    ("a", [0, 0, 1, 4, 4], [0, 1, 0, 3, 3]),
    ("ab", [0, 0, 2, 2, 2], [0, 1, 2, 5, 5]),
    ("abc", [0, 1, 0, 3, 3], [0, 0, 0, 0, 6]),
    ("abcd", [0, 0, 2, 2, 8], [0, 1, 1, 1, 1]),
    ("abcde", [0, 1, 1, 1, 1], [0, 1, 0, 3, 9]),
    ("abcdef", [0, 0, 0, 0, 0], [0, 1, 0, 3, 3]),
    ("abcdefg", [0, 1, 1, 1, 1], [0, 0, 0, 0, 6]),
    ("abcdefgh", [0, 1, 0, 3, 9], [0, 0, 1, 4, 4]),
    ("abcdefghi", [0, 0, 0, 0, 6], [0, 1, 0, 3, 3]),
    ("é", [0, 1, 0, 3, 3], [0, 0, 2, 2, 2]),
    ("€", [0, 0, 1, 4, 10], [0, 0, 1, 4, 10]),
    ("😀", [0, 1, 0, 3, 9], [0, 0, 1, 4, 4]),
    ("ñandú", [0, 0, 1, 4, 4], [0, 0, 0, 0, 6]),
    ("zoë", [0, 0, 0, 0, 0], [0, 0, 2, 2, 8]),
    ("東京", [0, 1, 1, 1, 7], [0, 1, 0, 3, 3]),
    ("café", [0, 0, 0, 0, 6], [0, 1, 2, 5, 5]),
    ("ключ", [0, 0, 2, 2, 8], [0, 0, 0, 0, 6]),
    ("日本語", [0, 0, 1, 4, 10], [0, 1, 1, 1, 1]),
];

/// The members in the order they were declared, and the owner of each partition.
const RANGES: &[(&str, &str)] = &[
    ("c1", "c1 c1 c1"),
    ("c1 c2 c3", "c1 c1 c2 c2 c3 c3"),
    ("c1 c2", "c1 c1 c2"),
    ("c1 c2 c3 c4", "c1 c1 c2 c2 c3 c4"),
    ("c1 c2 c3 c4 c5", "c1 c1 c1 c2 c2 c2 c3 c3 c4 c4 c5 c5"),
    ("c1 c2 c3", "c1 c2 c3"),
    ("c1 c2 c3 c4 c5", "c1 c2 c3"),
    ("c1 c2 c3", "c1"),
    ("c2 c10 c1", "c1 c1 c1 c10 c10 c2 c2"),
];

#[test]
fn keys_land_where_real_producers_put_them_kaf_4_5_6() {
    for (key, java, librdkafka) in KEYS {
        assert_eq!(PARTITION_COUNTS.map(|count| Partitioner::Java.partition(key, count)), *java, "{key}");
        assert_eq!(PARTITION_COUNTS.map(|count| Partitioner::Librdkafka.partition(key, count)), *librdkafka, "{key}");
    }
}

#[test]
fn partitions_are_dealt_as_the_real_range_assignor_deals_them_kaf_31_32() {
    for (members, owners) in RANGES {
        let mut text = format!("producer.shop.to = 'log'\nkafka.log.partitions = {}\n", owners.split(' ').count());
        text.extend(members.split(' ').map(|name| format!("job.{name} = {{ from = 'log', group = 'all' }}\n")));
        let scenario = scenario(&text);
        let mut dealt = vec![""; owners.split(' ').count()];
        for (_, fact) in record(&scenario).facts {
            if let Fact::Assigned { partition, owner: Some(owner), .. } = fact {
                dealt[partition as usize] = &scenario.job(owner.job).name;
            }
        }
        assert_eq!(dealt.join(" "), *owners);
    }
}

/// A key, and its shard in a new stream of 1, 2, 3, 4 and 7.
const SHARDS: &[(&str, [u32; 5])] = &[
    ("a", [0, 0, 0, 0, 0]),
    ("0", [0, 1, 2, 3, 5]),
    ("1", [0, 1, 2, 3, 5]),
    ("42", [0, 1, 1, 2, 4]),
    ("sensor-1", [0, 1, 2, 3, 6]),
    ("sensor-2", [0, 0, 1, 1, 2]),
    ("sensor-3", [0, 1, 1, 2, 3]),
    ("Sensor-1", [0, 0, 0, 1, 2]),
    ("sensor-1 ", [0, 0, 0, 0, 0]),
    ("order-1001", [0, 1, 1, 2, 4]),
    ("order-1002", [0, 0, 0, 0, 0]),
    ("order-1003", [0, 0, 0, 0, 1]),
    ("customer#77", [0, 0, 0, 1, 1]),
    ("shop/eu/north", [0, 0, 0, 0, 0]),
    ("A9:km-112.5", [0, 0, 1, 1, 3]),
    ("6f1c2a9e-7b3d-4e58-9a10-c4d2e8f0b613", [0, 1, 2, 3, 6]),
    (" ", [0, 0, 1, 1, 3]),
    ("two words", [0, 0, 1, 1, 2]),
    ("café", [0, 0, 0, 0, 0]),
    ("café", [0, 0, 0, 0, 0]),
    ("Zürich", [0, 0, 0, 0, 0]),
    ("straße-7", [0, 1, 1, 2, 4]),
    ("São Paulo", [0, 1, 2, 3, 6]),
    ("Москва", [0, 1, 2, 3, 6]),
    ("東京", [0, 0, 1, 1, 3]),
    ("센서-5", [0, 1, 2, 3, 6]),
    ("مستشعر", [0, 1, 1, 2, 4]),
    ("🚚", [0, 1, 1, 2, 4]),
    ("truck-🚦-9", [0, 0, 0, 0, 1]),
];

#[test]
fn kin_1_and_kin_2_a_key_goes_to_the_shard_whose_range_holds_its_md5() {
    for (key, shards) in SHARDS {
        assert_eq!([1, 2, 3, 4, 7].map(|count| shard_of(key, count)), *shards, "{key}");
    }
}
