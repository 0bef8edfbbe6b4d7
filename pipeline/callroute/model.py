"""A trained model: a pure function from utterances to predictions."""

import hashlib
from collections.abc import Sequence
from functools import cached_property

import msgspec
from msgspec import Struct

from callroute.decision.thresholds import HeldOut, Rates
from callroute.language.rules import TextRules, natural_text
from callroute.messages import Utterance
from callroute.model_card import Learned, Profile
from callroute.scoring.batch import Batch, batch_of
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.encoder import SentenceEncoder
from callroute.scoring.kernel import Array
from callroute.scoring.predictions import Prediction, predictions_of
from callroute.scoring.scorer import Scorer
from callroute.scoring.ties import settled, ties_in
from callroute.scoring.words.learned import LearnedWords

# Keeps a batch's arrays in the processor's cache, and memory flat however many utterances are given.
_BATCH = 128


class Model(Struct, dict=True):
    method: str
    text_rules: TextRules
    scorer: Scorer
    calibration: Calibration
    held_out: HeldOut
    rates: Rates
    profile: Profile
    notes: list[str]  # what training had to say about its data
    learned: Learned | None = None

    @property
    def routes(self) -> list[str]:
        return self.held_out.names

    @property
    def encoder(self) -> SentenceEncoder | None:
        """The frozen encoder, if the classifier has one."""
        return getattr(self.scorer.classifier, "encoder", None)

    @property
    def audit_share(self) -> float:
        """The share of the calls that would be accepted that is confirmed all the same."""
        return self.learned.audit_share if self.learned else 0.0

    @cached_property
    def id(self) -> str:
        """Names a new model by its content. Its file keeps the name, whatever later releases add."""
        return hashlib.sha256(
            msgspec.msgpack.encode(self, enc_hook=lambda array: array.tobytes())
        ).hexdigest()[:10]

    def score(self, utterances: Sequence[Utterance]) -> list[Prediction | None]:
        """A prediction for each utterance, or None for one without words."""
        predictions: list[Prediction | None] = [None] * len(utterances)
        for start in range(0, len(utterances), _BATCH):
            if batch := batch_of(utterances[start : start + _BATCH], self.text_rules):
                found = self._settle_ties(batch, self._predict(batch))
                for position, prediction in zip(batch.heard, found, strict=True):
                    predictions[start + position] = prediction
        return predictions

    def vector_of(self, prediction: Prediction) -> Array | None:
        """The encoder's vector for a call, also where scoring had no need of it."""
        if prediction.vector is not None or not self.encoder:
            return prediction.vector
        return self.encoder.vectors([natural_text("\n".join(prediction.wording.lines), self.text_rules)])[0]

    def _predict(self, batch: Batch) -> list[Prediction]:
        return predictions_of(self.scorer.score(batch), self.calibration, self.routes)

    def _settle_ties(self, batch: Batch, predictions: list[Prediction]) -> list[Prediction]:
        """Only learned word confidence knows the scale of the recogniser's scores."""
        words = self.scorer.words
        if isinstance(words, LearnedWords) and (ties := ties_in(batch, words.list_weights.narrow)).lists:
            alone = self._predict(batch_of(ties.hypotheses, self.text_rules))
            for u, first, second in zip(ties.lists, alone[::2], alone[1::2], strict=True):
                predictions[u] = settled(predictions[u], first, second)
        return predictions
