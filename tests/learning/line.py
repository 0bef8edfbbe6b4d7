"""A small typed model, and callers who ask for the same things in words that it has not met."""

import csv
import itertools
import random

from callroute.messages import Hypothesis, Utterance
from callroute.training.answers import RecordedTurn
from tests.builders import CLOSINGS, REQUESTS

SLANG = {
    "lost_card": ["plastic vanished", "pickpocket swiped visa"],
    "balance": ["dough remaining", "quid kitty tally"],
    "cancel_transfer": ["recall wire", "yank remittance"],
    "close_account": ["farewell forever", "terminate membership"],
}
LEADS = ["", "so", "well", "okay", "right", "listen", "basically", "you see", "look"]
PLACES = ["yes", "the second one", "the third one"]


def write_examples(path):
    with path.open("w", newline="") as file:
        rows = [
            (f"{text} {end}", route)
            for route in REQUESTS
            for text in REQUESTS[route]
            for end in CLOSINGS[1:5]
        ]
        csv.writer(file).writerows([("text", "route"), *rows])
    return path


def wishes(count, seed=0, phrases=None):
    """Different sentences, each with its route."""
    phrases = phrases or {route: REQUESTS[route] + SLANG[route] for route in REQUESTS}
    every = [
        (f"{lead} {text} {end}".strip(), route)
        for route in phrases
        for lead, text, end in itertools.product(LEADS, phrases[route], CLOSINGS[1:])
    ]
    return random.Random(seed).sample(every, count)


def play(router, wanted, name="call", start=0.0):
    """The turns of callers who answer truthfully, and name their route when it is not offered."""
    turns = []
    for number, (text, route) in enumerate(wanted):
        call_id, context = f"{name}-{number}", None
        for turn in itertools.count():
            said = Utterance(f"{call_id}:{turn}", [Hypothesis(text)], call_id, context=context)
            [decision] = router.decide([said])
            turns.append(RecordedTurn(start + len(turns) / 100, said, decision))
            if decision.action == "accept" or decision.reason == "handoff":
                break
            offered = [decision.route, *(other.route for other in decision.alternatives)]
            context, asked = decision.context, decision.action == "confirm"
            text = PLACES[offered.index(route)] if asked and route in offered else "no"
    return turns
