"""Counts the histograms and transitions of Cox and Rose's post-classifier."""

from collections.abc import Collection

import numpy as np

from callroute.scoring.kernel import Array
from callroute.scoring.words.bayes import FEATURES, GROUPS, BayesWords, groups_of

PAPER_FEATURES = ("cm2", "word_ends", "phones", "duration", "stability")
BINS = 16
_PRIOR_WORDS = 50.0  # a histogram leans on the wider one above it as if by this many words
_PRIOR_COUNTS = np.array([1.0, 2.0])  # until words are counted, a third are taken to be wrong


def fit_bayes(
    values: Array,
    right: Array,
    first_word: Array,
    *,
    features: Collection[str] = PAPER_FEATURES,
    grouped: bool = True,
    hmm: bool = True,
) -> BayesWords:
    """`values` is (words, FEATURES); the words of list `u` start at `first_word[u]`."""
    edges, log_ratios = np.full((len(FEATURES), BINS - 1), np.inf), np.zeros((GROUPS, len(FEATURES), BINS))
    states, groups = right.astype(int), groups_of(values)
    for number, name in enumerate(FEATURES):
        known = np.isfinite(values[:, number])
        if name not in features or not known.any():
            continue
        column = values[known, number]
        edges[number] = _edges(column)
        counts = np.zeros((GROUPS, 2, BINS))
        np.add.at(counts, (groups[known], states[known], edges[number].searchsorted(column)), 1)
        overall = _smoothed(counts.sum(axis=0), _smoothed(counts.sum(axis=(0, 1)), np.full(BINS, 1 / BINS)))
        densities = np.tile(overall, (GROUPS, 1, 1))
        # Within a group the phoneme count is fixed, and its overall ratio serves as the group's prior.
        if grouped and name != "phones":
            densities[1:] = _smoothed(counts[1:], overall)
        log_ratios[:, number] = np.log(densities[:, 1] / densities[:, 0])
    if not hmm:
        prior = _shares(np.bincount(states, minlength=2))
        return BayesWords(edges, log_ratios, prior, np.array([prior, prior]))
    followers = np.setdiff1d(np.arange(len(states)), first_word)
    pairs = np.bincount(2 * states[followers - 1] + states[followers], minlength=4).reshape(2, 2)
    return BayesWords(
        edges, log_ratios, _shares(np.bincount(states[first_word[:-1]], minlength=2)), _shares(pairs)
    )


def _edges(column: Array) -> Array:
    """Bins of about equal count. A value that fills several, as full stability does, gets one of its own."""
    quantiles = np.quantile(column, np.arange(1, BINS) / BINS, method="lower")
    values, repeats = np.unique(quantiles, return_counts=True)
    edges = np.union1d(values, np.nextafter(values[repeats > 1], -np.inf))
    return np.pad(edges.astype(float), (0, BINS - 1 - len(edges)), constant_values=np.inf)


def _smoothed(counts: Array, wider: Array) -> Array:
    return (counts + _PRIOR_WORDS * wider) / (counts.sum(axis=-1, keepdims=True) + _PRIOR_WORDS)


def _shares(counts: Array) -> Array:
    counts = counts + _PRIOR_COUNTS
    return counts / counts.sum(axis=-1, keepdims=True)
