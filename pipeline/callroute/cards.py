"""What a model says about itself, for readers that have its decisions but not its file."""

from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from callroute.messages import Decision
from callroute.text import MASK

BINS = 10


class Profile(Struct):
    """Counts that describe traffic, and none of its words. Histograms have ten equal bins from 0 to 1.

    `commonest_unknown` is the most calls in which any one unknown word was heard.
    """

    calls: int
    routes: dict[str, int]
    confidence: list[int]
    agreement: list[int]
    unknown: list[int]
    commonest_unknown: int = 0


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
        commonest_unknown=max(unknown_words(scored).values(), default=0),
    )


def unknown_words(decisions: Sequence[Decision]) -> Counter[str]:
    """In how many of the decisions each unknown word was heard. Numbers are no subject, and may be secret."""
    return Counter(word for decision in decisions for word in set(decision.unknown) if _is_wording(word))


def _is_wording(word: str) -> bool:
    return word != MASK and not any(map(str.isdigit, word))


def _histogram(shares: list[float | None]) -> list[int]:
    counts = Counter(int(share * BINS) if share < 1 else BINS - 1 for share in shares if share is not None)
    return [counts[at] for at in range(BINS)]
