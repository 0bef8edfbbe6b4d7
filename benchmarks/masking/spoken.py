"""Made-up secrets, spoken with hesitations over a simulated telephone line and decoded by PocketSphinx."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import product
from math import inf
from typing import NamedTuple

import pocketsphinx
from rapidfuzz.distance import Levenshtein

from benchmarks.corpora import CACHE
from benchmarks.sample.telephone import telephone
from callroute import codec
from callroute.language.normalising import MASK, normalise
from callroute.messages import Hypothesis, Utterance
from callroute.recognisers.live import open_decoder

SECRETS = 200
_OVERLAP = 0.05  # the share of a turn by which two hypotheses may differ on where a word ends

_DIGITS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
_TENS = ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"]
_MONTHS = ["january", "february", "april", "june", "july", "september", "october", "december"]
_DAYS = ["first", "third", "fifth", "ninth", "twelfth", "sixteenth", "twentieth"]
_LETTERS = list("BCDFGHJKLMNPQRSTVWXZ")
_NAMES = ["martin", "susan", "peter", "helen", "david", "laura", "simon", "alice", "thomas", "julia"]
_SURNAMES = ["walker", "bennett", "foster", "murphy", "collins", "harper", "jenkins", "palmer"]
_THINGS = ["tiger", "orange", "window", "silver", "garden", "rocket", "purple", "castle", "dolphin"]
_HESITATIONS = [", um,", ", uh,", ", sorry,", ", then", ", and", ", let me see,", ","]

# Digits are half of what is spoken. One opening in three gives no warning of them.
_OPENINGS = {
    "digits": ["my pin is", "the code is", "my card ends in", "the number is", "it's", ""],
    "email": ["my email is", "send it to"],
    "date": ["my date of birth is", "I was born on", "it expires"],
    "postcode": ["my post code is", "the zip code is"],
    "spelt": ["that's spelled", "the reference is", ""],
    "password": ["my password is", "the password is"],
    "name": ["my name is", "hello my name is"],
    "address": ["I live at", "my address is"],
}


class Spoken(NamedTuple):
    kind: str
    text: str
    secret: list[str]  # its words, in lower case

    def shown_in(self, utterance: Utterance) -> int:
        """How many of the secret's words are anywhere in the list, or have a sound-alike there."""
        others = set(normalise(self.text).split()) - set(self.secret)
        heard = {word for hypothesis in utterance.nbest for word in hypothesis.text.split()} - others
        return sum(any(_sound_alike(word, other) for other in heard) for word in self.secret)

    def pieced_from(self, utterance: Utterance) -> int:
        """How many of the secret's words a reader gets in the right order, from any of the hypotheses.

        This reader also hears "nine" in "mine", and one word in two that run together.
        """
        guesses = {guess for hypothesis in utterance.nbest for guess in _guesses(hypothesis)}
        ends = [0.0]  # for each count of words, the earliest place by which that many were got
        for word in self.secret:
            heard = [guess for guess in guesses if _may_be_heard(word, guess.phones)]
            later = [min((g.end for g in heard if g.start >= end - _OVERLAP), default=inf) for end in ends]
            ends = list(map(min, [*ends, inf], [0.0, *later]))
        return sum(end < inf for end in ends) - 1


class Guess(NamedTuple):
    start: float  # as a share of the hypothesis, since rivals have no times
    end: float
    phones: tuple[str, ...]


def script(seed: int) -> list[Spoken]:
    rng = random.Random(seed)
    others = [kind for kind in _OPENINGS if kind != "digits"]
    return [_spoken("digits" if at % 2 else others[at // 2 % len(others)], rng) for at in range(SECRETS)]


def decoded(seed: int) -> list[Utterance]:
    """The script's N-best lists. Decoding takes some minutes, so they are kept in the cache."""
    cached = CACHE / f"spoken-secrets-{seed}.jsonl"
    if not cached.exists():
        decoder = open_decoder("pocketsphinx")
        heard = [decoder.decode(telephone(turn.text, at), str(at)) for at, turn in enumerate(script(seed))]
        CACHE.mkdir(parents=True, exist_ok=True)
        cached.write_bytes(codec.encode_lines(heard))
    return list(map(codec.decode_utterance, cached.read_bytes().splitlines()))


def _sound_alike(word: str, other: str) -> bool:
    """A word of four phones or more may differ by one, as "hero" does from "zero"."""
    return Levenshtein.distance(_phones(word), _phones(other)) <= (len(_phones(word)) >= 4)


def _guesses(hypothesis: Hypothesis) -> Iterator[Guess]:
    """Each word that is shown, and each two in a row."""
    words = normalise(hypothesis.text).split()
    for start, length in product(range(len(words)), (1, 2)):
        if MASK not in (run := words[start : start + length]):
            yield Guess(start / len(words), (start + len(run)) / len(words), sum(map(_phones, run), ()))


def _may_be_heard(word: str, phones: tuple[str, ...]) -> bool:
    """One phone may differ, but in a short word only a consonant, and two phones must stay."""
    own = _phones(word)
    changed = set(own) ^ set(phones)
    is_close = len(own) >= 4 or (
        not any(phone[0] in "AEIOU" for phone in changed) and len(set(own) & set(phones)) > 1
    )
    return Levenshtein.distance(own, phones) <= is_close


@cache
def _phones(word: str) -> tuple[str, ...]:
    return tuple((_dictionary().lookup_word(word) or word).split())


@cache
def _dictionary() -> pocketsphinx.Decoder:
    return pocketsphinx.Decoder(loglevel="FATAL")


def _spoken(kind: str, rng: random.Random) -> Spoken:
    opening = rng.choice(_OPENINGS[kind])
    secret = _secret(kind, opening, rng)
    words = list(secret)
    words[rng.randrange(len(words) - 1)] += rng.choice(_HESITATIONS if kind == "digits" else _HESITATIONS[:2])
    if kind == "email":
        words.append("at example dot com")
    if kind == "address":
        words.append(rng.choice(["road", "street", "avenue"]))
    return Spoken(kind, " ".join([opening, *words]).strip(), [word.lower() for word in secret])


def _secret(kind: str, opening: str, rng: random.Random) -> list[str]:
    pair = [rng.choice(_TENS), rng.choice(_DIGITS[1:])]
    match kind:
        case "digits":
            return rng.choices(_DIGITS, k=2) + (pair if rng.random() < 0.25 else rng.choices(_DIGITS, k=2))
        case "date":
            return [rng.choice(_MONTHS), *([] if "expires" in opening else [rng.choice(_DAYS)]), *pair]
        case "postcode" if "zip" in opening:
            return rng.choices(_DIGITS, k=5)
        case "postcode":
            return [rng.choice(_LETTERS), *rng.choices(_DIGITS[1:], k=2), *rng.choices(_LETTERS, k=2)]
        case "spelt":
            return rng.choices(_LETTERS, k=5)
        case "password":
            return rng.sample(_THINGS, 2)
        case "address":
            return [*pair, rng.choice(_THINGS)]
    return [rng.choice(_NAMES), rng.choice(_SURNAMES)]
