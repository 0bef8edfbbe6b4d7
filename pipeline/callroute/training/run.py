"""One training run: its corpus and folds, and the parts that every classifier is fitted on top of."""

import math
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

import numpy as np

from callroute.scoring.encoder import SentenceEncoder
from callroute.scoring.evidence import Evidence, Lexicon, WordScores
from callroute.scoring.kernel import Array
from callroute.scoring.lists import lists_of, owners
from callroute.scoring.scorer import WordModel, evidence_of
from callroute.training.corpus import Corpus
from callroute.training.cosine import fit_cosine
from callroute.training.folds import FOLDS
from callroute.training.progress import Progress, silent
from callroute.training.terms import fit_familiarity, term_counts, vocabulary_of

Fitted = TypeVar("Fitted")

FINAL = FOLDS  # no example's fold, so this fit sees everything
THREADS = min(os.cpu_count() or 1, 3)  # only the kernels run side by side, so more would add just memory
_ENOUGH_PREDICTIONS = 15_000  # to calibrate on; a larger corpus tries fewer folds


@dataclass
class Run:
    """`withheld` holds the routes that each fold's classifier is not taught, so that they are strangers."""

    corpus: Corpus
    folds: Array
    progress: Progress = silent
    encoder: str | SentenceEncoder | None = None  # as the user gave it
    estimated: bool = False  # whether the real calls are too few to learn a confidence from
    withheld: dict[int, list[int]] = field(default_factory=dict)
    words: dict[int, WordModel] = field(default_factory=dict)  # filled before any classifier is fitted

    @cached_property
    def tried(self) -> list[int]:
        """The folds that are held out in turn."""
        count = (
            FOLDS if self.corpus.trial.any() else math.ceil(_ENOUGH_PREDICTIONS * FOLDS / len(self.corpus))
        )
        return [fold for fold in range(min(count, FOLDS)) if (self.folds == fold).any()]

    def seen(self, fold: int) -> Array:
        """Flags the examples that a fold's fit may learn from."""
        return (self.folds != fold) & ~self.corpus.trial & ~self.strangers(fold)

    def strangers(self, fold: int) -> Array:
        """Flags the examples of the routes that are withheld from a fold's fit."""
        return np.isin(self.corpus.labels, self.withheld.get(fold, []))

    def each_fold(
        self, step: str, fit: Callable[[int], Fitted], folds: Sequence[int] | None = None
    ) -> dict[int, Fitted]:
        """Calls `fit` for each fold that is tried, and last for `FINAL`. `step` is shown as progress."""
        folds = [*(self.tried if folds is None else folds), FINAL]
        fitted: dict[int, Fitted] = {}
        self.progress(step, 0)
        with ThreadPoolExecutor(THREADS) as threads:
            for fold, result in zip(folds, threads.map(fit, folds), strict=True):
                fitted[fold] = result
                self.progress(step, len(fitted) / len(folds))
        return fitted

    @cached_property
    def lexicons(self) -> dict[int, Lexicon]:
        """Recognised calls need every fold's, for word confidences as they will be in use."""
        folds = self.tried if self.corpus.typed.all() else range(FOLDS)
        return self.each_fold(
            "Studying the words", lambda fold: _lexicon(self.corpus.take(self.seen(fold))), folds
        )

    def evidence(self, fold: int, corpus: Corpus) -> Iterator[Evidence]:
        """What a fold's classifier reads of these examples, a batch at a time."""
        return (evidence_of(batch, self.lexicons[fold], self.words[fold]) for batch in corpus.batches())

    def word_scores(self, flags: Array) -> WordScores:
        """Of the flagged examples, each scored by word confidence that has not seen it."""
        lists, (confidences, weights) = self.corpus.batch.lists, self._word_scores
        return WordScores(
            confidences[flags[owners(lists.first_word)]], weights[flags[owners(lists.first_hypothesis)]]
        )

    @cached_property
    def _word_scores(self) -> WordScores:
        """Typed examples are certain."""
        lists = self.corpus.batch.lists
        words, hypotheses = owners(lists.first_word), owners(lists.first_hypothesis)
        confidences, weights = np.ones(len(words)), np.ones(len(hypotheses))
        for fold in range(FOLDS):
            heard = (self.folds == fold) & ~self.corpus.typed
            if scores := [evidence.words for evidence in self.evidence(fold, self.corpus.take(heard))]:
                confidences[heard[words]] = np.concatenate([each.confidences for each in scores])
                weights[heard[hypotheses]] = np.concatenate([each.hypothesis_weights for each in scores])
        return WordScores(confidences, weights)


def _lexicon(corpus: Corpus) -> Lexicon:
    vocabulary, routes = vocabulary_of(corpus), len(corpus.routes)
    inside = corpus.take(corpus.labels >= 0)
    cosine = fit_cosine(term_counts(lists_of(inside.tops), vocabulary), inside.labels, routes)
    said = inside.take(inside.transcribed)
    texts, labels = [*inside.tops, *map(str, said.references)], np.r_[inside.labels, said.labels]
    return Lexicon(vocabulary, cosine, fit_familiarity(texts, labels, vocabulary, routes))
