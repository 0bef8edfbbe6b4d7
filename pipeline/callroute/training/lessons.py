"""The texts that the learned routers are shown: each example in several guises, drawn anew for every pass."""

import random
from dataclasses import dataclass

import numpy as np

from callroute.scoring.kernel import Array
from callroute.scoring.lists import lists_of
from callroute.training.corpus import Corpus
from callroute.training.mishearing import mishearing_of


@dataclass(frozen=True)
class Lesson:
    texts: list[str]
    labels: Array  # a route's number, or the number of routes for none


class Lessons:
    def __init__(self, corpus: Corpus) -> None:
        self.corpus = corpus.take(corpus.labelled)
        self.lists = lists_of(self.corpus.texts)
        self.labels = self.corpus.labels % (len(corpus.routes) + 1)
        self.rng = random.Random(0)
        self._mishear = mishearing_of(corpus)
        self._said = [said or top for said, top in zip(self.corpus.references, self.corpus.tops, strict=True)]
        self._words = [word for text in self._said for word in text.split()]

    def references(self) -> Lesson:
        return Lesson(self._said, self.labels)

    def misheard(self) -> Lesson:
        return Lesson([self._mishear(text, self.rng) for text in self._said], self.labels)

    def hypotheses(self) -> Lesson:
        """One from each list."""
        return Lesson([self.rng.choice(text.split("\n")) for text in self.corpus.texts], self.labels)

    def nonsense(self, count: int) -> Lesson:
        """Words at random, under no route. They teach that a stray keyword is not yet a request."""
        lengths = [self.rng.randint(1, len(self.rng.choice(self._said).split())) for _ in range(count)]
        texts = [" ".join(self.rng.choice(self._words) for _ in range(length)) for length in lengths]
        return Lesson(texts, np.full(count, len(self.corpus.routes)))
