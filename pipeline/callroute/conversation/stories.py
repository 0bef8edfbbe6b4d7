"""Finds the request inside a story, and each request of a caller who makes several."""

from bisect import bisect_right
from collections import Counter
from itertools import chain, groupby

from callroute.conversation.pooling import log_odds
from callroute.conversation.tagging import FAINT_FURTHER, Clause
from callroute.conversation.turns import ABOUT, LIKELY, Scoring, Speech, mixture, sureness
from callroute.scoring.predictions import Prediction

# The tagger may misjudge a clause, so a story is cut three times, each time keeping clauses that are less
# likely to be a request: these are the steps, in log odds.
NEAR_THE_BEST, LOOSER_CUTS = 0.5, (0.0, 2.0, 4.0)
STORY_WORDS, LONG_STORY_WORDS = 5, 20  # of asides; fewer are left in
SURE_DESPITE_STORY = 0.9
SURE_OF_EACH = 0.8  # of several requests, when neither a word such as "also" nor the tagger says so plainly
SURER_THAN_FURTHER = 4.2  # in log odds: the most by which the model may be surer of one request


def request_in(speech: Speech, wanted: list[Clause]) -> Scoring[Prediction | None]:
    """The prediction for the wanted clauses, without any that are asides."""
    turn = speech.turn
    if not turn.denial and (all(clause.request > LIKELY for clause in wanted) or not speech.is_clear):
        return turn.whole
    worded = [clause for clause in wanted if speech.has_content(clause.places)]
    if not worded:
        return None if turn.denial else turn.whole
    least = min(max(log_odds(clause.request) for clause in worded) - NEAR_THE_BEST, 0)
    cuts = Counter(
        frozenset(chain(*(clause.places for clause in wanted if log_odds(clause.request) >= least - step)))
        for step in LOOSER_CUTS
    )
    dropped = len(speech.words) - min(map(len, cuts))
    fewest = LONG_STORY_WORDS if sureness(turn.whole) > SURE_DESPITE_STORY else STORY_WORDS
    if not turn.denial and dropped < fewest:
        return turn.whole
    shorter = [cut for cut in cuts if len(cut) < len(speech.words)]
    parts = dict(zip(shorter, (yield from speech.score_lists(shorter)), strict=True))
    tried = [parts.get(cut, turn.whole) for cut in cuts]
    # A cut that holds no request leaves the model unsure, and so counts for little.
    request = mixture(
        tried, [n * max(sureness(part), 0.01) ** 2 for n, part in zip(cuts.values(), tried, strict=True)]
    )
    # A denial or a long aside can make the whole turn surer of the wrong route.
    misled = turn.denial or (dropped >= LONG_STORY_WORDS and request.routes[0] != turn.whole.routes[0])
    return request if misled else max(turn.whole, request, key=sureness)


def several_requests(speech: Speech, wanted: list[Clause], request: Prediction) -> Scoring[list[Prediction]]:
    """A prediction for each route that is asked for, or none when there is one."""
    added = [match.start for match in speech.grammar.additions.find(speech.words)]
    further = {clause.start: clause.further for clause in wanted if clause.further > FAINT_FURTHER}
    # The words next to "also" are a request, whatever the tagger made of them.
    beside = {at + step for at in added for step in (-1, 0)}
    kept = [at for c in wanted if c.request > ABOUT or not beside.isdisjoint(c.places) for at in c.places]
    starts = sorted({*added, *further})
    groups = [list(group) for _, group in groupby(kept, lambda at: bisect_right(starts, at))]
    if len(groups := list(filter(speech.has_content, groups))) < 2 or not (added or speech.is_clear):
        return []
    chance = 1.0 if added else max(further.values())
    # Two requests mostly leave the model in two minds about the whole.
    if log_odds(min(sureness(request), 0.999)) - log_odds(chance) > SURER_THAN_FURTHER:
        return []
    least, requests = ABOUT if chance > LIKELY else SURE_OF_EACH, dict[str, Prediction]()
    for part in (yield from speech.score(groups)):
        if sureness(part) >= least and part.routes[0] not in speech.turn.denied:
            requests.setdefault(part.routes[0], part)
    # "The difference between this and that" is one request, for a third route.
    third = sureness(request) > SURE_OF_EACH and request.routes[0] not in requests
    return list(requests.values()) if len(requests) > 1 and not third else []
