import itertools
import random

import numpy as np

from callroute.scoring.kernel import kernel
from callroute.scoring.words import alignment
from callroute.scoring.words.alignment import workspace
from tests.scoring import oracles

match = kernel(alignment.match)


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


def test_near_copies_in_a_vocabulary_wider_than_a_sketch():
    rng = random.Random(0)
    for _ in range(2000):
        a = rng.choices(range(150), k=rng.randint(1, 14))
        b = [word for word in a if rng.random() < 0.6]
        for _ in range(rng.randint(0, 5)):
            b.insert(rng.randint(0, len(b)), rng.randrange(150))
        assert matched(a, b) == oracles.matches(a, b), (a, b)
