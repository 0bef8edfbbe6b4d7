"""What is known of a language's words beyond its numbers: a file in `lexicons/` for each language."""

from collections.abc import Iterable
from functools import cache, lru_cache
from importlib.resources import files

import msgspec
import yaml
from msgspec import Struct

from callroute.language.normalising import keys_of


class Cues(Struct, frozen=True, forbid_unknown_fields=True):
    """What announces one kind of secret."""

    longest: int  # how many words of it are masked, besides digits and letters
    nouns: list[str] = []  # "password", which needs a link such as "is", or else digits
    before: list[str] = []  # "i live at"
    hints: list[str] = []  # "typed in", which needs an uncommon word next
    after: list[str] = []  # "is my password"
    openings: list[str] = []  # "avenida", which is masked with what follows it
    any_word: bool = False  # whether its value may be any word, as a password may
    has_shape: bool = False  # whether common words alone are no value, as "late" is no code


class Lexicon(Struct, frozen=True, forbid_unknown_fields=True):
    """docs/languages.md and docs/masking.md say what each field is for."""

    spellings: dict[str, list[str]] = {}
    endings: dict[str, str] = {}
    apostrophe: str = " "
    hesitations: list[str] = []
    ordinal_endings: list[str] = []
    currencies: tuple[str, ...] = ("euros", "dollars", "pounds")
    cents: list[str] = []
    joiners: list[str] = []

    digits: dict[str, int] = {}
    repeats: dict[str, int] = {}
    sound_alikes: list[str] = []
    pauses: list[str] = []
    ranges: list[str] = []

    letters: list[str] = []
    letter_sounds: list[str] = []
    as_in: list[str] = []
    acronyms: list[str] = []
    at: list[str] = []
    address_signs: list[str] = []
    domains: list[str] = []
    months: list[str] = []
    streets: list[str] = []
    street_sounds: list[str] = []
    street_endings: list[str] = []
    dwellings: list[str] = []
    before_places: list[str] = []

    cues: dict[str, Cues] = {}
    links: list[str] = []
    hedges: list[str] = []
    pronouns: list[str] = []
    stand_ins: list[str] = []
    qualifiers: list[str] = []
    changes: list[str] = []
    changed_to: list[str] = []
    introductions: list[str] = []
    sign_offs: list[str] = []
    names: list[str] = []
    asks_for: list[str] = []
    inflections: list[str] = []
    events: list[str] = []
    plurals: list[str] = []
    articles: list[str] = []
    particles: list[str] = []
    never_secret: list[str] = []
    topics: list[str] = []


class Phrases:
    """Finds phrases among keys, as `keys_of` gives them, however their apostrophes were written."""

    def __init__(self, phrases: Iterable[str]) -> None:
        spellings = (phrase.replace("'", sign) for phrase in phrases for sign in ("'", "", " "))
        self.all = frozenset(filter(None, map(keys_of, set(spellings))))
        self.first_words = frozenset(keys[0] for keys in self.all)
        self.words = frozenset(keys[0] for keys in self.all if len(keys) == 1)
        self._longest = max(map(len, self.all), default=0)

    def at(self, words: list[str], start: int) -> int:
        """The length of the longest phrase that begins at `start`, or 0."""
        if start < len(words) and words[start] in self.first_words:
            for end in range(min(start + self._longest, len(words)), start, -1):
                if tuple(words[start:end]) in self.all:
                    return end - start
        return 0

    def past(self, words: list[str], start: int) -> int:
        """Where any such phrases in a row, from `start`, come to an end."""
        while length := self.at(words, start):
            start += length
        return start

    def ends_at(self, words: list[str], end: int) -> int:
        """The length of the longest phrase that stops just before `end`, or 0."""
        starts = range(max(end - self._longest, 0), end)
        return next((end - start for start in starts if tuple(words[start:end]) in self.all), 0)


@cache
def lexicons() -> dict[str, Lexicon]:
    """By language code."""
    found = {}
    for file in sorted(files(__package__).joinpath("lexicons").iterdir(), key=str):
        # The base loader keeps "no" and "null" as words.
        fields = yaml.load(file.read_text("utf-8"), yaml.CBaseLoader)
        found[file.name.removesuffix(".yaml")] = msgspec.convert(fields, Lexicon, strict=False)
    return found


@cache
def in_any_language(*fields: str) -> Phrases:
    """The phrases that any lexicon lists under these fields."""
    return Phrases(
        phrase for each in lexicons().values() for field in fields for phrase in getattr(each, field)
    )


@lru_cache(maxsize=50_000)
def is_ordinary(word: str) -> bool:
    """Whether a word belongs to a request, in any language. The French "j'ai" does, but not a bare "j"."""
    if len(word) == 1 and word.isascii() and word not in in_any_language("letter_sounds").words:
        return False
    head = word if word.startswith("o'") else word.partition("'")[0]  # O'Neill has no Spanish "o" in it
    return not in_any_language("never_secret", "topics").words.isdisjoint([word, head])


@cache
def lexicon_of(language: str) -> Lexicon:
    """That of `de` for `de-CH` too, and an empty one for a language that has no file."""
    return lexicons().get(language.partition("-")[0], Lexicon())
