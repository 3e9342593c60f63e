"""Plays the same calls against moto or kinesalite, through boto3, and against our brokers, and compares the answers."""
