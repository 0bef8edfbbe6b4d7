"""Turns a batch's reading into a plain record for each utterance."""

import math

import numpy as np

from callroute.messages import Features
from callroute.scoring.batch import Batch
from callroute.scoring.confidence import features
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.kernel import Array, kernel
from callroute.scoring.lists import Lists
from callroute.scoring.policy import Routing
from callroute.scoring.scorer import Reading
from callroute.scoring.words import viterbi

SUPPORTING_WORDS = 3


def routings_of(batch: Batch, reading: Reading, calibration: Calibration, names: list[str]) -> list[Routing]:
    values, decodings = features.route_features(batch, reading), reading.decodings
    routes, probabilities, foreign, slight = calibration.rank(values, reading, batch.sources)
    verdicts = calibration.piecewise.verdicts(decodings.entropy, decodings.mean)
    shown, confidences, supporting, unknown, framed = _to_show(
        batch.lists, batch.details, reading.rows, reading.word_confidences, reading.resemblance.support,
        values, decodings.entropy, decodings.mean, decodings.ratio,
    )  # fmt: skip
    confidences, unknown, name = confidences.tolist(), unknown.tolist(), names.__getitem__
    routings, first = [], 0
    for words, ranked, odds, is_foreign, is_slight, verdict, numbers, places, has_frames in zip(
        batch.words, routes.tolist(), probabilities.tolist(), foreign.tolist(), slight.tolist(),
        verdicts.tolist(), shown.tolist(), supporting.tolist(), framed.tolist(), strict=True,
    ):  # fmt: skip
        entropy, mean, ratio, agreement, unknown_share = numbers
        end = first + len(words)
        routings.append(
            Routing(
                list(map(name, ranked)),
                odds,
                is_foreign,
                False,
                words,
                confidences[first:end],
                Features(
                    entropy,
                    mean,
                    ratio,
                    verdict,
                    has_frames,
                    None if math.isnan(agreement) else agreement,
                    unknown_share,
                ),
                [words[place] for place in places if place >= 0],
                [word for word, new in zip(words, unknown[first:end], strict=True) if new]
                if unknown_share
                else [],
                is_slight,
            )
        )
        first = end
    return routings


@kernel
def _to_show(
    lists: Lists,
    details: Array,
    rows: Array,
    confidences: Array,
    support: Array,
    values: Array,
    entropy: Array,
    mean: Array,
    ratio: Array,
) -> tuple[Array, ...]:
    """Rounded features and word confidences, the places of supporting words, and flags for the rest."""
    count = len(values)
    shown, rounded, unknown = (
        np.empty((count, 5)),
        np.empty(len(confidences)),
        np.empty(len(confidences), np.bool_),
    )
    supporting, framed, left = (
        np.full((count, SUPPORTING_WORDS), -1),
        np.zeros(count, np.bool_),
        support.copy(),
    )
    for u in range(count):
        for at, value in enumerate(
            (entropy[u], mean[u], ratio[u], values[u, features.AGREEMENT], values[u, features.UNKNOWN])
        ):
            shown[u, at] = np.rint(value * 1e4) / 1e4
        first, end = lists.first_word[u], lists.first_word[u + 1]
        to_token = lists.first_token[lists.first_hypothesis[u]] - first
        for word in range(first, end):
            rounded[word] = min(max(np.rint(confidences[word] * 1e4), 1.0), 9999.0) / 1e4
            unknown[word] = rows[lists.tokens[word + to_token]] < 0
            for column in (viterbi.CM1, viterbi.CM2, viterbi.WORD_ENDS):
                framed[u] |= np.isfinite(details[word, column])
        for place in range(SUPPORTING_WORDS):
            strongest = 0.0
            for word in range(first, end):
                if left[word] > strongest:
                    strongest, supporting[u, place] = left[word], word - first
            if strongest:
                left[first + supporting[u, place]] = 0
    return shown, rounded, supporting, unknown, framed
