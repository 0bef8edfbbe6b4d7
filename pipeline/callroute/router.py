"""Decides calls: a model, the rates and policy asked of it, and what may be shown of a caller's words."""

import math
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from callroute.cards import ModelCard
from callroute.conversation.destinations import Step
from callroute.conversation.dialogue import Dialogue
from callroute.conversation.policy_file import PolicyFile
from callroute.messages import Decision, Features, Hypothesis, Reason, ScoredWord, Utterance
from callroute.scoring.model import Model
from callroute.scoring.policy import Routing
from callroute.scoring.thresholds import Rates
from callroute.scoring.wording import SCORED_HYPOTHESES
from callroute.settings import Words
from callroute.text import MASK, normalise

_NOTHING_MEASURED = Features()


class Router:
    """The one place where decisions are made, for files, streams and HTTP alike.

    Unless `rates` are given, they are those of `policy_file`, and then the model's own.
    """

    def __init__(
        self,
        model: Model,
        *,
        rates: Rates | None = None,
        words: Words = "masked",
        policy_file: PolicyFile | None = None,
    ) -> None:
        self.model = model
        self.rates = rates or (policy_file.rates_over(model.rates) if policy_file else model.rates)
        self.words = words
        self._model_id = model.id
        self.policy_file = policy_file
        self.policy_id = policy_file.id if policy_file else None
        self._dialogue = Dialogue(model, self.rates, policy_file)
        self.entries = self._dialogue.entries
        self.policy = self._dialogue.destinations.policy
        self.policy.thresholds.warnings += policy_file.warnings(model.routes) if policy_file else []

    @property
    def card(self) -> ModelCard:
        """Routes are named as in decisions."""
        thresholds: dict[str, float | None] = {}
        calls: Counter[str] = Counter()
        for route, entry in self.entries.items():
            threshold = self._dialogue.destinations.threshold(route)
            thresholds[entry.name] = thresholds.get(entry.name) if threshold == math.inf else threshold
            calls[entry.name] += self.model.profile.routes.get(route, 0)
        profile = replace(self.model.profile, routes=dict(sorted((+calls).items())))
        card = ModelCard(self.model.id, self.model.method, self.rates.misroute, thresholds, profile)
        if self.policy_file:
            # An outcome may give a route by its old name or its new one.
            card.destinations = {route: entry.destination for route, entry in self.entries.items()}
            card.destinations |= {entry.name: entry.destination for entry in self.entries.values()}
        return card

    def decide(self, utterances: Sequence[Utterance]) -> list[Decision]:
        """A decision for each utterance, the same in any batch."""
        return list(map(self.decision, utterances, self.model.score(utterances)))

    def decision(self, utterance: Utterance, routing: Routing | None) -> Decision:
        if routing is None:
            return self.refuse(utterance, "no_input")
        step = self._dialogue.step(utterance, routing)
        if self.words == "none":
            return self._decision(utterance, step, [], routing.features, [], [])
        words = _unmasked(utterance) if self.words == "plain" and MASK in routing.words else routing.words
        scored = list(map(ScoredWord, words, routing.word_confidences))
        return self._decision(utterance, step, scored, routing.features, routing.supporting, routing.unknown)

    def refuse(self, utterance: Utterance, reason: Reason) -> Decision:
        """A `reject` for an utterance that is not scored."""
        step = self._dialogue.refusal(utterance, reason)
        return self._decision(utterance, step, [], _NOTHING_MEASURED, [], [])

    def warm(self) -> None:
        """Load the kernels, so that the first caller does not wait for them."""
        self.decide([Utterance("warm", [Hypothesis("warming up", 0.0), Hypothesis("warm in up", 0.0)])])

    def _decision(
        self,
        utterance: Utterance,
        step: Step,
        words: list[ScoredWord],
        features: Features,
        supporting: list[str],
        unknown: list[str],
    ) -> Decision:
        if not step.modelled:
            features, supporting, unknown = _NOTHING_MEASURED, [], []
        return Decision(
            utterance.id, utterance.call_id, step.route, step.confidence, step.action, step.reason,
            step.alternatives, words, features, self._model_id, supporting, unknown, utterance.source,
            utterance.meta, step.context, step.destination, step.prompt, self.policy_id, step.rule,
        )  # fmt: skip


def _unmasked(utterance: Utterance) -> list[str]:
    texts = (normalise(hypothesis.text) for hypothesis in utterance.nbest[:SCORED_HYPOTHESES])
    return next(filter(None, texts)).split()
