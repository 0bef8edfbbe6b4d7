"""A confidence for a model that has met few real calls, or none."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from callroute.scoring.confidence import features
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.network import Network, Scaler
from callroute.training.calibration import Trials, calibration_with
from callroute.training.network import refit_logistic

# For each feature: its usual value, its spread, and what one spread adds to the log odds of being right.
# `python -m benchmarks.first_day prior` fits these on several corpora, and checks them on each left out.
PRIOR = {
    "odds": (4.56, 4.74, 1.23),
    "margin": (5.26, 4.66, 1.04),
    "no_route": (0.16, 0.39, -0.32),
    "length": (1.93, 0.7, 0.36),
    "word_confidence": (0.66, 0.1, 0.22),
    "bag": (-1.21, 1.02, 0.12),
    "nearest": (0.56, 0.22, 0.08),
}
USUAL_LOG_ODDS = 2.01
# With few routes, a stranger can be far from every example and still much nearer to one route than to the
# rest. The corpora have many routes, and too few sure requests this far away for the fit to learn from.
FAR, FAR_CEILING = 0.4, 0.75
_FIRMNESS = 10.0


def estimate(trials: Trials, signs: Sequence[str]) -> Calibration:
    """What recognised calls there are move the prior as far as their number allows."""
    names = [*features.FEATURES, *signs]
    network = prior_network(names)
    if trials.calls:
        network = refit_logistic(network, trials.whole.features, trials.whole.right, _FIRMNESS)
    calibration = calibration_with(network, trials.results((trials.examples or {}).items()))
    return replace(calibration, floors={names.index("nearest"): FAR}, ceiling=FAR_CEILING)


def prior_network(names: Sequence[str]) -> Network:
    centres, spreads, slopes = np.transpose([PRIOR.get(name, (0.0, np.inf, 0.0)) for name in names]).copy()
    layer = np.append(slopes, USUAL_LOG_ODDS)[:, None].astype(np.float32)
    return Network(Scaler(centres, 1 / spreads, np.zeros(0, np.int64)), [layer])
