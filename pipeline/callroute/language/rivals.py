"""Compares the hypotheses of a list, since what one of them hides another may give away.

Lines are the keys of the list's distinct hypotheses, best first.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from callroute.language.digits import is_number, pauses
from callroute.language.lexicon import in_any_language, is_ordinary, lexicons
from callroute.language.normalising import MASK
from callroute.language.numbers import all_numbers
from callroute.language.screening import Clue
from callroute.language.word_kinds import is_rare, is_read_out, runs_of

FEWEST_TO_POOL = 3  # different digits and letters in a list, which a reader might piece together
FURTHEST = 6  # words that a misheard part of a secret may lie from the rest
_EVERYDAY_DIGITS = ("one", "1", "oh")
_REACH = 3  # slots: one word, and the gaps on both sides of it


class Place(NamedTuple):
    line: int
    word: int


class Alignment:
    """Each word's slot. Word `i` of the first line that has words is slot `2i + 1`, after the gap `2i`."""

    def __init__(self, lines: list[list[str]]) -> None:
        self._top = top = next(filter(None, lines))
        self._slots = [_slots(line, top) for line in lines]

    def masked(self, lines: list[list[str]], secrets: Iterable[Place]) -> list[list[str]]:
        """Masks each secret word, and the words at the same place in the other lines."""
        secret: set[int] = set()
        for line, word in secrets:
            # A word that this line lacks, right beside the secret, may be a misheard part of it.
            slots = self._slots[line]
            slot = slots[word]
            first = slots[word - 1] + 1 if word else 0
            last = slots[word + 1] - 1 if word + 1 < len(slots) else slot + _REACH
            secret.update([slot], range(max(first, slot - _REACH), min(last, slot + _REACH) + 1))
        return [
            [MASK if slot in secret else key for key, slot in zip(line, slots, strict=True)]
            for line, slots in zip(lines, self._slots, strict=True)
        ]

    def remains(self, lines: list[list[str]]) -> Iterator[Place]:
        """What a masked list may still show: any digit or letter, and what is disputed beside a secret."""
        topics, sound_alikes = in_any_language("topics").words, in_any_language("sound_alikes").words
        # A rival's stray letter must not cost the request its "gas".
        kept = {2 * at + 1 for at, word in enumerate(self._top) if word in topics}
        disputed = self._disputed(lines)
        for number, (line, slots) in enumerate(zip(lines, self._slots, strict=True)):
            for at, (word, slot) in enumerate(zip(line, slots, strict=True)):
                if word != MASK and slot not in kept:
                    is_digit = word in sound_alikes and any(map(is_read_out, line[max(at - 1, 0) : at + 2]))
                    if is_digit or is_read_out(word) or (slot in disputed and not is_ordinary(word)):
                        yield Place(number, at)

    def _disputed(self, lines: list[list[str]]) -> set[int]:
        """The slots from each secret to the first word of a request that the lines agree on."""
        top = next(filter(None, lines))
        votes = Counter(chain.from_iterable(map(zip, self._slots, lines)))
        agreed = [votes[2 * at + 1, word] == sum(map(bool, lines)) for at, word in enumerate(top)]
        slots: set[int] = set()
        for start in (at for at, word in enumerate(top) if word == MASK and not _is_sum(top, at)):
            for step in (-1, 1):
                for at in range(start + step, start + step * FURTHEST, step):
                    slots.add(2 * at + 1 - step)
                    if not 0 <= at < len(top) or top[at] == MASK or _is_request(top[at], agreed[at]):
                        break
                    slots.update(() if agreed[at] else [2 * at + 1])
        return slots


def piece_clues() -> list[Clue]:
    return [(is_piece, ..., is_piece), (_two_figures(),)]


def poolable(lines: list[list[str]]) -> Iterator[Place]:
    """Digits and letters that are too few to be a secret, unless the rest of it was misheard."""
    if _count(filter(is_piece, set().union(*lines))) > 1:
        found = [list(_pieces_in(line)) if any(map(is_piece, line)) else [] for line in lines]
        pieces = [{line[at] for at in places} for line, places in zip(lines, found, strict=True)]
        if max(map(_count, pieces)) > 1 or len(set().union(*pieces)) >= FEWEST_TO_POOL:
            yield from (Place(number, at) for number, places in enumerate(found) for at in places)


@lru_cache(maxsize=50_000)
def is_piece(word: str) -> bool:
    """A digit or a letter that is no other word besides, as "hotel" and the Chinese 一 are."""
    return word.isascii() and is_read_out(word) and (is_number(word) or _is_letter(word))


def _pieces_in(words: list[str]) -> Iterator[int]:
    """Leaves out a lone letter or "one", a sum of money, and a well-known word such as "p d f"."""
    rest = list(words)
    for run in runs_of(words, _is_letter):
        spelt = "".join(words[run.start : run.stop])
        # An "a" or an "I" may come before the word.
        if len(run) > 1 and not (is_rare(spelt) and is_rare(spelt[is_ordinary(spelt[0]) :])):
            rest[run.start : run.stop] = [MASK] * len(run)
    for run in runs_of(rest, is_piece):
        is_lone = len(run) == 1 and (_is_letter(words[run.start]) or words[run.start] in _EVERYDAY_DIGITS)
        yield from () if is_lone or _is_sum(words, run.start) else run


def _count(pieces: Iterable[str]) -> int:
    return sum(1 + (piece in _two_figures()) for piece in pieces)


@cache
def _two_figures() -> frozenset[str]:
    """Words such as "25" and "veinticinco", which must fare as "twenty five" does."""
    values = {value for value in range(21, 100) if value % 10}
    spoken = (number for language in lexicons() for number in all_numbers()[language].small.items())
    return frozenset(
        [*map(str, values), *(keys[0] for keys, value in spoken if value in values and not keys[1:])]
    )


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isalpha()


def _is_sum(words: list[str], at: int) -> bool:
    """Whether a currency follows the number that this word is in."""
    after = (word for word in words[at : at + FURTHEST] if not is_read_out(word) and word not in pauses())
    return next(after, "") in in_any_language("currencies").words


def _is_request(word: str, agreed: bool) -> bool:
    return word in in_any_language("topics").words or (agreed and word not in pauses())


def _slots(line: list[str], top: list[str]) -> list[int]:
    slots: list[int] = []
    for tag, start, end, top_start, top_end in Levenshtein.opcodes(line, top).as_list():
        if tag == "delete":
            slots += [2 * top_start] * (end - start)
        elif tag != "insert":
            slots += range(2 * top_start + 1, 2 * top_end, 2)
    return slots
