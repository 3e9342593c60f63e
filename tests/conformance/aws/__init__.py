"""Makes the same calls on moto or kinesalite, through boto3, and on our brokers, and compares the answers."""
