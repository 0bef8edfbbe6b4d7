"""The words of a conversation, which are data: `language/phrasebooks/` has a file for each language."""

from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from importlib.resources import files
from typing import Generic, NamedTuple, TypeVar

import langcodes
import msgspec
import snowballstemmer
import yaml
from msgspec import Struct, field
from msgspec.structs import replace

from callroute.language.rules import scored_text, scored_words, text_rules_for

Meaning = TypeVar("Meaning")

FALLBACK_LANGUAGE = "en"
PLACEHOLDERS = {
    "accept": ["name"],
    "confirm": ["name"],
    "urgent": ["name"],
    "option": ["name", "number"],
    "choose": ["options"],
    "which": ["options"],
}

_FOLDER = files("callroute.language") / "phrasebooks"
_REMEMBERED_STEMS = 20_000
# Snowball names its stemmers in English.
_STEMMERS = {
    "da": "danish", "de": "german", "en": "english", "es": "spanish", "fi": "finnish", "fr": "french",
    "it": "italian", "nl": "dutch", "no": "norwegian", "pt": "portuguese", "ru": "russian", "sv": "swedish",
}  # fmt: skip


class Replies(Struct):
    """What callers say. `phrasebooks/en.yaml` explains each list."""

    yes: list[str]
    no: list[str]
    none: list[str]
    both: list[str]
    other: list[str]
    only_alone: list[str]
    declining: list[str] = field(name="not")
    denials: list[str]
    doubts: list[str]
    ordinals: list[list[str]]
    last: list[str]
    numbers: list[list[str]]
    fillers: list[str]
    greetings: list[str]
    waits: list[str]
    courtesies: list[str]
    person: list[str]
    asking: list[str]
    machines: list[str]
    negations: list[str]
    dismissals: list[str]
    refusals: list[str]
    wanting: list[str]
    requests: list[str]
    small_words: list[str]
    additions: list[str]


class Prompts(Struct):
    """What callers are told."""

    opening: str
    accept: str
    confirm: str
    option: str
    choose: str
    which: str
    urgent: str
    again: str
    instead: str
    ready: str
    no_input: str
    handoff: str
    rule: str


class Phrasebook(Struct):
    replies: Replies
    prompts: Prompts


@cache
def phrasebook_language(language: str) -> str | None:
    """The supplied phrasebook that serves a language, as `de` does `de-CH`."""
    code = language.partition("-")[0]
    return code if (_FOLDER / f"{code}.yaml").is_file() else None


@cache
def phrasebook_for(language: str) -> Phrasebook:
    text = (_FOLDER / f"{phrasebook_language(language) or FALLBACK_LANGUAGE}.yaml").read_text("utf-8")
    # The base loader keeps "yes" and "no" as words.
    return msgspec.convert(yaml.load(text, yaml.CBaseLoader), Phrasebook)


def language_warnings(language: str) -> list[str]:
    if phrasebook_language(language):
        return []
    return [
        f"No phrasebook is supplied for the language {langcodes.standardize_tag(language)!r}, so callers are "
        "asked in English and answer in English or by key. Set `prompts` and `replies` in a policy file."
    ]


class Speller:
    """Writes phrases and callers' words in one spelling, whatever the model's own.

    Only masked words are ever matched, so that a masked utterance gets the decision of its original.
    """

    def __init__(self, language: str, keep_hesitations: bool) -> None:
        self.rules = text_rules_for(language, [])
        if keep_hesitations and (spelling := self.rules.spelling):
            forms = {word: form for word, form in spelling.forms.items() if form}
            self.rules = replace(self.rules, spelling=replace(spelling, forms=forms))
        self.phrase = lru_cache(_REMEMBERED_STEMS)(self._phrase)
        self.stem = _stemmer(language)

    def respell(self, heard: list[str]) -> list[str]:
        """For words that are normalised and masked already."""
        return scored_words(heard, self.rules)

    def _phrase(self, text: str) -> tuple[str, ...]:
        return tuple(scored_text(text, self.rules).split())


@cache
def speller_for(language: str, *, keep_hesitations: bool = False) -> Speller:
    """Answers need their hesitations, since "uh huh" is a yes and "huh" is none."""
    return Speller(language, keep_hesitations)


def _stemmer(language: str) -> Callable[[str], str]:
    name = _STEMMERS.get(language.partition("-")[0])

    @lru_cache(_REMEMBERED_STEMS)
    def stem(word: str) -> str:
        # A stemmer holds its word while it works, so threads cannot share one.
        return snowballstemmer.stemmer(name).stemWord(word) if name else word

    return stem


class Match(NamedTuple, Generic[Meaning]):
    meaning: Meaning
    start: int
    end: int


class Phrases(Generic[Meaning]):
    """Finds phrases among words, the longest first. A phrase that is given twice keeps its first meaning."""

    def __init__(self, speller: Speller, meanings: Iterable[tuple[Meaning, Iterable[str]]]) -> None:
        self._meanings: dict[tuple[str, ...], Meaning] = {}
        self._longest: dict[str, int] = {}
        for meaning, phrases in meanings:
            for words in filter(None, map(speller.phrase, phrases)):
                self._meanings.setdefault(words, meaning)
                self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))
        self.words = frozenset(word for words in self._meanings for word in words)
        # A phrase was not said without its longest word, which tends to be its rarest.
        self._marks = frozenset(max(words, key=len) for words in self._meanings)

    def find(self, words: list[str]) -> list[Match[Meaning]]:
        """The phrases from left to right, without overlaps."""
        found: list[Match[Meaning]] = []
        if self._marks.isdisjoint(words):
            return found
        done = 0
        for start, word in enumerate(words):
            if word in self._longest and start >= done:
                for end in range(min(start + self._longest[word], len(words)), start, -1):
                    if (meaning := self._meanings.get(tuple(words[start:end]))) is not None:
                        found.append(Match(meaning, start, end))
                        done = end
                        break
        return found

    def cover(self, words: list[str]) -> set[Meaning]:
        """The meanings among the words if they are all phrases, and otherwise none."""
        found = self.find(words) if self.words.issuperset(words) else []
        whole = sum(match.end - match.start for match in found) == len(words)
        return {match.meaning for match in found} if whole else set()
