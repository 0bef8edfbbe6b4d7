"""Groups the calls that a model has no good route for, so that a team can see which routes are missing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import fmean

import numpy as np
from msgspec import Struct
from scipy.cluster.hierarchy import fcluster, linkage
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from callroute.evaluation.route_names import RouteNames
from callroute.evaluation.subjects import typical_words
from callroute.messages import Utterance
from callroute.model import Model
from callroute.model_card import calls_by_word
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction
from callroute.training.answers import Request

SURE = 0.9  # the confidence under which a call is looked at
SMALLEST_GROUP = 5
MOST_CALLS = 200_000  # unsure ones; any after these are counted and left out
# Clustering takes the square of the calls, so it runs on a sample, and the others join their nearest.
SAMPLE = 4_000
NEIGHBOURS = 5
WIDEST_GROUP = 0.3  # the mean cosine distance at which two groups stay apart

_WORDS, _EXAMPLES, _BATCH = 5, 3, 512
_LEXICAL_WIDTH = 100
_CALLS_FOR_A_CENTRE = 100


class UnsureCall(Struct, gc=False):
    """`heard` is masked."""

    id: str
    call_id: str | None
    heard: str
    route: str
    confidence: float
    declined: bool


class Group(Struct):
    """Calls come most typical first. `nearest` is the route that the model suggests for most of them."""

    size: int
    words: list[str]
    examples: list[str]
    nearest: str
    confidence: float
    declined: int
    ids: list[str]


class Discovery(Struct):
    """Groups come largest first. `calls` holds the grouped calls by id, for a sheet."""

    requests: int
    unsure: int
    groups: list[Group]
    calls: dict[str, UnsureCall]


def discover(model: Model, requests: Iterable[Request | Utterance]) -> Discovery:
    """A plain utterance is a request of which nothing more is known."""
    calls: list[UnsureCall] = []
    vectors: list[Array] = []
    words, routes = Counter[str](), RouteNames(model.routes)
    count, unsure, encoded, total, remaining = 0, 0, 0, np.zeros(1), iter(requests)
    while batch := list(islice(remaining, _BATCH)):
        predictions = model.score(list(map(_utterance_of, batch)))
        heard = [(request, made) for request, made in zip(batch, predictions, strict=True) if made]
        count += len(heard)
        words.update(calls_by_word(made.words for _, made in heard))
        for request, made in heard:
            lacking = _lacks_a_route(request, made, routes)
            unsure += lacking
            grouped = lacking and unsure <= MOST_CALLS
            if (vector := model.vector_of(made) if grouped else made.vector) is not None:
                total, encoded = total + vector, encoded + 1
            if grouped:
                calls.append(_call_of(request, made))
                vectors += [] if vector is None else [vector.astype(np.float16)]
    found = []
    if len(calls) >= SMALLEST_GROUP:
        # What all calls have in common says nothing of any one subject. A few calls cannot show what that is.
        centre, texts = (total / (encoded + _CALLS_FOR_A_CENTRE)).astype(np.float32), [c.heard for c in calls]
        points = np.array(vectors) - centre if vectors else lexical_vectors(texts)
        found = [[calls[at] for at in places] for places in groups_of(points, texts)]
    groups = [_described(group, words, count) for group in found]
    return Discovery(count, unsure, groups, {call.id: call for group in found for call in group})


def groups_of(vectors: Array, texts: Sequence[str]) -> list[Array]:
    """The places of each group's members, largest group first and most typical member first.

    Each vector is first moved to the mean of its nearest neighbours, which draws a subject together and
    leaves stray wording behind. Average linkage then joins them.
    """
    vectors = normalize(vectors.astype(np.float32))
    distinct = list({text: at for at, text in enumerate(texts)}.values())
    sample = vectors[np.random.default_rng(0).permutation(distinct)[:SAMPLE]]
    labels = np.ones(len(sample), int)
    if len(sample) > NEIGHBOURS:
        similar = sample @ sample.T
        neighbours = np.argpartition(-similar, NEIGHBOURS)[:, :NEIGHBOURS]
        smoothed = normalize(sample[neighbours].mean(axis=1))
        distances = np.maximum(1 - smoothed @ smoothed.T, 0)[np.triu_indices(len(sample), 1)]
        labels = fcluster(linkage(distances, "average"), WIDEST_GROUP, "distance")
    members = defaultdict(list)
    for start in range(0, len(vectors), SAMPLE):
        nearest = (vectors[start : start + SAMPLE] @ sample.T).argmax(axis=1)
        for at, label in enumerate(labels[nearest].tolist(), start):
            members[label].append(at)
    groups = [np.array(places) for places in members.values() if len(places) >= SMALLEST_GROUP]
    groups.sort(key=len, reverse=True)
    return [
        places[np.argsort(-vectors[places] @ vectors[places].mean(axis=0), kind="stable")]
        for places in groups
    ]


def _utterance_of(request: Request | Utterance) -> Utterance:
    return request.utterance if isinstance(request, Request) else request


def _call_of(request: Request | Utterance, prediction: Prediction) -> UnsureCall:
    said, declined = _utterance_of(request), isinstance(request, Request) and request.declined
    heard = " ".join(prediction.words)
    return UnsureCall(
        said.id, said.call_id, heard, prediction.routes[0], prediction.probabilities[0], declined
    )


def _lacks_a_route(request: Request | Utterance, prediction: Prediction, routes: RouteNames) -> bool:
    if isinstance(request, Request):
        if isinstance(request.route, str) and (request.by == "caller" or routes.routes(request.route)):
            return False
        if request.declined or request.route is None:
            return True
    return prediction.out_of_scope or prediction.slight or prediction.probabilities[0] < SURE


def lexical_vectors(texts: list[str]) -> Array:
    """For a model without an encoder: latent semantic analysis of the words."""
    counts = TfidfVectorizer(analyzer=str.split, sublinear_tf=True, dtype=np.float32).fit_transform(texts)
    left, strengths, _ = randomized_svd(counts, min(_LEXICAL_WIDTH, *counts.shape), random_state=0)
    vectors = left * strengths
    return vectors - vectors.sum(axis=0) / (len(texts) + _CALLS_FOR_A_CENTRE)


def _described(group: list[UnsureCall], words: Counter[str], calls: int) -> Group:
    return Group(
        size=len(group),
        words=typical_words([call.heard.split() for call in group], words, calls, _WORDS),
        examples=list(dict.fromkeys(call.heard for call in group))[:_EXAMPLES],
        nearest=Counter(call.route for call in group).most_common(1)[0][0],
        confidence=round(fmean(call.confidence for call in group), 3),
        declined=sum(call.declined for call in group),
        ids=[call.id for call in group],
    )
