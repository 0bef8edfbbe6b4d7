"""What one word may be: a digit or a letter, a part of a date, a name, or too rare to be likely in a request.

Words are keys, as `keys_of` gives them, and the lexicons of all languages are read as one.
"""

import re
from collections.abc import Callable, Collection, Container, Iterator
from functools import cache, lru_cache
from importlib import import_module
from itertools import groupby, islice
from pkgutil import iter_modules
from string import ascii_lowercase

from callroute.language.digits import is_number, pauses
from callroute.language.lexicon import Lexicon, Phrases, in_any_language, is_ordinary, lexicons
from callroute.language.normalising import MASK, without_accents
from callroute.language.numbers import all_numbers

# Ranks among a language's words, by how often they are used.
COMMON_WORDS = 3_000
FAMILIAR_WORDS = 12_000
_SHORTEST_STEM = 3  # letters
_END_OF_LATIN = "\u0250"
_FIRST_WORD = re.compile(r"^[a-z][a-z']+\b", re.MULTILINE)


@lru_cache(maxsize=50_000)
def is_symbol(word: str) -> bool:
    """Whether a word is a number or a letter, or was one before it was masked."""
    return word == MASK or word in letters() or is_number(word)


@lru_cache(maxsize=50_000)
def is_read_out(word: str) -> bool:
    """Whether a word is a symbol or a part of a date, and no everyday word besides."""
    return (is_symbol(word) or is_date_part(word)) and not is_ordinary(word)


def sounds_like_symbol(word: str) -> bool:
    return word in in_any_language("letter_sounds", "sound_alikes").words


def is_date_part(word: str) -> bool:
    return word in in_any_language("months").words or word in ordinals() or is_number(word)


def is_first_name(word: str) -> bool:
    return word in _names("first")


def is_name(word: str) -> bool:
    """Whether a word is known as a first name or a surname. It may be an everyday word too."""
    return is_first_name(word) or word in _names("last")


@lru_cache(maxsize=50_000)
def may_be_name(word: str) -> bool:
    """Of a person or a place. "Strokes" shows that "stroke" is a common noun, and there are no "Londons"."""
    stem = word.removesuffix("'s")
    has_forms = (_has_other_forms(stem, lexicons()[code], known) for code, known in _ranks().items())
    return is_name(stem) or not any(has_forms)


def is_inflected(word: str) -> bool:
    """The ending of a word such as "overheating" shows that it tells what happened."""
    return word.endswith(tuple(in_any_language("inflections").words)) and not is_name(word)


@lru_cache(maxsize=50_000)
def tells_what_happened(word: str, inflections: tuple[str, ...]) -> bool:
    """An ending counts only on a word that is known, since a surname may end in the same way."""
    is_form = word.endswith(inflections) and not is_name(word) and (is_common(word) or not may_be_name(word))
    return is_form or word in in_any_language("events").words


@lru_cache(maxsize=50_000)
def stands_out(word: str) -> bool:
    return is_read_out(word) or is_uncommon(word) or is_first_name(word)


def is_common(word: str) -> bool:
    return any(ranks.get(word, COMMON_WORDS) < COMMON_WORDS for ranks in _ranks().values())


def is_uncommon(word: str) -> bool:
    return _is_outside(COMMON_WORDS, word)


@lru_cache(maxsize=50_000)
def is_rare(word: str) -> bool:
    """Whether a word is seldom used, or is used mostly as a surname."""
    return _is_outside(FAMILIAR_WORDS, word) or (word in _names("last") and is_uncommon(word))


def runs_of(words: list[str], fits: Callable[[str], bool]) -> Iterator[range]:
    """The places of each unbroken run of words that fit."""
    end = 0
    for is_run, group in groupby(words, fits):
        start, end = end, end + len(list(group))
        if is_run:
            yield range(start, end)


@cache
def letters() -> frozenset[str]:
    """The names of letters that are seldom anything else."""
    names = in_any_language("letters").words.union(ascii_lowercase)
    return names - in_any_language("letter_sounds").words


@cache
def ordinals() -> frozenset[str]:
    """The last word of each day of the month, in any inflection that German gives it."""
    days = Phrases(all_numbers()[language].ordinal(day) for language in lexicons() for day in range(1, 32))
    return frozenset(keys[-1] + ending for keys in days.all for ending in ("", "n", "r"))


def _is_outside(count: int, word: str) -> bool:
    stem = max(word.split("'"), key=len)
    if not (stem.isascii() and stem.isalpha()) or is_ordinary(word) or is_symbol(stem) or word in pauses():
        return False
    ranks = (
        ranks.get(form, count) for ranks in _ranks().values() for form in (word, stem, stem.removesuffix("s"))
    )
    return not is_inflected(stem) and word not in in_any_language("events").words and min(ranks) >= count


def _has_other_forms(word: str, lexicon: Lexicon, known: Container[str]) -> bool:
    endings = lexicon.plurals + lexicon.inflections
    stems = {word, word.rstrip("ey"), *(word.removesuffix(ending) for ending in endings)}
    forms = {stem + ending for stem in stems if len(stem) >= _SHORTEST_STEM for ending in ["", *endings]}
    return word in known and any(form in known for form in forms - {word, word.rstrip("ey")})


@cache
def _ranks() -> dict[str, dict[str, int]]:
    """By language. wordfreq and Faker are slow to import, so they wait until they are needed."""
    from wordfreq import iter_wordlist

    ranks: dict[str, dict[str, int]] = {code: {} for code, lexicon in lexicons().items() if lexicon.plurals}
    for code, own in ranks.items():
        for rank, word in enumerate(iter_wordlist(code, "small")):
            own.setdefault(word if word.isascii() else without_accents(word), rank)
    return ranks


@cache
def _names(kind: str) -> frozenset[str]:
    """Callers' names come from everywhere. One from afar counts unless it is a familiar word too."""
    from faker.providers import person

    own = {locale for lexicon in lexicons().values() for locale in lexicon.names}
    others = _names_in({module.name for module in iter_modules(person.__path__)} - own, kind)
    others.difference_update(*(islice(ranks, FAMILIAR_WORDS) for ranks in _ranks().values()))
    keys = (_names_in(own, kind) | others) - in_any_language("months").words
    return frozenset(keys - in_any_language("never_secret", "topics").words)


def _names_in(locales: set[str], kind: str) -> set[str]:
    """Faker has several lists of a kind, such as `last_names` and `last_romanized_names`."""
    providers = (import_module(f"faker.providers.person.{locale}").Provider for locale in locales)
    lists = (listed for provider in providers for field, listed in vars(provider).items() if kind in field)
    names = {name for listed in lists if isinstance(listed, Collection) for name in listed}
    latin = (name.casefold() for name in names if isinstance(name, str) and name < _END_OF_LATIN)
    keys = (name if name.isascii() else without_accents(name) for name in latin)
    return set(_FIRST_WORD.findall("\n".join(keys)))
