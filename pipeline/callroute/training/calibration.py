"""Fits a model's calibration on routings that were made out of fold."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit, log_softmax
from sklearn.linear_model import LogisticRegression

from callroute.scoring.confidence import features
from callroute.scoring.confidence.calibration import Calibration, size_classes
from callroute.scoring.confidence.piecewise import Piecewise
from callroute.scoring.kernel import Array
from callroute.scoring.network import Network
from callroute.scoring.scorer import Reading, Scorer
from callroute.training.corpus import Corpus
from callroute.training.network import fit_logistic, fit_network
from callroute.training.piecewise import fit_piecewise

FEWEST_OF_A_SOURCE = 300
# The shares of right routings, and of sure and right ones, that are held back to keep out strangers.
UNFAMILIAR_SHARE, SLIGHT_SHARE = 0.01, 0.015
# Few or uniform examples all resemble each other, and must not make a stranger of every paraphrase.
_FAMILIAR, _CORROBORATED = 0.2, 0.1
_SURE_ODDS = 1.0
_ROUTINGS_FOR_A_NETWORK = 5_000
# A handful of mistakes cannot show what a doubtful call looks like, so the fit starts from the router's odds.
_TRUST_IN_THE_ROUTER = 30.0
_ROUTE_SPREAD = 0.3  # how far routes' log odds are expected to differ


@dataclass(frozen=True)
class Trial:
    """Labelled utterances, as read by a scorer that had not seen them."""

    corpus: Corpus
    reading: Reading

    @classmethod
    def of(cls, corpus: Corpus, scorer: Scorer) -> "Trial":
        return cls(corpus, scorer.read(corpus.batch))

    @property
    def right(self) -> Array:
        return self.reading.best == self.corpus.labels

    @property
    def values(self) -> Array:
        return self.reading.features


def calibrate_as_paper(trials: list[Trial]) -> Calibration:
    """A logistic fit on `F_Ent` and `F_mean` alone."""
    values = _values(trials)
    values[:, np.setdiff1d(range(features.COUNT), [features.ENTROPY, features.MEAN])] = np.nan
    network, offsets = fit_logistic(values, _rights(trials)), np.zeros(len(trials[0].corpus.routes))
    return Calibration(network, offsets, {}, _rival_power(trials), _piecewise(trials), 0.0, np.zeros(3))


def calibrate(trials: list[Trial], thinned: list[Trial]) -> Calibration:
    """`thinned` holds the same utterances with parts of their evidence taken away."""
    everything, whole = trials + thinned, slice(sum(len(trial.corpus) for trial in trials))
    values, right, best = _values(everything), _rights(everything), _bests(everything)
    network = _fit_confidence(values, right, _halves(trials, thinned), weight=whole.stop / len(right))
    odds = network.log_odds(values)
    offsets = _route_offsets(odds[whole], right[whole], best[whole], len(trials[0].corpus.routes))
    odds += offsets[best]
    sources = [source or "" for trial in trials for source in trial.corpus.batch.sources]
    sure, sizes = right & (odds > _SURE_ODDS), size_classes(values)
    corroboration = values[:, features.CORROBORATION]
    return Calibration(
        network,
        offsets,
        _by_source(odds[whole], right[whole], sources),
        _rival_power(trials),
        _piecewise(trials),
        _low_end(values[whole][right[whole], features.FAMILIARITY], UNFAMILIAR_SHARE, _FAMILIAR),
        np.array(
            [
                _low_end(corroboration[sure & (sizes == size)], SLIGHT_SHARE, _CORROBORATED)
                for size in range(3)
            ]
        ),
    )


def _halves(trials: list[Trial], thinned: list[Trial]) -> Array:
    """Flags the routings of every other fold. `thinned` has the same number of copies of each, in turn."""
    folds = [*range(len(trials)), *np.repeat(range(len(trials)), len(thinned) // len(trials))]
    return np.repeat(folds, [len(trial.corpus) for trial in trials + thinned]) % 2 == 1


def _fit_confidence(values: Array, right: Array, half: Array, weight: float) -> Network:
    """Logistic regression; or, given plenty of routings, a hidden layer if that does better across halves."""
    fits = [
        partial(fit_logistic, weight=weight, firmness=_TRUST_IN_THE_ROUTER, guess=features.ODDS),
        partial(fit_network, hidden=(24,), epochs=12, decay=0.05),
    ]
    if weight * len(right) < _ROUTINGS_FOR_A_NETWORK or not half.any():
        return fits[0](values, right)

    def loss(fit: Callable[[Array, Array], Network]) -> float:
        signs = np.where(right, -1, 1)
        return sum(
            np.logaddexp(0, signs[~seen] * fit(values[seen], right[seen]).log_odds(values[~seen])).sum()
            for seen in (half, ~half)
        )

    return min(fits, key=loss)(values, right)


def _values(trials: list[Trial]) -> Array:
    return np.vstack([trial.values for trial in trials])


def _bests(trials: list[Trial]) -> Array:
    return np.concatenate([trial.reading.best for trial in trials])


def _low_end(values: Array, share: float, highest: float) -> float:
    return min(float(np.quantile(values, share)), highest) if len(values) else 0.0


def _route_offsets(odds: Array, right: Array, best: Array, routes: int) -> Array:
    """Some routes are chosen more rashly than others. One Newton step, shrunk towards no difference."""
    expected = expit(odds)
    surprise = np.bincount(best, right - expected, routes)
    return surprise / (np.bincount(best, expected * (1 - expected), routes) + 1 / _ROUTE_SPREAD**2)


def _rights(trials: list[Trial]) -> Array:
    return np.concatenate([trial.right for trial in trials])


def _piecewise(trials: list[Trial]) -> Piecewise:
    entropy = np.concatenate([trial.reading.decodings.entropy for trial in trials])
    return fit_piecewise(
        entropy, np.concatenate([trial.reading.decodings.mean for trial in trials]), _rights(trials)
    )


def _by_source(odds: Array, right: Array, sources: list[str]) -> dict[str, tuple[float, float]]:
    counts, adjustments = Counter(sources), {}
    for source, count in sorted(counts.items()):
        own = np.array(sources) == source
        if len(counts) > 1 and count >= FEWEST_OF_A_SOURCE and 0 < right[own].mean() < 1:
            fitted = LogisticRegression().fit(odds[own, None], right[own])
            adjustments[source] = (float(fitted.coef_[0, 0]), float(fitted.intercept_[0]))
    return adjustments


def _rival_power(trials: list[Trial]) -> float:
    """The power of the router's probabilities that best finds the truth among rivals when it is wrong."""
    wrong = ~_rights(trials)
    logits = np.vstack([trial.reading.logits for trial in trials])[wrong].astype(float)
    best = _bests(trials)[wrong]
    truth, rows = np.concatenate([trial.corpus.labels for trial in trials])[wrong], np.arange(len(best))
    logits[rows, best] = -np.inf

    def loss(power: float) -> float:
        return np.log(power) ** 2 - log_softmax(power * logits, axis=1)[rows, truth].sum()

    return float(minimize_scalar(loss, bounds=(0.1, 4), method="bounded").x) if wrong.any() else 1.0
