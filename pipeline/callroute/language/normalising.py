"""Turns what a recogniser or a person wrote into plain lower-case words, alike in training and routing."""

import re
import unicodedata
from functools import lru_cache

import regex

MASK = "#"

_PLAIN = b"abcdefghijklmnopqrstuvwxyz' \n"
_MARKS = b'.,?!;:"-'
_FOLDED = bytes.maketrans(_MARKS, b" " * len(_MARKS)).lower()
_LOOSE_APOSTROPHE = re.compile(rb"'(?:(?<![a-z]')|(?![a-z]))")
_CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro"}
# U+FDFA is an honorific sign, which NFKC would spell out in eighteen characters.
_SIGNS = str.maketrans("’‘ʼ`´\ufdfa", "''''' ")
# [noise], <sil>, {breath}, ++um++, %HESITATION, the pronunciation mark of word(2), and MRCP's dtmf-4.
_NON_SPEECH = regex.compile(
    r"\[[^\[\]\d]{0,40}\]|<[^<>\d]{0,40}>|\{[^{}\d]{0,40}\}|\+\+\w{1,40}\+\+|(?<!\S)%\p{L}+|(?<=\p{L})\(\d\)"
    r"|(?:dtmf|DTMF)-(?=\d)"
)
_AMOUNT = regex.compile(r"([£$€]) ?(\d++(?:[.,]\d++)*+)|(?<![\d.,])(\d++(?:[.,]\d++)*+) ?([£$€])")
_THOUSANDS = regex.compile(r"(?<=\d),(?=\d{3}(?!\d))")
_NO_CENTS = regex.compile(r"[.,]00$")
_INVISIBLE = regex.compile(r"[\p{Cf}--[\u200b]]", regex.V1)
# NFKC takes the square of a run of combining marks. Unicode's stream-safe text has at most 30 in a row.
_PILED_MARKS = regex.compile(r"([\p{M}\uff9e\uff9f][\p{M}\p{Cf}\uff9e\uff9f]{29})[\p{M}\p{Cf}\uff9e\uff9f]+")
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+(?:'[\p{L}\p{N}][\p{L}\p{M}\p{N}]*+)*+|#(?!\w)")

# Signs that stand for a word, as in "5%". Like that one, a currency's is put after its number.
SIGN = regex.compile(r"[[%&\p{Sc}]--[£$€]]", regex.V1)
_WORD_OR_SIGN = regex.compile(f"{_WORD.pattern}|{SIGN.pattern}", regex.V1)
_SIGN_FIRST = regex.compile(r"(\p{Sc})(\d++(?:[.,]\d++)*+)")
_EMAIL_ADDRESS = regex.compile(r"([\p{Latin}\d._+-]{1,64}@[\p{Latin}\d-]++(?:\.[\p{Latin}\d-]++)*+)")
# Chinese, Japanese, Thai and the other scripts that put no spaces between words.
UNSPACED = r"\p{Line_Break=ID}\p{Line_Break=CJ}\p{Line_Break=SA}々"
_CHARACTER = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[^{UNSPACED}]+")
# The marks that writers often leave out. Those of Indian scripts, Thai and kana are parts of their letters.
_ACCENTS = regex.compile(r"(?<=[\p{Latin}\p{Greek}\p{Arabic}\p{Hebrew}\u0435])\p{Mn}+")
_BARE_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe"})


def normalise(text: str) -> str:
    """Lower-case words between single spaces, without punctuation or non-speech tags.

    >>> normalise("[noise] I can’t top-up £20!")
    "i can't top up 20 pounds"
    """
    if plain := plain_text(text):
        return " ".join(plain.split())
    return " ".join(_WORD.findall(_cleaned(text)))


def written_words(text: str) -> list[str]:
    """The words of `normalise`, but with the signs that stand for words, and e-mail addresses whole.

    >>> written_words("Send 5% to Jo.Ash@example.com.")
    ['send', '5', '%', 'to', 'jo.ash@example.com']
    """
    if plain := plain_text(text):
        return plain.split()
    text = _SIGN_FIRST.sub(r" \2 \1 ", _cleaned(text))
    words: list[str] = []
    for at, part in enumerate(_EMAIL_ADDRESS.split(text) if "@" in text else [text]):
        words += [part] if at % 2 else _WORD_OR_SIGN.findall(part)
    return words


def characters(word: str) -> list[str]:
    """Takes apart what is written in a script without spaces, and leaves any other word whole.

    >>> characters("密码是5163")
    ['密', '码', '是', '5163']
    """
    return [word] if word.isascii() else _CHARACTER.findall(word)


@lru_cache(maxsize=50_000)
def without_accents(word: str) -> str:
    if word.isascii():
        return word
    bare = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    return unicodedata.normalize("NFC", bare).translate(_BARE_LETTERS)


def keys_of(text: str) -> tuple[str, ...]:
    """A text in the form in which masking matches it: by character where need be, and without accents."""
    return tuple(without_accents(piece) for word in written_words(text) for piece in characters(word))


def plain_text(text: str) -> str | None:
    """The text in lower case and without its marks, if that is all it needs, as with most recognisers."""
    if not text.isascii():
        return None
    folded = text.encode().translate(_FOLDED)
    return None if folded.translate(None, _PLAIN) or _LOOSE_APOSTROPHE.search(folded) else folded.decode()


def route_key(route: str) -> str:
    """The same for routes that differ only by case or spaces."""
    return "".join(route.casefold().split())


def _cleaned(text: str) -> str:
    text = unicodedata.normalize("NFKC", _PILED_MARKS.sub(r"\1", text).translate(_SIGNS))
    text = _NON_SPEECH.sub(" ", _INVISIBLE.sub("", text))
    text = _AMOUNT.sub(_as_spoken, _THOUSANDS.sub("", text))
    # Upper case first, so that "ß" meets "SS"; Turkish "İ" would otherwise keep a loose dot.
    text = text.upper().replace("İ", "I").lower() if not text.isascii() else text.lower()
    return unicodedata.normalize("NFKC", text)


def _as_spoken(amount: regex.Match[str]) -> str:
    number, sign = _NO_CENTS.sub("", amount[2] or amount[3]), amount[1] or amount[4]
    return f" {number} {_CURRENCIES[sign]}{'' if number == '1' else 's'} "
