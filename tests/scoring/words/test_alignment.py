import itertools
import random

import numpy as np

from callroute.scoring.words.alignment import match, workspace
from tests.scoring import oracles


def matched(a, b):
    cost, pairs = workspace(max(len(a), len(b)))
    found = match(np.array([*a, *b], np.int64), 0, len(a), len(a), len(a) + len(b), cost, pairs)
    return [(i, j - len(a)) for i, j in pairs[:found][::-1]]


def test_every_pair_of_short_sentences():
    sentences = [words for length in range(5) for words in itertools.product(range(3), repeat=length)]
    for a, b in itertools.product(sentences, repeat=2):
        assert matched(a, b) == oracles.matches(a, b), (a, b)


def test_longer_sentences():
    rng = random.Random(0)
    for _ in range(300):
        a, b = (oracles.sentence(rng, 20, range(5)) for _ in range(2))
        assert matched(a, b) == oracles.matches(a, b), (a, b)


def test_two_gaps_are_cheaper_than_two_substitutions():
    assert matched([1, 2], [2, 3]) == [(1, 0)]
