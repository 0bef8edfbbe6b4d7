import math
import random
from itertools import pairwise

import pytest

from callroute.scoring.words.stability import agreement_of
from tests.scoring import oracles

NBESTS = [oracles.nbest(random.Random(seed)) for seed in range(300)]


def stabilities(nbests):
    lists = oracles.flat(nbests)
    pairs = list(zip(oracles.spellings(lists), agreement_of(lists).stability, strict=True))
    return [dict(pairs[first:end]) for first, end in pairwise(lists.first_term)]


def test_stability_is_the_share_of_pairs_that_keep_a_word_in_place():
    for decodings, found in zip(NBESTS, stabilities(NBESTS), strict=True):
        assert found == pytest.approx(oracles.stability(decodings), nan_ok=True), decodings


@pytest.mark.parametrize(("holders", "expected"), [(1, 1 / 20), (2, 2 / 20), (4, 12 / 20), (5, 1)])
def test_a_word_in_m_of_five_decodings(holders, expected):
    decodings = [["my", "card" if rank < holders else f"other{rank}"] for rank in range(5)]
    assert stabilities([decodings])[0]["card"] == pytest.approx(expected)


def test_a_word_said_twice_is_capped():
    assert stabilities([[["no", "no"], ["no", "no"]]]) == [{"no": 1}]


def test_a_list_of_one_proves_nothing():
    assert math.isnan(stabilities([[["card"]]])[0]["card"])


def test_backers_are_the_ranks_that_have_a_top_word_in_its_place():
    expected = [
        sum(
            1 << rank
            for rank, rival in enumerate(decodings)
            if at in dict(oracles.matches_after_opening(decodings[0], rival))
        )
        for decodings in NBESTS
        for at in range(len(decodings[0]))
    ]
    assert agreement_of(oracles.flat(NBESTS)).backers.tolist() == expected
