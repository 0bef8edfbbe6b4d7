"""Where a secret's value begins and ends.

A value ends at the first word that a request would go on with, so that "my password is not working" keeps all
its words, and "I live at Mill Lane and I smell gas" keeps its last four.
"""

from collections.abc import Iterator
from functools import cache
from itertools import takewhile

from callroute.language.digits import is_number
from callroute.language.lexicon import Lexicon, Phrases, in_any_language, is_ordinary, lexicons
from callroute.language.normalising import MASK
from callroute.language.word_kinds import (
    is_name,
    is_rare,
    is_read_out,
    is_uncommon,
    may_be_name,
    sounds_like_symbol,
    tells_what_happened,
)

LONGEST_QUALIFIER = 6  # words, as in "the name as it appears on the card is"
LONGEST_CHANGE = 4  # words from "change" to the noun
LONGEST_TAIL = 2  # words
LONGEST_STREET_NAME = 3  # words between a house's number and "road"
FREE_WORDS = 2  # at the least, with which a value may begin. Those after them must look like names


class Language:
    """One lexicon's phrases, ready to be found."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.stand_ins = Phrases(lexicon.stand_ins)
        self.sign_offs = Phrases(lexicon.sign_offs)
        self.hesitations = Phrases(lexicon.hesitations)
        self.particles = Phrases(lexicon.articles + lexicon.particles + lexicon.dwellings)
        self.pronouns = Phrases(lexicon.pronouns)
        self.hedges = Phrases(
            lexicon.hedges + lexicon.links + lexicon.pauses + lexicon.hesitations + lexicon.address_signs
        )
        self._articles = Phrases(lexicon.articles)
        self._pauses = in_any_language("pauses", "hesitations", "joiners")
        self.never_secret = Phrases(lexicon.never_secret)
        self._streets = Phrases(lexicon.streets + lexicon.street_sounds).words
        self._last_words = self._streets - Phrases(lexicon.dwellings).words | {MASK}
        self._street_endings = tuple(Phrases(lexicon.street_endings).words)
        self._inflections = tuple(Phrases(lexicon.inflections).words)
        self._topics = Phrases(lexicon.topics)
        self.links = Phrases(lexicon.links)
        self._qualifiers = Phrases(lexicon.qualifiers)
        self._changes = Phrases(lexicon.changes)
        self._changed_to = Phrases(lexicon.changed_to)

    def value(
        self, words: list[str], at: int, longest: int, any_word: bool = False, length: int = 0
    ) -> Iterator[int]:
        """The places of the value that begins at `at`. Symbols and rare words go on past its `longest`."""
        free = longest if any_word else max(longest // 2, FREE_WORDS)
        while at < len(words):
            # A street's name is complete, and so is a value that has been masked before.
            if length and not any_word and words[at - 1] in self._last_words:
                free = 0
            end, particles, paused = self._gap(words, at)
            # Only a rare word follows an article: "9 the Maltings", but not "Mill Lane, the roof leaks".
            is_clause = length and not any_word and self._articles.at(words, at)
            room = min(longest, length) if is_clause else longest
            if length and not any_word and self._is_next_clause(words, at):
                return
            is_hesitation = self.hesitations.at(words, at)
            is_word = not is_hesitation and self._goes_on(words, at, length, longest, free)
            if is_word and (end in (at, len(words)) or not self._is_read_out(words, end)):
                yield at
                length, at = length + (end == at and words[at] not in self._pauses.words), at + 1
            elif end > at and self._goes_on(words, end, length, room, free, paused):
                # "The" is a part of "the Old Forge", but not of "the third of March".
                yield from particles if length or not self._is_read_out(words, end) else ()
                yield end
                length, at = length + 1, end + 1
            else:
                return

    def after_street(self, words: list[str]) -> Iterator[int]:
        """The flat and the town that follow the first word, if that is a street in this language."""
        if words[0] in self._streets or words[0].endswith(self._street_endings):
            yield from self.value(words, 1, longest=FREE_WORDS + 1, length=FREE_WORDS)

    def value_before(self, words: list[str], end: int, longest: int) -> range:
        start = end
        while start > max(end - longest, 0):
            if self._ends_value(words, start - 1) or self.particles.at(words, start - 1):
                break
            start -= 1
        return range(start, end)

    def after_link(self, words: list[str], noun: range) -> int | None:
        """Where the value begins, if "is" or its like follows the noun, or "to" follows a change of it."""
        at = self.hesitations.past(words, noun.stop)
        if (length := self._changed_to.at(words, at)) and any(
            self._changes.at(words, place) for place in range(max(noun.start - LONGEST_CHANGE, 0), noun.start)
        ):
            return at + length
        reach = LONGEST_QUALIFIER if self._qualifiers.at(words, at) else 0
        for place in range(at, at + reach + 1):
            if self.links.at(words, place):
                return self.links.past(words, self.hesitations.past(words, self.links.past(words, place)))
            if in_any_language("joiners").at(words, place):
                break
        return None

    def _gap(self, words: list[str], at: int) -> tuple[int, list[int], bool]:
        """Where any pauses and particles end, the particles, and whether a clause may begin after them."""
        particles: list[int] = []
        paused = False
        while at < len(words) and not self._is_read_out(words, at):
            if length := self.particles.at(words, at):
                particles += range(at, at + length)
            elif length := words[at] != "a" and self._pauses.at(words, at):  # "a bungalow" is no value
                paused |= not self.hesitations.at(words, at)
            else:
                break
            at += length
        return at, particles, paused

    def _is_read_out(self, words: list[str], at: int) -> bool:
        """In Spanish "tres" is a number, if an everyday word in French. "To" needs a symbol next."""
        if is_read_out(words[at]) or (is_number(words[at]) and not self._ends_value(words, at)):
            return True
        return sounds_like_symbol(words[at]) and any(map(is_read_out, words[at + 1 : at + 2]))

    def _goes_on(
        self, words: list[str], at: int, length: int, longest: int, free: int, paused: bool = False
    ) -> bool:
        """Whether a word belongs to a value that has `length` words so far."""
        if at == len(words):
            return False
        word = words[at]
        is_misheard = length and sounds_like_symbol(word) and not self._ends_value(words, at)
        if is_misheard or self._is_read_out(words, at):
            return True
        if paused:  # "purple and orange" is one value, but "Jo and sewage is coming in" is not
            is_tail = len(words) - at <= LONGEST_TAIL and not any(map(is_ordinary, words[at:]))
            return length < longest and (is_tail if length else is_uncommon(word))
        if length >= longest:
            return longest > 0 and (is_rare(word) or is_name(word))
        if length and _is_in_address(words, at):
            return True
        after_particle = at > 0 and self.particles.at(words, at - 1) > 0
        if length >= free and word.isascii():
            leads_on = any(is_read_out(after) or is_street(after) for after in words[at + 1 : at + 2])
            return (after_particle or leads_on or may_be_name(word)) and not is_ordinary(word)
        # A topic, such as "bill" or "fire", may begin a name or a password, but "the new card" is none.
        may_begin = not length and (not after_particle or not self._ends_value(words, at + 1))
        return not self._ends_value(words, at, topics=not may_begin)

    def _is_next_clause(self, words: list[str], at: int) -> bool:
        """As in "Mrs Jones fainted", but not in "Old Rolling Road"."""
        return tells_what_happened(words[at], self._inflections) and not (
            self._is_read_out(words, at) or _is_in_address(words, at)
        )

    def _ends_value(self, words: list[str], at: int, topics: bool = True) -> bool:
        if at == len(words):
            return True
        stem = words[at].partition("'")[0]
        lists = [self.never_secret, self._topics] if topics else [self.never_secret]
        return any(stem in phrases.words or phrases.at(words, at) for phrases in lists)


def is_street(word: str) -> bool:
    return word in in_any_language("streets", "street_sounds", "dwellings").words


def _is_in_address(words: list[str], at: int) -> bool:
    """Even "water" is a part of "Old Water Mill Road"."""
    streets, never = in_any_language("streets").words, in_any_language("never_secret").words
    name = takewhile(lambda word: word not in never, words[at : at + LONGEST_STREET_NAME + 1])
    return is_street(words[at]) or (words[at - 1] not in streets and not streets.isdisjoint(name))


@cache
def languages() -> list[Language]:
    return list(map(Language, lexicons().values()))
