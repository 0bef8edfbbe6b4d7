"""The default: `fast`'s network beside a frozen pretrained encoder, weighed together out of fold."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from callroute.language.rules import natural_text
from callroute.modelfile import schema
from callroute.modelfile.arrays import array
from callroute.scoring.bag_network import BagNetwork
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.encoder import SentenceEncoder
from callroute.scoring.evidence import Evidence, RouteScores
from callroute.scoring.exemplars import Closeness, Exemplars
from callroute.scoring.kernel import Array
from callroute.settings import encoder_for
from callroute.training.classifier import Classifier

if TYPE_CHECKING:
    from callroute.training.calibration import Trials
    from callroute.training.corpus import Corpus
    from callroute.training.run import Run

_MOST_SCORES_TO_MIX = 2_000_000  # examples times routes; four weights need no more
_TEXTS_A_STEP = 256


class Mix(Struct):
    """What each view of a request counts for in its logits, and what "no route" starts from."""

    bag: float
    ridge: float
    centre: float
    no_route: float


# Where the weights start, and how firmly they stay there while examples are few.
USUAL_MIX, MIX_FIRMNESS = Mix(0.6, 3.0, 7.0, 1.0), Mix(1.0, 1.0, 1.0, 10.0)


class Views(NamedTuple):
    bag: Array  # (lists, routes + 1): log probabilities
    closeness: Closeness
    vectors: Array

    def stacked(self) -> Array:
        """(lists, routes + 1, views), in the order of `Mix`."""
        no_route = np.zeros_like(self.bag)
        no_route[:, -1] = 1
        return np.stack([self.bag, self.closeness.ridge, self.closeness.centre, no_route], axis=-1)


class Auto(Classifier):
    bag: BagNetwork
    bag_offsets: np.ndarray  # (routes + 1,): they undo its leaning to routes with more typed examples
    encoder: SentenceEncoder
    exemplars: Exemplars
    mix: Mix

    SIGNS = ("bag", "ridge", "centre", "nearest")
    PRETRAINED = True

    class Stored(Struct):
        bag: schema.BagNetwork
        bag_offsets: array("f4", "routes + 1")  # type: ignore[valid-type]
        encoder: schema.SentenceEncoder
        exemplars: schema.Exemplars
        mix: Mix

    def score(self, evidence: Evidence) -> RouteScores:
        bag, closeness, vectors = self.views(evidence)
        logits = self.mix.bag * bag + self.mix.ridge * closeness.ridge + self.mix.centre * closeness.centre
        logits[:, -1] += self.mix.no_route
        return RouteScores(logits, {"bag": bag, **closeness._asdict()}, vectors)

    def views(self, evidence: Evidence) -> Views:
        bag = self.bag.logits(evidence) + self.bag_offsets
        bag -= bag.max(axis=1, keepdims=True)
        bag -= np.log(np.exp(bag).sum(axis=1, keepdims=True))
        vectors = self.encoder.vectors(
            [natural_text(text, evidence.batch.rules) for text in evidence.batch.texts]
        )
        return Views(bag, self.exemplars.closeness(vectors), vectors)

    @classmethod
    def fit(cls, run: "Run") -> "dict[int, Auto]":
        from callroute.training.bag_network import fit_bag_network
        from callroute.training.exemplars import fit_exemplars
        from callroute.training.pretrained import load_encoder
        from callroute.training.run import FINAL

        corpus, given = run.corpus, run.encoder or encoder_for(run.corpus.rules.language)
        encoder = load_encoder(given, run.progress) if isinstance(given, str) else given
        remembering = encoder.remembering(
            4 * len(corpus)
        )  # examples are read again when their fold is judged
        # A recognised call teaches as it was heard, and again as it was said.
        said = [at for at in np.flatnonzero(corpus.transcribed).tolist() if corpus.references[at]]
        sources = np.r_[np.arange(len(corpus)), said].astype(int)
        vectors = _encode([*corpus.texts, *(str(corpus.references[at]) for at in said)], remembering, run)

        def fit_fold(fold: int) -> "Auto":
            taught = run.seen(fold) & corpus.labelled
            weights, offsets = _balance(corpus, taught)
            rows, classes = taught[sources], len(corpus.routes) + 1
            exemplars = fit_exemplars(
                vectors[rows], corpus.classes[sources[rows]], weights[sources[rows]], classes
            )
            own_encoder = encoder if fold == FINAL else remembering
            return cls(fit_bag_network(run, fold), offsets, own_encoder, exemplars, USUAL_MIX)

        fitted = run.each_fold("Training classifiers", fit_fold)
        mix = cls._fit_mix(run, fitted)
        return {fold: replace(each, mix=mix) for fold, each in fitted.items()}

    @classmethod
    def _fit_mix(cls, run: "Run", fitted: "dict[int, Auto]") -> Mix:
        from callroute.training.mixing import fit_mix

        corpus, views, truths = run.corpus, [], []
        fair = corpus.labelled & ~corpus.trial & np.isin(run.folds, run.tried)
        # Real calls show better than typed examples what each view is worth.
        if (fair & ~corpus.typed).sum() >= (fair & corpus.typed).sum():
            fair &= ~corpus.typed
        share = _MOST_SCORES_TO_MIX / (len(corpus.routes) * max(fair.sum(), 1))
        fair &= np.random.default_rng(0).random(len(corpus)) < share
        for fold in run.tried:
            unseen = fair & (run.folds == fold)
            truths.append(np.where(run.strangers(fold), len(corpus.routes), corpus.classes)[unseen])
            views += [fitted[fold].views(each).stacked() for each in run.evidence(fold, corpus.take(unseen))]
        if not views:
            return USUAL_MIX
        return Mix(
            *fit_mix(np.concatenate(views), np.concatenate(truths), astuple(USUAL_MIX), astuple(MIX_FIRMNESS))
        )

    @classmethod
    def calibrate(cls, trials: "Trials") -> Calibration:
        from callroute.training.calibration import calibrate, doubting_lone_keywords
        from callroute.training.first_day import estimate

        if trials.examples is not None:
            return estimate(trials, cls.SIGNS)
        return doubting_lone_keywords(calibrate(trials), trials)


def _encode(texts: list[str], encoder: SentenceEncoder, run: "Run") -> Array:
    from callroute.training.run import THREADS

    texts = [natural_text(text, run.corpus.rules) for text in texts]
    steps, vectors = [texts[at : at + _TEXTS_A_STEP] for at in range(0, len(texts), _TEXTS_A_STEP)], []
    with ThreadPoolExecutor(THREADS) as threads:
        for part in threads.map(encoder.vectors, steps):
            vectors.append(part)
            run.progress("Encoding the examples", len(vectors) / len(steps))
    return np.vstack(vectors)


def _balance(corpus: "Corpus", taught: Array) -> tuple[Array, Array]:
    """Each example's weight, and each class's log weight, under which routes have as many typed examples.

    How many a team happened to type says nothing of how often callers ask. Real calls keep their shares.
    """
    classes, count = corpus.classes, len(corpus.routes) + 1
    typed, heard = (
        np.bincount(classes[taught & kind], minlength=count) for kind in (corpus.typed, ~corpus.typed)
    )
    even = np.where(typed > 0, np.median(typed[typed > 0]) if typed.any() else 0, 0)
    offsets = np.log((even + heard + 1) / (typed + heard + 1))
    return np.where(corpus.typed, (even / np.maximum(typed, 1))[classes], 1.0), offsets.astype(np.float32)


CLASSIFIER = Auto
