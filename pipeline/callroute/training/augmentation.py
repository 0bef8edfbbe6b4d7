"""Varies the examples, so that a model learns to do with what other recognisers and settings give it."""

import random
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from callroute.messages import Hypothesis, Utterance
from callroute.scoring.kernel import Array
from callroute.scoring.lists import lists_of
from callroute.training.corpus import Corpus
from callroute.training.mishearing import mishearing_of

_LIST_SIZES = (1, 1, 2, 3, 3, 5, None, None, None, None)
_SCALES = (1, 1, 1, 1, 1, 1, 1, 0.01, 30, 1000)


class LabelledTexts(NamedTuple):
    texts: list[str]
    labels: Array  # a route's number, or the number of routes for none


class Augmenter:
    """Gives each labelled example in several forms, drawn anew for every pass."""

    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus.take(corpus.labelled)
        self.lists = lists_of(self.corpus.texts)
        self.labels = self.corpus.classes
        self.rng = random.Random(0)
        self._mishear = mishearing_of(corpus)
        self._said = [said or top for said, top in zip(self.corpus.references, self.corpus.tops, strict=True)]
        self._words = [word for text in self._said for word in text.split()]

    def references(self) -> LabelledTexts:
        return LabelledTexts(self._said, self.labels)

    def misheard(self) -> LabelledTexts:
        return LabelledTexts([self._mishear(text, self.rng) for text in self._said], self.labels)

    def hypotheses(self) -> LabelledTexts:
        """One from each list."""
        return LabelledTexts([self.rng.choice(text.split("\n")) for text in self.corpus.texts], self.labels)

    def nonsense(self, count: int) -> LabelledTexts:
        """Words at random, under no route. They teach that a stray keyword is not yet a request."""
        lengths = [self.rng.randint(1, len(self.rng.choice(self._said).split())) for _ in range(count)]
        texts = [" ".join(self.rng.choice(self._words) for _ in range(length)) for length in lengths]
        return LabelledTexts(texts, np.full(count, len(self.corpus.routes)))


def degraded(corpus: Corpus, seed: str) -> Corpus:
    """The same examples, with parts of their evidence taken away at random."""
    rng = random.Random(seed)
    return corpus.heard_as(
        [
            _degrade(utterance, wording.hypotheses, rng)
            for utterance, wording in zip(corpus.utterances, corpus.batch.wordings, strict=True)
        ]
    )


def _degrade(utterance: Utterance, hypotheses: list[Hypothesis], rng: random.Random) -> Utterance:
    scored, kept = rng.random() < 0.6, hypotheses[: rng.choice(_LIST_SIZES)]
    scale = rng.choice(_SCALES)
    nbest = [Hypothesis(h.text, scale * h.score if scored and h.score is not None else None) for h in kept]
    words, kind = kept[0].words or [], rng.random()
    if kind < 0.45:
        nbest[0].words = words
    elif kind < 0.65:  # as hosted recognisers send them: times, and a posterior or not
        posterior = rng.random() < 0.6
        nbest[0].words = [
            replace(word, phones=None, acoustic=None, confidence=word.confidence if posterior else None)
            for word in words
        ]
    elif kind < 0.7:
        nbest[0].words = [replace(word, confidence=None) for word in words]
    frames = utterance.frames if rng.random() < 0.5 else None
    if frames and rng.random() < 0.3:
        frames = replace(
            frames, **dict.fromkeys(rng.sample(("best_path", "mean_active", "word_ends"), rng.choice((1, 2))))
        )
    return replace(utterance, nbest=nbest, frames=frames)
