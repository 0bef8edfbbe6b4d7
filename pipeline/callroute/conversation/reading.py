"""Reads what a turn does, before it is routed: for first and later turns alike.

The tagger shows that most turns are one plain request, and these are passed on as the model scored them. The
others are cut into clauses, and the model scores the parts.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, pairwise

import numpy as np

from callroute.conversation import denials, stories
from callroute.conversation.grammar import Grammar
from callroute.conversation.phrasebook import Match, Replies, speller_for
from callroute.conversation.policy_file import Entry, spoken_name
from callroute.conversation.pooling import log_odds
from callroute.conversation.tagging import ALARM, ASIDE, DENIAL, PERSON, Clause, is_plain, tagger_for
from callroute.conversation.turns import ABOUT, LIKELY, ScoredClause, Scoring, Speech, Turn, agreed, sureness
from callroute.messages import Hypothesis, Utterance
from callroute.model import Model
from callroute.scoring.encoder import Acts
from callroute.scoring.predictions import Prediction

FAINT_PERSON = 0.02  # under this probability, a request for a person is not worth a look
PERSON_REACH = 5  # words from "speak to" to "someone"
PLAIN_PERSON = 0.5  # what such a pair of phrases counts for, at the least
# The log odds that a request for a person needs. It needs more the surer the model is of a route.
PERSON_ODDS, SURENESS_WEIGHT = -1.6, 0.6
SURE_REQUEST = 0.8
GREETING_WORDS = 14
COURTESY_WORDS = 4  # around a route's name
PROBES = 12  # the examples that find a model's own route for a person, or for a greeting


class Reader:
    def __init__(self, model: Model, replies: Replies, entries: dict[str, Entry]) -> None:
        self._model, self._language = model, model.text_rules.language
        self._speller = speller = speller_for(self._language)
        self._replies, self._grammar = replies, Grammar(replies, speller)
        self._tagger = tagger_for(self._language)
        self._spelt_alike = model.text_rules == speller.rules
        self._seeks_urgent = any(entry.urgent for entry in entries.values())
        self._has_desks = any(entry.staffed for entry in entries.values())
        self._courtesies = frozenset(chain(*map(speller.phrase, replies.courtesies)))
        self._names: dict[tuple[str, ...], str | None] = {}
        for route, entry in entries.items():
            for key in (
                self._name_key(speller.phrase(name)) for name in (entry.say, spoken_name(entry.name))
            ):
                first = self._names.setdefault(key, route)
                if not key or (first and entries[first].destination != entry.destination):
                    self._names[key] = None
        self._longest_name = max(map(len, self._names), default=0) + COURTESY_WORDS

    @cached_property
    def person_route(self) -> str | None:
        """The model's route for callers who ask for a person, if it has one."""
        replies = self._replies
        asked = map(" ".join, zip(replies.asking, replies.person[: PROBES // 2], strict=False))
        return self._route_for([*asked, *replies.person], "person")

    @cached_property
    def _greeting_route(self) -> str | None:
        return self._route_for(self._replies.greetings, "greeting")

    def warm(self) -> None:
        _ = self.person_route, self._greeting_route

    def read(self, utterances: Sequence[Utterance], wholes: Sequence[Prediction | None]) -> list[Turn | None]:
        """What each utterance does, given the model's prediction for the whole of it."""
        turns = [Turn(whole, whole) if whole else None for whole in wholes]
        heard = [(utterance, turn) for utterance, turn in zip(utterances, turns, strict=True) if turn]
        lines, waiting = [self._words(turn.whole) for _, turn in heard], []
        self._heed_rivals([turn for _, turn in heard], lines)
        tagged = self._tagger.tags(lines)
        for (utterance, turn), words, tags in zip(heard, lines, tagged, strict=True):
            reading = self._read(Speech(utterance, turn, words, tags, self._acts(turn.whole), self._grammar))
            if parts := next(reading, None):
                waiting.append((reading, parts))
        while waiting:
            # A part always has a word, and so a prediction.
            scored = filter(None, self._model.score([part for _, parts in waiting for part in parts]))
            asked, waiting = waiting, []
            for reading, parts in asked:
                with suppress(StopIteration):
                    waiting.append((reading, reading.send([next(scored) for _ in parts])))
        return turns

    def _acts(self, prediction: Prediction) -> Acts | None:
        encoder, vector = self._model.encoder, prediction.vector
        return None if encoder is None or vector is None else encoder.acts(vector)

    def _words(self, whole: Prediction, rank: int = 0) -> list[str]:
        """A hypothesis's, in the phrasebook's spelling. An older model, or one with accents, has its own."""
        words = whole.wording.lines[rank].split()
        if self._spelt_alike:
            return words
        return self._speller.respell(words if rank else whole.words) or words

    def _heed_rivals(self, turns: list[Turn], lines: list[list[str]]) -> None:
        """The recogniser's best guess may have lost the "not" that its next guess holds."""
        negations, doubted, rivals = self._grammar.negations, [], []
        for turn, words in zip(turns, lines, strict=True):
            if turn.whole.wording.lines[1:] and sureness(turn.whole) >= LIKELY:
                rival = self._words(turn.whole, 1)
                if negations.find(rival) and not negations.find(words):
                    doubted.append(turn)
                    rivals.append(rival)
        for turn, tags in zip(doubted, self._tagger.tags(rivals), strict=True):
            if tags[:, DENIAL].max() > denials.SURE_DENIAL:
                turn.suspected = turn.whole.routes[:1]

    def _read(self, speech: Speech) -> Scoring[None]:
        turn, words, grammar = speech.turn, speech.words, self._grammar
        if self._is_bare(speech):
            return
        negations = grammar.negations.find(words)
        turn.person = self._asks_for_person(speech, negations)
        asking = _asking_places(speech) if turn.person else set()
        if speech.utterance.context and negations and self._opens_with_no(words, negations[0]):
            turn.complaint = yield from denials.opens_with_complaint(speech)
        wanted = None
        if not is_plain(speech.tags) or denials.may_deny(speech, negations) or grammar.additions.find(words):
            wanted = yield from denials.without_denials(speech, negations)
            turn.request = yield from stories.request_in(speech, wanted)
            yield from _settle_requests(speech, wanted)
        if asking and self._has_desks and not turn.denial:
            yield from _leave_out(speech, asking)
        if self._seeks_urgent:
            yield from self._score_clauses(speech, speech.clauses if wanted is None else wanted, asking)

    def _score_clauses(self, speech: Speech, clauses: list[Clause], asking: set[int]) -> Scoring[None]:
        """An emergency may lie in any clause."""
        parts = [([at for at in clause.places if at not in asking], clause.request) for clause in clauses]
        if speech.turn.person and len(parts) > 1:
            parts.append(([at for places, _ in parts for at in places], 1.0))  # in place of the whole turn
        if parts := [(places, request) for places, request in parts if speech.has_content(places)]:
            is_whole = len(parts[0][0]) == len(speech.words)
            scored = [speech.turn.whole] if is_whole else (yield from speech.score([p for p, _ in parts]))
            for (places, request), part in zip(parts, scored, strict=True):
                acts = self._acts(part)
                alarm = agreed(speech.tags[places, ALARM].mean(), acts and acts.alarm)
                speech.turn.clauses = [*speech.turn.clauses, ScoredClause(part, alarm, request)]

    def _is_bare(self, speech: Speech) -> bool:
        """Whether the turn is just a route's name, a greeting or a word for a person."""
        turn, words = speech.turn, speech.words
        said = self._grammar.pleasantries.cover(words)
        turn.named = self._named(words)
        if turn.named or "person" in said:
            turn.person = not turn.named
            return True
        greets = "greeting" in said
        if not said and len(words) <= GREETING_WORDS and sureness(turn.whole) < LIKELY:
            greets = agreed(speech.tags[:, ASIDE].min(), speech.acts and speech.acts.greeting) > LIKELY
        turn.greeting = greets and turn.whole.routes[0] != self._greeting_route
        return turn.greeting

    def _asks_for_person(self, speech: Speech, negations: list[Match[str]]) -> bool:
        words, whole, acts = speech.words, speech.turn.whole, speech.acts
        mentions = self._grammar.people.find(words)
        if mentions and not (mentions := denials.unrefused(speech, mentions, negations)):
            return False
        # A handoff cannot be taken back, so with no word for it the turn must be clear, and no sure request.
        if not mentions and not (
            sureness(whole) < SURE_REQUEST and self._grammar.has_content(words) and speech.is_clear
        ):
            return False
        tagged = speech.tags[:, PERSON].max()
        if tagged > FAINT_PERSON:
            tagged = max(clause.person for clause in speech.clauses)
        # The tagger knows neither a policy's own words nor every language.
        plain = any(
            (first.meaning, second.meaning) == ("asking", "person")
            and second.start - first.end < PERSON_REACH
            for first, second in pairwise(mentions)
        )
        chance = agreed(max(tagged, PLAIN_PERSON * plain), acts and acts.person)
        if chance < FAINT_PERSON:
            return False
        sure = min(max(sureness(whole), ABOUT), SURE_REQUEST)
        if sure > LIKELY and self._names_a_person(whole.routes[0], words):
            return False
        return log_odds(chance) > PERSON_ODDS + SURENESS_WEIGHT * log_odds(sure)

    def _opens_with_no(self, words: list[str], negation: Match[str]) -> bool:
        """One that may be no answer. In "no, mortgage", a route's name shows that it is one."""
        return negation.end == 1 and words[0] in self._grammar.noes and not self._named(words[1:])

    def _named(self, words: list[str]) -> str | None:
        """The route whose name, in any form, is all that the words say."""
        return self._names.get(self._name_key(words)) if len(words) <= self._longest_name else None

    def _names_a_person(self, route: str, words: list[str]) -> bool:
        """Whether the words hold the route's name, and it is like "front desk" or "speak to a nurse"."""
        name = [*self._speller.phrase(spoken_name(route))]
        return bool(self._grammar.people.find(name)) and {*self._name_key(name)} <= {*self._name_key(words)}

    def _name_key(self, words: Iterable[str]) -> tuple[str, ...]:
        return tuple([self._speller.stem(word) for word in words if word not in self._courtesies])

    def _route_for(self, examples: list[str], kind: str) -> str | None:
        """The route that takes the examples. One whose name says so needs to take only some of them."""
        shares = self._shares(examples[:PROBES])
        # A small model may send all strange words to one route, which is then no route for these.
        shares.subtract(self._shares(self._replies.doubts[:PROBES]))
        [(route, share)] = shares.most_common(1)
        name = self._grammar.pleasantries.find([*self._speller.phrase(spoken_name(route))])
        return route if share > (ABOUT if any(m.meaning == kind for m in name) else LIKELY) else None

    def _shares(self, texts: list[str]) -> Counter[str]:
        shares: Counter[str] = Counter()
        for probe in filter(None, self._model.score([Utterance("probe", [Hypothesis(t)]) for t in texts])):
            shares.update({probe.routes[0]: sureness(probe) / len(texts)})
        return shares


def _asking_places(speech: Speech) -> set[int]:
    mentions = speech.grammar.people.find(speech.words)
    tagged = np.flatnonzero(speech.tags[:, PERSON] > LIKELY).tolist()
    return {*tagged, *(at for mention in mentions for at in range(mention.start, mention.end))}


def _leave_out(speech: Speech, asking: set[int]) -> Scoring[None]:
    """The desk in "let me speak to someone about my bill" is surer without the asking."""
    places = set(range(len(speech.words))) - asking
    if speech.has_content(places):
        speech.turn.request = max(speech.turn.whole, *(yield from speech.score_lists([places])), key=sureness)


def _settle_requests(speech: Speech, wanted: list[Clause]) -> Scoring[None]:
    turn = speech.turn
    if not turn.request:
        return
    route, asks = turn.request.routes[0], any(clause.request > SURE_REQUEST for clause in wanted)
    if route in turn.denied and asks and sureness(turn.request) > SURE_REQUEST:
        # "I don't want to cancel my visit, I want to move my visit" may be one route's business.
        turn.denied = [other for other in turn.denied if other != route]
        turn.suspected = [*turn.suspected, route]
    elif route in turn.denied:
        turn.suspected = turn.request.routes  # what the denied route leaves is too little to transfer on
    turn.requests = yield from stories.several_requests(speech, wanted, turn.request)
