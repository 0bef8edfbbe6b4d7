"""Finds what callers announce, as in "my password is ..." and "I live at ...".

A sure cue masks whatever value follows it. A weak one, such as "this is", needs a value that looks the part.
"""

from collections import defaultdict
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import cache
from itertools import dropwhile, filterfalse, takewhile
from typing import NamedTuple

from callroute.language.digits import digits_in, pauses
from callroute.language.lexicon import Phrases, in_any_language, is_ordinary
from callroute.language.normalising import MASK, keys_of
from callroute.language.screening import Clue, phrase_clues
from callroute.language.values import Language, is_street, languages
from callroute.language.word_kinds import (
    is_date_part,
    is_first_name,
    is_inflected,
    is_name,
    is_rare,
    is_read_out,
    is_symbol,
    is_uncommon,
    may_be_name,
    sounds_like_symbol,
    stands_out,
)

LONGEST_NAME = 3  # words
_LOOK_BACK = 8  # words: room for a value that comes before its cue
_LONGEST_VALUE = 40  # words, with its cue
_LONGEST_LEAD = 3  # words before a noun, as in "is my old"
_LONGEST_ASIDE = 12  # words from "password" to a rare word
_LONGEST_GAP = 5  # words from a noun to its value, as in "oh what was it"


@dataclass(frozen=True)
class Cue:
    """A phrase such as "I live at", which its value follows."""

    language: Language
    longest: int
    any_word: bool = False

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        return self._value(words, found.stop)

    def _value(self, words: list[str], start: int) -> Iterator[int]:
        return self.language.value(words, start, self.longest, self.any_word)


@dataclass(frozen=True)
class Noun(Cue):
    """A word such as "PIN" is a sure cue with a link such as "is", and a weak one without."""

    has_shape: bool = False

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        start = self.language.after_link(words, found)
        yield from self._named_before(words, found.start)
        for place in self._beginnings(words, found.stop, start):
            yield from self._hinted(words, place)
        if self.any_word and self._is_in_language(words):  # "password, hang on, let me find it, daffodil"
            yield from (at for at in range(found.stop, len(words))[:_LONGEST_ASIDE] if is_rare(words[at]))
        if start is not None:
            yield from self._linked(words, start)
            # "... and the new one is" announces another.
            for at in range(start, len(words)):
                stand_in = range(at, at + self.language.stand_ins.at(words, at))
                if stand_in and (again := self.language.after_link(words, stand_in)) is not None:
                    yield from self._value(words, again)

    def _beginnings(self, words: list[str], end: int, linked: int | None) -> Iterator[int]:
        """Where a value may begin: after the link, after the noun's `end`, or at a word such as "it's"."""
        if linked is not None:
            yield linked
        # A distant link may belong to a later clause, as in "it expires in May 28, so why was it refused".
        if linked is None or self.language.hedges.past(words, end) < linked:
            yield end
        yield from (at for at in range(end, end + _LOOK_BACK) if self.language.pronouns.at(words, at))

    def _linked(self, words: list[str], start: int) -> Iterator[int]:
        value = list(self._value(words, start))
        if value and self._is_value([words[at] for at in value]):
            yield from value
        if value and self.any_word:  # "... with a nine at the end"
            for at in range(value[-1], len(words))[:_LONGEST_GAP]:
                if is_read_out(words[at]) and not self.language.stand_ins.ends_at(words, at + 1):
                    yield at
        elif self.longest and any(is_name(word) and is_rare(word) for word in words[start + 1 : start + 2]):
            yield from (start, start + 1)  # an everyday word may be a first name, as in "An Nguyen"

    def _is_value(self, said: list[str]) -> bool:
        """A word such as "moving" begins no value but a password, and "late" is no code."""
        if is_inflected(said[0]) and not self.any_word:
            return _may_be_value(said[0]) or any(map(is_street, said))
        return not self.has_shape or any(map(_may_be_value, said))

    def _named_before(self, words: list[str], noun: int) -> range:
        """As in "Okoro is my first name"."""
        for link in range(max(noun - _LONGEST_LEAD, 1), noun - 1):
            if self.language.links.at(words, link):
                value = self.language.value_before(words, link, self.longest)
                if any(_is_odd(words[at]) or (self.any_word and is_uncommon(words[at])) for at in value):
                    return value
        return range(0)

    def _hinted(self, words: list[str], start: int) -> Iterator[int]:
        """A value that follows at once, or after words such as "might be" and "not"."""
        begin = self.language.hedges.past(words, start)
        if not any(map(stands_out, words[begin : begin + _LONGEST_GAP + 1])):
            return
        # Another language may have the same noun, and its lists would not know where a request goes on.
        places = self.language.value(words, begin, max(self.longest, 1), self.any_word)
        value = list(takewhile(lambda at: not self._goes_back_to_request(words[at]), places))
        value = list(dropwhile(lambda at: self._is_preposition(words[at]), value))
        first = next((at for at in value if not is_read_out(words[at]) and words[at] not in pauses()), 0)
        if first and self.longest and self._looks_the_part(words, first, paused=first > start):
            yield from value
        symbols = [at for at in value if words[at] != MASK and is_read_out(words[at])]
        if sum(_weight(words[at]) for at in symbols) > 1:  # "my PIN three times" has too few
            yield from (at for at in value if at <= symbols[-1])

    def _looks_the_part(self, words: list[str], at: int, paused: bool) -> bool:
        word = words[at]
        if self.any_word:  # "password sunshine", but not "password reminder"
            is_odd = is_rare(word) or (is_uncommon(word) and (paused or may_be_name(word)))
        else:
            is_odd = is_rare(word) and self.language.hedges.ends_at(words, at) > 0
        is_telling = paused or not is_rare(word) or self._is_in_language(words)
        return is_telling and (is_odd or _begins_name(words, at))

    def _is_in_language(self, words: list[str]) -> bool:
        """Every word of another language is rare, so the turn must show that it is in this one."""
        return any(len(word) > 1 and word in self.language.never_secret.words for word in words)

    def _is_preposition(self, word: str) -> bool:
        """The "in" of "born in May" is no part of the value, as the "van" of a surname is."""
        return word in self.language.particles.words and word in self.language.never_secret.words

    def _goes_back_to_request(self, word: str) -> bool:
        return is_ordinary(word) and not (
            is_symbol(word)
            or is_date_part(word)
            or sounds_like_symbol(word)
            or word in self.language.particles.words
        )


class Hint(Cue):
    """A phrase such as "typed in", before an uncommon word."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        value = list(self._value(words, found.stop))
        return iter(value if value and _is_unusual(words[value[0]]) else ())


class Trailer(Cue):
    """A phrase such as "is my password", which follows its value."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        value = self.language.value_before(words, found.start, self.longest)
        return iter(value if self.any_word or any(_is_odd(words[at]) for at in value) else ())


class Opening(Cue):
    """A word such as "avenida", which is the first of its value."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        value = list(self._value(words, found.stop))
        return iter([*found, *value] if value else ())


class Introduction(Cue):
    """A phrase such as "this is", before what looks like a name or has "speaking" after it."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        start = self.language.hesitations.past(words, found.stop)
        if self.language.particles.at(words, start) and not is_ordinary(words[start]):  # a title
            start += 1
        if start < len(words) and not is_ordinary(words[start]):
            name = list(self._value(words, start))
            if _begins_name(words, start) or (name[1:] and self.language.sign_offs.at(words, name[-1] + 1)):
                yield from name


class SignOff(Cue):
    """A word such as "here", after what looks like a name."""

    def secret(self, words: list[str], found: range) -> Iterator[int]:
        name = self.language.value_before(words, found.start, self.longest)
        return iter(name if name and _begins_name(words, name[0]) else ())


class Phrase(NamedTuple):
    """Some words, and what they announce in each language that has them."""

    keys: tuple[str, ...]
    cues: list[Cue]


def cue_clues() -> list[Clue]:
    """Most nouns and introductions are followed by words that show at once that no secret comes."""
    phrases = [phrase for own in _phrases_by_word().values() for phrase in own]
    nouns = {keys[0] for keys, cues in phrases if len(keys) == 1 and all(type(cue) is Noun for cue in cues)}
    passwords = {keys[0] for keys, cues in phrases if keys[0] in nouns and any(cue.any_word for cue in cues)}
    announcing = [
        keys for keys, cues in phrases if not all(type(cue) in (Introduction, SignOff) for cue in cues)
    ]
    links, changes, changed_to, introductions, sign_offs = (
        {keys[-1] for keys in in_any_language(field).all}
        for field in ("links", "changes", "changed_to", "introductions", "sign_offs")
    )
    leads = in_any_language("links", "qualifiers", "hesitations").first_words
    titles = set(filterfalse(is_ordinary, in_any_language("particles").words))
    hedges = in_any_language("hedges", "links").first_words
    openers = nouns | introductions | titles | in_any_language("hesitations").words
    between: Clue = [_may_begin_value] * _LONGEST_GAP
    small_words: Clue = [is_ordinary] * _LONGEST_LEAD
    return [
        *phrase_clues((keys for keys in announcing if keys[0] not in nouns or keys[1:]), is_ordinary),
        *([nouns, *between[:gap], is_read_out] for gap in range(_LONGEST_GAP)),
        (nouns, pauses() | hedges, ..., stands_out),
        (passwords, is_uncommon),
        (passwords, ..., is_rare),
        (nouns, ..., links, stands_out),
        *([stands_out, links, *small_words[:gap], nouns] for gap in range(1, _LONGEST_LEAD)),
        (nouns, links, _may_begin_value),
        (nouns, leads, ..., links, _may_begin_value),
        (changes, ..., nouns, changed_to, _may_begin_value),
        (openers, is_name),
        (openers, is_rare, stands_out),
        *([introductions, *between[:length], sign_offs] for length in range(2, _LONGEST_GAP)),
        (is_name, ..., sign_offs),
        (is_rare, is_rare, sign_offs),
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


def _begins_name(words: list[str], at: int) -> bool:
    """One rare word may be an illness or a product. With another, or with a number, it is somebody's own."""
    following = words[at + 1 : at + 3]
    is_pair = any(map(is_rare, following[:1])) or sum(map(digits_in, takewhile(is_read_out, following))) > 1
    return is_first_name(words[at]) or (is_rare(words[at]) and (is_pair or is_name(words[at])))


def _is_odd(word: str) -> bool:
    return is_read_out(word) or is_rare(word) or is_first_name(word)


def _is_unusual(word: str) -> bool:
    return is_uncommon(word) or is_first_name(word)


def _may_be_value(word: str) -> bool:
    tests = (stands_out, may_be_name, is_street, is_symbol, is_date_part, sounds_like_symbol)
    return any(test(word) for test in tests)


def _may_begin_value(word: str) -> bool:
    never = word.partition("'")[0] in in_any_language("never_secret").words
    skipped = word in in_any_language("articles", "particles", "pauses", "hesitations").first_words
    return not never or skipped or is_symbol(word) or sounds_like_symbol(word)


def _weight(word: str) -> int:
    """How surely a word after a noun is its value. A month is as good as two digits or letters."""
    return 2 if word in in_any_language("months").words else digits_in(word) or len(word) == 1


@cache
def _phrases_by_word() -> dict[str, list[Phrase]]:
    """Each phrase is listed under the word of it that the fewest turns hold."""
    cues = defaultdict(list)
    for language in languages():
        for phrases, cue in _cues_of(language):
            for keys in phrases:
                cues[keys].append(cue)
    by_word = defaultdict(list)
    for keys, meanings in cues.items():
        by_word[max(keys, key=lambda word: (not is_ordinary(word), len(word)))].append(Phrase(keys, meanings))
    return dict(by_word)


def _cues_of(language: Language) -> Iterator[tuple[Set[tuple[str, ...]], Cue]]:
    lexicon = language.lexicon
    yield Phrases(lexicon.introductions).all, Introduction(language, LONGEST_NAME)
    yield language.sign_offs.all, SignOff(language, LONGEST_NAME)
    for kind in lexicon.cues.values():
        # A link such as "'s" is written onto its noun. Without the apostrophe, that is only a plural.
        joined = [noun + link for noun in kind.nouns for link in lexicon.links if link.startswith("'")]
        traits = (language, kind.longest, kind.any_word)
        yield Phrases(kind.before).all | set(map(keys_of, joined)), Cue(*traits)
        yield Phrases(kind.nouns).all, Noun(*traits, kind.has_shape)
        yield Phrases(kind.hints).all, Hint(*traits)
        yield Phrases(kind.after).all, Trailer(*traits)
        yield Phrases(kind.openings).all, Opening(*traits)
