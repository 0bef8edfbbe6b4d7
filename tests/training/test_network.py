import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from callroute.training.network import fit_logistic


def test_the_logistic_fit_is_scikit_learns():
    rng = np.random.default_rng(0)
    values = rng.normal(size=(500, 3))
    right = rng.random(500) < expit(values @ [2, -1, 0] + 1)
    network = fit_logistic(values, right)
    inputs = np.pad(network.scaler.apply(values), ((0, 2), (0, 0)))
    expected = LogisticRegression(tol=1e-8).fit(inputs, [*right, True, False]).predict_proba(inputs)[:-2, 1]
    assert network.probabilities(values) == pytest.approx(expected, abs=1e-3)


def test_a_sample_without_mistakes_still_doubts_where_the_guess_does():
    odds, right = np.random.default_rng(0).normal(6, 2, size=(200, 1)), np.ones(200, bool)
    network = fit_logistic(odds, right, firmness=30, guess=0)
    toss, usual = network.probabilities(np.array([[0.0], [6.0]]))
    assert toss < 0.8 and 0.95 < usual < 1
