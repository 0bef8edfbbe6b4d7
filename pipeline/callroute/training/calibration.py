"""Fits a model's calibration on routings that were made out of fold."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from callroute.scoring.confidence import features
from callroute.scoring.confidence.calibration import Calibration, log_odds
from callroute.scoring.confidence.piecewise import Piecewise
from callroute.scoring.kernel import Array
from callroute.scoring.scorer import Reading, Scorer
from callroute.training.corpus import Corpus
from callroute.training.network import fit_logistic
from callroute.training.piecewise import fit_piecewise

FEWEST_OF_A_SOURCE = 300
UNFAMILIAR_SHARE = 0.01  # of right routings, which are turned away for the sake of those that fit no route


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
        return features.route_features(self.corpus.batch, self.reading)


def calibrate_as_paper(trials: list[Trial]) -> Calibration:
    """A logistic fit on `F_Ent` and `F_mean` alone."""
    values = np.vstack([trial.values for trial in trials])
    values[:, np.setdiff1d(range(values.shape[1]), [features.ENTROPY, features.MEAN])] = np.nan
    network = fit_logistic(values, _rights(trials))
    return Calibration(network, {}, _rival_power(trials), _piecewise(trials), least_familiar=0.0)


def calibrate(trials: list[Trial], thinned: list[Trial]) -> Calibration:
    """`thinned` holds the same utterances with parts of their evidence taken away."""
    values, right = np.vstack([trial.values for trial in trials]), _rights(trials)
    network = fit_logistic(
        np.vstack([values, *(trial.values for trial in thinned)]), _rights(trials + thinned)
    )
    sources = [source or "" for trial in trials for source in trial.corpus.batch.sources]
    familiarity = values[right, features.FAMILIARITY]
    return Calibration(
        network,
        _by_source(log_odds(network.probabilities(values)), right, sources),
        _rival_power(trials),
        _piecewise(trials),
        float(np.quantile(familiarity, UNFAMILIAR_SHARE)) if right.any() else 0.0,
    )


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
    best = np.concatenate([trial.reading.best for trial in trials])[wrong]
    truth, rows = np.concatenate([trial.corpus.labels for trial in trials])[wrong], np.arange(len(best))
    logits[rows, best] = -np.inf

    def loss(power: float) -> float:
        return np.log(power) ** 2 - log_softmax(power * logits, axis=1)[rows, truth].sum()

    return float(minimize_scalar(loss, bounds=(0.1, 4), method="bounded").x) if wrong.any() else 1.0
