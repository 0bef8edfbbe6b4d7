"""What a model says about itself, for readers that have its decisions but not its file."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from callroute.messages import Decision

BINS = 10


class Profile(Struct):
    """Counts that describe traffic. Histograms have ten equal bins from 0 to 1."""

    calls: int
    routes: dict[str, int]
    confidence: list[int]
    agreement: list[int]
    unknown: list[int]


class ModelCard(Struct):
    """A model's routes, the confidence from which each is accepted, and its held-out traffic.

    A threshold is null for a route that is never accepted.
    """

    model: str
    method: str
    misroute_rate: float
    thresholds: dict[str, float | None]
    profile: Profile


def profile_of(decisions: Sequence[Decision]) -> Profile:
    """Describe the decisions that had something to score."""
    scored = [decision for decision in decisions if decision.route is not None]
    return Profile(
        calls=len(scored),
        routes=dict(sorted(Counter(str(decision.route) for decision in scored).items())),
        confidence=_histogram([decision.confidence for decision in scored]),
        agreement=_histogram([decision.features.agreement for decision in scored]),
        unknown=_histogram([decision.features.unknown for decision in scored]),
    )


def _histogram(shares: list[float | None]) -> list[int]:
    counts = Counter(min(int(share * BINS), BINS - 1) for share in shares if share is not None)
    return [counts[at] for at in range(BINS)]
