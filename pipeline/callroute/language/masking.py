"""Hides callers' secrets: each word of one becomes `#`, at the same place in every hypothesis.

Masking depends on no model and no language setting, and masking twice changes nothing. Scoring reads masked
words too, which is why a masked utterance gets the decision of its original.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import accumulate, chain, groupby
from typing import NamedTuple

import regex
from msgspec.structs import replace
from rapidfuzz.distance import Levenshtein

from callroute import limits
from callroute.errors import CallrouteError
from callroute.language import cues, digits, shapes
from callroute.language.lexicon import in_any_language
from callroute.language.normalising import MASK, UNSPACED, characters, keys_of, without_accents, written_words
from callroute.language.screening import Clue, Screen
from callroute.messages import Hypothesis, Utterance, Word, our_context

# Reading costs by the character, so a huge list is cut to its best hypotheses.
READ_CHARACTERS = 30_000
ENTRY_CHARACTERS = 2 * limits.TEXT_CHARACTERS  # past these, a hypothesis's `words` are not read
FEWEST_TO_POOL = 3  # different digits and letters in a list, which a reader might piece together
# Masking one secret can bring two words together that make another. More rounds find nothing in real speech.
_ROUNDS = 4
_REACH = 3  # slots: one word, and the gaps on both sides of it
_WRITTEN_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[[\w'’]--[{UNSPACED}]]+", regex.V1)


Patterns = Sequence[regex.Pattern[str]]


class Place(NamedTuple):
    line: int
    word: int


Finder = Callable[[list[str]], Iterable[int]]  # gives the places of one hypothesis's secret words


def mask_utterance(utterance: Utterance, patterns: Patterns = ()) -> Utterance:
    """A copy that is safe to keep, and that gets the same decision. Ids and scores stay whole."""
    return replace(
        utterance,
        nbest=_mask_list(utterance.nbest, patterns),
        reference=utterance.reference and mask_text(utterance.reference, patterns),
        context=_mask_context(utterance.context),
    )


def mask_text(text: str, patterns: Patterns = ()) -> str:
    """The text itself when it holds no secret, and otherwise its normalised words, masked."""
    return _mask_list([Hypothesis(text)], patterns)[0].text


def mask_words(words: list[str], patterns: Patterns = ()) -> list[str]:
    """Mask normalised words, word for word. In a script without spaces, a word may come apart at its secret.

    >>> mask_words("my pin is double four oh 2".split())
    ['my', 'pin', 'is', '#', '#', '#', '#']
    """
    return mask_lines([words], [_matched(" ".join(words), patterns)])[0]


def mask_lines(lines: list[list[str]], known: Sequence[Set[str]] = ()) -> list[list[str]]:
    """Mask the words of a list's hypotheses, best first. `known` has keys to mask in each, besides."""
    masked = keys = list(map(_keys, lines))
    for _ in range(_ROUNDS):
        secrets = set(_secrets(masked))
        for number, (line, hidden) in enumerate(zip(masked, known, strict=False)):
            secrets.update(Place(number, at) for at, key in enumerate(line) if key in hidden)
        if masked is not keys:  # only now, since a caller may press 1 and then the hash key
            secrets.update(_remains(masked))
        if not secrets:
            break
        masked = _masked_everywhere(masked, secrets)
    return lines if masked is keys else list(map(_rejoined, lines, masked))


def holds_secret(text: str) -> bool:
    """Whether masking would change a list, given as its normalised words with a line for each hypothesis."""
    return any(_secrets([_keys(line.split()) for line in text.split("\n")]))


@cache
def secret_clues() -> dict[Finder, list[Clue]]:
    """A finder reads only the hypotheses that hold one of its clues. Few lists hold any."""
    return {
        digits.secret_digits: digits.digit_clues(),
        digits.pairs: digits.pair_clues(),
        shapes.spellings: shapes.spelling_clues(),
        shapes.emails: shapes.email_clues(),
        shapes.dates: shapes.date_clues(),
        shapes.streets: shapes.street_clues(),
        cues.announced: cues.cue_clues(),
    }


def warm_masking() -> None:
    """Load the word lists, which takes about a second, so that the first caller does not wait for them."""
    mask_text("this is Sam, born on the third of March 1984")


def own_patterns(sources: Iterable[str]) -> Patterns:
    """A policy's regular expressions for secrets of its own, such as an account number's."""
    patterns = []
    for source in sources:
        try:
            patterns.append(regex.compile(source, regex.IGNORECASE))
        except regex.error as error:
            raise CallrouteError(f"`{source}` is not a regular expression: {error}") from None
        if patterns[-1].search(""):
            raise CallrouteError(f"`{source}` matches an empty text, so it describes no secret")
    return patterns


def affordable(hypotheses: list[Hypothesis]) -> list[Hypothesis]:
    """The first hypothesis, and as many more as fit in `READ_CHARACTERS`."""
    totals = list(accumulate(len(hypothesis.text) for hypothesis in hypotheses))
    return hypotheses[: max(bisect_right(totals, READ_CHARACTERS), 1)]


def _secrets(lines: list[list[str]]) -> Iterator[Place]:
    """The secret words that are not masked yet."""
    for number, words in enumerate(lines):
        for finder in _screen().kinds_in(words):
            if len(lines) > 1 or finder is not digits.pairs:
                yield from (Place(number, at) for at in finder(words) if words[at] != MASK)
    if len(lines) > 1 and sum(map(shapes.is_symbol, set().union(*lines))) >= FEWEST_TO_POOL:
        pooled, places = _pooled(lines)
        found = chain(digits.secret_digits(pooled), shapes.spellings(pooled))
        yield from (places[at] for at in found if pooled[at] != MASK)


@cache
def _screen() -> Screen[Finder]:
    return Screen(secret_clues())


def _remains(lines: list[list[str]]) -> Iterator[Place]:
    """What a list that holds a secret may still show of it. Among rivals, its parts may lie far apart."""
    if len(lines) == 1:
        yield from (Place(0, at) for at in chain(shapes.leftovers(lines[0]), digits.pairs(lines[0])))
        return
    top, topics = next(filter(None, lines)), in_any_language("topics").words
    # A rival's stray letter must not cost the request its "gas".
    kept = {2 * at + 1 for at, word in enumerate(top) if word in topics}
    for number, words in enumerate(lines):
        if strays := list(shapes.strays(words)):
            slots = _slots(words, top)
            yield from (Place(number, at) for at in strays if slots[at] not in kept)


def _pooled(lines: list[list[str]]) -> tuple[list[str], list[Place]]:
    """What a reader would piece together: the top hypothesis, with any digit or letter that a rival has."""
    best: dict[int, Place] = {}
    symbols: dict[int, Place] = {}
    for number, slots in enumerate(_aligned(lines)):
        best = best or {slot: Place(number, at) for at, slot in enumerate(slots)}
        for at, slot in enumerate(slots):
            if slot not in symbols and shapes.is_symbol(lines[number][at]):
                symbols[slot] = Place(number, at)
    places = [place for _, place in sorted((best | symbols).items())]
    return [lines[place.line][place.word] for place in places], places


def _matched(text: str, patterns: Patterns) -> set[str]:
    """The keys of the words that a pattern touches, in the text as it was written or as it is normalised."""
    keys: set[str] = set()
    for spelling in (text, " ".join(written_words(text))) if patterns else ():
        touched = bytearray(len(spelling))
        for start, end in (match.span() for pattern in patterns for match in pattern.finditer(spelling)):
            touched[start:end] = b"\1" * (end - start)
        for word in _WRITTEN_WORD.finditer(spelling):
            if any(touched[word.start() : word.end()]):
                keys.update(keys_of(word[0]))
    return keys - {MASK}


def _masked_everywhere(lines: list[list[str]], secrets: Iterable[Place]) -> list[list[str]]:
    """Masks each secret word, and the words at the same place in the other lines."""
    slots = _aligned(lines)
    secret: set[int] = set()
    for line, word in secrets:
        # A word that this line lacks, right beside the secret, may be a misheard part of it.
        slot, beside = slots[line][word], slots[line][max(word - 1, 0) : word + 2]
        first = beside[0] + 1 if word else 0
        last = beside[-1] - 1 if word + 1 < len(slots[line]) else slot + _REACH
        secret.update([slot], range(max(first, slot - _REACH), min(last, slot + _REACH) + 1))
    return [
        [MASK if slot in secret else key for key, slot in zip(line, places, strict=True)]
        for line, places in zip(lines, slots, strict=True)
    ]


def _aligned(lines: list[list[str]]) -> list[list[int]]:
    """Each word's slot. Word `i` of the first line that has words is slot `2i + 1`, after the gap `2i`."""
    top = next(filter(None, lines))
    return [_slots(line, top) for line in lines]


def _slots(line: list[str], top: list[str]) -> list[int]:
    slots: list[int] = []
    for step in Levenshtein.opcodes(line, top):
        if step.tag == "delete":
            slots += [2 * step.dest_start] * (step.src_end - step.src_start)
        elif step.tag != "insert":
            slots += range(2 * step.dest_start + 1, 2 * step.dest_end, 2)
    return slots


def _rejoined(words: list[str], masked_keys: list[str]) -> list[str]:
    """The words as they were written, but for the pieces that are masked."""
    if len(words) == len(masked_keys):
        return [MASK if key == MASK else word for word, key in zip(words, masked_keys, strict=True)]
    keys = iter(masked_keys)
    rejoined = []
    for word in words:
        pieces = [MASK if next(keys) == MASK else piece for piece in characters(word)]
        runs = groupby(pieces, MASK.__eq__)
        rejoined.append(" ".join((" " if secret else "").join(run) for secret, run in runs))
    return rejoined


def _mask_list(nbest: list[Hypothesis], patterns: Patterns) -> list[Hypothesis]:
    """Hypotheses past the limit are left out: they are never scored, and so not worth masking."""
    read = affordable(nbest)
    lines = [written_words(hypothesis.text) for hypothesis in read]
    masked = mask_lines(
        lines, [_matched(hypothesis.text, patterns) for hypothesis in read] if patterns else ()
    )
    return list(map(_mask_hypothesis, read, lines, masked))


def _mask_hypothesis(hypothesis: Hypothesis, words: list[str], masked: list[str]) -> Hypothesis:
    if masked == words and " ".join(entry.word for entry in hypothesis.words or ()) in ("", hypothesis.text):
        return hypothesis
    text = hypothesis.text if masked == words else " ".join(masked)
    entries = hypothesis.words and _mask_entries(hypothesis.words, _pieces(words), _pieces(masked))
    return replace(hypothesis, text=text, words=entries)


def _mask_entries(entries: list[Word], text: list[str], masked_text: list[str]) -> list[Word] | None:
    """An entry that holds a secret loses its times, phones and scores, since each hints at the word."""
    if sum(len(entry.word) for entry in entries) > ENTRY_CHARACTERS:
        return None
    spellings = [_pieces(written_words(entry.word)) for entry in entries]
    spelt = list(chain.from_iterable(spellings))
    alone = masked_text if spelt == text else _pieces(mask_words(spelt))
    if MASK not in alone and MASK not in masked_text:
        return entries
    if len(alone) != len(masked_text):
        return None  # nobody can tell which is which, and scoring does not read them
    secret = iter([MASK in pair for pair in zip(alone, masked_text, strict=True)])
    kept = []
    for entry, pieces in zip(entries, spellings, strict=True):
        masked = [MASK if next(secret) else piece for piece in pieces]
        kept.append(Word(" ".join(masked)) if MASK in masked else entry)
    return kept


def _keys(words: list[str]) -> list[str]:
    return words if "".join(words).isascii() else list(map(without_accents, _pieces(words)))


def _pieces(words: list[str]) -> list[str]:
    text = " ".join(words)
    return text.split() if text.isascii() else [piece for word in text.split() for piece in characters(word)]


def _mask_context(context: object) -> object:
    """A sender may put the last words heard there. Whatever is not ours reads as a damaged context."""
    if context is None or context == "":
        return context
    ours = our_context(context)
    return ours[0] if ours else MASK
