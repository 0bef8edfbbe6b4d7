"""Reads a caller's answer to a question: each hypothesis by itself, and then the list by a vote."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import dropwhile, takewhile
from typing import Literal, NamedTuple

from callroute.conversation.context import Context
from callroute.conversation.phrasebook import Phrases, Replies, speller_for
from callroute.conversation.policy_file import Entry
from callroute.conversation.vocabulary import LONGEST_NAME, Kind, Token, Vocabulary
from callroute.language.rules import TextRules
from callroute.messages import Hypothesis
from callroute.scoring.wording import wordings_of

HEARD_HYPOTHESES = 10
# Scores are on any scale, so a gap counts only up to this many natural logs.
WIDEST_GAP = 2.0
# An answer needs this share of the list's weight, and more than this many times the weight of any other.
QUORUM, MAJORITY = 0.3, 2.0
QUORUM_TO_DECLINE = 0.2  # a no that was not said transfers nobody

_POINTERS = ("ordinal", "last", "number")
_NOTHING = Token("filler")


class Stance(NamedTuple):
    """`agree` is a yes to the route asked about, and `pick` a route that was named or numbered.

    A `decline` without routes is a no to something unknown. A `doubt` only ever counts against a transfer.
    """

    kind: Literal["agree", "pick", "both", "decline", "person", "doubt"] | None = None
    routes: tuple[str, ...] = ()


class Reply(NamedTuple):
    stance: Stance = Stance()
    request: bool = False  # it holds other words too, for the model to route
    asks: bool = False  # and they are worded as a request, not as a detail
    adds: bool = False  # or as a further request, with "also"
    opens_with_no: bool = False


_DOUBT = Stance("doubt")


class Listener:
    def __init__(self, replies: Replies, entries: dict[str, Entry], language: str) -> None:
        self._speller = speller_for(language, keep_hesitations=True)
        self._vocabulary = Vocabulary(replies, entries, self._speller)
        self._requests = Phrases(self._speller, [("adds", replies.additions), ("asks", replies.requests)])

    def hear(self, nbest: Sequence[Hypothesis], context: Context, complaint: bool = False) -> Reply:
        """In a `complaint`, an opening "no" is a part of the request."""
        if complaint:
            return Reply(request=True)
        votes: dict[Stance, float] = defaultdict(float)
        first: dict[Stance, Reply] = {}
        for words, weight in _weighed(nbest, self._speller.rules):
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
        tokens = self._vocabulary.tokens(words)
        marks = {match.meaning for match in self._requests.find(words)}
        return self._answer(tokens, context)._replace(
            asks="asks" in marks,
            adds="adds" in marks,
            opens_with_no=bool(tokens) and tokens[0].kind in ("no", "none"),
        )

    def _answer(self, tokens: list[Token], context: Context) -> Reply:
        kinds = [token.kind for token in tokens]
        if "word" not in kinds:
            wanted = list(takewhile(lambda kind: kind != "not", kinds))
            return Reply(Stance("person") if "person" in wanted else self._bare(tokens, context))
        opening = list(takewhile(self._vocabulary.opens, tokens))
        # A name may itself begin with an answer, as "no claims bonus" does.
        if opening and (named := self._named(tokens[len(opening) - 1 :], context)):
            return Reply(Stance("pick", (named,)))
        return self._worded(opening, tokens[len(opening) :], context)

    def _bare(self, tokens: list[Token], context: Context) -> Stance:
        """An answer with no other words in it."""
        said, picked, denied = self._parts(tokens, context)
        negative, asked = said & {"no", "none"}, tuple(_asked(context))
        if "both" in said and len(_offered(context)) > 1 and not (said & {"doubt", "not", "none"} or denied):
            return Stance("both", tuple(_offered(context)))
        if "doubt" in said or len(picked) > 1 or picked & denied or (negative and "yes" in said):
            return _DOUBT
        if picked:
            # "No, the second" corrects the question, but "the second is wrong" does not choose it.
            contradicted = "none" in said or (
                negative and (context.options[0] in picked or tokens[-1].kind not in _POINTERS)
            )
            return _DOUBT if contradicted else Stance("pick", tuple(picked))
        if denied:
            return _declining(*denied)
        if negative:
            return _declining(*(_offered(context) if "none" in said else asked))
        return Stance("agree", asked) if "yes" in said and len(asked) == 1 else Stance()

    def _parts(self, tokens: list[Token], context: Context) -> tuple[set[Kind], set[str], set[str]]:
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
            elif token.kind == "other":
                said.add("no" if len(_asked(context)) == 1 and before.kind != "not" else "doubt")
            elif token.kind == "yes":
                negated = "not" in (before.kind, after.kind)  # "not exactly", "certainly not"
                said.add("no" if negated else "yes")
            else:
                said.add("no" if token.kind == "not" and after is _NOTHING else token.kind)
        return said, picked, denied

    def _worded(self, opening: list[Token], tokens: list[Token], context: Context) -> Reply:
        """The words that follow any opening yes or no."""
        stance = self._bare(opening, context)
        declined = stance.routes if stance.kind == "decline" else ()
        if named := self._named(tokens, context):
            if named not in declined:
                return Reply(Stance("pick", (named,)))
            if len(declined) > 1:
                # A no to several routes, and then one of them. "Not really" or "neither" may deny it.
                plain = opening[-1].kind == "no" and len(opening[-1].words) == 1
                return Reply(Stance("pick", (named,)) if plain and named != _asked(context)[0] else _DOUBT)
        # "The bill first" and "both, the bill first" answer the question of which comes first.
        ordered = context.requested and (tokens[-1].kind, tokens[-1].place) == ("ordinal", 0)
        if ordered and (named := self._named([t for t in tokens[:-1] if t.kind != "both"], context)):
            return Reply(Stance("pick", (named,)))
        if tokens[-1].kind == "no" and (named := self._named(tokens[:-1], context)):
            return Reply(_declining(*declined, named))
        tokens = list(dropwhile(lambda token: token.kind == "yes", tokens))
        if tokens[0].kind == "not":
            return self._denial(tokens[1:], declined, context)
        # After a yes, "no" is mostly a part of the detail, as in "yes, we have no power".
        hedged = any(map(self._vocabulary.hedges, tokens)) or tokens[-1].kind == "no"
        if stance.kind == "agree" and hedged:
            stance = _DOUBT
        if (route := _pointed_at(tokens[0], context)) and not (hedged or declined):
            # "Second" alone also starts requests, which "second one" seldom does.
            repeated = self._named(tokens[1:], context) == route
            if repeated or (len(tokens[0].words) > 1 and not any(map(self._vocabulary.negates, tokens))):
                return Reply(Stance("pick", (route,)), request=not repeated)
        return Reply(stance, request=True)

    def _denial(self, tokens: list[Token], declined: tuple[str, ...], context: Context) -> Reply:
        """What follows an opening "not": perhaps an option, and then what is wanted instead."""
        for end in range(min(len(tokens), LONGEST_NAME), 0, -1):
            pointed = _pointed_at(tokens[0], context) if end == 1 else ""
            if route := pointed or self._named(tokens[:end], context, _asked(context)):
                rest = list(dropwhile(lambda token: token.kind == "yes", tokens[end:]))
                instead = self._named(rest, context)
                if instead not in ("", route) and all(token.kind != "doubt" for token in tokens):
                    return Reply(Stance("pick", (instead,)))
                if pointed or self._vocabulary.fits_only(tokens[:end], route):
                    # After "no, not the first", the other options are still open.
                    others = () if route in declined else declined
                    return Reply(_declining(route, *others), request=bool(rest))
        return Reply(_declining(*declined), request=True)

    def _named(self, tokens: list[Token], context: Context, among: Sequence[str] | None = None) -> str:
        if among is None and context.spoken > 1:
            among = _asked(context)
        return "" if context.lost else self._vocabulary.named(tokens, context.options, among)


def _weighed(nbest: Sequence[Hypothesis], rules: TextRules) -> Iterator[tuple[list[str], float]]:
    """The words of each hypothesis that has any, with a weight from its rank and score."""
    [wording] = wordings_of([list(nbest)], rules)
    lines = zip(wording.lines, wording.hypotheses[:HEARD_HYPOTHESES], strict=False)
    heard = [(line.split(), hypothesis.score) for line, hypothesis in lines]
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


def _pointed_at(token: Token, context: Context) -> str:
    if token.kind == "last":
        # Unless the prompt was ours, nobody knows whether the IVR named two options or three.
        return _offered(context)[-1] if len(_offered(context)) == 2 or context.spoken > 1 else ""
    if token.kind == "ordinal" and context.spoken == 1 and context.declined:
        return ""  # it may mean an earlier question
    among = {"ordinal": context.options, "number": _offered(context)}.get(token.kind, ())
    return among[token.place] if token.place < len(among) else ""


def _conflict(other: Stance, winner: Stance) -> bool:
    if other.kind == "doubt":
        return winner.kind != "decline"
    alike = other.routes == winner.routes and {other.kind, winner.kind} == {"agree", "pick"}
    return other.kind is not None and other != winner and not alike
