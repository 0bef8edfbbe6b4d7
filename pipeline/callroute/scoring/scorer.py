"""Runs a model's word confidence and routers over a batch, and gathers what they measured."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from callroute.scoring.batch import Batch
from callroute.scoring.confidence.familiarity import Familiarity, Resemblance
from callroute.scoring.kernel import Array
from callroute.scoring.keys import Index
from callroute.scoring.network import Network
from callroute.scoring.routers.bag import BagRouter
from callroute.scoring.routers.bags import bags_of
from callroute.scoring.routers.cosine import CosineRouter, Decodings
from callroute.scoring.routers.encoder import Encoder
from callroute.scoring.words import bayes
from callroute.scoring.words.features import word_features
from callroute.scoring.words.record import Record
from callroute.scoring.words.stability import Agreement, agreement_of
from callroute.scoring.words.weights import ListWeights, Weighing

# Turns cosines into shares. Only their order matters: calibration fits their spread.
_COSINE_SHARPNESS = 10.0


class Measures(NamedTuple):
    """What the papers' router and word stability make of a batch."""

    rows: Array  # (terms,): vocabulary rows, -1 for a word never met
    agreement: Agreement
    decodings: Decodings


class Reading(NamedTuple):
    """A batch as measured and routed, before any calibration of its routes."""

    rows: Array
    agreement: Agreement
    decodings: Decodings
    word_confidences: Array  # (top words,)
    logits: Array  # (lists, routes + 1); the last stands for no route
    best: Array  # (lists,)
    resemblance: Resemblance


class Basis(Struct):
    """The parts that every method has."""

    vocabulary: Index
    cosine: CosineRouter
    familiarity: Familiarity

    def measure(self, batch: Batch) -> Measures:
        rows = self.vocabulary.rows(batch.lists.keys)
        return Measures(rows, agreement_of(batch.lists), self.cosine.route(batch.lists, rows))

    def reading(self, batch: Batch, measures: Measures, word_confidences: Array, logits: Array) -> Reading:
        best = logits[:, :-1].argmax(axis=1)
        resemblance = self.familiarity.resemblance(batch.lists, measures.rows, best)
        return Reading(*measures, word_confidences, logits, best, resemblance)


class PaperScorer(Struct, tag="paper"):
    """Cox and Rose's post-classifier with stability, and the top decoding's cosines."""

    basis: Basis
    words: bayes.BayesWords

    def read(self, batch: Batch) -> Reading:
        measures = self.basis.measure(batch)
        values, cosines = bayes.features_of(batch, measures.agreement), measures.decodings.scores
        logits = np.full((len(batch), cosines.shape[1] + 1), -_COSINE_SHARPNESS, np.float32)
        logits[:, :-1] = _COSINE_SHARPNESS * cosines
        return self.basis.reading(
            batch, measures, self.words.confidences(values, batch.lists.first_word), logits
        )


class WordEvidence(Struct):
    """Gathers what learned word confidence reads."""

    basis: Basis
    weights: ListWeights
    record: Record

    def gather(self, batch: Batch) -> tuple[Measures, Weighing, Array]:
        lists, measures = batch.lists, self.basis.measure(batch)
        weighing = self.weights.weigh(batch.scores, lists.first_hypothesis)
        likely = measures.decodings.scores.argmax(axis=1)
        support = self.basis.familiarity.resemblance(lists, measures.rows, likely).support
        return (
            measures,
            weighing,
            word_features(batch, measures.agreement, weighing, measures.decodings, self.record, support),
        )


class FastScorer(Struct, tag="fast"):
    """Learned word confidence, and a router that reads the whole list. With an encoder it is `best`."""

    evidence: WordEvidence
    words: Network
    router: BagRouter
    encoder: Encoder | None = None

    def read(self, batch: Batch) -> Reading:
        measures, weighing, values = self.evidence.gather(batch)
        confidences = self.words.probabilities(values)
        logits = self.router.logits(
            batch.lists, measures.rows, bags_of(batch.lists, weighing.weights, confidences)
        )
        if self.encoder:
            logits = self.encoder.reconsider(logits, batch.texts, batch.lists, weighing.weights)
        return self.evidence.basis.reading(batch, measures, confidences, logits)


Scorer = PaperScorer | FastScorer
