"""What a turn does, and the means to cut parts out of it for the model to score."""

import math
from collections import Counter
from collections.abc import Collection, Generator, Mapping, Sequence
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, TypeAlias, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from callroute.conversation.grammar import Grammar
from callroute.conversation.pooling import KEPT_ROUTES, log_odds
from callroute.conversation.tagging import Clause, clauses_of
from callroute.messages import Hypothesis, Utterance
from callroute.scoring.encoder import Acts
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction
from callroute.scoring.wording import counterparts

LIKELY = 0.5
ABOUT = 0.25  # the least probability at which a part of a turn is taken to be about a route
CUT_HYPOTHESES = 8  # of the N-best list, for a request that is cut out of its turn
# In an N-best list whose words are on average less sure than this, misheard words fake a grammar.
CLEAR_WORDS = 0.75

Result = TypeVar("Result")
# Yields the parts that it needs scored, and is sent their predictions, so that a batch's are scored together.
Scoring: TypeAlias = Generator[list[Utterance], list[Prediction], Result]


class ScoredClause(NamedTuple):
    prediction: Prediction
    alarm: float  # the probability that it reports danger, harm or a crime
    request: float  # and that it is no aside


class Turn(Struct, gc=False):
    """What a turn does. Routes have the model's own names."""

    whole: Prediction
    request: Prediction | None  # without small talk and denials; None when that leaves nothing
    greeting: bool = False
    person: bool = False
    named: str | None = None  # the route whose name is all that was said
    denial: bool = False
    plain_denial: bool = False  # so plain that the model's guess for the whole turn is not worth showing
    denied: Sequence[str] = ()
    suspected: Sequence[str] = ()  # routes that may have been denied
    requests: Sequence[Prediction] = ()  # each request, when there are several
    clauses: Sequence[ScoredClause] = ()  # those that are not denied, when the policy has urgent routes
    complaint: bool = False  # it opens with a "no" that is no answer, as in "no power"


class Speech(Struct, dict=True):
    """A turn while it is read. Places count `words`, which is its top hypothesis, respelt."""

    utterance: Utterance
    turn: Turn
    words: list[str]
    tags: Array
    acts: Acts | None  # the encoder's view of the whole turn, if it has one
    grammar: Grammar

    @cached_property
    def clauses(self) -> list[Clause]:
        return clauses_of(self.tags)

    @property
    def is_list(self) -> bool:
        """Whether the recogniser gave rivals, without which a word's confidence says little."""
        return self.turn.whole.features.agreement is not None

    @property
    def is_clear(self) -> bool:
        return not self.is_list or fmean(self.turn.whole.word_confidences) >= CLEAR_WORDS

    def confidence(self, places: range) -> float:
        """That of the least sure word at these places."""
        pairs = zip(self._top_places, self.turn.whole.word_confidences, strict=True)
        return min((confidence for at, confidence in pairs if at in places), default=1.0)

    def has_content(self, places: Collection[int]) -> bool:
        return self.grammar.has_content([self.words[at] for at in places])

    def score(self, parts: Sequence[Collection[int]]) -> Scoring[list[Prediction]]:
        """Each part of the top hypothesis, by itself."""
        heard = self.turn.whole.words
        texts = [self._cut(heard, self._top_places, places) for places in parts]
        return (yield [Utterance("part", [Hypothesis(text)], source=self.utterance.source) for text in texts])

    def score_lists(self, parts: Sequence[Collection[int]]) -> Scoring[list[Prediction]]:
        """Each part, with the words that stand for it in the other hypotheses."""
        whole = self.turn.whole
        lines = [whole.words, *map(str.split, whole.wording.lines[1:CUT_HYPOTHESES])]
        places = [self._top_places, *(counterparts(words, self.words) for words in lines[1:])]
        hypotheses = list(zip(lines, places, whole.wording.hypotheses, strict=False))
        lists = [
            [Hypothesis(self._cut(words, own, part), h.score) for words, own, h in hypotheses]
            for part in parts
        ]
        return (yield [Utterance("part", nbest, source=self.utterance.source) for nbest in lists])

    @cached_property
    def _top_places(self) -> Sequence[int]:
        heard = self.turn.whole.words
        return range(len(heard)) if heard == self.words else counterparts(heard, self.words)

    def _cut(self, words: list[str], their_places: Sequence[int], places: Collection[int]) -> str:
        kept = [word for word, at in zip(words, their_places, strict=True) if at in places]
        return " ".join(kept) or self.words[min(places)]


def agreed(tagged: float, judged: float | None) -> float:
    """The mean of the tagger's probability and the encoder's log odds, which err in different ways."""
    return float(tagged) if judged is None else (1 + math.tanh((log_odds(tagged) + judged) / 4)) / 2


def share_of(prediction: Prediction, route: str) -> float:
    """The route's probability, or 0 when it is not among the likeliest or the words fit no route."""
    listed = route in prediction.routes and not prediction.out_of_scope
    return prediction.probabilities[prediction.routes.index(route)] if listed else 0.0


def sureness(prediction: Prediction) -> float:
    return 0.0 if prediction.out_of_scope else prediction.probabilities[0]


def shares_of(prediction: Prediction) -> dict[str, float]:
    return dict(zip(prediction.routes, prediction.probabilities, strict=True))


def with_shares(prediction: Prediction, shares: Mapping[str, float]) -> Prediction:
    routes = sorted(shares, key=lambda route: -shares[route])[:KEPT_ROUTES]
    return replace(prediction, routes=routes, probabilities=[round(shares[route], 5) for route in routes])


def mixture(parts: Sequence[Prediction], weights: Sequence[float]) -> Prediction:
    """The weighted mean of their probabilities, with the words of the part that counts for most."""
    totals: Counter[str] = Counter()
    for part, weight in zip(parts, weights, strict=True):
        totals.update({route: share * weight / sum(weights) for route, share in shares_of(part).items()})
    return with_shares(parts[weights.index(max(weights))], totals)
