"""Calls whose predictions are written out, so that a test says what the model thinks of each turn."""

import numpy as np
from msgspec.structs import asdict

from callroute.conversation.phrasebook import speller_for
from callroute.decision.thresholds import HeldOut
from callroute.messages import Features, Hypothesis
from callroute.model import Model
from callroute.scoring.predictions import Prediction
from callroute.scoring.wording import careful_wording
from tests.builders import utterance

ROUTES = [
    *("lost_card", "card_not_working", "debit_card_fee", "balance", "cancel_transfer", "close_account"),
    *("mortgage", "fraud", "opening_hours", "new_address", "overdraft", "savings_rate"),
]
RANKS = 8
UNSURE = {"lost_card": 0.5, "card_not_working": 0.3, "debit_card_fee": 0.1}
KEYWORDS = {
    **dict.fromkeys(["lost", "mislaid"], "lost_card"),
    **dict.fromkeys(["balance", "much"], "balance"),
    **dict.fromkeys(["fraud", "scammed"], "fraud"),
    "broken": "card_not_working",
    "fee": "debit_card_fee",
    "transfer": "cancel_transfer",
    "close": "close_account",
    "mortgage": "mortgage",
    "overdraft": "overdraft",
    **dict.fromkeys(["human", "agent", "person", "operator"], "live_agent"),
}


def calibrated(count, seed, names=ROUTES):
    """Routings whose probabilities are true."""
    rng = np.random.default_rng(seed)
    odds = rng.dirichlet([0.06] * len(names), count)
    truth = (rng.random((count, 1)) > odds.cumsum(axis=1)[:, :-1]).sum(axis=1)
    routes = np.argsort(-odds)[:, :RANKS]
    return HeldOut(names, routes, np.take_along_axis(odds, routes, axis=1), truth, [])


class ByKeyword(Model):
    """Scores the parts of a turn by `KEYWORDS`."""

    def score(self, utterances):
        return [self._by_keyword(one.nbest[0].text) for one in utterances]

    def _by_keyword(self, text):
        if not text.strip():
            return None
        found = {KEYWORDS[word] for word in text.split() if KEYWORDS.get(word) in self.routes}
        return prediction(text, dict.fromkeys(sorted(found), 0.98 / max(len(found), 1)), routes=self.routes)

    @property
    def id(self):
        return f"{len(self.routes)}-{self.held_out.probabilities[0, 0]:.6f}"


def with_routes(model, seed=0, routes=ROUTES):
    """A model that knows these routes."""
    return ByKeyword(**asdict(model) | {"method": "fast", "held_out": calibrated(3_000, seed, routes)})


def prediction(text, odds=None, unknown=(), routes=ROUTES):
    """With no `odds`, the words fit no route."""
    odds = odds or {}
    rest = (1 - sum(odds.values())) / (len(routes) + 1 - len(odds))
    ranked = sorted((dict.fromkeys(routes, rest) | odds).items(), key=lambda pair: -pair[1])
    routes, probabilities = map(list, zip(*ranked[:RANKS], strict=True))
    words = list(speller_for("en").phrase(text))
    wording = careful_wording([Hypothesis(text)], speller_for("en").rules)
    return Prediction(
        routes,
        probabilities,
        not odds,
        False,
        words,
        [0.9] * len(words),
        Features(),
        [],
        [*unknown],
        wording=wording,
    )


class Call:
    """`call.say("yes | yeah")` is an N-best list; keywords are the model's probabilities for it."""

    def __init__(self, router, context=None):
        self.router, self.context = router, context

    def say(self, text, scores=None, unknown=(), **odds):
        texts = text.split("|")
        said = utterance(*texts, scores=scores, context=self.context)
        whole = prediction(texts[0], odds, unknown, self.router.model.routes) if text else None
        [decision] = self.router.decide([said], [whole])
        self.context = decision.context
        return decision

    def tell(self, text):
        """The model goes by `KEYWORDS`."""
        [decision] = self.router.decide([utterance(*text.split("|"), context=self.context)])
        self.context = decision.context
        return decision


def asked(router):
    """A call that has been offered the routes of `UNSURE`."""
    call = Call(router)
    assert call.say("my card", **UNSURE).action == "confirm"
    return call


def verdict(decision):
    return decision.action, decision.route


def offered(decision):
    return [decision.route, *(alternative.route for alternative in decision.alternatives)]
