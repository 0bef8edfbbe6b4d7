import numpy as np
import pytest

from callroute.training.piecewise import FEWEST_ROUTINGS, best_threshold, fit_piecewise


def fewest_mistakes(values, right):
    return min(np.sum((values >= threshold) != right) for threshold in [*values, np.inf])


def sample(cuts, counts, rng):
    """At each value of F_Ent, a routing is right from its own F_mean up."""
    entropy = np.repeat(list(cuts), counts)
    mean = rng.uniform(1, 5, len(entropy))
    return entropy, mean, mean >= np.repeat(list(cuts.values()), counts)


def test_no_threshold_makes_fewer_mistakes():
    rng = np.random.default_rng(0)
    for _ in range(300):
        values = rng.integers(0, 6, rng.integers(1, 20)).astype(float)
        right = rng.random(len(values)) < rng.random()
        assert np.sum((values >= best_threshold(values, right)) != right) == fewest_mistakes(values, right)


def test_each_common_value_of_f_ent_gets_its_own_best_threshold():
    rng = np.random.default_rng(1)
    entropy, mean, right = sample({0.0: 4, 0.3: 2, 1.0: 3}, [FEWEST_ROUTINGS, 150, 400], rng)
    right ^= rng.random(len(right)) < 0.15
    mistakes = fit_piecewise(entropy, mean, right).verdicts(entropy, mean) != right
    for value in np.unique(entropy):
        own = entropy == value
        assert mistakes[own].sum() == fewest_mistakes(mean[own], right[own])


def test_a_rare_value_shares_a_neighbours_threshold_and_an_unseen_one_takes_the_nearest():
    fitted = fit_piecewise(*sample({0.0: 4, 0.8: 2, 1.0: 2}, [500, 5, 500], np.random.default_rng(2)))
    assert fitted.thresholds == pytest.approx([4, 2], abs=0.05)
    assert fitted.verdicts(np.array([0, 0.39, 0.41, 0.8, 1]), np.full(5, 3.0)).tolist() == [0, 0, 1, 1, 1]


def test_decodings_that_prefer_no_route_are_never_called_right():
    fitted = fit_piecewise(np.ones(10), np.linspace(2, 5, 10), np.ones(10, bool))
    assert fitted.verdicts(np.ones(2), np.array([1.0, 1.1])).tolist() == [False, True]
