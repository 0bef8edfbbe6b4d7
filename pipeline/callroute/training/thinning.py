"""Takes evidence away, as other recognisers and settings do, so that models learn to do without it."""

import random

from msgspec.structs import replace

from callroute.messages import Hypothesis, Utterance
from callroute.training.corpus import Corpus

_LIST_SIZES = (1, 1, 2, 3, 3, 5, None, None, None, None)
_SCALES = (1, 1, 1, 1, 1, 1, 1, 0.01, 30, 1000)


def thinned(corpus: Corpus, seed: str) -> Corpus:
    rng = random.Random(seed)
    return corpus.heard_as(
        [
            _thin(utterance, kept, rng)
            for utterance, kept in zip(corpus.utterances, corpus.batch.hypotheses, strict=True)
        ]
    )


def _thin(utterance: Utterance, hypotheses: list[Hypothesis], rng: random.Random) -> Utterance:
    scored, kept = rng.random() < 0.6, hypotheses[: rng.choice(_LIST_SIZES)]
    scale = rng.choice(_SCALES)
    nbest = [Hypothesis(h.text, scale * h.score if scored and h.score is not None else None) for h in kept]
    words, kind = kept[0].words or [], rng.random()
    if kind < 0.45:
        nbest[0].words = words
    elif kind < 0.65:  # as hosted recognisers send them: times, and a posterior or not
        posterior = rng.random() < 0.6
        nbest[0].words = [
            replace(word, phones=None, acoustic=None, confidence=word.confidence if posterior else None)
            for word in words
        ]
    elif kind < 0.7:
        nbest[0].words = [replace(word, confidence=None) for word in words]
    frames = utterance.frames if rng.random() < 0.5 else None
    if frames and rng.random() < 0.3:
        frames = replace(
            frames, **dict.fromkeys(rng.sample(("best_path", "mean_active", "word_ends"), rng.choice((1, 2))))
        )
    return replace(utterance, nbest=nbest, frames=frames)
