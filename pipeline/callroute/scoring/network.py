"""A small feed-forward network that gives a probability from features that may be missing.

With one layer it is logistic regression.
"""

from functools import cached_property

import numpy as np
from msgspec import Struct

from callroute.scoring.kernel import Array, Arrays, kernel, leaf

# A value far outside the training range, as from another recogniser, cannot push the output far.
_WIDEST = 4.0


class Scaler(Struct):
    """Standardises features. An unknown one becomes 0, and raises its flag if it has one."""

    centres: np.ndarray  # (features,)
    gains: np.ndarray  # (features,): 0 for one that never varied in training
    flagged: np.ndarray  # the features that have a flag

    def apply(self, values: Array) -> Array:
        return _standardise(values, self.centres, self.gains, self.flagged)


class Network(Struct, dict=True):
    scaler: Scaler
    layers: list[np.ndarray]  # (inputs + 1, outputs), the last row being the bias; ReLU between them

    @cached_property
    def arrays(self) -> Arrays:
        widths = [len(self.layers[0]) - 1] + [layer.shape[1] for layer in self.layers]
        weights = np.concatenate([layer.ravel() for layer in self.layers]).astype(np.float32)
        return self.scaler.centres, self.scaler.gains, self.scaler.flagged, weights, np.array(widths)

    def log_odds(self, values: Array) -> Array:
        """`values` is (items, features), NaN where unknown."""
        return forward(values, self.arrays, False)

    def probabilities(self, values: Array) -> Array:
        return forward(values, self.arrays, True)


@kernel
def _standardise(values: Array, centres: Array, gains: Array, flagged: Array) -> Array:
    width = values.shape[1]
    out = np.empty((len(values), width + len(flagged)), np.float32)
    for item in range(len(values)):
        for feature in range(width):
            value = (values[item, feature] - centres[feature]) * gains[feature]
            out[item, feature] = min(max(value, -_WIDEST), _WIDEST) if np.isfinite(value) else 0.0
        for flag in range(len(flagged)):
            out[item, width + flag] = not np.isfinite(values[item, flagged[flag]])
    return out


@leaf
def dense(inputs: Array, layer: Array, out: Array) -> None:
    """`out = inputs @ layer[:-1] + layer[-1]`, summed in an order that no batch changes, as BLAS's would."""
    count = len(layer) - 1
    for unit in range(layer.shape[1]):
        out[unit] = layer[count, unit]
    # Eight inputs at a time, so that `out` is read and written an eighth as often.
    for at in range(0, count - 7, 8):
        a, b, c, d = inputs[at], inputs[at + 1], inputs[at + 2], inputs[at + 3]
        e, f, g, h = inputs[at + 4], inputs[at + 5], inputs[at + 6], inputs[at + 7]
        rows = layer[at : at + 8]
        for unit in range(layer.shape[1]):
            out[unit] += (
                a * rows[0, unit] + b * rows[1, unit] + c * rows[2, unit] + d * rows[3, unit]
                + e * rows[4, unit] + f * rows[5, unit] + g * rows[6, unit] + h * rows[7, unit]
            )  # fmt: skip
    for at in range(count - count % 8, count):
        value = inputs[at]
        for unit in range(layer.shape[1]):
            out[unit] += value * layer[at, unit]


@kernel
def forward(values: Array, network: Arrays, squash: bool) -> Array:
    """Log odds, or with `squash` probabilities."""
    centres, gains, flagged, weights, widths = network
    inputs, start = _standardise(values, centres, gains, flagged), 0
    for depth in range(len(widths) - 1):
        rows, width = widths[depth] + 1, widths[depth + 1]
        layer, start = weights[start : start + rows * width].reshape((rows, width)), start + rows * width
        outputs = np.empty((len(inputs), width), np.float32)
        for item in range(len(inputs)):
            dense(inputs[item], layer, outputs[item])
            if depth < len(widths) - 2:
                for unit in range(width):
                    outputs[item, unit] = max(outputs[item, unit], np.float32(0))
        inputs = outputs
    odds = np.empty(len(inputs))
    for item in range(len(inputs)):
        odds[item] = inputs[item, 0]
        if squash:
            odds[item] = 1 / (1 + np.exp(-odds[item]))
    return odds
