"""Which decoded words were right."""

from collections.abc import Sequence

import numpy as np

from callroute.scoring.kernel import Array, kernel
from callroute.scoring.lists import Lists, lists_of
from callroute.scoring.words.alignment import match, workspace


def right_words(hypotheses: Sequence[str], references: Sequence[str]) -> Array:
    """A flag for each word of each normalised hypothesis in turn, from aligning it with its reference."""
    return _marks(lists_of([f"{heard}\n{said}" for heard, said in zip(hypotheses, references, strict=True)]))


def word_errors(hypotheses: Sequence[str], references: Sequence[str]) -> Array:
    """The edit distance in words of each normalised hypothesis from its reference."""
    return _distances(
        lists_of([f"{heard}\n{said}" for heard, said in zip(hypotheses, references, strict=True)])
    )


@kernel
def _marks(pairs: Lists) -> Array:
    marks, first = np.zeros(pairs.first_word[-1], np.bool_), pairs.first_token
    for u in range(len(pairs.first_word) - 1):
        heard, said, end = first[2 * u], first[2 * u + 1], first[2 * u + 2]
        cost, matched = workspace(max(said - heard, end - said))
        for pair in range(match(pairs.tokens, heard, said, said, end, cost, matched)):
            marks[matched[pair, 0] - heard + pairs.first_word[u]] = True
    return marks


@kernel
def _distances(pairs: Lists) -> Array:
    distances, first = np.zeros(len(pairs.first_word) - 1, np.int64), pairs.first_token
    for u in range(len(distances)):
        heard, said, end = first[2 * u], first[2 * u + 1], first[2 * u + 2]
        row = np.arange(end - said + 1)
        for i in range(heard, said):
            diagonal = row[0]
            row[0] += 1
            for j in range(1, len(row)):
                swap = diagonal + (pairs.tokens[i] != pairs.tokens[said + j - 1])
                diagonal, row[j] = row[j], min(swap, row[j] + 1, row[j - 1] + 1)
        distances[u] = row[-1]
    return distances
