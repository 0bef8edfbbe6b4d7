"""What training saw of each word, and of the pairs and triples around it."""

import numpy as np
from msgspec import Struct

from callroute.scoring.kernel import Array, kernel
from callroute.scoring.keys import EDGE, Index, pair_key
from callroute.scoring.lists import Lists

GRAMS = 4  # the word, with the one before, with the one after, and with both
FACTS = 3  # the log of how often it was said, the same for heard, and the log odds that it was then right


class Record(Struct):
    grams: Index
    facts: np.ndarray  # (grams + 1, FACTS); the last row is for one never met

    def look_up(self, lists: Lists) -> Array:
        """(top words, GRAMS * FACTS)."""
        return self.facts.take(self.grams.rows(grams_of(lists)), axis=0).reshape(-1, GRAMS * FACTS)


@kernel
def grams_of(lists: Lists) -> Array:
    """`GRAMS` keys for each word of the top hypotheses. A pair has one key for each of its two words."""
    grams = np.empty(lists.first_word[-1] * GRAMS, np.int64)
    for u in range(len(lists.first_word) - 1):
        first, end = lists.first_word[u], lists.first_word[u + 1]
        to_token = lists.first_token[lists.first_hypothesis[u]] - first
        for word in range(first, end):
            key = lists.keys[lists.tokens[word + to_token]]
            before = lists.keys[lists.tokens[word + to_token - 1]] if word > first else EDGE
            after = lists.keys[lists.tokens[word + to_token + 1]] if word + 1 < end else EDGE
            at = word * GRAMS
            grams[at], grams[at + 1] = key, pair_key(before, key)
            grams[at + 2], grams[at + 3] = ~pair_key(key, after), pair_key(grams[at + 1], after)
    return grams
