"""Runs scenario files against a real Kafka broker and against our model, and compares what became of each message."""
