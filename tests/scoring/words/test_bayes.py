import math
from itertools import pairwise

import numpy as np
import pytest

from callroute.scoring.batch import batch_of
from callroute.scoring.words.bayes import FEATURES, GROUPS, BayesWords, features_of
from callroute.scoring.words.stability import agreement_of
from tests import builders
from tests.scoring import oracles

PHONES = FEATURES.index("phones")


def likelihood_ratio(model, word):
    group = 0 if math.isnan(word[PHONES]) else min(int(word[PHONES]), 7)
    return math.prod(
        math.exp(model.log_ratios[group, feature, sum(value > edge for edge in model.edges[feature])])
        for feature, value in enumerate(word)
        if not math.isnan(value)
    )


@pytest.mark.parametrize("seed", range(10))
def test_posteriors_equal_a_sum_over_every_sequence_of_states(seed):
    rng = np.random.default_rng(seed)
    model = BayesWords(
        np.sort(rng.integers(1, 10, (len(FEATURES), 3))).astype(float),
        rng.normal(size=(GROUPS, len(FEATURES), 4)),
        rng.dirichlet([2, 2]),
        rng.dirichlet([2, 2], 2),
    )
    first_word = np.r_[0, rng.integers(1, 8, 6).cumsum()]
    values = rng.integers(1, 11, (first_word[-1], len(FEATURES))).astype(float)
    values[rng.random(values.shape) < 0.3] = np.nan
    expected = [
        oracles.hmm_posteriors(
            [likelihood_ratio(model, w) for w in values[a:b]], model.start, model.transitions
        )
        for a, b in pairwise(first_word)
    ]
    assert model.confidences(values, first_word) == pytest.approx(np.concatenate(expected))


@pytest.mark.parametrize("log_ratio", [-8.0, 8.0])
def test_the_longest_sentence_of_strong_evidence_does_not_overflow(log_ratio):
    log_ratios = np.full((GROUPS, len(FEATURES), 2), log_ratio)
    model = BayesWords(np.zeros((len(FEATURES), 1)), log_ratios, np.full(2, 0.5), np.full((2, 2), 0.5))
    found = model.confidences(np.ones((1000, len(FEATURES))), np.array([0, 1000]))
    assert found == pytest.approx(np.full(1000, float(log_ratio > 0)))


def test_each_feature_is_in_the_column_of_its_name():
    call = builders.traffic(1)[0]
    batch, word, frames = batch_of([call]), call.nbest[0].words[0], call.frames
    found = dict(zip(FEATURES, features_of(batch, agreement_of(batch.lists))[0], strict=True))
    assert found == pytest.approx(
        {
            "cm1": word.acoustic - frames.best_path[19],
            "cm2": word.acoustic - sum(frames.mean_active[:20]) - 20 * math.log(0.5),
            "word_ends": frames.word_ends[19],
            "phones": word.phones,
            "duration": 20,
            "stability": oracles.stability([heard.text.split() for heard in call.nbest])[word.word],
        }
    )
