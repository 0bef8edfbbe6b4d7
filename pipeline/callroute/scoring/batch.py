"""Turns utterances into the arrays that kernels read.

Scoring always reads masked words, which is why a masked utterance gets the decision of its original.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from callroute import limits
from callroute.masking import NUMBER_WORDS, TEENS, TENS, UNITS, mask_words
from callroute.messages import Hypothesis, Utterance
from callroute.scoring.kernel import Array
from callroute.scoring.lists import Lists, lists_of
from callroute.scoring.words import viterbi
from callroute.text import is_plain, normalise

# Aligning all pairs costs the square of a list's words, so a huge list is cut to its best hypotheses.
SCORED_HYPOTHESES = 32
SCORED_WORDS = 3_000

_SPOKEN = {str(number): word for number, word in enumerate(UNITS + TEENS)}
_SPOKEN |= {str(number): TENS[number // 10 - 2] for number in range(20, 100)}
_TENS, _UNITS = frozenset(TENS), frozenset(UNITS[1:])
_BLANK_LINE = re.compile(r"\n *\n")


@dataclass(slots=True)
class Batch:
    """The utterances that hold any words. Hypotheses without words are left out."""

    heard: list[int]  # their positions among the utterances given
    hypotheses: list[list[Hypothesis]]
    words: list[list[str]]  # each top hypothesis, normalised and masked
    sources: list[str | None]
    texts: list[str]  # each list as scored, a line a hypothesis
    lists: Lists
    scores: Array  # (hypotheses,), NaN where unknown
    details: Array  # (top words, viterbi.COLUMNS), NaN where unknown

    def __len__(self) -> int:
        return len(self.heard)


def batch_of(utterances: Sequence[Utterance]) -> Batch:
    heard, kept, top_words, sources, texts = [], [], [], [], []
    scores: list[float | None] = []
    details: list[float] = []
    for position, utterance in enumerate(utterances):
        hypotheses, text, words = _read(utterance.nbest[:SCORED_HYPOTHESES])
        if not hypotheses:
            continue
        heard.append(position)
        kept.append(hypotheses)
        top_words.append(words)
        sources.append(utterance.source)
        texts.append(text)
        scores += [hypothesis.score for hypothesis in hypotheses]
        details += viterbi.measure(hypotheses[0], len(words), utterance.frames)
    table = np.array(details, np.float64).reshape(-1, viterbi.COLUMNS)
    return Batch(heard, kept, top_words, sources, texts, lists_of(texts), np.array(scores, np.float64), table)


def scored_words(text: str) -> list[str]:
    """A text's words as scoring reads them."""
    return _one_form(mask_words(normalise(text).split()[: limits.WORDS]))


def _read(hypotheses: list[Hypothesis]) -> tuple[list[Hypothesis], str, list[str]]:
    """The hypotheses that are scored, their text, and the masked words of the first."""
    text = "\n".join([hypothesis.text for hypothesis in hypotheses])
    if (
        len(text) <= 2 * limits.WORDS
        and text.count("\n") == len(hypotheses) - 1
        and is_plain(text)
        and not _BLANK_LINE.search(f"\n{text}\n")
        and NUMBER_WORDS.isdisjoint(text.split())
    ):
        return hypotheses, text, hypotheses[0].text.split()
    kept: list[Hypothesis] = []
    lines, top_words, total = [], [], 0
    for hypothesis in hypotheses:
        words = mask_words(normalise(hypothesis.text).split())[: limits.WORDS]
        total += len(words)
        if total > SCORED_WORDS:
            break
        if words:
            top_words = top_words or words
            kept.append(hypothesis)
            lines.append(" ".join(_one_form(words)))
    return kept, "\n".join(lines), top_words


def _one_form(words: list[str]) -> list[str]:
    """Word for word, "25" and "twenty five" become "twenty" and "twenty twenty", which route alike."""
    if _SPOKEN.keys().isdisjoint(words) and _TENS.isdisjoint(words):
        return words
    return [
        before if before in _TENS and word in _UNITS else _SPOKEN.get(word, word)
        for before, word in zip(["", *words], words, strict=False)
    ]
