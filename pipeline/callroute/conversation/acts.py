"""Tells requests for a person, greetings and alarms, from the supplied examples.

Each judge is a logistic regression on nearby words. Where the model has a sentence encoder, its vectors are
features too, and carry the examples over to wordings that they lack.
"""

import math
from collections.abc import Callable
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from callroute.conversation.grammar import Grammar
from callroute.conversation.phrasebook import examples_for, phrasebook_for, speller_for
from callroute.language.rules import natural_text
from callroute.scoring.encoder import SentenceEncoder
from callroute.scoring.kernel import Array

# The prior variance of a word's weight, and of the weight along any direction of an encoder's vector.
WORD_VARIANCE = 3.0
VECTOR_VARIANCE = 30.0
_NEWTON_STEPS = 8


class Judge:
    """Fitted by Newton's method in the dual, since examples are far fewer than features."""

    def __init__(self, features: list[list[str]], labels: list[bool], vectors: Array | None = None) -> None:
        columns = {name: at for at, name in enumerate(sorted(set().union(*features)))}
        places = [(row, columns[name]) for row, names in enumerate(features) for name in sorted(set(names))]
        present = csr_array((np.ones(len(places)), np.transpose(places)), (len(features), len(columns)))
        kernel = WORD_VARIANCE * (present @ present.T).toarray() + 1
        if vectors is not None:
            kernel += VECTOR_VARIANCE * vectors @ vectors.T
        duals = np.zeros(len(labels))
        for _ in range(_NEWTON_STEPS):
            logits = kernel @ duals
            fitted = 1 / (1 + np.exp(-logits))
            slopes = fitted * (1 - fitted)
            system = np.eye(len(labels)) + slopes[:, None] * kernel
            duals = np.linalg.solve(system, slopes * logits + labels - fitted)
        self._bias = float(duals.sum())
        self._weights = dict(zip(columns, (WORD_VARIANCE * duals @ present).tolist(), strict=True))
        self._direction = None if vectors is None else VECTOR_VARIANCE * duals @ vectors

    def probability(self, features: list[str], vector: Array | None = None) -> float:
        logit = self._bias + sum(filter(None, map(self._weights.get, dict.fromkeys(features))))
        if self._direction is not None:
            logit += float(self._direction @ vector)
        return (1 + math.tanh(logit / 2)) / 2


class Acts:
    """The judges of one language and encoder. Each is fitted when it is first needed."""

    def __init__(self, language: str, encoder: SentenceEncoder | None) -> None:
        self._language, self._encoder = language, encoder
        self.has_encoder = encoder is not None
        self._speller, self._examples = speller_for(language), examples_for(language)
        self._grammar = Grammar(phrasebook_for(language).replies, self._speller)
        self._vectors: dict[str, Array] = {}

    def warm(self, alarms: bool) -> None:
        _ = self._person, self._greeting, alarms and self._alarm

    def person(self, words: list[str], grammar: Grammar, vector: Array | None = None) -> float:
        """The probability that the words ask for a person. `grammar` knows a policy's own words for one."""
        return self._person.probability(_person_features(words, grammar), self._vector(words, vector))

    def greeting(self, words: list[str], vector: Array | None = None) -> float:
        return self._greeting.probability(_word_features(words), self._vector(words, vector))

    def alarm(self, words: list[str], vector: Array | None = None) -> float:
        """The probability that the words report danger, harm or a crime."""
        return self._alarm.probability(_word_features(words), self._vector(words, vector))

    @cached_property
    def _person(self) -> Judge:
        known = self._examples
        others = known.no_person + known.requests + known.greetings + known.alarms
        return self._fit(known.person, others, lambda words: _person_features(words, self._grammar))

    @cached_property
    def _greeting(self) -> Judge:
        known = self._examples
        return self._fit(
            known.greetings, known.requests + known.person + known.no_person + known.alarms, _word_features
        )

    @cached_property
    def _alarm(self) -> Judge:
        known = self._examples
        return self._fit(known.alarms, known.small_talk + known.requests + known.person, _word_features)

    def _fit(self, texts: list[str], others: list[str], features: Callable[[list[str]], list[str]]) -> Judge:
        every, vectors = texts + others, None
        if self._encoder:
            self._vectors |= {t: self._encode(self._words(t)) for t in every if t not in self._vectors}
            vectors = np.array([self._vectors[text] for text in every])
        labels = [True] * len(texts) + [False] * len(others)
        return Judge([features(self._words(text)) for text in every], labels, vectors)

    def _words(self, text: str) -> list[str]:
        return list(self._speller.phrase(text))

    def _vector(self, words: list[str], known: Array | None) -> Array | None:
        return self._encode(words) if self._encoder and known is None else known

    def _encode(self, words: list[str]) -> Array:
        assert self._encoder
        return self._encoder.vectors([natural_text(" ".join(words), self._speller.rules)])[0]


_FITTED: dict[tuple[str, int | None], Acts] = {}


def acts_for(language: str, encoder: SentenceEncoder | None) -> Acts:
    """Shared by all routers, so that a reloaded model does not encode the examples again."""
    key = language, encoder.id if encoder else None
    if key not in _FITTED:
        _FITTED[key] = Acts(language, encoder)
    return _FITTED[key]


def _word_features(words: list[str]) -> list[str]:
    return [*words, *map(" ".join, pairwise(["^", *words, "$"]))]


def _person_features(words: list[str], grammar: Grammar) -> list[str]:
    """The words, and their outline: "can i talk to a real human" is also "can <asking> <person>"."""
    outline = list(words)
    for _, start, end in reversed(grammar.negations.find(words)):
        outline[start:end] = ["<negation>"]
    for kind, start, end in reversed(grammar.people.find(outline)):
        outline[start:end] = [f"<{kind}>"]
    outline = [word for word in outline if word not in grammar.fillers]
    shape = ["^", *(word if word[0] == "<" else "_" for word in outline), "$"]
    triples = map(" ".join, zip(shape, shape[1:], shape[2:], strict=False))
    return [
        *_word_features(words),
        *(f"+{f}" for f in _word_features(outline)),
        *_word_features(shape),
        *triples,
    ]
