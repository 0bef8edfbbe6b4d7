"""Finds runs of three or more digits, and any that are read out one by one, in any language.

A caller's language is not known where masking is done, so a hypothesis is read in each language whose number
words it holds enough of. Words are keys, as `keys_of` gives them.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import chain, filterfalse, pairwise, starmap
from typing import NamedTuple

from callroute.language.lexicon import in_any_language, is_ordinary, lexicon_of, lexicons
from callroute.language.normalising import MASK, keys_of
from callroute.language.numbers import Numbers, all_numbers
from callroute.language.screening import Clue

SHORTEST_SECRET = 3  # digits
LONGEST_PAUSE = 5  # words, as in "oh no sorry that's wrong"
# So many figures, with so many digits, are one number even with a few unknown words between them.
SCATTERED_FIGURES, SCATTERED_DIGITS, WIDEST_GAP = 3, 4, 3

_LONGEST_NUMBER = 12  # keys, of a number under 100 in Thai
_LONGEST_COMPOUND = 120  # letters


class Figure(NamedTuple):
    """A number that is said as one thing, such as "forty two", "4821" or the "double" of "double six"."""

    start: int
    end: int
    digits: int
    value: int | None = None  # of a number under 100
    doubtful: bool = False  # it is as likely to be another word, as "to" and "un" are

    @property
    def single(self) -> bool:
        return self.digits == 1 and self.value is not None


def digit_clues() -> list[Clue]:
    """A run needs written digits, two telling number words, or any three in a row."""
    numbers = _languages_by_word().keys()
    telling = set(filterfalse(_is_everyday, numbers))
    # "To to to" is more often a stutter than Danish.
    unusual = set(filterfalse(is_ordinary, numbers))
    in_a_row = [(unusual, numbers, numbers), (numbers, unusual, numbers), (numbers, numbers, unusual)]
    english = {word for word in telling if "en" in _languages_by_word()[word]}
    foreign = {word for word in telling if _languages_by_word()[word] != {"en"}}
    return [(_written_digits,), (english, ..., english), (foreign, ..., foreign), *in_a_row]


def secret_digits(words: list[str]) -> Iterator[int]:
    """The places of the words that are part of a run."""
    for numbers in _languages_of(words):
        runs = _runs(list(_figures(words, numbers)), words, numbers)
        figures = list(chain.from_iterable(map(_without_stray_words, runs)))
        for run in _runs(figures, words, numbers):
            if _is_secret(run, words):
                yield from _places(run)
        # A lone "to" is no digit when the sentence goes on.
        likely = [run for run in runs if len(run) > 1 or not run[0].doubtful or run[0].end == len(words)]
        for group in _near_each_other(list(chain.from_iterable(likely))):
            yield from _scattered(group, words)


def is_number(word: str) -> bool:
    """Whether a word holds a digit, or is a number in one of the languages that have a lexicon."""
    return digits_in(word) > 0


@lru_cache(maxsize=50_000)
def digits_in(word: str) -> int:
    return _common_numbers().get(word) or _written_digits(word)


@cache
def pauses() -> frozenset[str]:
    """The words, in any language, after which a caller is still reading the same number."""
    words = (word for each in lexicons().values() for word in each.pauses + each.hesitations + each.joiners)
    return frozenset([MASK, *chain.from_iterable(map(keys_of, words))])


def _by_language(words: list[str]) -> dict[str, list[str]]:
    """The number words that each language has among these."""
    languages = _languages_by_word()
    numbers = defaultdict(list)
    for word in filter(languages.__contains__, words):
        for language in languages[word]:
            numbers[language].append(word)
    return numbers


def _languages_of(words: list[str]) -> list[Numbers]:
    """Written digits are read with English. A word or two, such as "to" and "fire", do not make Danish."""
    said = _by_language(words)
    written = sum(map(bool, map(_written_digits, words)))
    found = ["en"] if written or len(said.pop("en", ())) > 1 else []
    for language, numbers in said.items():
        telling = sum(not _is_everyday(word) for word in numbers)
        in_a_row = len(numbers) > 2 and any(
            map(set(numbers).issuperset, zip(words, words[1:], words[2:], strict=False))
        )
        if telling > 1 or (telling and written > 1) or in_a_row:
            found.append(language)
    return [all_numbers()[language] for language in dict.fromkeys(found)]


def _figures(words: list[str], numbers: Numbers) -> Iterator[Figure]:
    lexicon, acronyms, end = lexicon_of(numbers.language), in_any_language("acronyms"), 0
    for at, word in enumerate(words):
        if at < end:
            continue
        if length := word in acronyms.first_words and acronyms.at(words, at):
            end = at + length
        elif figure := word in numbers.words and _spoken_figure(words, at, numbers):
            end = figure.end
            yield figure
        elif word in lexicon.repeats:
            if at + 1 < len(words) and is_number(words[at + 1]):
                yield Figure(at, at + 1, lexicon.repeats[word] - 1)
        elif word in lexicon.sound_alikes:
            yield Figure(at, at + 1, 1, doubtful=True)
        elif digits := _written_digits(word):
            yield Figure(at, at + 1, digits, int(word) if digits < 3 and word.isdecimal() else None)


def _spoken_figure(words: list[str], at: int, numbers: Numbers) -> Figure | None:
    word = words[at]
    for end in range(min(at + _LONGEST_NUMBER, len(words)), at, -1):
        keys = tuple(words[at:end])
        if multiplier := numbers.multipliers.get(keys):
            # Without a number before it, 万 is a part of an ordinary word.
            if multiplier > 1000 and not (
                at and (words[at - 1] in numbers.words or is_number(words[at - 1]))
            ):
                return None
            return Figure(at, end, len(str(multiplier)) - 1)
        if (value := numbers.small.get(keys)) is not None:
            # In most languages, "one" is also the article.
            doubtful = end == at + 1 and (_is_everyday(word) or (value == 1 and numbers.language != "en"))
            return Figure(at, end, len(str(value)), value, doubtful)
    return None


def _runs(figures: list[Figure], words: list[str], numbers: Numbers) -> list[list[Figure]]:
    """Groups the figures that have only pauses between them. "Between 20 and 30" is two numbers."""
    ranges = lexicon_of(numbers.language).ranges
    runs: list[list[Figure]] = []
    for figure in figures:
        if runs:
            run = runs[-1]
            gap = words[run[-1].end : figure.start]
            is_range = gap and len(run) == 1 and run[0].start and words[run[0].start - 1] in ranges
            if len(gap) <= LONGEST_PAUSE and pauses().issuperset(set(gap) - numbers.joiners) and not is_range:
                run.append(figure)
                continue
        runs.append([figure])
    return runs


def _without_stray_words(run: list[Figure]) -> list[Figure]:
    """A word such as "to" is a digit only among two or more single digits."""
    return run if sum(figure.single for figure in run) > 1 else [f for f in run if not _sounds_alike(f)]


def _is_secret(run: list[Figure], words: list[str]) -> bool:
    """Neither "a hundred" nor "oh oh oh" is a secret, but one more "oh" makes a PIN."""
    if sum(figure.digits for figure in run) < SHORTEST_SECRET:
        return any(starmap(_digit_by_digit, pairwise(run)))
    if len(run) > SHORTEST_SECRET or any(_written_digits(words[figure.start]) for figure in run):
        return True
    return any(figure.value is not None and not (figure.doubtful and figure.value == 0) for figure in run)


def _near_each_other(figures: list[Figure]) -> list[list[Figure]]:
    groups = [figures[:1]]
    for before, figure in pairwise(figures):
        if figure.start - before.end > WIDEST_GAP:
            groups.append([])
        groups[-1].append(figure)
    return groups


def _scattered(group: list[Figure], words: list[str]) -> Iterator[int]:
    """A lone word between two digits of such a number may well be a digit that was misheard."""
    # The "for" of "for six hundred" is no digit.
    if not any(f.single for f in group) or any(f.digits > 1 and f.value is None for f in group):
        group = list(filterfalse(_sounds_alike, group))
    # Two digits in a row show that a number is being read out, so one more nearby is enough.
    is_long = sum(figure.digits for figure in group) >= SCATTERED_DIGITS
    is_sure = not all(figure.doubtful for figure in group)
    if (
        len(group) >= SCATTERED_FIGURES
        and is_sure
        and (is_long or any(starmap(_digit_by_digit, pairwise(group))))
    ):
        yield from _places(group)
        for a, b in pairwise(group):
            if a.single and b.single and b.start == a.end + 1 and words[a.end] not in pauses():
                yield a.end


def _digit_by_digit(first: Figure, second: Figure) -> bool:
    return first.end == second.start and all(f.single and not f.doubtful for f in (first, second))


def _places(figures: list[Figure]) -> Iterator[int]:
    return chain.from_iterable(range(figure.start, figure.end) for figure in figures)


def _sounds_alike(figure: Figure) -> bool:
    return figure.doubtful and figure.value is None


@lru_cache(maxsize=50_000)
def _is_everyday(word: str) -> bool:
    """Whether a number word, such as the Danish "to" or "fire", may well be a word of another language."""
    return (len(word) < 3 and word.isascii()) or is_ordinary(word)


@lru_cache(maxsize=50_000)
def _written_digits(word: str) -> int:
    """How many digits a word holds by itself, whatever the language: "ab12" two, "zweihundertelf" enough."""
    if not word.isalpha():
        return sum(map(str.isdigit, word))
    return SHORTEST_SECRET if _is_compound(word) else 0


def _is_compound(word: str) -> bool:
    """Whether a word is a number of three or more digits, in a language that writes it as one word."""
    if len(word) > _LONGEST_COMPOUND or word in _languages_by_word():
        return False
    parts = _compound_parts()
    # For each prefix that is made of parts, by its length: how many digits each language reads in it.
    read: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for start in range(len(word)):
        if start and start not in read:
            continue
        for end in range(start + 1, len(word) + 1):
            for language, digits in parts.get(word[start:end], {}).items():
                if not start or language in read[start]:
                    read[end][language] = max(read[end][language], read[start][language] + digits)
    # Korean writes a particle onto the number.
    prefixes = [read[len(word)]] if word.isascii() else read.values()
    return any(digits >= SHORTEST_SECRET for prefix in prefixes for digits in prefix.values())


@cache
def _compound_parts() -> dict[str, dict[str, int]]:
    """Each part of a compound, with the digits that it adds in each language."""
    parts: dict[str, dict[str, int]] = defaultdict(dict)
    for language, numbers in _languages().items():
        if numbers.compounds:
            small = numbers.parts(range(30)) | {keys[0] for keys in numbers.small}
            for part in small | numbers.parts([100, 200, 1000, 2000]):
                parts[part][language] = 2 if part not in small else int((part,) in numbers.small)
    return dict(parts)


@cache
def _languages_by_word() -> dict[str, frozenset[str]]:
    languages = defaultdict(set)
    for language, numbers in _languages().items():
        for word in numbers.words.union(lexicon_of(language).repeats):
            if word != "a":  # Irish puts it before its numbers
                languages[word].add(language)
    return {word: frozenset(codes) for word, codes in languages.items()}


def _languages() -> dict[str, Numbers]:
    """A region, as in `en-IN`, says the same digits as the rest. A script, as in `sr-Latn`, does not."""
    return {code: numbers for code, numbers in all_numbers().items() if code[-1].islower()}


@cache
def _common_numbers() -> dict[str, int]:
    """The number words of the languages that have a lexicon, each with its count of digits, up to 2."""
    languages = [all_numbers()[language] for language in lexicons()]
    single = {keys[0] for numbers in languages for keys, value in numbers.small.items() if value < 10}
    return {word: 1 if word in single else 2 for numbers in languages for word in numbers.words}
