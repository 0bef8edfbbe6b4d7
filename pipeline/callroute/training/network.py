"""Fits the networks that give probabilities."""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier

from callroute.scoring.kernel import Array
from callroute.scoring.network import Network, Scaler

_BATCH, _PIECE, _STEP = 256, 8_192, 3e-3


def fit_scaler(values: Array) -> Scaler:
    known = np.isfinite(values)
    counts = np.maximum(known.sum(axis=0), 1)
    centres = np.where(known, values, 0).sum(axis=0, dtype=float) / counts
    deviations = np.sqrt(np.square(np.where(known, values - centres, 0)).sum(axis=0) / counts)
    gains = np.divide(1, deviations, out=np.zeros_like(deviations), where=deviations > 1e-6)
    # Features that go missing together share one flag.
    sometimes = np.flatnonzero(known.any(axis=0) & ~known.all(axis=0))
    patterns = {known[:, feature].tobytes(): feature for feature in sometimes}
    return Scaler(centres, gains, np.array(sorted(patterns.values()), np.int64))


def fit_logistic(values: Array, right: Array, weight: float = 1.0) -> Network:
    """Each case counts for `weight`. A made-up one of each kind keeps a perfect sample from certainty."""
    scaler = fit_scaler(values)
    inputs = np.pad(scaler.apply(values).astype(float), ((0, 2), (0, 0)))
    weights = np.r_[np.full(len(right), weight), 1, 1]
    fitted = LogisticRegression(solver="newton-cholesky").fit(inputs, np.r_[right, True, False], weights)
    return Network(scaler, [_layer(fitted.coef_.T, fitted.intercept_)])


def fit_network(values: Array, right: Array, hidden: tuple[int, ...], epochs: int, decay: float) -> Network:
    scaler = fit_scaler(values)
    inputs = scaler.apply(values)
    network = MLPClassifier(hidden, alpha=decay, batch_size=_BATCH, learning_rate_init=_STEP, random_state=0)
    # Averaging the weights over the last passes removes the noise of a constant step.
    rng, late, pieces = np.random.default_rng(0), [], max(len(right) // _PIECE, 1)
    for epoch in range(epochs):
        for piece in np.array_split(rng.permutation(len(right)), pieces):
            network.partial_fit(inputs[piece], right[piece], classes=[False, True])
            if epoch >= epochs // 2:
                late.append(list(map(_layer, network.coefs_, network.intercepts_)))
    return Network(scaler, [np.mean(layers, axis=0) for layers in zip(*late, strict=True)])


def _layer(weights: Array, bias: Array) -> Array:
    return np.vstack([weights, bias]).astype(np.float32)
