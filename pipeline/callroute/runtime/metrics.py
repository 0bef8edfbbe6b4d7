"""The Prometheus metrics of a worker or a gateway. `docs/operations.md` lists them for users."""

from collections.abc import Iterable, Sequence

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, Info, ProcessCollector

from callroute.messages import Decision
from callroute.model_card import ModelCard

CONFIDENCE_BOUNDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
LATENCY_BOUNDS = (0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0)


class Metrics:
    """One process's metrics, in a registry of their own."""

    def __init__(self) -> None:
        self.registry = CollectorRegistry()
        self._decisions = self.counter("decisions", "Decisions made.", "route", "action", "reason")
        self._confidence = self._histogram("confidence", "That of decisions with a route.", CONFIDENCE_BOUNDS)
        self._latency = self._histogram("latency_seconds", "From arrival to decision.", LATENCY_BOUNDS)
        ProcessCollector(registry=self.registry)

        self._model = Info("callroute_model", "The model that is deciding.", registry=self.registry)
        self.reloads = self.counter("reloads", "Replaced model or policy files.", "result")
        self.reload_refused = self.gauge("reload_refused", "1 while the files on disk are not those in use.")
        for result in ("swapped", "refused"):
            self.reloads.labels(result)

        self.lag = self.gauge("lag_messages", "Messages not yet read, by partition.", "topic", "partition")
        self.join_timeouts = self.counter("join_timeouts", "Utterances whose frames did not come in time.")
        self.dead_letters = self.counter("dead_letters", "Messages that could not be read.")
        self.held = self.gauge("held_events", "Utterances and frames waiting for each other.")
        self.forwarded = self.counter("forwarded", "Messages sent on to the partition where they belong.")

    def counter(self, name: str, text: str, *labels: str) -> Counter:
        """Add `callroute_NAME_total`."""
        return Counter(f"callroute_{name}", text, labels, registry=self.registry)

    def gauge(self, name: str, text: str, *labels: str) -> Gauge:
        """Add `callroute_NAME`."""
        return Gauge(f"callroute_{name}", text, labels, registry=self.registry)

    def decided(self, decisions: Sequence[Decision], latencies: Iterable[float] = ()) -> None:
        """Count a batch of decisions, and the seconds that their callers waited."""
        for decision in decisions:
            self._decisions.labels(decision.route or "", decision.action, decision.reason or "").inc()
            if decision.route is not None:
                self._confidence.observe(decision.confidence)
        for seconds in latencies:
            self._latency.observe(seconds)

    def deciding_with(self, card: ModelCard) -> None:
        self._model.info({"model": card.model, "method": card.method})

    def _histogram(self, name: str, text: str, bounds: Sequence[float]) -> Histogram:
        return Histogram(f"callroute_{name}", text, buckets=bounds, registry=self.registry)
