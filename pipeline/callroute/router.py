"""Decides calls: a model, the rates asked of it, and what may be shown of a caller's words."""

import math
from collections.abc import Sequence

from callroute.cards import ModelCard
from callroute.messages import Decision, Features, Hypothesis, Reason, ScoredWord, Utterance
from callroute.scoring.batch import SCORED_HYPOTHESES
from callroute.scoring.model import Model
from callroute.scoring.policy import Routing, policy_for
from callroute.scoring.thresholds import Rates
from callroute.settings import Words
from callroute.text import MASK, normalise

_NOTHING_MEASURED = Features()


class Router:
    """The one place where decisions are made, for files, streams and HTTP alike."""

    def __init__(self, model: Model, *, rates: Rates | None = None, words: Words = "masked") -> None:
        self.model = model
        self.rates = rates or model.rates
        self.words = words
        self.policy = policy_for(model.method, model.held_out, self.rates)

    @property
    def card(self) -> ModelCard:
        thresholds = {
            route: None if t == math.inf else t for route, t in self.policy.thresholds.accept.items()
        }
        return ModelCard(
            self.model.id, self.model.method, self.rates.misroute, thresholds, self.model.profile
        )

    def decide(self, utterances: Sequence[Utterance]) -> list[Decision]:
        """A decision for each utterance, the same in any batch."""
        return list(map(self.decision, utterances, self.model.score(utterances)))

    def decision(self, utterance: Utterance, routing: Routing | None) -> Decision:
        if routing is None:
            return self.refuse(utterance, "no_input")
        action, reason, alternatives = self.policy.verdict(routing)
        decision = Decision(
            utterance.id, utterance.call_id, routing.routes[0], routing.probabilities[0], action, reason,
            alternatives, [], routing.features, self.model.id, source=utterance.source, meta=utterance.meta,
        )  # fmt: skip
        if self.words != "none":
            words = _unmasked(utterance) if self.words == "plain" and MASK in routing.words else routing.words
            decision.words = list(map(ScoredWord, words, routing.word_confidences))
            decision.supporting, decision.unknown = routing.supporting, routing.unknown
        return decision

    def refuse(self, utterance: Utterance, reason: Reason) -> Decision:
        """A `reject` for an utterance that is not scored."""
        return Decision(
            utterance.id, utterance.call_id, None, 0.0, "reject", reason,
            [], [], _NOTHING_MEASURED, self.model.id, source=utterance.source, meta=utterance.meta,
        )  # fmt: skip

    def warm(self) -> None:
        """Load the kernels, so that the first caller does not wait for them."""
        self.decide([Utterance("warm", [Hypothesis("warming up", 0.0), Hypothesis("warm in up", 0.0)])])


def _unmasked(utterance: Utterance) -> list[str]:
    texts = (normalise(hypothesis.text) for hypothesis in utterance.nbest[:SCORED_HYPOTHESES])
    return next(filter(None, texts)).split()
