"""Chooses the calls that train the classifier. Callers are careless, so not every answer is believed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress
from statistics import median
from typing import get_args

import numpy as np
from msgspec.structs import replace
from sklearn.neighbors import NearestNeighbors

from callroute.conversation.pooling import NEW_SUBJECT
from callroute.evaluation.discovery import lexical_vectors
from callroute.language.normalising import normalise
from callroute.learning.sample import is_burst
from callroute.messages import Reporter, Utterance
from callroute.model import Model
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction
from callroute.training.answers import Request

SURE = 0.9  # a caller does not overrule a decision of this confidence alone
CORROBORATION = 5  # unlike sentences, which must all make the same correction
NEIGHBOURS = 5  # most of which must have found no route either, before a request is taken to have none
SELF_TAUGHT_FROM = 0.7

_ALIKE = 0.5  # the share of their words that two sentences have in common


def examples_from(
    requests: Sequence[Request], examples: Iterable[Utterance], model: Model
) -> list[Utterance]:
    """Labelled utterances, at most one for a sentence. They are `picked`, as they are no fair sample."""
    copies = defaultdict(list)
    for request in requests:
        copies[sentence_of(request.utterance)].append(request)
    theirs = {sentence_of(example) for example in examples}
    reported, answered, unknown = [], [], []
    by_sentence = {sentence: group for sentence, group in copies.items() if not is_burst(group)}
    confidences = [max(each.decision.confidence for each in group) for group in by_sentence.values()]
    surer_half = max(median(confidences or [0]), SELF_TAUGHT_FROM)
    for sentence, group in by_sentence.items():
        known, latest = [request for request in group if request.known], group[-1]
        if sentence in theirs:
            continue
        if trusted := [request for request in known if request.by in ("agent", "analyst")]:
            reported += _majority(trusted)
        elif known:
            answered += _majority(known)
        elif latest.whole and latest.decision.confidence >= surer_half:
            unknown.append(latest)
    believed = _corroborated(_credible(answered, [*reported, *unknown], model))
    return [
        *(_example(request, request.truth) for request in [*reported, *believed]),
        # Self-training. These are never evidence, so a model's own mistakes cannot vouch for it.
        *(_example(request, request.decision.route) for request in unknown if request.decision.route),
    ]


def sentence_of(utterance: Utterance) -> str:
    return normalise(utterance.nbest[0].text if utterance.nbest else utterance.reference or "")


def _example(request: Request, route: str | None) -> Utterance:
    return replace(request.labelled(route), picked=True)


def _majority(requests: list[Request]) -> list[Request]:
    """The latest request with the route that most of the highest authority gave, if most agree."""
    ranks = (None, *get_args(Reporter))
    highest = max((request.by for request in requests), key=ranks.index)
    voters = [request for request in requests if request.by == highest]
    [(route, votes)] = Counter(request.truth for request in voters).most_common(1)
    return [voter for voter in voters if voter.truth == route][-1:] if 2 * votes > len(voters) else []


def _credible(answered: list[Request], others: list[Request], model: Model) -> Iterator[Request]:
    """Without the answers that may be about something else, and the lone callers who found no route."""
    requests = [*answered, *others]
    predictions = model.score([request.utterance for request in requests])
    heard = {at: made for at, made in enumerate(predictions) if made}
    unrouted = np.array([requests[at].known and not requests[at].truth for at in heard], bool)
    strangers = set(compress(heard, _mostly_among(unrouted, list(heard.values()), model)))
    for at, request in enumerate(answered):
        if request.truth is None:
            # A call that we rejected unasked must not teach us to reject more.
            if at in strangers and request.declined:
                yield request
        elif at in heard and (not request.restated or _is_about(request.truth, heard[at], model)):
            yield request


def _is_about(route: str, first: Prediction, model: Model) -> bool:
    """Whether a first request is likelier to be for this route than its caller to have changed subject."""
    chances, routes = dict(zip(first.routes, first.probabilities, strict=True)), len(model.routes)
    unlisted = (1 - sum(first.probabilities)) / max(routes - len(chances), 1)
    return chances.get(route, min(unlisted, first.probabilities[-1])) >= NEW_SUBJECT / routes


def _mostly_among(flags: Array, predictions: list[Prediction], model: Model) -> Array:
    """Keeps the flags of the calls whose nearest neighbours in meaning mostly have one too."""
    kept = np.zeros_like(flags)
    if flags.sum() > NEIGHBOURS:
        if model.encoder:
            points = np.array([model.vector_of(each) for each in predictions])
        else:
            points = lexical_vectors([" ".join(each.words) for each in predictions])
        index = NearestNeighbors(n_neighbors=NEIGHBOURS + 1, metric="cosine").fit(points)
        kept[flags] = flags[index.kneighbors(points[flags])[1][:, 1:]].mean(axis=1) > 0.5
    return kept


def _corroborated(requests: Iterable[Request]) -> list[Request]:
    """Without the answers that overrule a sure decision, unless callers with other words do so too."""
    believed, corrections = [], defaultdict(list)
    for request in requests:
        if request.misrouted and (request.acceptable or request.decision.confidence >= SURE):
            corrections[request.decision.route, request.truth].append(request)
        else:
            believed.append(request)
    return believed + [request for group in corrections.values() if _is_varied(group) for request in group]


def _is_varied(requests: list[Request]) -> bool:
    unlike: list[set[str]] = []
    for words in (set(sentence_of(request.utterance).split()) for request in requests):
        if all(len(words & other) < _ALIKE * min(len(words), len(other)) for other in unlike):
            unlike.append(words)
            if len(unlike) == CORROBORATION:
                return True
    return False
