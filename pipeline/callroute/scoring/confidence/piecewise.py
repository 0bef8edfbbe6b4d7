"""Cox and Cawley's piecewise classifier: a threshold on `F_mean` for each value of `F_Ent`."""

import numpy as np
from msgspec import Struct

from callroute.scoring.kernel import Array, kernel


class Piecewise(Struct):
    borders: np.ndarray  # (pieces - 1,): halfway between the values of F_Ent where the threshold changes
    thresholds: np.ndarray  # (pieces,)

    def verdicts(self, entropy: Array, mean: Array) -> Array:
        """True where the routing is taken to be right."""
        return verdicts_of(entropy, mean, self.borders, self.thresholds)


@kernel
def verdicts_of(entropy: Array, mean: Array, borders: Array, thresholds: Array) -> Array:
    verdicts = np.empty(len(mean), np.bool_)
    for u in range(len(mean)):
        piece = 0
        for border in borders:
            piece += border < entropy[u]
        verdicts[u] = mean[u] >= thresholds[piece]
    return verdicts
