"""Which answered calls the promise rests on, and how many calls each of them stands for.

Doubtful calls are all asked about and sure ones seldom, so the answers are no fair sample. Each is weighted
by the inverse of the chance that a call like it had of being asked and answered. That chance is counted, in
bands of confidence, so it allows for hang-ups and for an audit share that changes from model to model.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from callroute.scoring.kernel import Array
from callroute.training.answers import Request

FEWEST_AUDITS = 5
LATEST_CALLS = 1_000  # which show how confident a model is on present traffic, and what drift starts from
ANSWERS_A_BAND = 10
# A rise of so many standard errors, at any point of the traffic, is taken for a change in it.
CHANGE_SCORE = 3.5
_SHORTEST_STRETCH = 100  # calls
BURST, BURST_SECONDS = 10, 24 * 3600


@dataclass(frozen=True)
class Sample:
    """The answered calls of present traffic, and its latest calls whether answered or not, oldest first."""

    calls: list[Request]
    weights: Array  # the calls that each stands for, which is 0 for one without an answer
    changed: bool = False  # older calls were left out, because traffic has become harder since

    @property
    def latest(self) -> Array:
        """Flags the calls that are a fair sample as they stand."""
        return np.arange(len(self.calls)) >= len(self.calls) - LATEST_CALLS

    @property
    def answers(self) -> int:
        return int(np.count_nonzero(self.weights))

    @property
    def audited(self) -> bool:
        """Whether the calls that were sure enough to transfer have answers too."""
        sure = [call.known for call in self.calls if call.acceptable]
        return sum(sure) >= min(FEWEST_AUDITS, len(sure) / 2)


def sample_of(requests: Sequence[Request]) -> Sample:
    """From requests in order of time."""
    calls = _distinct([request for request in requests if request.opening])
    if _only_mistakes_are_reported(calls):
        calls = [call for call in calls if call.decision.action != "accept" or not call.known]
    count, weights = len(calls), _weights(calls)
    while start := _change_in(calls, weights):
        calls = calls[start:]
        weights = _weights(calls)
    first = len(calls) - LATEST_CALLS
    kept = [at for at, call in enumerate(calls) if call.known or (call.whole and at >= first)]
    return Sample([calls[at] for at in kept], weights[kept], len(calls) < count)


def is_burst(copies: list[Request]) -> bool:
    """Many answers about the same words within a day may well be one caller's, unless staff bear them out."""
    known = [request for request in copies if request.known]
    by_callers = all(request.by in (None, "caller") for request in known)
    return by_callers and len(known) >= BURST and known[-1].time - known[0].time < BURST_SECONDS


def _distinct(requests: list[Request]) -> list[Request]:
    """Exact copies are one piece of evidence, with the answer that most of them got."""
    copies = defaultdict(list)
    for request in requests:
        heard = tuple((hypothesis.text, hypothesis.score) for hypothesis in request.utterance.nbest[:2])
        copies[heard].append(request)
    typical = (_typical(group) for group in copies.values() if not is_burst(group))
    return sorted(typical, key=lambda request: request.time)


def _typical(copies: list[Request]) -> Request:
    known = [request for request in reversed(copies) if request.known]
    votes = Counter(request.truth for request in known)
    return max(known, key=lambda request: votes[request.truth], default=copies[-1])


def _only_mistakes_are_reported(calls: list[Request]) -> bool:
    """Many teams send an outcome only to correct a transfer, and those are no sample of transfers."""
    reported = [call for call in calls if call.decision.action == "accept" and call.known]
    transfers = sum(call.decision.action == "accept" for call in calls)
    return len(reported) < min(2 * sum(call.misrouted for call in reported), transfers)


def _weights(calls: list[Request]) -> Array:
    """Each call's weight, which is 0 when nothing is known of it."""
    known = np.array([call.known for call in calls], bool)
    acceptable = np.array([call.acceptable for call in calls], bool)
    confidences = np.array([call.decision.confidence for call in calls])
    # Acceptable calls come first, so that while they have too few answers the surest asked ones stand in.
    order = np.lexsort((-confidences, ~acceptable))
    sure = int(acceptable.sum())
    apart = min(known[acceptable].sum(), known[~acceptable].sum()) >= FEWEST_AUDITS
    weights = np.zeros(len(calls))
    for part in np.split(order, [sure] if apart else []):
        answers = known[part]
        count = max(answers.sum() // ANSWERS_A_BAND, 1)
        bands = np.minimum((answers.cumsum() - answers) * count // max(answers.sum(), 1), count - 1)
        weights[part] = answers * (np.bincount(bands) / np.maximum(np.bincount(bands, answers), 1))[bands]
    return weights


def _change_in(calls: list[Request], weights: Array) -> int:
    """Where calls became harder, or 0. As in ADWIN, every split of the window is tried."""
    if len(calls) < 2 * _SHORTEST_STRETCH:
        return 0
    unrouted = np.array([call.known and call.truth is None for call in calls], float)
    misrouted = weights * np.array([call.misrouted for call in calls])
    splits = np.arange(_SHORTEST_STRETCH, len(calls) - _SHORTEST_STRETCH + 1)
    scores = np.maximum(_rise(unrouted, splits), _rise(misrouted, splits))
    return int(splits[scores.argmax()]) if scores.max() > CHANGE_SCORE else 0


def _rise(values: Array, splits: Array) -> Array:
    """The mean after each split less the mean before it, in standard errors."""
    sums, squares, later = values.cumsum()[splits - 1], (values**2).cumsum()[splits - 1], len(values) - splits
    mean = (values.sum() - sums) / later
    # The later calls' own spread counts too, or one heavy audit among them would pass for a change.
    spread = np.maximum(((values**2).sum() - squares) / later - mean**2, values.var())
    return (mean - sums / splits) / np.sqrt(spread / later + values.var() / splits + 1e-12)
