"""Finds the request inside a story, and each request of a caller who makes several."""

from callroute.conversation.clauses import Clause, Link
from callroute.conversation.pooling import log_odds
from callroute.conversation.turns import ABOUT, Scoring, Speech, sureness
from callroute.scoring.predictions import Prediction

STORY_WORDS = 16  # a shorter turn is routed whole
SMALL_TALK_WORDS = 6  # and so is one with fewer words that are plainly small talk
PLAINLY = 0.8
LONG_STORY_WORDS = 30  # a turn this long is looked into all the same
SURE_DESPITE_STORY = 0.97
# What sounding like small talk counts against a clause, beside what the model's confidence counts for it.
SMALL_TALK_WEIGHT = 0.7
ASKING = 2.0  # and what wording such as "I want" counts for it
# A clause is kept beside the best one when it is worth this much, and is no further behind.
KEPT_CLAUSE, BEHIND_THE_BEST = 0.5, 3.0
IDLE_CLAUSE = -4.0  # the worth under which a clause is plainly small talk
# How sure the model must be of each request. A mere "and", or a new sentence, mostly continues the first.
SURE_OF_EACH: dict[Link, float] = {"addition": ABOUT, "join": 0.4, "start": 0.7}
# Without an encoder, a second request leaves at least this trace in the whole turn's runner-up.
TRACE = 0.02


def may_be_story(speech: Speech) -> bool:
    whole = speech.turn.whole
    return len(speech.words) >= STORY_WORDS and sureness(whole) < SURE_DESPITE_STORY and speech.is_clear


def without_small_talk(speech: Speech, clauses: list[Clause]) -> Scoring[list[Clause]]:
    """The clauses that may be requests."""
    words, acts = speech.words, speech.acts
    if len(clauses) < 2 or not may_be_story(speech):
        return clauses
    idle = (clause for clause in clauses if acts.small_talk_by_words(clause.of(words)) > PLAINLY)
    if len(words) < LONG_STORY_WORDS and sum(len(clause.places) for clause in idle) < SMALL_TALK_WORDS:
        return clauses
    parts = yield from speech.score([clause.places for clause in clauses])
    worths = [_worth(speech, clause, part) for clause, part in zip(clauses, parts, strict=True)]
    least = min(max(worths), max(KEPT_CLAUSE, max(worths) - BEHIND_THE_BEST))
    speech.turn.story = max(worths) > IDLE_CLAUSE / 2 and all(
        worth >= least or worth < IDLE_CLAUSE for worth in worths
    )
    return [
        clause
        for clause, worth in zip(clauses, worths, strict=True)
        if worth >= least or (clause.link == "addition" and worth > 0)
    ]


def several_requests(speech: Speech, clauses: list[Clause], request: Prediction) -> Scoring[list[Prediction]]:
    """A prediction for each route that is asked for, or none when there is one. `request` is of them all."""
    words, grammar = speech.words, speech.grammar
    added = any(match.meaning == "addition" for match in grammar.links.find(words))
    traced = speech.acts.has_encoder or request.probabilities[1:2] >= [TRACE]
    if len(clauses) < 2 or not (added or (traced and speech.is_clear)):
        return []
    groups, link = _groups(speech, clauses, added)
    if len(groups) < 2:
        return []
    # Misheard words often suggest a route of their own.
    least = SURE_OF_EACH["start" if speech.is_list and link == "join" else link]
    requests: dict[str, Prediction] = {}
    for group, part in zip(groups, (yield from speech.score(groups)), strict=True):
        if sureness(part) < least or part.routes[0] in speech.turn.denied:
            continue
        # "I have a plan with you" and "my number is ..." are sure of a route, and ask for nothing.
        if speech.acts.small_talk([words[at] for at in group], part.vector) < PLAINLY or added:
            requests.setdefault(part.routes[0], part)
    # "The difference between this and that" is one request, for a third route.
    third = sureness(request) > PLAINLY and request.routes[0] not in requests
    return list(requests.values()) if len(requests) > 1 and not third else []


def _groups(speech: Speech, clauses: list[Clause], added: bool) -> tuple[list[list[int]], Link]:
    """The places of the words of each possible request, and the strongest link between them."""
    groups: list[list[int]] = [[]]
    asked = False
    for clause in clauses:
        asks = bool(speech.grammar.requests.find(clause.of(speech.words)))
        if clause.link != "start" or (asks and (asked or added)):
            groups.append([])
            asked = False
        groups[-1] += clause.places
        asked |= asks
    joined = any(clause.link == "join" for clause in clauses[1:])
    return list(filter(speech.has_content, groups)), "addition" if added else "join" if joined else "start"


def _worth(speech: Speech, clause: Clause, part: Prediction) -> float:
    """The log odds, roughly, that the clause is a request."""
    words = clause.of(speech.words)
    small_talk = log_odds(speech.acts.small_talk(words, part.vector))
    asks = bool(speech.grammar.requests.find(words))
    return (
        log_odds(min(sureness(part), SURE_DESPITE_STORY))
        - SMALL_TALK_WEIGHT * max(small_talk, log_odds(1 - SURE_DESPITE_STORY))
        + ASKING * asks
    )
