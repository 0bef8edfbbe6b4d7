"""Names what a group of calls is about, in any language and with no list of stop words."""

import math
from collections import Counter
from collections.abc import Sequence

from callroute.model_card import calls_by_word

FEWEST_CALLERS = 3  # a word is named only when several calls share it, which a caller's name is not
# A typical word is in this share of the group's calls, and is so many times commoner there than elsewhere.
_LEAST_SHARE, _LEAST_LIFT = 0.2, 4


def typical_words(group: Sequence[list[str]], everywhere: Counter[str], calls: int, count: int) -> list[str]:
    """The most telling words first. `everywhere` is `calls_by_word` of all the `calls`, the group's too.

    >>> group = [["the", "power", "is", "out"], ["the", "power", "went"], ["no", "power", "the", "lights"]]
    >>> typical_words(group, calls_by_word(group) + Counter(the=60), calls=100, count=3)
    ['power']
    """
    scores = {}
    for word, inside in calls_by_word(group).items():
        share = inside / len(group)
        lift = share * (calls - len(group) + _LEAST_LIFT) / (everywhere[word] - inside + 1)
        if inside >= FEWEST_CALLERS and share >= _LEAST_SHARE and lift >= _LEAST_LIFT:
            scores[word] = share * math.log(lift)
    return sorted(scores, key=lambda word: (-scores[word], word))[:count]
