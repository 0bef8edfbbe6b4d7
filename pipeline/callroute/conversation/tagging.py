"""Cuts a turn into clauses, and says what each does: makes a request, denies one, or is an aside.

The tagger is a small LSTM that reads words alone, so it serves every method, and needs no punctuation.
`python -m benchmarks.pretraining.tagger` trains it.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from callroute.scoring.encoder import session_of
from callroute.scoring.kernel import Array

NETWORK = Path(__file__).parents[1] / "language" / "phrasebooks" / "tagger.onnx"
# A word's tags are probabilities: of each of four roles, that it opens a clause, that it opens a further
# request, and that it reports danger.
TAGS = 7
ASIDE, REQUEST, DENIAL, PERSON, OPENS, FURTHER, ALARM = range(TAGS)
ENDINGS = 512  # the rows that unknown words share, by their last letters
MOST_CLAUSES = 32  # the rest of a longer turn is its last clause
# Under these probabilities, a denial or a further request is not worth a look.
FAINT_DENIAL, FAINT_FURTHER = 0.1, 0.02
_LIKELY = 0.5
# From one word to the next, these changes in a probability open a clause.
_RISE_OF_DENIAL, _CHANGE_OF_REQUEST = 0.25, 0.75


class Clause(Struct, gc=False):
    """The words from `start` up to `end`, with the probability of each thing that they may do."""

    start: int
    end: int
    request: float
    denial: float
    person: float  # that they ask for one
    further: float  # that it opens a further request

    @property
    def places(self) -> range:
        return range(self.start, self.end)

    def of(self, words: list[str]) -> list[str]:
        return words[self.start : self.end]


class Tagger:
    def __init__(self, network: bytes, language: str) -> None:
        self._session = session_of(network)
        vocabulary = self._session.get_modelmeta().custom_metadata_map.get(language, "{}")
        self._rows = msgspec.json.decode(vocabulary, type=dict[str, int])

    def tags(self, turns: Sequence[list[str]]) -> list[Array]:
        """(words, tags) for each turn. In a language that was not learned, a turn is one request."""
        if not self._rows:
            return [np.tile(np.eye(TAGS)[REQUEST], (len(words), 1)) for words in turns]
        by_length, row_of = defaultdict(list), self._rows.get
        tags: dict[int, Array] = {}
        for at, words in enumerate(turns):
            by_length[len(words)].append(at)
        # Turns of one length need no padding, and each gets the tags that it would get alone.
        for alike in by_length.values():
            rows = np.array([[row_of(word) or ending_row(word) for word in turns[at]] for at in alike])
            tags.update(zip(alike, self._session.run(None, {"rows": rows})[0], strict=True))
        return [tags[at] for at in range(len(turns))]


@cache
def tagger_for(language: str) -> Tagger:
    return Tagger(NETWORK.read_bytes(), language.partition("-")[0])


def ending_row(word: str) -> int:
    return zlib.crc32(word[-3:].encode()) % ENDINGS


def is_plain(tags: Array) -> bool:
    """Whether the turn is just one request, as most are."""
    asides, _, denials, people, _, furthers, _ = tags.max(axis=0).tolist()
    return max(asides, people) < _LIKELY and denials < FAINT_DENIAL and furthers < FAINT_FURTHER


def clauses_of(tags: Array) -> list[Clause]:
    """A clause also ends where the role changes."""
    rows = tags.tolist()
    starts = [0, *(at for at in range(1, len(rows)) if _opens_clause(rows[at - 1], rows[at]))][:MOST_CLAUSES]
    return [_clause(rows, start, end) for start, end in pairwise([*starts, len(rows)])]


def _opens_clause(before: list[float], word: list[float]) -> bool:
    less, more = sorted((before[DENIAL], word[DENIAL]))
    if less < FAINT_DENIAL and more - less > _RISE_OF_DENIAL:
        return True
    if abs(word[REQUEST] - before[REQUEST]) > _CHANGE_OF_REQUEST:
        return True
    # A denial stays whole, since "a loan, no thanks" has its subject in one part and its "no" in the other.
    return less < _LIKELY < max(word[OPENS], 2 * word[FURTHER])


def _clause(tags: list[list[float]], start: int, end: int) -> Clause:
    _, *roles, _, furthers, _ = zip(*tags[start:end], strict=True)
    request, denial, person = (sum(role) / (end - start) for role in roles)
    return Clause(start, end, request, denial, person, max(furthers[:3]))
