"""Finds the secrets that their shape gives away: spelt-out strings, e-mail addresses, dates and streets.

Each kind has clues that hint at it, and a search of one hypothesis that gives the places to mask.
Words are keys, as `keys_of` gives them, and the lexicons of all languages are read as one.
"""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import groupby, takewhile
from string import ascii_lowercase

from callroute.language.digits import is_number, pauses
from callroute.language.lexicon import Phrases, in_any_language, is_ordinary, lexicons
from callroute.language.normalising import MASK
from callroute.language.numbers import all_numbers
from callroute.language.screening import Clue, phrase_clues

SHORTEST_SPELLING = 4  # most strings of three letters are acronyms
LONGEST_MAILBOX = 3  # words before the "at", besides letters, numbers and signs
LONGEST_DOMAIN = 6  # words
FURTHEST_STRAY = 6  # words
LONGEST_STREET_NAME = 3  # words between a house's number and "road"

# "qz7k4m", or a postcode's two halves, as in "m4 7hd". Neither "mp3" nor "6am" is one.
_CODE = re.compile(r"(?=.{5})\d*[a-z]+\d+[a-z][a-z\d]*")
_POSTCODE = re.compile(r"[a-z]{1,2}\d[a-z\d]? \d[a-z][a-z\d]|[a-z]\d{4} [b-df-hj-np-tv-z]{2,3}")
# In the letters of `_date_kind`: a month with a masked year, or with a day and a year in any usual order.
# The month may be a number, as in "the twelfth of the eighth".
_FULL_DATE = re.compile("#m|m#|[do]m[do]|md*o+d|oodd")


def spelling_clues() -> list[Clue]:
    letters, examples = _letters(), in_any_language("as_in").first_words
    return [
        (letters, ..., is_symbol),
        (is_symbol, ..., letters),
        (_may_be_letter, examples, ..., sounds_like_symbol, examples),
        (letters, examples),
        (lambda word: not word.isalpha() and not word.isdigit() and is_number(word),),
    ]


def spellings(words: list[str]) -> Iterator[int]:
    """Letters that are read out, perhaps among digits: "k o v a r", "x j four k", "m as in mike"."""
    run: list[int] = []
    at = letters = sure = symbols = paused = 0
    while at <= len(words):
        word = words[at] if at < len(words) else ""
        length = in_any_language("acronyms").at(words, at) if not run else 0
        if not length and (word in _letters() or _may_be_letter(word) or is_number(word)):
            length = _letter_with_example(words, at)
            run += range(at, at + length)
            is_letter = word in _letters() or length > 2
            letters += is_letter
            sure += (is_letter or is_number(word)) + (length > 2)
            symbols, paused = symbols + 1 + (length > 2), 0
        elif run and not paused and (word in pauses() or word in in_any_language("address_signs").words):
            paused = 1
        else:
            if letters and sure >= SHORTEST_SPELLING - 1 and symbols >= SHORTEST_SPELLING:
                yield from run
            run, letters, sure, symbols = [], 0, 0, 0
        at += length or 1
    for at, word in enumerate(words):
        if not word.isalpha():
            if _CODE.fullmatch(word):
                yield at
            elif _POSTCODE.fullmatch(" ".join(words[at : at + 2])):
                yield from (at, at + 1)


def email_clues() -> list[Clue]:
    return [(lambda word: "@" in word,), *phrase_clues(in_any_language("domains").all, is_ordinary)]


def emails(words: list[str]) -> Iterator[int]:
    """A written address is one word. A spoken one is a mailbox, "at", and a domain with a known end."""
    domains, signs = in_any_language("domains"), in_any_language("address_signs")
    for at, word in enumerate(words):
        if "@" in word:
            yield at
        elif length := in_any_language("at").at(words, at):
            places = range(at + length, at + length + LONGEST_DOMAIN)
            end = max((place + found for place in places if (found := domains.at(words, place))), default=0)
            inner = [word for word in words[at + length : end - 2] if word not in signs.words]
            if end and not any(map(is_ordinary, inner[1:])) and (start := _mailbox(words, at)) < at:
                yield from range(start, end)
        elif at > 1 and domains.at(words, at) > 1 and word in signs.words:
            yield from _misheard_mailbox(words, at - 1)


def date_clues() -> list[Clue]:
    months, ordinals = in_any_language("months").words, _ordinals()
    day_or_year = ordinals | {MASK}
    return [
        (months, ..., is_number),
        (months, ..., day_or_year),
        ({MASK}, ..., months),
        (ordinals, ..., ordinals, is_number),
    ]


def is_month(word: str) -> bool:
    return word in in_any_language("months").words


def dates(words: list[str]) -> Iterator[int]:
    """A month with a day and a year. "The third of March" alone is mostly an appointment."""
    for is_date, group in groupby(range(len(words)), lambda at: _is_in_date(words[at])):
        places = [at for at in group if is_date and (words[at] == MASK or is_date_part(words[at]))]
        kinds = "".join(_date_kind(words[at]) for at in places)
        if _FULL_DATE.search(kinds):
            yield from places


def street_clues() -> list[Clue]:
    return [(_is_house, ..., in_any_language("streets").words), (_ends_as_street, _is_house)]


def streets(words: list[str]) -> Iterator[int]:
    """A house and its street: "eighteen wharf road", or "lindenweg 22"."""
    for at, word in enumerate(words):
        if word in in_any_language("streets").words:
            start = at
            while start and at - start < LONGEST_STREET_NAME and _is_plain(words[start - 1]):
                start -= 1
            if 0 < start < at and _is_house(words[start - 1]):
                while start and _is_house(words[start - 1]):
                    start -= 1
                yield from range(start, at + 1)
        elif _ends_as_street(word) and at + 1 < len(words) and _is_house(words[at + 1]):
            yield from (at, at + 1)


@lru_cache(maxsize=50_000)
def is_symbol(word: str) -> bool:
    """Whether a word is a number or a letter, or was one before it was masked."""
    return word == MASK or word in _letters() or is_number(word)


def is_date_part(word: str) -> bool:
    return is_month(word) or word in _ordinals() or is_number(word)


def sounds_like_symbol(word: str) -> bool:
    return _may_be_letter(word) or word in in_any_language("sound_alikes").words


def leftovers(words: list[str]) -> Iterator[int]:
    """Numbers and letters that touch a masked word, which may have been a rival's misheard digit."""
    for is_part, group in groupby(range(len(words)), lambda at: _is_sure_symbol(words[at])):
        places = list(group)
        if is_part and any(words[at] == MASK for at in places):
            yield from (at for at in places if words[at] != MASK)


def strays(words: list[str]) -> Iterator[int]:
    """Whatever may be a digit or a letter, near a masked word. A word such as "to" must be beside one."""
    sure, sound_alikes = list(map(_may_be_symbol, words)), in_any_language("sound_alikes").words
    for at, word in enumerate(words):
        may_be = sure[at] or (word in sound_alikes and any(sure[max(at - 1, 0) : at + 2]))
        if may_be and word != MASK and MASK in words[max(at - FURTHEST_STRAY, 0) : at + FURTHEST_STRAY + 1]:
            yield at


def _is_plain(word: str) -> bool:
    return not (is_symbol(word) or word in in_any_language("never_secret").words)


@lru_cache(maxsize=50_000)
def _is_sure_symbol(word: str) -> bool:
    return (is_symbol(word) or word in _ordinals()) and not is_ordinary(word)


@lru_cache(maxsize=50_000)
def _may_be_symbol(word: str) -> bool:
    sounds_like_digit = word in in_any_language("sound_alikes").words
    return (is_symbol(word) or is_date_part(word) or sounds_like_digit) and not is_ordinary(word)


def _ends_as_street(word: str) -> bool:
    return word.endswith(tuple(in_any_language("street_endings").words))


def _is_house(word: str) -> bool:
    return word == MASK or (is_number(word) and not is_ordinary(word))


def _may_be_letter(word: str) -> bool:
    return word in in_any_language("letter_sounds").words


def _letter_with_example(words: list[str], at: int) -> int:
    """The length of "m as in mike", or 1 for a letter alone."""
    length = in_any_language("as_in").at(words, at + 1)
    example = words[at + 1 + length : at + 2 + length] if length else []
    names_it = example and len(example[0]) > 1 and example[0][0] in words[at][:2]
    return length + 2 if names_it and not is_number(words[at]) and not is_ordinary(example[0]) else 1


def _mailbox(words: list[str], end: int) -> int:
    """Where the mailbox that stops before `end` begins."""
    signs = in_any_language("address_signs")
    start, at, plain = end, end, 0
    while at:
        if length := signs.ends_at(words, at) or in_any_language("hesitations").ends_at(words, at):
            at -= length
            continue
        word = words[at - 1]
        joined = signs.at(words, at) > 0
        plain += not (joined or is_symbol(word))
        if plain > LONGEST_MAILBOX or (is_ordinary(word) and not joined) or not word.isascii():
            break
        start = at = at - 1
    return start


def _misheard_mailbox(words: list[str], domain: int) -> Iterator[int]:
    """The "at" is easily lost. A website has an everyday word or two before it: "it at amazon dot com"."""
    if not all(map(is_ordinary, words[max(domain - 2, 0) : domain])):
        back, topics = range(domain, max(domain - LONGEST_DOMAIN, 0) - 1, -1), in_any_language("topics").words
        yield from (
            at for at in takewhile(lambda at: words[at] not in topics, back) if not is_ordinary(words[at])
        )


def _is_in_date(word: str) -> bool:
    return word == MASK or is_date_part(word) or word in _between_date_parts()


def _date_kind(word: str) -> str:
    """`m` for a month, `o` for an ordinal, `d` for any other number, and `#` for a masked word."""
    if is_month(word):
        return "m"
    is_ordinal = word in _ordinals() or (word[0].isdigit() and word[-1].isalpha())
    return MASK if word == MASK else "o" if is_ordinal else "d"


@cache
def _between_date_parts() -> frozenset[str]:
    return in_any_language("particles").words | in_any_language("hesitations").words


@cache
def _letters() -> frozenset[str]:
    """The names of letters that are seldom anything else."""
    return (
        frozenset(ascii_lowercase).union(in_any_language("letters").words)
        - in_any_language("letter_sounds").words
    )


@cache
def _ordinals() -> frozenset[str]:
    """The last word of each day of the month, in any inflection that German gives it."""
    days = Phrases(all_numbers()[language].ordinal(day) for language in lexicons() for day in range(1, 32))
    return frozenset(keys[-1] + ending for keys in days.all for ending in ("", "n", "r"))
