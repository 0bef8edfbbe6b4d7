"""Runs a model's word confidence and routers over a batch, and gathers what they measured."""

from typing import NamedTuple

import numpy as np
from msgspec import Struct

from callroute.scoring.batch import Batch
from callroute.scoring.confidence.familiarity import Familiarity, Resemblance
from callroute.scoring.kernel import Array
from callroute.scoring.keys import Index
from callroute.scoring.routers.cosine import CosineRouter, Decodings
from callroute.scoring.words import bayes
from callroute.scoring.words.stability import Agreement, agreement_of

# Turns cosines into shares. Only their order matters: calibration fits their spread.
_COSINE_SHARPNESS = 10.0


class Reading(NamedTuple):
    """A batch as measured, before any calibration of its routes."""

    rows: Array  # (terms,): vocabulary rows, -1 for a word never met
    agreement: Agreement
    word_confidences: Array  # (top words,)
    decodings: Decodings
    logits: Array  # (lists, routes + 1); the last stands for no route
    best: Array  # (lists,)
    resemblance: Resemblance


class Scorer(Struct, tag=True):
    """The parts that every method has."""

    vocabulary: Index
    cosine: CosineRouter
    familiarity: Familiarity

    def read(self, batch: Batch) -> Reading:
        rows, agreement = self.vocabulary.rows(batch.lists.keys), agreement_of(batch.lists)
        decodings = self.cosine.route(batch.lists, rows)
        word_confidences, logits = self._judge(batch, rows, agreement, decodings)
        best = logits[:, :-1].argmax(axis=1)
        resemblance = self.familiarity.resemblance(batch.lists, rows, best)
        return Reading(rows, agreement, word_confidences, decodings, logits, best, resemblance)

    def _judge(
        self, batch: Batch, rows: Array, agreement: Agreement, decodings: Decodings
    ) -> tuple[Array, Array]:
        """The word confidences and the logits."""
        raise NotImplementedError


class PaperScorer(Scorer, tag="paper"):
    """Cox and Rose's post-classifier with stability, and the top decoding's cosines."""

    words: bayes.BayesWords

    def _judge(
        self, batch: Batch, rows: Array, agreement: Agreement, decodings: Decodings
    ) -> tuple[Array, Array]:
        confidences = self.words.confidences(bayes.features_of(batch, agreement), batch.lists.first_word)
        logits = np.full((len(batch), decodings.scores.shape[1] + 1), -_COSINE_SHARPNESS, np.float32)
        logits[:, :-1] = _COSINE_SHARPNESS * decodings.scores
        return confidences, logits
