"""Finds what callers announce, as in "my password is ..." and "I live at ...".

Only the value is masked. It ends at the first word that a request would go on with, so that "my password is
not working" keeps all its words, and "I live at Mill Lane and I smell gas" keeps its last four.
"""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib import import_module
from itertools import takewhile
from typing import NamedTuple

from callroute.language.digits import digits_in, pauses
from callroute.language.lexicon import Lexicon, Phrases, in_any_language, is_ordinary, lexicons
from callroute.language.normalising import MASK, keys_of
from callroute.language.screening import Clue, phrase_clues
from callroute.language.shapes import is_date_part, is_month, is_symbol, sounds_like_symbol

LONGEST_QUALIFIER = 4  # words, as in "the name on my new card is"
LONGEST_CHANGE = 4  # words from "change" to the noun
LONGEST_NAME = 3  # words
_LOOK_BACK = 8  # words: room for a value that comes before its cue
_LONGEST_VALUE = 40  # words, with its cue
_LONGEST_TAIL = 2  # words
_LONGEST_GAP = 5  # words that a value may go on after, as in "sorry I mean"


class Language:
    """One lexicon's phrases, ready to be found."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.links = Phrases(lexicon.links)
        self.qualifiers = Phrases(lexicon.qualifiers)
        self.changes = Phrases(lexicon.changes)
        self.changed_to = Phrases(lexicon.changed_to)
        self.sign_offs = Phrases(lexicon.sign_offs)
        self.particles = Phrases(lexicon.particles)
        self.hesitations = Phrases(lexicon.hesitations)
        self.streets = Phrases(lexicon.streets)
        self.stand_ins = Phrases(lexicon.stand_ins)
        self._never_secret = Phrases(lexicon.never_secret)
        self._topics = Phrases(lexicon.topics)

    def ends_value(self, words: list[str], at: int, first: bool = False) -> bool:
        """A topic, such as "bill" or "fire", may be the `first` word of a name or a password."""
        stem = words[at].partition("'")[0]
        if stem in self._never_secret.words or self._never_secret.at(words, at):
            return True
        return not first and bool(stem in self._topics.words or self._topics.at(words, at))

    def value(self, words: list[str], start: int, longest: int) -> Iterator[int]:
        """The places of the value that begins at `start`. Digits and letters go on past its `longest`."""
        at, length = self.hesitations.past(words, start), 0
        while at < len(words):
            if _is_read_out(words, at):
                length += max(digits_in(words[at]), 1)
            elif (after := self._goes_on(words, at, length, longest)) > at:
                if length:  # a particle inside a name is a part of it
                    yield from (place for place in range(at, after) if self.particles.at(words, place))
                at = after
                continue
            elif self._is_street(words, at) or (
                length < longest and not self.ends_value(words, at, first=not length)
            ):
                length += 1
            else:
                yield from self._tail(words, at, longest - length) if length else ()
                return
            yield at
            at += 1

    def value_before(self, words: list[str], end: int, longest: int) -> Iterator[int]:
        for at in range(end - 1, max(end - longest, 0) - 1, -1):
            if self.ends_value(words, at) or self.particles.at(words, at):
                return
            yield at

    def after_link(self, words: list[str], noun: range) -> int | None:
        """Where the value begins, if "is" or its like follows the noun, or "to" follows a change of it."""
        at = self.hesitations.past(words, noun.stop)
        if (length := self.changed_to.at(words, at)) and any(
            self.changes.at(words, place) for place in range(max(noun.start - LONGEST_CHANGE, 0), noun.start)
        ):
            return at + length
        reach = LONGEST_QUALIFIER if self.qualifiers.at(words, at) else 0
        for place in range(at, at + reach + 1):
            if self.links.at(words, place):
                return self.links.past(words, self.hesitations.past(words, self.links.past(words, place)))
        return None

    def _goes_on(self, words: list[str], at: int, length: int, longest: int) -> int:
        """Where the value goes on after a pause or a particle such as "van der", or else `at`."""
        after = at
        while after < min(at + _LONGEST_GAP, len(words)) and words[after] in pauses():
            after += 1
            if after < len(words) and _is_read_out(words, after):
                return after
        after = at
        while skipped := self.particles.at(words, after) or self.hesitations.at(words, after):
            after += skipped
        if after == len(words):
            return at
        # "The Old Forge" is a value, and "the new card" is none.
        first = not length and after + 1 < len(words) and not self.ends_value(words, after + 1)
        goes_on = _is_read_out(words, after) or (
            length < longest and not self.ends_value(words, after, first)
        )
        return after if goes_on else at

    def _tail(self, words: list[str], at: int, room: int) -> range:
        """The end of a turn such as "purple and orange", where a hesitation was heard as a small word."""
        tail = range(at + 1, len(words))
        is_value = len(tail) <= min(room, _LONGEST_TAIL) and not any(is_ordinary(words[at]) for at in tail)
        return tail if is_value and words[at] not in self._topics.words else range(0)

    def _is_street(self, words: list[str], at: int) -> bool:
        """So that "Water Lane" is masked, though "water" starts many requests."""
        return bool(self.streets.at(words, at + 1)) and not self.ends_value(words, at, first=True)


@dataclass(frozen=True)
class Cue:
    """A phrase such as "I live at", which its value follows."""

    language: Language
    longest: int

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        return self.language.value(words, found.stop, self.longest)


class Noun(Cue):
    """A word such as "PIN" announces a value with a link such as "is", or when digits or a date follow."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        if (start := self.language.after_link(words, found)) is not None:
            yield from self.language.value(words, start, self.longest)
            # "... and the new one is" announces another.
            for at in range(start, len(words)):
                stand_in = range(at, at + self.language.stand_ins.at(words, at))
                if stand_in and (again := self.language.after_link(words, stand_in)) is not None:
                    yield from self.language.value(words, again, self.longest)
            return
        # Another language may have the same noun, and its lists would not know where a request goes on.
        places = self.language.value(words, found.stop, max(self.longest, 1))
        value = list(takewhile(lambda at: not self._goes_back_to_request(words, at), places))
        symbols = [at for at in value if words[at] != MASK and _is_read_out(words, at)]
        # "My PIN three times" has too few.
        if sum(_weight(words[at]) for at in symbols) > 1:
            yield from (at for at in value if at <= symbols[-1])

    def _goes_back_to_request(self, words: list[str], at: int) -> bool:
        return is_ordinary(words[at]) and not (
            _is_read_out(words, at) or self.language.particles.at(words, at)
        )


class Trailer(Cue):
    """A phrase such as "is my password", which follows its value."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        return self.language.value_before(words, found.start, self.longest)


class Introduction(Cue):
    """A phrase such as "this is" announces a name only when that is a known one, or "speaking" follows."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        name = list(self.language.value(words, found.stop, self.longest))
        if name and name[0] == found.stop and not is_ordinary(words[name[0]]):
            signs_off = len(name) > 1 and self.language.sign_offs.at(words, name[-1] + 1)
            if signs_off or _is_first_name(words[name[0]]):
                yield from name


class SignOff(Cue):
    """A word such as "here" follows a name only when that begins with a known one."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        name = list(self.language.value_before(words, found.start, self.longest))
        return iter(name if name and _is_first_name(words[name[-1]]) else ())


class Phrase(NamedTuple):
    """Some words, and what they announce in each language that has them."""

    keys: tuple[str, ...]
    cues: list[Cue]


def cue_clues() -> list[Clue]:
    """Most nouns and introductions are followed by words that show at once that no secret comes."""
    phrases = [phrase for own in _phrases_by_word().values() for phrase in own]
    nouns = {keys[0] for keys, cues in phrases if len(keys) == 1 and all(type(cue) is Noun for cue in cues)}
    announcing = [keys for keys, cues in phrases if any(type(cue) in (Cue, Noun, Trailer) for cue in cues)]
    links, changes, changed_to, introductions, sign_offs = (
        {keys[-1] for keys in in_any_language(field).all}
        for field in ("links", "changes", "changed_to", "introductions", "sign_offs")
    )
    anything: Clue = [bool] * _LONGEST_GAP
    leads = set().union(*(in_any_language(f).first_words for f in ("links", "qualifiers", "hesitations")))
    return [
        *phrase_clues((keys for keys in announcing if keys[0] not in nouns or keys[1:]), is_ordinary),
        *([nouns, *anything[:gap], _is_sure] for gap in range(_LONGEST_GAP)),
        (nouns, links, _may_begin_value),
        (nouns, leads, ..., links, _may_begin_value),
        (changes, ..., nouns, changed_to, _may_begin_value),
        (introductions, _is_first_name),
        (introductions, _may_begin_value, ..., sign_offs),
        (_is_first_name, ..., sign_offs),
    ]


def announced(words: list[str]) -> Iterator[int]:
    """The places of the values that a hypothesis announces."""
    phrases = _phrases_by_word()
    for at, word in enumerate(words):
        for phrase in phrases.get(word, ()):
            start = at - phrase.keys.index(word)
            if start >= 0 and tuple(words[start : start + len(phrase.keys)]) == phrase.keys:
                # Only the words nearby are read, so that time stays linear in a text that is all cues.
                first = max(start - _LOOK_BACK, 0)
                nearby = words[first : start + _LONGEST_VALUE]
                found = range(start - first, start - first + len(phrase.keys))
                yield from (first + place for cue in phrase.cues for place in cue.secret(nearby, found))


def _is_read_out(words: list[str], at: int) -> bool:
    """Whether a word is a number, a letter or a part of a date. One such as "to" needs another after it."""
    if _is_sure(words[at]):
        return True
    return (sounds_like_symbol(words[at]) or is_date_part(words[at])) and any(
        map(_is_sure, words[at + 1 : at + 2])
    )


@lru_cache(maxsize=50_000)
def _is_sure(word: str) -> bool:
    return word == MASK or ((is_symbol(word) or is_date_part(word)) and not is_ordinary(word))


def _may_begin_value(word: str) -> bool:
    never = word.partition("'")[0] in in_any_language("never_secret").words
    skipped = any(word in in_any_language(field).words for field in ("particles", "hesitations"))
    return not never or skipped or sounds_like_symbol(word)


def _is_first_name(word: str) -> bool:
    return not is_ordinary(word) and word in _first_names()


def _rarest(phrase: tuple[str, ...]) -> str:
    """The word to look for first, since the fewest lists hold it."""
    return max(phrase, key=lambda word: (not is_ordinary(word), len(word)))


def _weight(word: str) -> int:
    """How surely a word after a noun is its value. A month is as good as two digits or letters."""
    return 2 if is_month(word) else digits_in(word) or len(word) == 1


@cache
def _phrases_by_word() -> dict[str, list[Phrase]]:
    cues = defaultdict(list)
    for lexicon in lexicons().values():
        for phrases, cue in _cues_of(lexicon):
            for keys in phrases:
                cues[keys].append(cue)
    by_word = defaultdict(list)
    for keys, meanings in cues.items():
        by_word[_rarest(keys)].append(Phrase(keys, meanings))
    return dict(by_word)


def _cues_of(lexicon: Lexicon) -> Iterator[tuple[Set[tuple[str, ...]], Cue]]:
    language = Language(lexicon)
    yield Phrases(lexicon.introductions).all, Introduction(language, LONGEST_NAME)
    yield Phrases(lexicon.sign_offs).all, SignOff(language, LONGEST_NAME)
    for kind in lexicon.cues.values():
        # A link such as "'s" is written onto its noun. Without the apostrophe, that is only a plural.
        joined = [noun + link for noun in kind.nouns for link in lexicon.links if link.startswith("'")]
        yield Phrases(kind.before).all | set(map(keys_of, joined)), Cue(language, kind.longest)
        yield Phrases(kind.nouns).all, Noun(language, kind.longest)
        yield Phrases(kind.after).all, Trailer(language, kind.longest)


@cache
def _first_names() -> frozenset[str]:
    """Faker keeps lists of common names. It is slow to import, so this waits until it is needed."""
    locales = (locale for lexicon in lexicons().values() for locale in lexicon.first_names)
    lists = (import_module(f"faker.providers.person.{locale}").Provider.first_names for locale in locales)
    return frozenset(keys_of(name)[0] for names in lists for name in names) - in_any_language("months").words
