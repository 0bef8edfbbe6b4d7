"""The papers' methods written the slow, obvious way, on lists of words. The kernels are held to these."""

import itertools
import math
from collections import Counter
from functools import cache

from callroute.scoring.lists import lists_of

WORDS = ["i", "lost", "my", "card", "cart", "the", "é", "余额", "can't", "#"]


def sentence(rng, longest=7, words=WORDS):
    return rng.choices(words, k=rng.randint(1, longest))


def nbest(rng, most=6):
    """Decodings that differ from a common sentence by a few edits, and sometimes not at all."""
    base, decodings = sentence(rng), []
    for _ in range(rng.randint(1, most)):
        words = list(base)
        for _ in range(rng.randint(0, 3)):
            at = rng.randint(0, len(words))
            words[at : at + rng.randint(0, 1)] = rng.choices(WORDS, k=rng.randint(0, 2))
        decodings.append(words or sentence(rng))
    return decodings


def flat(nbests):
    return lists_of(["\n".join(map(" ".join, decodings)) for decodings in nbests])


def spellings(lists):
    """Each term's word."""
    return [lists.text[start:end].tobytes().decode() for start, end in lists.spans]


def matches(a, b):
    """The places `(i, j)` of words matched with themselves by the cheapest alignment, at sclite's costs.

    Among equals it prefers, from the end, a pairing, then a gap in `b`, then one in `a`.
    """

    @cache
    def best(i, j):
        if not i or not j:
            return 3 * (i + j), ()
        same = a[i - 1] == b[j - 1]
        steps = [
            (best(i - 1, j - 1), 0 if same else 4, ((i - 1, j - 1),) if same else ()),
            (best(i - 1, j), 3, ()),
            (best(i, j - 1), 3, ()),
        ]
        return min(((cost + more, found + new) for (cost, found), more, new in steps), key=lambda way: way[0])

    return list(best(len(a), len(b))[1])


def matches_after_opening(a, b):
    shared = len(list(itertools.takewhile(lambda pair: pair[0] == pair[1], zip(a, b, strict=False))))
    rest = matches(a[shared:], b[shared:])
    return [(at, at) for at in range(shared)] + [(shared + i, shared + j) for i, j in rest]


def edit_distance(a, b):
    @cache
    def distance(i, j):
        if not i or not j:
            return i + j
        swap = distance(i - 1, j - 1) + (a[i - 1] != b[j - 1])
        return min(swap, distance(i - 1, j) + 1, distance(i, j - 1) + 1)

    return distance(len(a), len(b))


def stability(decodings):
    most = len(decodings) * (len(decodings) - 1)
    pooled = Counter()
    for a, b in itertools.combinations(decodings, 2):
        for i, _ in matches_after_opening(a, b):
            pooled[a[i]] += 2
    words = itertools.chain(*decodings)
    return {word: min(max(pooled[word] / most, 1 / most), 1) if most else math.nan for word in words}


def entropy(items):
    """In bits."""
    return -sum(count / len(items) * math.log2(count / len(items)) for count in Counter(items).values())


def bellegarda(counts):
    """`counts[i][j]` is term `i`'s count in route `j`. Gives each `1 - e_i`, and the weighted matrix."""
    routes = range(len(counts[0]))
    sizes = [sum(row[j] for row in counts) for j in routes]
    weights = [
        1 - entropy([j for j in routes for _ in range(row[j])]) / math.log2(len(routes)) if any(row) else 0
        for row in counts
    ]
    return weights, [
        [weight * row[j] / sizes[j] if row[j] else 0 for j in routes]
        for weight, row in zip(weights, counts, strict=True)
    ]


def cosine(a, b):
    lengths = math.hypot(*a) * math.hypot(*b)
    return sum(x * y for x, y in zip(a, b, strict=True)) / lengths if lengths else 0.0


def ratio(scores, floor, cap):
    first, second = sorted(scores, reverse=True)[:2]
    return 1 if first <= 0 else max(min(first / max(second, floor), cap), 1)


def f_ent(routes):
    distinct = len(set(routes))
    return 1 if distinct == 1 else 1 - entropy(routes) / math.log2(distinct)


def gpd_loss(columns, query, truth, eta, gamma):
    scores = [cosine(query, column) for column in columns]
    rivals = [math.exp(eta * score) for route, score in enumerate(scores) if route != truth]
    misclassification = -scores[truth] + math.log(sum(rivals) / len(rivals)) / eta
    return 1 / (1 + math.exp(-gamma * misclassification))


def hmm_posteriors(ratios, start, transitions):
    """Each word's probability of being right, summed over every sequence of states (1 is right)."""
    paths = {
        states: start[states[0]]
        * math.prod(transitions[before][after] for before, after in itertools.pairwise(states))
        * math.prod(itertools.compress(ratios, states))
        for states in itertools.product((0, 1), repeat=len(ratios))
    }
    total = sum(paths.values())
    return [sum(p for states, p in paths.items() if states[at]) / total for at in range(len(ratios))]
