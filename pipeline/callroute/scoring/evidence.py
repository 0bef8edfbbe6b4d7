"""The records that the stages of scoring hand on, and the lexicon that the first of them reads."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec import Struct

from callroute.scoring.batch import Batch
from callroute.scoring.confidence.familiarity import Familiarity
from callroute.scoring.cosine import CosineClassifier, Decodings
from callroute.scoring.kernel import Array
from callroute.scoring.keys import Index
from callroute.scoring.words.stability import Agreement, agreement_of


class ListMeasures(NamedTuple):
    """Cox and Cawley's measures of each list: the stability of its words, and where its decodings go."""

    rows: Array  # (terms,): vocabulary rows, -1 for a word never met
    agreement: Agreement
    decodings: Decodings


class WordScores(NamedTuple):
    confidences: Array  # (top words,): the probability that each is right
    hypothesis_weights: Array  # (hypotheses,): how far each is believed, summing to 1 in each list


class Evidence(NamedTuple):
    """All that a classifier may read."""

    batch: Batch
    measures: ListMeasures
    words: WordScores


class RouteScores(NamedTuple):
    """What a classifier makes of a batch.

    `signs` are further features for the confidence to learn from, by name. Each is (lists, routes), and the
    best route's entry is used.
    """

    logits: Array  # (lists, routes + 1), 32-bit; the last stands for no route
    signs: Mapping[str, Array] = {}
    vectors: Mapping[int, Array] = {}  # of the lists that a sentence encoder read


class Lexicon(Struct):
    """What every method knows of the words that it was trained on."""

    vocabulary: Index
    cosine: CosineClassifier
    familiarity: Familiarity

    def measure(self, batch: Batch) -> ListMeasures:
        rows = self.vocabulary.rows(batch.lists.keys)
        return ListMeasures(rows, agreement_of(batch.lists), self.cosine.route(batch.lists, rows))
