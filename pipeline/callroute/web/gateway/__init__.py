"""Decisions over HTTP, for an IVR with no Kafka client. `app` joins the other modules."""
