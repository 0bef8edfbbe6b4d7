"""The only code that talks to Kafka: the worker, the client, record and replay, and a local broker."""
