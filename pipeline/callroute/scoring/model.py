"""A trained model: a pure function from utterances to routings."""

from collections.abc import Sequence
from functools import cached_property

from msgspec import Struct

from callroute.cards import Profile
from callroute.messages import Utterance
from callroute.scoring.batch import batch_of
from callroute.scoring.confidence.calibration import Calibration
from callroute.scoring.policy import Routing
from callroute.scoring.routings import routings_of
from callroute.scoring.scorer import PaperScorer
from callroute.scoring.serial import digest, pack
from callroute.scoring.thresholds import HeldOut, Rates
from callroute.settings import Method

# Keeps a batch's arrays in the processor's cache, and memory flat however many utterances are given.
_BATCH = 128


class Model(Struct, dict=True):
    method: Method
    scorer: PaperScorer
    calibration: Calibration
    held_out: HeldOut
    rates: Rates
    profile: Profile
    notes: list[str]  # what training had to say about its data

    @property
    def routes(self) -> list[str]:
        return self.held_out.names

    @cached_property
    def id(self) -> str:
        """Names the model by its content."""
        return digest(pack(self)).hex()[:10]

    def score(self, utterances: Sequence[Utterance]) -> list[Routing | None]:
        """A routing for each utterance, or None for one without words."""
        routings: list[Routing | None] = [None] * len(utterances)
        for start in range(0, len(utterances), _BATCH):
            if batch := batch_of(utterances[start : start + _BATCH]):
                found = routings_of(batch, self.scorer.read(batch), self.calibration, self.routes)
                for position, routing in zip(batch.heard, found, strict=True):
                    routings[start + position] = routing
        return routings
