import numpy as np
import pytest

from callroute.scoring.words.bayes import FEATURES
from callroute.training.bayes import fit_bayes

WORDS = 60_000  # enough to drown the smoothing
SENTENCES = np.arange(0, WORDS + 1, 10)


def table(**columns):
    values = np.full((len(next(iter(columns.values()))), len(FEATURES)), np.nan)
    for name, column in columns.items():
        values[:, FEATURES.index(name)] = column
    return values


def test_naive_bayes_multiplies_the_counted_likelihoods():
    rng = np.random.default_rng(0)
    right = rng.random(WORDS) < 0.7
    columns = {
        "word_ends": rng.binomial(2, 0.6 - 0.3 * right),
        "duration": rng.binomial(1, 0.3 + 0.4 * right),
    }
    values = table(**columns)
    found = fit_bayes(values, right, SENTENCES, grouped=False, hmm=False).confidences(values, SENTENCES)
    for word in range(50):
        wrong, correct = (
            side.mean() * np.prod([np.mean(column[side] == column[word]) for column in columns.values()])
            for side in (~right, right)
        )
        assert found[word] == pytest.approx(correct / (wrong + correct), abs=0.005)


def test_each_phoneme_group_has_its_own_histograms_and_prior():
    rng = np.random.default_rng(1)
    phones, ends = rng.choice([2, 5, 7, 11], WORDS), rng.integers(0, 2, WORDS)
    # Many word ends speak for short words and against long ones, which one pooled histogram cannot say.
    chance = np.where((phones < 7) == ends, 0.8, 0.2) + 0.1 * (phones == 2)
    values, right = table(phones=phones, word_ends=ends), rng.random(WORDS) < chance
    grouped, pooled = (
        fit_bayes(values, right, SENTENCES, grouped=choice, hmm=False).confidences(values, SENTENCES)
        for choice in (True, False)
    )
    assert grouped == pytest.approx(chance, abs=0.02)
    assert np.abs(pooled - chance).min() > 0.2


def test_transitions_are_counted_within_sentences_only():
    right = np.tile([False, False, True, True, True], WORDS // 5)
    fitted = fit_bayes(table(duration=np.ones(WORDS)), right, np.arange(0, WORDS + 1, 5))
    assert fitted.start == pytest.approx([1, 0], abs=1e-3)
    np.testing.assert_allclose(fitted.transitions, [[0.5, 0.5], [0, 1]], atol=1e-3)


def test_a_feature_that_is_left_out_or_was_never_known_counts_for_nothing():
    right = np.arange(WORDS) % 4 > 0
    fitted = fit_bayes(table(cm1=right), right, SENTENCES, hmm=False)
    found = fitted.confidences(table(cm1=[0, 1], cm2=[-5, 5]), np.array([0, 2]))
    assert found == pytest.approx([0.75, 0.75], abs=1e-3)


def test_a_common_value_has_a_bin_of_its_own():
    stability = np.r_[np.ones(WORDS // 2), np.linspace(0, 0.999, WORDS // 2)]
    fitted = fit_bayes(table(stability=stability), stability == 1, SENTENCES, hmm=False)
    assert fitted.confidences(table(stability=[0.999, 1]), np.array([0, 2])) == pytest.approx(
        [0, 1], abs=0.02
    )


@pytest.mark.parametrize("right", [[], [True], [False] * 3])
def test_a_handful_of_words_gives_no_certainty(right):
    first_word = np.unique([0, len(right)])
    fitted = fit_bayes(table(duration=np.arange(len(right))), np.array(right, bool), first_word)
    found = fitted.confidences(table(duration=[0, 1, 99]), np.array([0, 3]))
    assert ((found > 0.1) & (found < 0.9)).all()
