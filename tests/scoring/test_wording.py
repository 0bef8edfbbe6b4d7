from itertools import product

import pytest

from callroute import limits
from callroute.messages import Hypothesis
from callroute.scoring.wording import careful_wording
from tests.builders import wording_of


@pytest.mark.parametrize(
    ("text", "count", "scored"),
    [
        ("my card " * 40, 32, 32),
        ("my card " * 250, 32, 6),
        ("a " * (limits.WORDS + 1), 2, 2),
        ("x" * 9_000, 32, 3),
        ("é" * 9_000, 32, 3),
        ("x" * 40_000, 2, 1),
    ],
    ids=["long list", "many words", "too many words", "long words", "not ascii", "past every limit"],
)
def test_a_huge_list_is_cut_alike_on_either_path(text, count, scored):
    hypotheses = [Hypothesis(text.strip())] * count
    wording = wording_of(hypotheses)
    assert wording == careful_wording(hypotheses)
    assert len(wording.hypotheses) == scored


def test_numbers_and_the_words_that_join_them_read_alike_on_either_path():
    for words in product(["one", "oh", "twenty", "hundred", "double", "and", "um", "to", "card"], repeat=4):
        hypotheses = [Hypothesis(" ".join(words))]
        assert wording_of(hypotheses) == careful_wording(hypotheses)
