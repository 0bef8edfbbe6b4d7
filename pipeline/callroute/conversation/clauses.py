"""Finds a turn's clauses and the phrases that matter in them, from its words alone.

Punctuation is not used: many recognisers write none, and the same words must give the same decision.
"""

from typing import Literal

from msgspec import Struct

from callroute.conversation.phrasebook import Phrases, Replies, Speller
from callroute.language.normalising import MASK

Link = Literal["start", "join", "addition"]

MOST_CLAUSES = 32  # the rest of a longer turn is its last clause

_LONGEST_SUBJECT = 4  # words, as in "my new debit card"


class Clause(Struct, gc=False):
    """The words from `start` up to `end`, and how they are linked to the clause before."""

    start: int
    end: int
    link: Link

    @property
    def places(self) -> range:
        return range(self.start, self.end)

    def of(self, words: list[str]) -> list[str]:
        return words[self.start : self.end]


class Grammar:
    def __init__(self, replies: Replies, speller: Speller) -> None:
        def words_in(*lists: list[str]) -> frozenset[str]:
            return frozenset(word for phrases in lists for text in phrases for word in speller.phrase(text))

        def marks(kind: str, phrases: list[str]) -> Phrases[str]:
            return Phrases(speller, [(kind, phrases)])

        self.speller = speller
        supplied = marks("negation", replies.negations)
        # A policy in another language may give its negative words under these keys alone.
        own = [p for p in (*replies.declining, *replies.denials) if not supplied.find([*speller.phrase(p)])]
        self.negations = Phrases(
            speller, [("refusal", replies.refusals), ("negation", replies.negations), ("unfamiliar", own)]
        )
        self.requests = marks("request", replies.requests)
        self.wanting = words_in(replies.wanting)
        self.links = Phrases(speller, [("addition", replies.additions), ("join", replies.joins)])
        self.people = Phrases(
            speller,
            [("person", [*replies.person, "0"]), ("asking", replies.asking), ("machine", replies.machines)],
        )
        self.pleasantries = Phrases(
            speller,
            [
                ("greeting", replies.greetings + replies.waits),
                ("person", [*replies.person, "0"]),
                ("filler", [*replies.fillers, *replies.yes, MASK]),
            ],
        )
        self._boundaries = Phrases(
            speller,
            [
                ("addition", replies.additions),
                ("join", replies.joins),
                ("start", replies.starts),
                ("subject", replies.subjects),
            ],
        )
        self.fillers = words_in(replies.fillers) | {MASK}
        self._auxiliaries = words_in(replies.auxiliaries)
        self._binders = self._auxiliaries | words_in(replies.binders)
        self.noes = {words[0] for words in map(speller.phrase, replies.no) if len(words) == 1}
        answers = {words[0] for words in map(speller.phrase, replies.yes) if len(words) == 1} | self.noes
        self._empty = self.fillers | self._binders | self._boundaries.words | answers

    def has_content(self, words: list[str]) -> bool:
        """Whether the words could say what a call is about."""
        return not self._empty.issuperset(words)

    def may_join(self, words: list[str]) -> bool:
        """Whether the words may hold several requests."""
        return bool(self.links.find(words)) or len(self.requests.find(words)) > 1

    def clauses(self, words: list[str]) -> list[Clause]:
        clauses = [Clause(0, len(words), "start")]
        for kind, start, end in self._boundaries.find(words):
            if len(clauses) == MOST_CLAUSES:
                break
            last = clauses[-1]
            if kind == "subject" and not self._is_subject(words[end : end + _LONGEST_SUBJECT]):
                continue
            link: Link = "addition" if kind == "addition" else "join" if kind == "join" else "start"
            if start == last.start or (link == "start" and words[start - 1] in self._binders):
                continue
            so_far = words[last.start : start]
            if self.has_content(so_far) or (len(so_far) > 2 and self.negations.find(so_far)):
                last.end = start
                clauses.append(Clause(start, len(words), link))
            elif link == "addition":
                last.link = link
        return clauses

    def _is_subject(self, following: list[str]) -> bool:
        for at, word in enumerate(following):
            if word in self._auxiliaries:
                return at > 0
            if word in self._empty:
                break
        return False
