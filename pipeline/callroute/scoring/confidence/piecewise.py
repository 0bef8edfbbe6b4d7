"""Cox and Cawley's piecewise classifier: a threshold on `F_mean` for each value of `F_Ent`."""

import numpy as np
from msgspec import Struct

from callroute.scoring.kernel import Array


class Piecewise(Struct):
    borders: np.ndarray  # (pieces - 1,): halfway between the values of F_Ent where the threshold changes
    thresholds: np.ndarray  # (pieces,)

    def verdicts(self, entropy: Array, mean: Array) -> Array:
        """True where the routing is taken to be right."""
        return mean >= self.thresholds[self.borders.searchsorted(entropy)]
