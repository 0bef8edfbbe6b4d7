"""The worker on a real broker: throughput, latency, memory and the fault run."""
