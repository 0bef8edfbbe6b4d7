"""The text rules that a model was trained under, which its file carries."""

from collections.abc import Iterable
from functools import cache
from itertools import pairwise

import langcodes
from msgspec import Struct

from callroute import limits
from callroute.errors import CallrouteError
from callroute.language.masking import mask_words
from callroute.language.normalising import SIGN, characters, written_words
from callroute.language.numbers import all_numbers
from callroute.language.screening import Clue
from callroute.language.spelling import Spelling, spelling_for


class TextRules(Struct, frozen=True, omit_defaults=True):
    """Each default is the rule of model format 1, so that such a model keeps its scores."""

    language: str = "en"  # a BCP 47 code
    spelling: Spelling | None = None
    by_character: bool = False  # whether each character of a script without spaces is a word
    merge_repeats: bool = False  # whether hypotheses that read alike count once


def text_rules_for(language: str, texts: Iterable[str]) -> TextRules:
    """The rules for a new model, whose examples are `texts`, as they were written."""
    language = language_code(language)
    # Only accents are learned from the examples, so without any there is nothing to read.
    lines = set(texts)
    accented = [mask_words(written_words(line)) for line in lines if not line.isascii()]
    plain = [written_words(line) for line in lines if line.isascii()] if accented else []
    known = {piece for words in accented + plain for word in words for piece in characters(word)}
    return TextRules(language, spelling_for(language, known), by_character=True, merge_repeats=True)


def language_code(code: str) -> str:
    """The standard form of a BCP 47 code, such as `en-GB` for `en_gb` and `de` for `deu`."""
    named = langcodes.Language.get(code).language if langcodes.tag_is_valid(code) else None
    if not named or named.startswith("x-"):
        raise CallrouteError(
            f"{code!r} is not a language code: give a BCP 47 code, such as en, de, pt-BR or zh"
        )
    return langcodes.standardize_tag(code, macro=True)


def heard_words(text: str, rules: TextRules) -> list[str]:
    """The words that a decision shows for a text, were none of them masked."""
    return as_heard(written_words(text), rules)


def as_heard(written: list[str], rules: TextRules) -> list[str]:
    """The same for words that are normalised already, and perhaps masked."""
    text = " ".join(written)
    words = text.split() if rules.spelling else [word for word in text.split() if not SIGN.match(word)]
    if rules.by_character and not text.isascii():
        return [piece for word in words for piece in characters(word)]
    return words


def scored_words(heard: list[str], rules: TextRules) -> list[str]:
    """Heard words, masked already, in the spelling that is scored."""
    if rules.spelling:
        return rules.spelling.respell(heard)
    # Format 1 goes word for word: "25" and "twenty five" become "twenty" and "twenty twenty".
    spoken, tens, units = _format_1_numbers()
    return [
        before if before in tens and word in units else spoken.get(word, word)
        for before, word in pairwise(["", *heard])
    ]


def scored_text(text: str, rules: TextRules) -> str:
    """One sentence as it is scored."""
    heard = as_heard(mask_words(written_words(text)), rules)[: limits.WORDS]
    return " ".join(scored_words(heard, rules) or heard)


def respelling_clues(rules: TextRules) -> list[Clue]:
    """Among words that were respelt one at a time, of a hypothesis for which that is not enough."""
    return rules.spelling.clues() if rules.spelling else [_format_1_numbers()[1:]]


def natural_text(scored_text: str, rules: TextRules) -> str:
    """Scored hypotheses, a line each, as a pretrained encoder should read them.

    Known words get their accents back, masked words are left out, and Chinese loses its spaces.
    """
    return rules.spelling.natural(scored_text) if rules.spelling else scored_text


@cache
def _format_1_numbers() -> tuple[dict[str, str], set[str], set[str]]:
    """The first word of each written number, the tens, and the units."""
    first = [all_numbers()["en"].forms(number)[0].partition("-")[0] for number in range(100)]
    return {str(number): word for number, word in enumerate(first)}, set(first[20:]), set(first[1:10])
