"""When a recogniser cannot choose between two requests, the model must not choose for it.

A classifier that reads the whole list would settle such a tie by which request has the stronger keywords.
"""

from collections import Counter
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from callroute.messages import Hypothesis, Utterance
from callroute.scoring.batch import Batch
from callroute.scoring.confidence.calibration import DIGITS, RANKED_ROUTES
from callroute.scoring.predictions import Prediction
from callroute.scoring.words.weights import spreads_of

TIED_GAP = 0.02  # of the list's spread
CLEAR_REQUEST = 0.5  # the confidence from which a hypothesis is a request in its own right


class Ties(NamedTuple):
    lists: list[int]  # those whose first two hypotheses are scored alike
    hypotheses: list[Utterance]  # those two of each, to be routed alone


def ties_in(batch: Batch, narrow: float) -> Ties:
    """`narrow` is the spread of a close list."""
    firsts = batch.lists.first_hypothesis
    sizes = firsts[1:] - firsts[:-1]
    rivalled = np.flatnonzero(sizes > 1)
    if not len(rivalled):
        return Ties([], [])
    spreads = np.where(sizes > 2, np.minimum(spreads_of(batch.scores, firsts), narrow), narrow)[rivalled]
    with np.errstate(all="ignore"):
        gaps = np.abs(batch.scores[firsts[rivalled]] - batch.scores[firsts[rivalled] + 1])
    tied = rivalled[(gaps == 0) | (gaps <= TIED_GAP * spreads)].tolist()
    alone = [
        Utterance("", [Hypothesis(hypothesis.text)], source=batch.sources[u])
        for u in tied
        for hypothesis in batch.wordings[u].hypotheses[:2]
    ]
    return Ties(tied, alone)


def settled(whole: Prediction, first: Prediction, second: Prediction) -> Prediction:
    """The list's prediction, unless its two tied hypotheses, each routed alone, clearly go different ways."""
    unclear = any(each.out_of_scope or each.probabilities[0] < CLEAR_REQUEST for each in (first, second))
    if unclear or first.routes[0] == second.routes[0]:
        return whole
    means: Counter[str] = Counter()
    for each in (first, second):
        means.update({route: p / 2 for route, p in zip(each.routes, each.probabilities, strict=True)})
    ranked = means.most_common(RANKED_ROUTES)
    return replace(
        whole,
        routes=[route for route, _ in ranked],
        probabilities=[round(p, DIGITS) for _, p in ranked],
        out_of_scope=False,
        tied=True,
        supporting=(first if ranked[0][0] == first.routes[0] else second).supporting,
    )
