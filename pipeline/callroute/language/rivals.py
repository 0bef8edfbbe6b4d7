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
from callroute.language.word_kinds import is_rare, is_read_out, ordinals, runs_of

FEWEST_PIECES = 2  # different digits and letters, which a reader might piece together
_FEWEST_SCATTERED = 3  # the same, when each is in a different line of a list that was heard well
FURTHEST = 6  # words that a misheard part of a secret may lie from the rest
_GARBLED_WORDS = 2.5  # different words in a list for each word of its best line
_SHORTEST_GARBLED = 4  # words. A short reply, such as "yes", has many rivals too
_EVERYDAY_DIGITS = ("one", "1", "oh", "first", "second")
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
        sound_alikes = in_any_language("sound_alikes").words
        # A rival's stray letter must not cost the request its "gas".
        kept = {2 * at + 1 for at, word in enumerate(self._top) if _is_topic(word)}
        disputed = self._disputed(lines)
        for number, (line, slots) in enumerate(zip(lines, self._slots, strict=True)):
            for at, (word, slot) in enumerate(zip(line, slots, strict=True)):
                if word != MASK and slot not in kept:
                    is_digit = word in sound_alikes and _is_near_symbol(line, at)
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


def poolable(lines: list[list[str]]) -> Iterator[Place]:
    """Digits and letters that are too few to be a secret, unless the rest of it was misheard."""
    heard = set().union(*lines)
    if _count(filter(is_piece, heard)) >= FEWEST_PIECES:
        # In a garbled list, even a lone letter may be all that is left of a secret.
        is_garbled = _is_garbled(next(filter(None, lines)), heard)
        search = _every_piece if is_garbled else _pieces_in
        found = [list(search(line)) if any(map(is_piece, line)) else [] for line in lines]
        pieces = [{line[at] for at in places} for line, places in zip(lines, found, strict=True)]
        enough = FEWEST_PIECES if is_garbled else _FEWEST_SCATTERED
        if max(map(_count, pieces)) >= FEWEST_PIECES or len(set().union(*pieces)) >= enough:
            yield from (Place(number, at) for number, places in enumerate(found) for at in places)


@lru_cache(maxsize=50_000)
def is_piece(word: str) -> bool:
    """A digit, an ordinal or a letter that is no other word besides, as "hotel" and the Chinese 一 are."""
    return (
        word.isascii() and is_read_out(word) and (is_number(word) or _is_letter(word) or word in ordinals())
    )


def figures_in(piece: str) -> int:
    return 1 + (piece in _two_figures())


def _is_garbled(top: list[str], heard: set[str]) -> bool:
    """Whether the lines agree on little, and the best of them names nothing that a request is about."""
    is_disputed = len(top) >= _SHORTEST_GARBLED and len(heard) >= _GARBLED_WORDS * len(top)
    return is_disputed and not any(map(_is_topic, top))


def _every_piece(words: list[str]) -> Iterator[int]:
    return (at for at, word in enumerate(words) if is_piece(word) and not _is_sum(words, at))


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
    return sum(map(figures_in, pieces))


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


def _is_near_symbol(words: list[str], at: int) -> bool:
    nearby = range(max(at - FURTHEST, 0), min(at + FURTHEST, len(words)))
    return any(is_read_out(words[place]) and not _is_sum(words, place) for place in nearby)


def _is_sum(words: list[str], at: int) -> bool:
    """Whether a currency follows the number that this word is in."""
    after = (word for word in words[at : at + FURTHEST] if not is_read_out(word) and word not in pauses())
    return next(after, "") in in_any_language("currencies").words


def _is_topic(word: str) -> bool:
    """The "let" of "let me see" is none."""
    return word in in_any_language("topics").words and word not in pauses()


def _is_request(word: str, agreed: bool) -> bool:
    return _is_topic(word) or (agreed and word not in pauses())


def _slots(line: list[str], top: list[str]) -> list[int]:
    slots: list[int] = []
    for tag, start, end, top_start, top_end in Levenshtein.opcodes(line, top).as_list():
        if tag == "delete":
            slots += [2 * top_start] * (end - start)
        elif tag != "insert":
            slots += range(2 * top_start + 1, 2 * top_end, 2)
    return slots
