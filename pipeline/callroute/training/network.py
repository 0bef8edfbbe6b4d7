"""Fits the networks that give probabilities."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from callroute.scoring.kernel import Array
from callroute.scoring.network import Network, Scaler


def fit_scaler(values: Array) -> Scaler:
    known = np.isfinite(values)
    counts = np.maximum(known.sum(axis=0), 1)
    centres = np.where(known, values, 0).sum(axis=0) / counts
    deviations = np.sqrt(np.square(np.where(known, values - centres, 0)).sum(axis=0) / counts)
    gains = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 1e-6)
    # Features that go missing together share one flag.
    sometimes = np.flatnonzero(known.any(axis=0) & ~known.all(axis=0))
    patterns = {known[:, feature].tobytes(): feature for feature in sometimes}
    return Scaler(centres, gains, np.array(sorted(patterns.values()), np.int64))


def fit_logistic(values: Array, right: Array, weights: Array | None = None, strength: float = 1.0) -> Network:
    """Logistic regression. One made-up case of each kind keeps a small or perfect sample from certainty."""
    scaler = fit_scaler(values)
    inputs = np.pad(scaler.apply(values).astype(float), ((0, 2), (0, 0)))
    weights = np.r_[np.ones(len(right)) if weights is None else weights, 1, 1]
    fitted = LogisticRegression(C=strength, solver="newton-cholesky").fit(
        inputs, np.r_[right, True, False], weights
    )
    return Network(scaler, [_layer(fitted.coef_.T, fitted.intercept_)])


def fit_network(values: Array, right: Array, hidden: tuple[int, ...], epochs: int, decay: float) -> Network:
    scaler = fit_scaler(values)
    inputs = scaler.apply(values)
    network = MLPClassifier(
        hidden, alpha=decay, batch_size=256, learning_rate_init=2e-3, max_iter=epochs, tol=0, random_state=0
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(inputs, right)
    return Network(scaler, list(map(_layer, network.coefs_, network.intercepts_)))


def _layer(weights: Array, bias: Array) -> Array:
    return np.vstack([weights, bias]).astype(np.float32)
