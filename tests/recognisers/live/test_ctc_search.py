import itertools
import math
from collections import Counter

import numpy as np
import pytest

pytest.importorskip("flashlight.lib.text")

from callroute.recognisers.live.ctc_search import Alphabet, BeamSearch

TOKENS = "_|ab"


def search(probabilities, nbest=20):
    beam = BeamSearch(Alphabet(["", " ", "a", "b"], blank=0, boundary=1), 0.02, nbest)
    return beam.search(np.log(probabilities).astype(np.float32))


def frames(*columns):
    """A frame is a token that is certain, or the probabilities of some."""
    shares = [{column: 1.0} if isinstance(column, str) else column for column in columns]
    return np.array([[share.get(token, 1e-9) for token in TOKENS] for share in shares])


def test_words_have_their_times_likelihoods_and_posteriors():
    nbest, statistics = search(frames(*"_a_", {"a": 0.7, "b": 0.3}, *"_|_bb_"))
    assert [(h.text, h.score) for h in nbest] == [("aa b", -0.36), ("ab b", -1.2)]
    assert [(w.word, w.start, w.end, w.phones, w.acoustic, w.confidence) for w in nbest[0].words] == [
        ("aa", 0.02, 0.08, 2, -0.36, 0.7),
        ("b", 0.14, 0.18, 1, 0.0, 1.0),
    ]
    assert statistics.frame_shift == 0.02
    assert statistics.best_path == [0.0] * 3 + [-0.36] * 7
    assert statistics.mean_active == [0.0] * 3 + [round(math.log(0.5), 2)] + [0.0] * 6
    assert statistics.word_ends == [0, 0, 0, 2, 2, 0, 0, 0, 1, 1]


def test_blanks_and_boundaries_alone_are_no_input():
    assert search(frames(*"__|_|")) == ([], None)


@pytest.mark.parametrize("seed", range(10))
def test_scores_are_the_sums_over_every_alignment(seed):
    probabilities = np.random.default_rng(seed).dirichlet([2, 2, 4, 4], size=4)
    totals = Counter()
    for path in itertools.product(range(len(TOKENS)), repeat=len(probabilities)):
        written = "".join(TOKENS[token] for token, _ in itertools.groupby(path))
        text = " ".join(written.replace("_", "").replace("|", " ").split())
        totals[text] += probabilities[range(len(path)), path].prod()
    nbest, _ = search(probabilities, nbest=5)
    assert [h.text for h in nbest] == [text for text, _ in totals.most_common(5)]
    assert [h.score for h in nbest] == pytest.approx([math.log(totals[h.text]) for h in nbest], abs=0.02)


@pytest.mark.parametrize("seed", range(10))
def test_the_words_spell_the_top_hypothesis_and_never_beat_the_best_path(seed):
    nbest, statistics = search(np.random.default_rng(seed).dirichlet([0.3] * 4, size=60) + 1e-12)
    assert " ".join(word.word for word in nbest[0].words) == nbest[0].text
    best = [0.0, *statistics.best_path]
    for word in nbest[0].words:
        start, end = round(word.start / 0.02), round(word.end / 0.02)
        assert word.acoustic <= best[end] - best[start] + 0.02
        assert statistics.word_ends[end - 1] >= 1
