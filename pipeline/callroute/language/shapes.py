"""Finds the secrets that their shape gives away: spellings, e-mail addresses, dates and streets.

Each kind has clues that hint at it, and a search of one hypothesis that gives the places to mask.
Words are keys, as `keys_of` gives them, and the lexicons of all languages are read as one.
"""

import re
from collections.abc import Callable, Iterator
from itertools import takewhile

from callroute.language.digits import is_number, pauses
from callroute.language.lexicon import in_any_language, is_ordinary
from callroute.language.normalising import MASK
from callroute.language.screening import Clue, phrase_clues
from callroute.language.values import LONGEST_STREET_NAME, languages
from callroute.language.word_kinds import (
    is_common,
    is_date_part,
    is_first_name,
    is_inflected,
    is_name,
    is_rare,
    is_read_out,
    is_symbol,
    is_uncommon,
    letters,
    may_be_name,
    ordinals,
    runs_of,
    sounds_like_symbol,
)

SHORTEST_SPELLING = 4  # most strings of three letters are acronyms
LONGEST_MAILBOX = 3  # words before the "at", besides letters, numbers and signs
LONGEST_DOMAIN = 6  # words
_LONGEST_ADDRESS = 12  # words on each side of "road"
_LONGEST_DATE = 5  # words
_BETWEEN_DATE_PARTS = ("articles", "particles", "hesitations", "joiners")

# "qz7k4m", or a postcode's two halves, as in "m4 7hd". Neither "mp3" nor "6am" is one.
_CODE = re.compile(r"(?=.{5})\d*[a-z]+\d+[a-z][a-z\d]*")
_POSTCODE = re.compile(r"[a-z]{1,2}\d[a-z\d]? \d[a-z][a-z\d]|[a-z]\d{4} [b-df-hj-np-tv-z]{2,3}")
_NTH = re.compile(r"\d+[a-z]{2}")
# In the letters of `_date_kind`: a month with a masked year, or with a day and a year in any usual order.
# The month may be a number, as in "the twelfth of the eighth".
_FULL_DATE = re.compile("#m|m#|[do]m[do]|md*o+d|mddd|oodd")


def spelling_clues() -> list[Clue]:
    examples = in_any_language("as_in").first_words
    return [
        (letters(), ..., is_symbol),
        (is_symbol, ..., letters()),
        (_may_be_letter, examples, ..., sounds_like_symbol, examples),
        (letters(), examples),
        (lambda word: not word.isalpha() and not word.isdigit() and is_number(word),),
    ]


def spellings(words: list[str]) -> Iterator[int]:
    """Letters that are read out, perhaps among digits: "k o v a r", "x j four k", "m as in mike"."""
    run: list[int] = []
    at = named = sure = symbols = paused = 0
    while at <= len(words):
        word = words[at] if at < len(words) else ""
        length = in_any_language("acronyms").at(words, at) if not run else 0
        if not length and (word in letters() or _may_be_letter(word) or is_number(word)):
            # "A", "y" and "e" are words in some language, but seldom straight after a letter.
            follows_letter = len(word) == 1 and run[-1:] == [at - 1] and len(words[at - 1]) == 1
            length = _letter_with_example(words, at)
            run += range(at, at + length)
            is_letter = word in letters() or length > 2
            named += is_letter
            sure += (is_letter or is_number(word) or follows_letter) + (length > 2)
            symbols, paused = symbols + 1 + (length > 2 or (is_letter and len(word) > 3)), 0
        elif run and not paused and (word in pauses() or word in in_any_language("address_signs").words):
            paused = 1
        else:
            if named and sure >= SHORTEST_SPELLING - 1 and symbols >= SHORTEST_SPELLING:
                yield from run
            run, named, sure, symbols = [], 0, 0, 0
        at += length or 1
    for at, word in enumerate(words):
        if not word.isalpha():
            if _CODE.fullmatch(word) or _is_numbered_word(word):
                yield at
            elif _POSTCODE.fullmatch(" ".join(words[at : at + 2])):
                yield from (at, at + 1)


def email_clues() -> list[Clue]:
    at, signs = in_any_language("at").first_words, in_any_language("address_signs").words
    domains = phrase_clues(in_any_language("domains").all, is_ordinary)
    return [(lambda word: "@" in word,), (at, ..., signs), (signs, ..., at), *domains]


def emails(words: list[str]) -> Iterator[int]:
    """A written address is one word. A spoken one is a mailbox, "at", and a domain."""
    domains, signs, done = in_any_language("domains"), in_any_language("address_signs"), 0
    for at, word in enumerate(words):
        if "@" in word:
            yield at
        elif length := in_any_language("at").at(words, at):
            start = _mailbox(words, at)
            if start < at and (
                end := _domain(words, at + length, not signs.words.isdisjoint(words[start:at]))
            ):
                yield from range(start, done := end)
                # The caller may have explained it, as in "Kofi, then the number nine".
                yield from (at for at in range(max(start - LONGEST_MAILBOX, 0), start) if is_rare(words[at]))
        elif at > max(done, 1) and domains.at(words, at) > 1 and word in signs.words:
            yield from _misheard_mailbox(words, at - 1)


def date_clues() -> list[Clue]:
    months = in_any_language("months").words
    return [
        (months, ..., is_read_out),
        ({MASK}, ..., months),
        (ordinals(), ..., ordinals(), is_number),
    ]


def dates(words: list[str]) -> Iterator[int]:
    """A month with a day and a year. "The third of March" alone is mostly an appointment."""
    for run in runs_of(words, _is_in_date):
        places = [at for at in run if words[at] == MASK or is_date_part(words[at])]
        if _FULL_DATE.search("".join(_date_kind(words[at]) for at in places)):
            yield from places
            # The "and" of "two thousand and one" would show the century.
            yield from (
                at for at in range(places[0], places[-1]) if words[at] in in_any_language("joiners").words
            )


def street_clues() -> list[Clue]:
    streets, sounds = in_any_language("streets").words, in_any_language("street_sounds").words
    return [
        (is_read_out, ..., streets | sounds),
        (_is_plain, streets),
        (streets, ..., _is_house),
        (_ends_as_street, ..., _is_house),
    ]


def streets(words: list[str]) -> Iterator[int]:
    """A street with a house or with a rare name, as in "18 wharf road" and "lindenweg 22", and its town."""
    sure, sounds = in_any_language("streets").words, in_any_language("street_sounds").words
    for at, word in enumerate(words):
        if word in sure or word in sounds:
            name = _back(words, at, _is_plain, LONGEST_STREET_NAME)
            house = _back(words, name, _is_in_house)
            # "One quick way" and "two transfers each way" are no streets.
            is_place = word in sure or not house or in_any_language("before_places").ends_at(words, house)
            is_named = is_place or all(map(may_be_name, words[name:at]))
            if name < at and is_named and any(map(_is_house, words[house:name])):
                start = in_any_language("hesitations").past(words, house)
            elif word in sure and name < at and _is_unnumbered_street(words, name, at):
                start = _back(words, at, lambda word: not is_ordinary(word), LONGEST_STREET_NAME)
            else:
                continue
        elif _ends_as_street(word) and _is_house(_next_word(words, at)):
            # "Strasse" alone has its name before it.
            is_bare = word in in_any_language("street_endings").words
            start = _back(words, at, _is_plain if is_bare else is_rare, LONGEST_STREET_NAME)
        else:
            continue
        nearby = words[at : at + _LONGEST_ADDRESS]
        yield from range(start, at + 1)
        yield from (at + place for language in languages() for place in language.after_street(nearby))


def name_clues() -> list[Clue]:
    return [(is_first_name, _may_be_surname), (is_rare, _is_rare_name)]


def names(words: list[str]) -> Iterator[int]:
    """A first name with a surname, unless the caller is asking for that person."""
    for run in runs_of(words, _may_be_surname):
        start = next((at for at in run[:-1] if _is_full_name(*words[at : at + 2])), None)
        if start is not None and not in_any_language("asks_for").ends_at(words, start):
            yield from range(start, run.stop)


def leftovers(words: list[str]) -> Iterator[int]:
    """What a lone hypothesis may still show of its secret: symbols in a row, or a month nearby."""
    yield from (at for run in runs_of(words, is_read_out) if len(run) > 1 for at in run)
    for at, word in enumerate(words):
        if not is_ordinary(word) and MASK in words[max(at - _LONGEST_DATE, 0) : at + _LONGEST_DATE]:
            yield from range(at, at + in_any_language("months").at(words, at))


def _back(words: list[str], end: int, fits: Callable[[str], bool], longest: int = _LONGEST_ADDRESS) -> int:
    """Where the words that fit, and that stop before `end`, begin."""
    return end - len(list(takewhile(fits, reversed(words[max(end - longest, 0) : end]))))


def _next_word(words: list[str], at: int) -> str:
    after = in_any_language("hesitations").past(words, at + 1)
    return words[after] if after < len(words) else ""


def _is_unnumbered_street(words: list[str], name: int, at: int) -> bool:
    """As "on Mill Lane" is, but neither "on the main road" nor "to fix street lights"."""
    after = _next_word(words, at)
    has_house = after in in_any_language("dwellings").words and _is_house(_next_word(words, at + 1))
    is_place = in_any_language("before_places").ends_at(words, name) > 0 and (not after or is_ordinary(after))
    return is_rare(words[at - 1]) or has_house or is_place


def _is_full_name(first: str, second: str) -> bool:
    """No list has every first name, so a rare word before a known surname counts as one."""
    return is_first_name(first) or (is_rare(first) and _is_rare_name(second))


def _is_rare_name(word: str) -> bool:
    return is_name(word) and is_rare(word)


def _may_be_surname(word: str) -> bool:
    return is_name(word) or is_rare(word)


def _is_plain(word: str) -> bool:
    return (
        word in ordinals()
        or _NTH.fullmatch(word) is not None
        or not (is_symbol(word) or word.partition("'")[0] in in_any_language("never_secret").words)
    )


def _ends_as_street(word: str) -> bool:
    return word.endswith(tuple(in_any_language("street_endings").words))


def _is_house(word: str) -> bool:
    return word == MASK or (is_number(word) and not is_ordinary(word))


def _is_in_house(word: str) -> bool:
    """As the words of "flat three b" are."""
    return is_read_out(word) or word in in_any_language("dwellings").words


def _is_numbered_word(word: str) -> bool:
    """As "sunshine7" and "sterling7" are. With a common word, as in "option3", it is seldom a password."""
    stem = word.rstrip("0123456789")
    return stem != word and (is_uncommon(stem) or (is_inflected(stem) and not is_common(stem)))


def _may_be_letter(word: str) -> bool:
    return word in in_any_language("letter_sounds").words


def _letter_with_example(words: list[str], at: int) -> int:
    """The length of "m as in mike", or 1 for a letter alone."""
    length = in_any_language("as_in").at(words, at + 1)
    example = words[at + 1 + length : at + 2 + length] if length else []
    names_it = example and len(example[0]) > 1 and example[0][0] in words[at][:2]
    is_letter = len(words[at]) == 1 or not is_number(words[at])  # "o" is both
    return length + 2 if names_it and is_letter and not is_ordinary(example[0]) else 1


def _mailbox(words: list[str], end: int) -> int:
    """Where the mailbox that stops before `end` begins."""
    signs = in_any_language("address_signs")
    start, at, plain = end, end, 0
    while at:
        if length := signs.ends_at(words, at) or in_any_language("hesitations").ends_at(words, at):
            at -= length
            continue
        word = words[at - 1]
        joined = signs.at(words, at) + signs.ends_at(words, at - 1) > 0
        plain += not (joined or is_symbol(word))
        # A topic, such as "old", may be the first word.
        is_first = at > 1 and _is_plain(word) and words[at - 2] in in_any_language("particles").words
        if (
            plain > LONGEST_MAILBOX
            or (is_ordinary(word) and not (joined or is_first or len(word) == 1))
            or not word.isascii()
        ):
            break
        start = at = at - 1
    return start


def _domain(words: list[str], start: int, is_sure: bool) -> int:
    """Where a domain ends, or 0. It needs a known end or a "dot", unless the mailbox leaves no doubt."""
    domains, signs = in_any_language("domains"), in_any_language("address_signs").words
    dots = domains.first_words & signs
    end = start + 1 if is_sure and any(map(is_rare, words[start : start + 1])) else 0
    for at in range(start, min(start + LONGEST_DOMAIN, len(words))):
        if length := domains.at(words, at):
            end = at + length
        elif at > start and words[at - 1] in dots and not (is_ordinary(words[at]) or is_number(words[at])):
            end = max(end, at + 1)
        elif at > max(start + 1, end - 1) and is_ordinary(words[at]) and words[at] not in signs:
            break
    return end


def _misheard_mailbox(words: list[str], domain: int) -> Iterator[int]:
    """The "at" is easily lost. A website has an everyday word or two before it: "it at amazon dot com"."""
    if not all(map(is_ordinary, words[max(domain - 2, 0) : domain])):
        back, topics = range(domain, max(domain - LONGEST_DOMAIN, 0) - 1, -1), in_any_language("topics").words
        yield from (
            at for at in takewhile(lambda at: words[at] not in topics, back) if not is_ordinary(words[at])
        )


def _is_in_date(word: str) -> bool:
    return word == MASK or is_date_part(word) or word in in_any_language(*_BETWEEN_DATE_PARTS).words


def _date_kind(word: str) -> str:
    """`m` for a month, `o` for an ordinal, `d` for any other number, and `#` for a masked word."""
    if word in in_any_language("months").words:
        return "m"
    is_ordinal = word in ordinals() or (word[0].isdigit() and word[-1].isalpha())
    return MASK if word == MASK else "o" if is_ordinal else "d"
