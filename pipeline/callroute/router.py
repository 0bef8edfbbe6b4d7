"""Decides calls: a model, the rates and policy asked of it, and what may be shown of a caller's words."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import get_args

from msgspec.structs import replace

from callroute.conversation.dialogue import Dialogue
from callroute.conversation.phrasebook import language_warnings, phrasebook_for
from callroute.conversation.policy_file import PolicyFile
from callroute.conversation.steps import Step
from callroute.conversation.turns import Turn
from callroute.decision.thresholds import Rates
from callroute.errors import CallrouteError
from callroute.language.masking import affordable, mask_utterance, warm_masking
from callroute.language.normalising import MASK
from callroute.language.rules import heard_words
from callroute.messages import Decision, Features, Hypothesis, Reason, ScoredWord, Utterance
from callroute.model import Model
from callroute.model_card import ModelCard
from callroute.scoring.predictions import Prediction
from callroute.settings import Words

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
        if words not in get_args(Words):
            raise CallrouteError(f"`words` must be one of {', '.join(get_args(Words))}, not {words!r}")
        self.model = model
        self.rates = rates or (policy_file.rates_over(model.rates) if policy_file else model.rates)
        self.words = words
        self._model_id = model.id
        self.policy_file = policy_file
        self.policy_id = policy_file.id if policy_file else None
        self.patterns = policy_file.patterns if policy_file else ()
        language = model.text_rules.language
        phrasebook = policy_file.phrasebook(language) if policy_file else phrasebook_for(language)
        self._dialogue = Dialogue(model, self.rates, policy_file, phrasebook)
        self.prompts = phrasebook.prompts
        self.greeting = (policy_file and policy_file.greeting) or self.prompts.opening
        self.entries = self._dialogue.entries
        self.thresholds = self._dialogue.destinations.rule.thresholds
        self.thresholds.warnings += policy_file.warnings(model.routes) if policy_file else []
        if phrasebook.replies == phrasebook_for(language).replies:
            self.thresholds.warnings += language_warnings(language)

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
        card = ModelCard(
            model=self.model.id,
            method=self.model.method,
            misroute_rate=self.rates.misroute,
            thresholds=thresholds,
            profile=profile,
            proven=self.model.held_out.proven,
            evidence=self.model.held_out.evidence,
            policy=self.policy_id,
            urgent=sorted({entry.name for entry in self.entries.values() if entry.urgent}),
            never_accepted={
                entry.name: why
                for route, entry in self.entries.items()
                if thresholds[entry.name] is None and (why := self._dialogue.destinations.why_never(route))
            },
        )
        if self.policy_file:
            # An outcome may give a route by its old name or its new one.
            card.destinations = {route: entry.destination for route, entry in self.entries.items()}
            card.destinations |= {entry.name: entry.destination for entry in self.entries.values()}
        return card

    def at_rate(self, misroute_rate: float) -> "Router":
        """The same router with another general misroute rate."""
        rates = self.rates.updated(misroute_rate, {}, {})
        return Router(self.model, rates=rates, words=self.words, policy_file=self.policy_file)

    def score(self, utterances: Sequence[Utterance]) -> list[Prediction | None]:
        """The model's predictions, once the policy's own secrets are masked."""
        return self.model.score(self._without_secrets(utterances))

    def read(
        self, utterances: Sequence[Utterance], predictions: Sequence[Prediction | None] | None = None
    ) -> list[Turn | None]:
        """What each turn does, or None for one without words."""
        return self._read(self._without_secrets(utterances), predictions)

    def decide(
        self, utterances: Sequence[Utterance], predictions: Sequence[Prediction | None] | None = None
    ) -> list[Decision]:
        """A decision for each utterance, the same in any batch. `predictions` are those of `score`."""
        safe = self._without_secrets(utterances)
        return [
            self._decision(utterance, self._dialogue.step(masked, turn), turn)
            if turn
            else self.refuse(utterance, "no_input")
            for utterance, masked, turn in zip(utterances, safe, self._read(safe, predictions), strict=True)
        ]

    def refuse(self, utterance: Utterance, reason: Reason) -> Decision:
        """The decision for an utterance that is not scored."""
        return self._decision(utterance, self._dialogue.refusal(utterance, reason), None)

    def warm(self) -> None:
        """Load the kernels and the tagger, so that the first caller does not wait."""
        warm_masking()
        self._dialogue.reader.warm()
        self.decide([Utterance("warm", [Hypothesis("warming up", 0.0), Hypothesis("warm in up", 0.0)])])

    def _read(
        self, masked: Sequence[Utterance], predictions: Sequence[Prediction | None] | None
    ) -> list[Turn | None]:
        return self._dialogue.reader.read(
            masked, self.model.score(masked) if predictions is None else predictions
        )

    def _without_secrets(self, utterances: Sequence[Utterance]) -> Sequence[Utterance]:
        return [mask_utterance(one, self.patterns) for one in utterances] if self.patterns else utterances

    def _decision(self, utterance: Utterance, step: Step, turn: Turn | None) -> Decision:
        words: list[ScoredWord] = []
        supporting: list[str] = []
        unknown: list[str] = []
        if turn and self.words != "none":
            words = list(
                map(ScoredWord, self._shown(utterance, turn.whole.words), turn.whole.word_confidences)
            )
            if step.modelled:
                supporting, unknown = (turn.request or turn.whole).supporting, turn.whole.unknown
        return Decision(
            id=utterance.id,
            call_id=utterance.call_id,
            route=step.route,
            confidence=step.confidence,
            action=step.action,
            reason=step.reason,
            alternatives=step.alternatives,
            words=words,
            features=turn.whole.features if turn and step.modelled else _NOTHING_MEASURED,
            model=self._model_id,
            supporting=supporting,
            unknown=unknown,
            source=utterance.source,
            meta=utterance.meta,
            context=step.context,
            destination=step.destination,
            prompt=step.prompt,
            policy=self.policy_id,
            rule=step.rule,
            also=step.also,
            audit=step.audit,
            audit_share=step.audit_share,
            act=step.act,
            threshold=step.threshold,
            misroute_rate=step.misroute_rate,
            urgent=step.urgent,
            why=step.why,
        )

    def _shown(self, utterance: Utterance, masked: list[str]) -> list[str]:
        if self.words == "masked" or MASK not in masked:
            return masked
        heard = (
            heard_words(hypothesis.text, self.model.text_rules) for hypothesis in affordable(utterance.nbest)
        )
        return next(filter(None, heard))
