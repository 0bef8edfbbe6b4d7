"""How kernels are compiled.

Kernels work on one utterance at a time, so a result never depends on the batch around it. Numba's cache
notices a change only in a kernel's own file: after editing one that others call, delete `__pycache__`.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np

Array = np.ndarray

# Lets sums be vectorised. Full fast-math would assume NaN away, and NaN stands for "unknown".
_REORDER = {"reassoc", "contract", "nsz"}


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    return numba.njit(cache=True, nogil=True, error_model="numpy", fastmath=_REORDER)(function)
