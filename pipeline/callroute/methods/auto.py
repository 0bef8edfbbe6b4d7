"""The default: `fast`'s network beside a frozen pretrained encoder, weighed together out of fold."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from callroute.language.rules import natural_text
from callroute.modelfile import schema
from callroute.modelfile.arrays import array
from callroute.scoring.bag_network import BagNetwork, log_probabilities, sureness_of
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

_MOST_SCORES_TO_MIX = 2_000_000  # examples times routes; five weights need no more
_TEXTS_A_STEP = 256
# The encoder is skipped on as many of the bag network's surest calls as it gets right this often.
RIGHT_WITHOUT_ENCODER, LEAST_SURE = 0.975, 0.9


class Mix(Struct):
    """What each view of a request counts for in its logits, and what "no route" starts from."""

    bag: float
    ridge: float
    centre: float
    nearest: float
    no_route: float


# Where the weights start, and how firmly they stay there while examples are few.
USUAL_MIX, MIX_FIRMNESS = Mix(0.6, 3.0, 7.0, 5.0, 1.0), Mix(1.0, 1.0, 1.0, 10.0, 10.0)
# Typed examples that are held out understate the bag network, which has lost a fifth of all that it knows,
# and has no misheard words to show its strength on.
BAG_ALLOWANCE = 1.5


class Views(NamedTuple):
    bag: Array  # (lists, routes + 1): log probabilities
    closeness: Closeness
    vectors: Array

    def mixed(self, mix: Mix) -> Array:
        ridge, centre, nearest = self.closeness
        logits = mix.bag * self.bag + mix.ridge * ridge + mix.centre * centre + mix.nearest * nearest
        logits[:, -1] += mix.no_route
        return logits

    def stacked(self) -> Array:
        """(lists, routes + 1, views), in the order of `Mix`."""
        no_route = np.zeros_like(self.bag)
        no_route[:, -1] = 1
        return np.stack([self.bag, *self.closeness, no_route], axis=-1)


class Auto(Classifier):
    bag: BagNetwork
    bag_offsets: np.ndarray  # (routes + 1,): they undo its leaning to routes with more typed examples
    encoder: SentenceEncoder
    exemplars: Exemplars
    mix: Mix
    sure: float = math.inf  # the probability from which the bag network's answer stands without the encoder

    SIGNS = ("bag", "ridge", "centre", "nearest")
    PRETRAINED = True

    class Stored(Struct):
        bag: schema.BagNetwork
        bag_offsets: array("f4", "routes + 1")  # type: ignore[valid-type]
        encoder: schema.SentenceEncoder
        exemplars: schema.Exemplars
        mix: Mix
        sure: float = math.inf

    def score(self, evidence: Evidence) -> RouteScores:
        """Where the encoder is skipped its signs are unknown, which the confidence has learned to read."""
        bag = self._bag(evidence)
        logits, signs = bag.copy(), np.full((len(Closeness._fields), *bag.shape), np.nan, np.float32)
        asked = np.flatnonzero(sureness_of(bag) < self.sure)
        vectors: Array = np.zeros(0)
        if len(asked):
            views = self._views(evidence, bag, asked)
            logits[asked], signs[:, asked], vectors = views.mixed(self.mix), views.closeness, views.vectors
        return RouteScores(
            logits,
            dict(zip(self.SIGNS, [bag, *Closeness(*signs)], strict=True)),
            dict(zip(asked.tolist(), vectors, strict=True)),
        )

    def _bag(self, evidence: Evidence) -> Array:
        return log_probabilities(self.bag.logits(evidence) + self.bag_offsets)

    def _views(self, evidence: Evidence, bag: Array, lists: Array) -> Views:
        batch = evidence.batch
        vectors = self.encoder.vectors([natural_text(batch.texts[u], batch.rules) for u in lists.tolist()])
        return Views(bag[lists], self.exemplars.closeness(vectors), vectors)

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
        mix, sure = cls._fit_mix(run, fitted)
        return {fold: replace(each, mix=mix, sure=sure) for fold, each in fitted.items()}

    @classmethod
    def _fit_mix(cls, run: "Run", fitted: "dict[int, Auto]") -> tuple[Mix, float]:
        """The weights that make the truth likeliest when the encoder is asked, and when to ask it."""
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
            for evidence in run.evidence(fold, corpus.take(unseen)):
                bag = fitted[fold]._bag(evidence)
                views.append(fitted[fold]._views(evidence, bag, np.arange(len(bag))).stacked())
        if not views:
            return USUAL_MIX, math.inf
        stacked, truth = np.concatenate(views), np.concatenate(truths)
        bag = stacked[..., 0]
        # A first day's confidence is not learned, and it needs the encoder to tell a stranger.
        # Callers' answers are no fair sample of the sure calls, so they cannot show where to skip it either.
        always = run.estimated or corpus.trial.any()
        sure = math.inf if always else _sure_enough(sureness_of(bag), bag.argmax(axis=1) == truth)
        asked = sureness_of(bag) < sure
        mix = Mix(*fit_mix(stacked[asked], truth[asked], astuple(USUAL_MIX), astuple(MIX_FIRMNESS)))
        typed = 1.0 if run.estimated else float(corpus.typed[fair].mean())  # as the prior was fitted
        return replace(mix, bag=mix.bag * BAG_ALLOWANCE**typed), sure

    @classmethod
    def calibrate(cls, trials: "Trials") -> Calibration:
        from callroute.training.calibration import calibrate, doubting_lone_keywords
        from callroute.training.first_day import estimate

        if trials.examples is not None:
            return estimate(trials, cls.SIGNS)
        return doubting_lone_keywords(calibrate(trials), trials)


def _sure_enough(sureness: Array, right: Array) -> float:
    order = np.argsort(-sureness)
    kept = right[order].cumsum() >= RIGHT_WITHOUT_ENCODER * np.arange(1, len(order) + 1)
    return max(float(sureness[order][kept].min(initial=math.inf)), LEAST_SURE)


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
