"""Hides callers' secrets: each word of one becomes `#`, at the same place in every hypothesis.

Masking depends on no model and no language setting, and masking twice changes nothing. Scoring reads masked
words too, which is why a masked utterance gets the decision of its original.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from functools import cache
from itertools import accumulate, chain, groupby

import regex
from msgspec.structs import replace

from callroute import limits
from callroute.errors import CallrouteError
from callroute.language import cues, digits, shapes
from callroute.language.normalising import MASK, UNSPACED, characters, keys_of, without_accents, written_words
from callroute.language.rivals import Alignment, Place, poolable
from callroute.language.screening import Clue, Screen
from callroute.messages import Hypothesis, Utterance, Word, our_context

# Reading costs by the character, so a huge list is cut to its best hypotheses.
READ_CHARACTERS = 30_000
ENTRY_CHARACTERS = 2 * limits.TEXT_CHARACTERS  # past these, a hypothesis's `words` are not read
# Masking one secret can bring two words together that make another. More rounds find nothing in real speech.
_ROUNDS = 4
_WRITTEN_WORD = regex.compile(rf"[{UNSPACED}]\p{{M}}*|[[\w'’]--[{UNSPACED}]]+", regex.V1)

Patterns = Sequence[regex.Pattern[str]]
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
    keys = [tuple(_keys(line)) for line in lines]
    numbers = {line: number for number, line in enumerate(dict.fromkeys(keys))}
    masked = list(map(list, numbers))
    secrets = set(_secrets(masked))
    for line, hidden in zip(keys, known, strict=False):
        secrets.update(Place(numbers[line], at) for at, key in enumerate(line) if key in hidden)
    if not secrets:
        return lines
    alignment, has_rivals = Alignment(masked), _has_rivals(masked)
    masked = alignment.masked(masked, secrets)
    # Only a list that held a secret is searched for its remains, since a caller may press 1 and the hash key.
    secrets = set(alignment.remains(masked) if has_rivals else _leftovers(masked))
    for _ in range(_ROUNDS):
        masked = alignment.masked(masked, secrets) if secrets else masked
        if not (secrets := set(_secrets(masked))):
            break
    return [_rejoined(line, masked[numbers[own]]) for line, own in zip(lines, keys, strict=True)]


@cache
def secret_clues() -> dict[Finder, list[Clue]]:
    """A finder reads only the hypotheses that hold one of its clues. Few lists hold any."""
    return {
        digits.secret_digits: digits.digit_clues(),
        shapes.spellings: shapes.spelling_clues(),
        shapes.emails: shapes.email_clues(),
        shapes.dates: shapes.date_clues(),
        shapes.streets: shapes.street_clues(),
        shapes.names: shapes.name_clues(),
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
    """The secret words that are not masked yet. Masking makes many lines alike, and those are read once."""
    found: dict[tuple[str, ...], list[int]] = {}
    for number, words in enumerate(lines):
        if finders := _screen().kinds_in(words):
            if (line := tuple(words)) not in found:
                found[line] = [at for finder in finders for at in finder(words) if words[at] != MASK]
            yield from (Place(number, at) for at in found[line])
    if _has_rivals(lines):
        yield from poolable(lines)


def _has_rivals(lines: list[list[str]]) -> bool:
    return len(set(map(tuple, filter(None, lines)))) > 1


@cache
def _screen() -> Screen[Finder]:
    return Screen(secret_clues())


def _leftovers(lines: list[list[str]]) -> Iterator[Place]:
    return (Place(number, at) for number, line in enumerate(lines) for at in shapes.leftovers(line))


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
