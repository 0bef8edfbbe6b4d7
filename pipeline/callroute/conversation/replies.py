"""Reads a caller's answer to a question: each hypothesis by itself, and then the list by a vote."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, pairwise, takewhile
from typing import Literal, NamedTuple

from callroute import limits
from callroute.conversation.context import Context
from callroute.conversation.phrasebook import Phrases, Replies, marks_of, words_of
from callroute.conversation.policy_file import Entry
from callroute.messages import Hypothesis
from callroute.scoring.wording import affordable
from callroute.text import MASK

HEARD_HYPOTHESES = 10
LONGEST_NAME = 20  # words
# Scores are on any scale, so a gap counts only up to this many natural logs.
WIDEST_GAP = 2.0
# An answer needs this share of the list's weight, and more than this many times the weight of any other.
QUORUM, MAJORITY = 0.3, 2.0
QUORUM_TO_DECLINE = 0.2  # a no that was not said transfers nobody

Kind = Literal[
    "yes", "no", "none", "not", "doubt", "ordinal", "last", "number", "person", "asking", "filler", "word"
]  # fmt: skip

_ANSWERS = ("yes", "no", "none")
_POINTERS = ("ordinal", "last", "number")


class Stance(NamedTuple):
    """`agree` is a yes to the route asked about, and `pick` a route that was named or numbered.

    A `decline` without routes is a no to something unknown. A `doubt` only ever counts against a transfer.
    """

    kind: Literal["agree", "pick", "decline", "person", "doubt"] | None = None
    routes: tuple[str, ...] = ()


class Reply(NamedTuple):
    stance: Stance = Stance()
    request: bool = False  # it holds other words too, for the model to route


class _Token(NamedTuple):
    kind: Kind
    words: tuple[str, ...] = ()
    place: int = 0


_NOTHING = _Token("filler")


class Listener:
    def __init__(self, replies: Replies, entries: dict[str, Entry]) -> None:
        self._phrases = Phrases(_meanings(replies))
        self._only_alone = {tuple(words_of(phrase)) for phrase in replies.only_alone}
        self.person_words = frozenset(word for phrase in [*replies.person, "0"] for word in words_of(phrase))
        self.person_marks = marks_of([*replies.person, "0"])
        self._fillers = {MASK} | {" ".join(words_of(phrase)) for phrase in replies.fillers}
        self._asking_marks = marks_of(replies.asking)
        self._entries = entries
        self._names = {
            route: [self._wording(self._tokens(words_of(name))) for name in (entry.say, entry.name)]
            for route, entry in entries.items()
        }

    def may_want_person(self, words: list[str]) -> bool:
        """A quick look, which spares most requests a reading."""
        return not self._asking_marks.isdisjoint(words) or self._phrases.words.issuperset(words)

    def hear(self, nbest: Sequence[Hypothesis], context: Context) -> Reply:
        votes: dict[Stance, float] = defaultdict(float)
        first: dict[Stance, Reply] = {}
        for words, weight in _weighed(nbest):
            reply = self.read(words, context)
            votes[reply.stance] += weight
            first.setdefault(reply.stance, reply)
        if not votes:
            return Reply()
        winner = max(votes, key=lambda stance: votes[stance] * (stance.kind not in (None, "doubt")))
        rival = max((votes[other] for other in votes if _conflict(other, winner)), default=0)
        quorum = QUORUM_TO_DECLINE if winner.kind == "decline" else QUORUM
        clear = votes[winner] >= quorum * sum(votes.values()) and votes[winner] > MAJORITY * rival
        if clear and winner.kind != "doubt":
            return first[winner]
        return Reply(request=next(iter(first.values())).request)

    def read(self, words: list[str], context: Context) -> Reply:
        """One hypothesis."""
        tokens = self._tokens(words)
        kinds = [token.kind for token in tokens]
        worded = "word" in kinds
        person = ("asking", "person") in pairwise(kinds) if worded else "person" in kinds
        if person and "not" not in kinds:
            return Reply(Stance("person"), worded)
        if not worded:
            return Reply(self._bare(tokens, context))
        opening = list(takewhile(lambda t: t.kind in _ANSWERS and t.words not in self._only_alone, tokens))
        stance = self._bare(opening, context)
        if stance.kind == "agree" and not {"doubt", "no"}.isdisjoint(kinds):
            return Reply(Stance("doubt"), request=True)
        return self._worded(tokens[len(opening) :], stance, context)

    def _bare(self, tokens: list[_Token], context: Context) -> Stance:
        """An answer with no other words in it."""
        said, picked, denied = self._parts(tokens, context)
        negative, asked = said & {"no", "none"}, tuple(_asked(context))
        if "doubt" in said or len(picked) > 1 or picked & denied or (negative and "yes" in said):
            return Stance("doubt")
        if picked:
            contradicted = "none" in said or (negative and context.options[0] in picked)
            return Stance("doubt") if contradicted else Stance("pick", tuple(picked))
        if denied:
            return _declining(*denied)
        if negative:
            return _declining(*(_offered(context) if "none" in said else asked))
        return Stance("agree", asked) if "yes" in said and len(asked) == 1 else Stance()

    def _parts(self, tokens: list[_Token], context: Context) -> tuple[set[Kind], set[str], set[str]]:
        """The kinds of thing that a bare answer says, the options that it picks, and those that it denies."""
        said: set[Kind] = set()
        picked: set[str] = set()
        denied: set[str] = set()
        padded = [_NOTHING, *tokens, _NOTHING]
        for before, token, after in zip(padded, tokens, padded[2:], strict=False):
            if route := _pointed_at(token, context):
                (denied if before.kind == "not" else picked).add(route)
            elif token.kind in _POINTERS:
                # The key after the last option is "none of them", which makes 1 yes and 2 no.
                next_key = token.kind == "number" and token.place == len(_offered(context))
                said.add("none" if next_key else "doubt")
            elif token.kind == "yes":
                negated = "not" in (before.kind, after.kind)  # "not exactly", "certainly not"
                said.add("no" if negated else "yes")
            else:
                said.add("no" if token.kind == "not" and after is _NOTHING else token.kind)
        return said, picked, denied

    def _worded(self, tokens: list[_Token], opening: Stance, context: Context) -> Reply:
        """The words that follow any opening yes or no."""
        declined = opening.routes if opening.kind == "decline" else ()
        if (named := self._named(tokens, context)) and named not in declined:
            return Reply(Stance("pick", (named,)))
        if tokens[-1].kind == "no" and (named := self._named(tokens[:-1], context)):
            return Reply(_declining(*declined, named))
        tokens = list(dropwhile(lambda token: token.kind == "yes", tokens))
        if tokens[0].kind == "not":
            return self._denial(tokens, declined, context)
        for at, token in enumerate(tokens):
            if token.kind == "not" and self._named(tokens[at + 1 :], context):
                return Reply(_declining(*declined), request=True)
        return Reply(opening, request=True)

    def _denial(self, tokens: list[_Token], declined: tuple[str, ...], context: Context) -> Reply:
        """Words that start with "not", which may go on to an option and then to what is wanted instead."""
        for end in range(min(len(tokens), LONGEST_NAME), 1, -1):
            route = _pointed_at(tokens[1], context) if end == 2 else ""
            route = route or self._named(tokens[1:end], context)
            if route and not any(tokens[0].words[0] in name for name in self._names[route]):
                if (instead := self._named(tokens[end:], context)) and instead != route:
                    return Reply(Stance("pick", (instead,)))
                return Reply(_declining(*declined, route), request=end < len(tokens))
        return Reply(_declining(*declined), request=True)

    def _named(self, tokens: list[_Token], context: Context) -> str:
        """The route whose whole name this is, or the only option that it can be short for."""
        if context.lost or len(tokens) > LONGEST_NAME or not (said := self._wording(tokens)):
            return ""
        if whole := [route for route, names in self._names.items() if said in names]:
            return self._only([route for route in whole if route in context.options] or whole)
        among = _asked(context) if context.spoken > 1 else self._names
        route = self._only([route for route in among if any(said <= name for name in self._names[route])])
        return route if route in context.options else ""

    def _only(self, routes: list[str]) -> str:
        return routes[0] if len({self._entries[route].destination for route in routes}) == 1 else ""

    def _tokens(self, words: list[str]) -> list[_Token]:
        tokens, start = [], 0
        while start < len(words):
            meaning, end = self._phrases.at(words, start)
            kind, place = meaning or ("word", 0)
            if kind != "filler":
                tokens.append(_Token(kind, tuple(words[start:end]), place))
            start = end
        return tokens

    def _wording(self, tokens: list[_Token]) -> frozenset[str]:
        return frozenset(word for token in tokens for word in token.words) - self._fillers


def _meanings(replies: Replies) -> Iterator[tuple[str, tuple[Kind, int]]]:
    lists: dict[Kind, list[str]] = {
        "yes": replies.yes, "no": replies.no, "none": replies.none, "not": replies.negations,
        "doubt": replies.doubts, "last": replies.last, "person": [*replies.person, "0"],
        "asking": replies.asking,
    }  # fmt: skip
    for kind, phrases in lists.items():
        yield from ((phrase, (kind, 0)) for phrase in phrases)
    for place, phrases in enumerate(replies.ordinals):
        yield from ((phrase, ("ordinal", place)) for phrase in phrases)
    for place, phrases in enumerate(replies.numbers):
        yield from ((phrase, ("number", place)) for phrase in phrases)
    yield from ((str(place + 1), ("number", place)) for place in range(9))
    yield from ((phrase, ("filler", 0)) for phrase in [*replies.fillers, MASK])


def _weighed(nbest: Sequence[Hypothesis]) -> Iterator[tuple[list[str], float]]:
    """The words of each hypothesis that has any, with a weight from its rank and score."""
    best_few = affordable(list(nbest[:HEARD_HYPOTHESES]))
    heard = [(words, h.score) for h in best_few if (words := words_of(h.text)[: limits.WORDS])]
    for rank, (words, score) in enumerate(heard, 1):
        best = heard[0][1]
        gap = 0.0 if score is None or best is None or not math.isfinite(best - score) else best - score
        yield words, math.exp(-min(max(gap, 0), WIDEST_GAP)) / rank


def _declining(*routes: str) -> Stance:
    return Stance("decline", tuple(sorted(set(routes))))


def _offered(context: Context) -> Sequence[str]:
    return context.options[: context.spoken or None]


def _asked(context: Context) -> Sequence[str]:
    """What a yes or a no is about. An IVR that words its own question asks about the best route."""
    return context.options[: context.spoken or 1]


def _pointed_at(token: _Token, context: Context) -> str:
    if token.kind == "last":
        # Unless the prompt was ours, nobody knows whether the IVR named two options or three.
        return _offered(context)[-1] if len(_offered(context)) == 2 or context.spoken > 1 else ""
    among = {"ordinal": context.options, "number": _offered(context)}.get(token.kind, ())
    return among[token.place] if token.place < len(among) else ""


def _conflict(other: Stance, winner: Stance) -> bool:
    if other.kind == "doubt":
        return winner.kind != "decline"
    alike = other.routes == winner.routes and {other.kind, winner.kind} == {"agree", "pick"}
    return other.kind is not None and other != winner and not alike
