"""Cox and Cawley's word stability: how often a word keeps its place over all pairs of decodings."""

from typing import NamedTuple

import numpy as np

from callroute.scoring.kernel import Array, kernel
from callroute.scoring.lists import Lists
from callroute.scoring.words.alignment import match, workspace


class Agreement(NamedTuple):
    stability: Array  # (terms,) `P / (N (N - 1))`, floored and capped; NaN in a list of one
    backers: Array  # (top words,) bit `r` is set when the hypothesis of rank `r` has the word in that place


def agreement_of(lists: Lists) -> Agreement:
    return Agreement(*align_all_pairs(lists))


@kernel
def align_all_pairs(lists: Lists) -> tuple[Array, Array]:
    tokens, first_token = lists.tokens, lists.first_token
    longest = 0
    for h in range(len(first_token) - 1):
        longest = max(longest, first_token[h + 1] - first_token[h])
    cost, pairs = workspace(longest)
    stability, backers = np.zeros(len(lists.keys)), np.ones(lists.first_word[-1], np.int64)
    for u in range(len(lists.first_hypothesis) - 1):
        top, end = lists.first_hypothesis[u], lists.first_hypothesis[u + 1]
        to_word = lists.first_word[u] - first_token[top]
        for i in range(top, end):
            for j in range(i + 1, end):
                a, a_end, b, b_end = first_token[i], first_token[i + 1], first_token[j], first_token[j + 1]
                # Decodings mostly open alike, and a shared opening needs no search.
                while a < a_end and b < b_end and tokens[a] == tokens[b]:
                    stability[tokens[a]] += 2
                    if i == top:
                        backers[a + to_word] |= 1 << (j - top)
                    a, b = a + 1, b + 1
                for pair in range(match(tokens, a, a_end, b, b_end, cost, pairs)):
                    stability[tokens[pairs[pair, 0]]] += 2
                    if i == top:
                        backers[pairs[pair, 0] + to_word] |= 1 << (j - top)
        most = (end - top) * (end - top - 1)
        for term in range(lists.first_term[u], lists.first_term[u + 1]):
            stability[term] = min(max(stability[term], 1.0), most) / most if most else np.nan
    return stability, backers
