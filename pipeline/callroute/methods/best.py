"""`fast`, with a second opinion from a fine-tuned sentence encoder on the calls that it is least sure of."""

import math
from functools import cached_property, partial
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from callroute.errors import CallrouteError, MissingExtra
from callroute.modelfile import schema
from callroute.scoring.bag_network import BagNetwork, sureness_of
from callroute.scoring.encoder import GRADED_INPUTS, WordPieces, graded_inputs, session_of
from callroute.scoring.evidence import Evidence, RouteScores
from callroute.scoring.kernel import Array
from callroute.scoring.lattice import lattice_of
from callroute.settings import encoder_for
from callroute.training.classifier import Classifier

if TYPE_CHECKING:
    from callroute.training.run import Run

# An encoder takes minutes a fold, so only as many folds are tried as give this many calls to calibrate on.
CALLS_TO_CALIBRATE = 1_500
PASSES, CLOSING_PASSES = 9, 3
SECOND_OPINIONS = 0.5  # the share of calls, the least sure, on which the encoder runs
_EVEN_MIX, _MIX_FIRMNESS = (0.5, 0.5), 2.5


class Best(Classifier):
    bag: BagNetwork
    network: bytes  # ONNX, with 8-bit weights
    pieces: WordPieces
    sure: float = 1.0  # the probability from which the bag network's answer stands without a second opinion
    mix: tuple[float, float] = _EVEN_MIX  # what the bag network's logits and the encoder's count for

    class Stored(Struct):
        bag: schema.BagNetwork
        network: bytes
        pieces: schema.WordPieces
        sure: float
        mix: tuple[float, float]

    def score(self, evidence: Evidence) -> RouteScores:
        logits = self.bag.logits(evidence)
        unsure = np.flatnonzero(sureness_of(logits) < self.sure)
        logits[unsure] = self.mix[0] * logits[unsure] + self.mix[1] * self._encoder_logits(evidence, unsure)
        return RouteScores(logits)

    def _encoder_logits(self, evidence: Evidence, lists: Array) -> Array:
        batch, logits = evidence.batch, np.empty((len(lists), self.bag.output.shape[1]), np.float32)
        spans = list(pairwise(batch.lists.first_hypothesis.tolist()))
        for row, u in enumerate(lists.tolist()):
            lattice = lattice_of(batch.texts[u], evidence.words.hypothesis_weights[slice(*spans[u])])
            inputs = dict(zip(GRADED_INPUTS, graded_inputs(lattice, self.pieces)[:, None], strict=True))
            logits[row] = self._session.run(None, inputs)[0][0]
        return logits

    @cached_property
    def _session(self) -> Any:
        return session_of(self.network)

    @classmethod
    def fit(cls, run: "Run") -> dict[int, Self]:
        from callroute.training.bag_network import fit_bag_network
        from callroute.training.folds import FOLDS
        from callroute.training.run import FINAL

        try:
            from callroute.training.fine_tuning import Tuner, passes_over
        except ImportError:
            raise MissingExtra("The `best` method", "best") from None

        name = run.encoder or encoder_for(run.corpus.rules.language)
        if not isinstance(name, str):
            raise CallrouteError("the `best` method takes its encoder by name, or from a folder")
        new_tuner = partial(Tuner, name, len(run.corpus.routes) + 1)
        tuner = new_tuner()  # first, so that a wrong name fails at once
        tried = run.tried[: math.ceil(CALLS_TO_CALIBRATE * FOLDS / len(run.corpus))]
        bags = run.each_fold("Training classifiers", partial(fit_bag_network, run), tried)
        fitted = {}
        for done, fold in enumerate(tried):
            tuner = new_tuner() if done else tuner
            step = f"Fine-tuning the encoder, {done + 1} of {len(tried)}"
            tuner.fit(passes_over(run, fold, PASSES), partial(run.progress, step))
            fitted[fold] = cls(bags[fold], tuner.exported(), tuner.pieces)
        sure, mix = cls._fit_mix(run, fitted)
        # The last of those goes on to learn its own held-out fold too, which is far cheaper than a new start.
        passes = passes_over(run, FINAL, CLOSING_PASSES, twice=np.isin(run.folds, tried[-1:]))
        tuner.fit(passes, partial(run.progress, "Teaching it every example"), pace=0.4)
        fitted[FINAL] = cls(bags[FINAL], tuner.exported(), tuner.pieces)
        return {fold: replace(each, sure=sure, mix=mix) for fold, each in fitted.items()}

    @classmethod
    def _fit_mix(cls, run: "Run", fitted: dict[int, Self]) -> tuple[float, tuple[float, float]]:
        """When to ask the encoder, and the weights that make the truth likeliest when it is asked."""
        from callroute.training.mixing import fit_mix

        views, truths = [], []
        for fold, each in fitted.items():
            unseen = run.corpus.take((run.folds == fold) & run.corpus.labelled)
            truths.append(unseen.classes)
            for evidence in run.evidence(fold, unseen):
                tuned = each._encoder_logits(evidence, np.arange(len(evidence.batch)))
                views.append(np.stack([each.bag.logits(evidence), tuned], axis=-1))
        both, truth = np.concatenate(views), np.concatenate(truths)
        sureness = sureness_of(both[..., 0])
        sure = float(np.quantile(sureness, SECOND_OPINIONS))
        first, second = fit_mix(both[sureness < sure], truth[sureness < sure], _EVEN_MIX, _MIX_FIRMNESS)
        return sure, (first, second)


CLASSIFIER = Best
