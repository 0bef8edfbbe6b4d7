"""One spelling for the words that recognisers and people write in several ways."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Set
from functools import cached_property, lru_cache
from hashlib import blake2b
from itertools import chain

import langcodes
import regex
from msgspec import Struct
from msgspec.structs import replace

from callroute.language.lexicon import Lexicon, lexicon_of
from callroute.language.normalising import MASK, UNSPACED, characters, without_accents, written_words
from callroute.language.numbers import Numbers, all_numbers
from callroute.language.screening import REMEMBERED_WORDS, Clue, phrase_clues

_SHORTEST_STEM = 3  # so that "size" and "four" keep their endings
_DAYS = range(1, 32)
_WORD = re.compile(r"\S+")
_MASK_AMONG_WORDS = re.compile(f"{MASK} | {MASK}")
_DIGITS_OR_LETTERS = re.compile(r"\d+|\D+")
_SPACE_IN_UNSPACED = regex.compile(rf"(?<=[{UNSPACED}]) (?=[{UNSPACED}])")


class Spelling(Struct, frozen=True, dict=True, omit_defaults=True):
    """A model stores this whole, so that a later lexicon or CLDR cannot change what its weights mean.

    Words from the examples are held as hashes, so that a model holds none of its callers' text.
    """

    forms: dict[str, str] = {}  # a word or phrase, and what is read in its place
    endings: dict[str, str] = {}
    apostrophe: str = " "  # what becomes of one that is in no listed form
    currencies: list[str] = []
    cents: list[str] = []
    joiners: list[str] = []
    told_apart: list[str] = []  # the known words whose accents tell them from other known words
    accents: dict[str, str] = {}  # for each other known word without them, its accents, as ".ü."

    def __hash__(self) -> int:
        return len(self.forms)

    def respell(self, words: list[str]) -> list[str]:
        """Each word in its form, and then each phrase, sum and masked run in its own."""
        respelt = list(chain.from_iterable(map(self._cached_form, words)))
        if self._ends.isdisjoint(respelt):
            return respelt
        text = " ".join(["", *respelt, ""])
        for last in sorted(self._phrases.keys() & respelt):
            for phrase in self._phrases[last]:
                text = _replaced(text, phrase, self.forms[phrase]) if phrase in text else text
        if not self._ends_of_sums.isdisjoint(respelt):
            text = self._sum_with_cents.sub(rf" {MASK} \1", text)
        return (self._masked_run.sub(f" {MASK}", text) if MASK in text else text).split(" ")[1:-1]

    def clues(self) -> list[Clue]:
        """Among words in their forms, of what `respell` may do besides. A dropped word's form is empty."""
        phrases = [phrase.split() for own in self._phrases.values() for phrase in own]
        numbers = {form.partition(" ")[0] for form in self._numbers} | set(self.joiners)
        return [({"", MASK},), (self._ends_of_sums, numbers), *phrase_clues(phrases, is_common=bool)]

    def natural(self, text: str) -> str:
        text = _MASK_AMONG_WORDS.sub("", text)  # an encoder would read it as a hashtag
        if self.accents:
            text = _WORD.sub(lambda word: self._accented(word[0]), text)
        return text if text.isascii() else _SPACE_IN_UNSPACED.sub("", text)

    def _accented(self, word: str) -> str:
        if not (accents := self.accents.get(_hashed(word))):
            return word
        return "".join(old if new == "." else new for old, new in zip(word, accents, strict=False))

    def _bare(self, word: str) -> str:
        return word if word.isascii() or _hashed(word) in self._told_apart else without_accents(word)

    def _form(self, word: str) -> str:
        word = str(int(word)) if word.isdecimal() and len(word) < 3 else self._bare(word)
        if word in self.forms:
            return self.forms[word]
        parts = (
            word.replace("'", self.apostrophe).split() if "'" in word else _DIGITS_OR_LETTERS.findall(word)
        )
        if parts != [word]:
            return " ".join(filter(None, map(self._form, parts)))
        for ending, usual in self.endings.items():
            if word.endswith(ending) and len(word) - len(ending) >= _SHORTEST_STEM:
                return word.removesuffix(ending) + usual
        return word

    @cached_property
    def _cached_form(self) -> Callable[[str], list[str]]:
        return lru_cache(REMEMBERED_WORDS)(lambda word: list(filter(None, self._form(word).split(" "))))

    @cached_property
    def _ends(self) -> frozenset[str]:
        """The words that may end a phrase, a sum or a masked run."""
        return frozenset([*self._phrases, *self._ends_of_sums, MASK])

    @cached_property
    def _told_apart(self) -> frozenset[str]:
        return frozenset(self.told_apart)

    @cached_property
    def _phrases(self) -> dict[str, list[str]]:
        """By their last word."""
        phrases = defaultdict(list)
        for phrase in sorted(self.forms):
            if " " in phrase:
                phrases[phrase.rpartition(" ")[2]].append(phrase)
        return dict(phrases)

    @cached_property
    def _ends_of_sums(self) -> frozenset[str]:
        return frozenset(currency.rpartition(" ")[2] for currency in self.currencies)

    @cached_property
    def _numbers(self) -> list[str]:
        return [self.forms.get(str(number), str(number)) for number in range(100)]

    @cached_property
    def _sum_with_cents(self) -> re.Pattern[str]:
        """ "£2.50" has three digits and is masked, so "two pounds fifty" must read the same."""
        whole, tens, cents = _any_of([*self._numbers, MASK]), _any_of(self._numbers[10:]), _any_of(self.cents)
        rest = f"(?:{_any_of(self.joiners)} )?{whole} {cents}|{tens}"
        return re.compile(f" {whole} ({_any_of(self.currencies)}) (?:{rest})(?= )")

    @cached_property
    def _masked_run(self) -> re.Pattern[str]:
        """How many words a secret took says only how the recogniser writes numbers."""
        return re.compile(f" {MASK}(?:(?: {_any_of(self.joiners)})? {MASK})+(?= )")


def spelling_for(language: str, known: Set[str]) -> Spelling:
    """`known` are the words of the examples."""
    lexicon = lexicon_of(language)
    numbers = all_numbers().get(langcodes.closest_supported_match(language, list(all_numbers()), 10) or "")
    listed = [*(_number_forms(numbers, lexicon) if numbers else ()), *_listed_forms(lexicon)]
    spelling = _with_accents(
        Spelling(endings=lexicon.endings, apostrophe=lexicon.apostrophe),
        known,
        chain.from_iterable(_words(usual) for _, usual in listed),
    )

    def bare(text: str) -> str:
        return " ".join(map(spelling._bare, _words(text)))

    # A listed form may itself hold words that are respelt, as "pour cent" does.
    draft = replace(spelling, forms={bare(other): bare(usual) for other, usual in listed})

    def respelt(text: str) -> str:
        return " ".join(filter(None, map(draft._form, _words(text))))

    forms = {(respelt(other) if " " in other else other): respelt(to) for other, to in draft.forms.items()}
    return replace(
        spelling,
        forms={other: usual for other, usual in forms.items() if other != usual},
        currencies=list(map(respelt, lexicon.currencies)),
        cents=list(map(respelt, lexicon.cents)),
        joiners=sorted({*map(bare, lexicon.joiners), *(numbers.joiners if numbers else ())}),
    )


def _listed_forms(lexicon: Lexicon) -> Iterable[tuple[str, str]]:
    # `normalise` spells "€" and "$" in English, and most languages have these names for them.
    yield from {"euro": "euros", "eur": "euros", "dollar": "dollars", "usd": "dollars"}.items()
    yield from ((hesitation, "") for hesitation in lexicon.hesitations)
    for usual, others in lexicon.spellings.items():
        yield from ((other, usual) for other in [usual, *others] if other != usual or " " not in other)


def _number_forms(numbers: Numbers, lexicon: Lexicon) -> Iterable[tuple[str, str]]:
    """A number under 100 is read in words, without inflections. A larger one is read as if it were masked."""
    for number in range(100):
        usual, *others = (" ".join(_words(form)) for form in numbers.forms(number))
        inflected = [form for form in [usual, *others] if form[0] == usual[0] and " " not in form]
        # The shortest word for one is the article, which is what it mostly is.
        usual = min(inflected, key=len) if number == 1 and inflected else usual
        yield from ((form, usual) for form in [str(number), *inflected])
    for ending in lexicon.ordinal_endings:
        yield from ((f"{day}{ending}", numbers.ordinal(day)) for day in _DAYS)
    # A character such as 百 is a part of many other words.
    yield from ((word, MASK) for word, *_ in numbers.multipliers if not regex.match(f"[{UNSPACED}]", word))


def _with_accents(spelling: Spelling, known: Set[str], listed: Iterable[str]) -> Spelling:
    variants = defaultdict(list)
    for word in sorted(known):
        variants[without_accents(word)].append(word)
    for word in listed:
        variants.setdefault(without_accents(word), [word])
    told_apart, accents = [], {}
    for bare, words in sorted(variants.items()):
        if len(words) > 1:
            told_apart += [_hashed(word) for word in words if word != bare]
        elif words[0] != bare and len(words[0]) == len(bare):
            accents[_hashed(bare)] = "".join(
                "." if a == b else a for a, b in zip(words[0], bare, strict=True)
            )
    return replace(spelling, told_apart=told_apart, accents=accents)


def _words(text: str) -> list[str]:
    return [piece for word in written_words(text) for piece in characters(word)]


def _replaced(text: str, old: str, new: str) -> str:
    return re.sub(f" {re.escape(old)}(?= )", new and f" {new}", text)


def _any_of(phrases: Iterable[str]) -> str:
    return "(?:{})".format("|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)")


def _hashed(word: str) -> str:
    return blake2b(word.encode(), digest_size=6).hexdigest()
