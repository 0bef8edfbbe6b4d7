"""Turns a scored batch into a plain record for each utterance."""

from itertools import compress

import numpy as np
from msgspec import Struct

from callroute.language.normalising import MASK
from callroute.messages import Features
from callroute.scoring.confidence import features
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.kernel import Array
from callroute.scoring.lists import top_tokens
from callroute.scoring.scorer import Scored
from callroute.scoring.wording import Wording
from callroute.scoring.words import viterbi

SUPPORTING_WORDS = 3
_SHOWN_DIGITS = 4
_FROM_FRAMES = [viterbi.CM1, viterbi.CM2, viterbi.WORD_ENDS]


class Prediction(Struct, gc=False):
    """What a model makes of an utterance, before any rate is applied."""

    routes: list[str]  # the likeliest few, best first
    probabilities: list[float]
    out_of_scope: bool  # it seems to fit no route
    tied: bool  # the recogniser scored two hypotheses alike that clearly go different ways
    words: list[str]  # the top hypothesis, normalised and masked
    word_confidences: list[float]
    features: Features
    supporting: list[str]
    unknown: list[str]
    slight: bool = False  # it rests on masks alone, or on one keyword where requests seldom do
    vector: Array | None = None  # the sentence encoder's, of unit length, when the model ran one
    wording: Wording = Wording([], [], [], 1.0)


def predictions_of(scored: Scored, calibration: Calibration, names: list[str]) -> list[Prediction]:
    batch, measures, word_scores = scored.evidence
    ranking = calibration.rank(scored.features, scored.routes.logits, batch.sources)
    routes, probabilities, out_of_scope, lone_keyword = (part.tolist() for part in ranking)
    # "Didn't" is right only if both "did" and "not" are.
    least_sure = np.minimum.reduceat(word_scores.confidences, batch.shown)
    confidences = least_sure.clip(1e-4, 1 - 1e-4).round(_SHOWN_DIGITS).tolist()
    support = scored.support[batch.shown].tolist()
    unknown = (measures.rows[batch.lists.tokens[top_tokens(batch.lists)[batch.shown]]] < 0).tolist()
    vectors, predictions, end = scored.routes.vectors, [], 0
    for u, (wording, shown) in enumerate(zip(batch.wordings, _features(scored, calibration), strict=True)):
        words = wording.top_words
        first, end = end, end + len(words)
        strongest = sorted(range(first, end), key=support.__getitem__, reverse=True)[:SUPPORTING_WORDS]
        predictions.append(
            Prediction(
                routes=[names[route] for route in routes[u]],
                probabilities=probabilities[u],
                out_of_scope=out_of_scope[u],
                tied=False,
                words=words,
                word_confidences=confidences[first:end],
                features=shown,
                supporting=[words[at - first] for at in strongest if support[at] > 0],
                unknown=list(compress(words, unknown[first:end])) if shown.unknown else [],
                slight=lone_keyword[u] or words.count(MASK) == len(words),
                vector=vectors.get(u),
                wording=wording,
            )
        )
    return predictions


def _features(scored: Scored, calibration: Calibration) -> list[Features]:
    batch, decodings = scored.evidence.batch, scored.evidence.measures.decodings
    agreement, unknown = scored.features[:, features.AGREEMENT], scored.features[:, features.UNKNOWN]
    numbers = np.array([decodings.entropy, decodings.mean, decodings.ratio, agreement, unknown])
    verdicts = calibration.piecewise.verdicts(decodings.entropy, decodings.mean)
    measured = np.isfinite(batch.details[:, _FROM_FRAMES]).any(axis=1)
    framed = np.logical_or.reduceat(measured, batch.lists.first_word[:-1])
    return [
        Features(entropy, mean, ratio, verdict, frames, agreed if agreed >= 0 else None, unknown_share)
        for entropy, mean, ratio, agreed, unknown_share, verdict, frames in zip(
            *numbers.round(_SHOWN_DIGITS).tolist(), verdicts.tolist(), framed.tolist(), strict=True
        )
    ]
