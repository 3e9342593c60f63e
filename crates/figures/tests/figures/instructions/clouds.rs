//! Chapter 5, on Kinesis, Pub/Sub and Kafka.
