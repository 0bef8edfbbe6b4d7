"""A quick look at a hypothesis for clues, so that only a few hypotheses need a careful one.

A clue is a sequence of steps, each of which one word must fit. A step is a set of words or a test of a word.
Steps follow each other at once, unless `...` stands between them:

>>> screen = Screen({"pin": [({"pin", "code"}, ..., str.isdigit)]})
>>> screen.kinds_in("my pin is 4".split()), screen.kinds_in("4 pin".split())
(['pin'], [])

All clues are followed together, with a bit for each step: the Shift-And method of Baeza-Yates and Gonnet.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import lru_cache
from types import EllipsisType
from typing import Generic, TypeVar

Kind = TypeVar("Kind")
Test = Callable[[str], object]
Clue = Sequence[Set[str] | Test | EllipsisType]

REMEMBERED_WORDS = 50_000


class Screen(Generic[Kind]):
    """`starts` has the bit of each clue's first step, `waits` those before a `...`, and `ends` the last."""

    def __init__(self, clues: Mapping[Kind, Iterable[Clue]]) -> None:
        self.starts = self.waits = self.width = 0
        self.ends = dict.fromkeys(clues, 0)
        self._listed: dict[str, int] = defaultdict(int)
        self._tests: dict[Test, int] = defaultdict(int)
        for kind, own in clues.items():
            for clue in own:
                self._add(clue)
                self.ends[kind] |= 1 << self.width - 1
        self._any_end = sum(self.ends.values())
        self.steps_of = lru_cache(REMEMBERED_WORDS)(self._steps_of)

    def kinds_in(self, words: Iterable[str]) -> list[Kind]:
        """The kinds that the words hold a clue of."""
        starts, waits, reached, ever = self.starts, self.waits, 0, 0
        for steps in map(self.steps_of, words):
            reached = (reached << 1 | starts) & steps | reached & waits
            ever |= reached
        return [kind for kind, ends in self.ends.items() if ever & ends] if ever & self._any_end else []

    def _steps_of(self, word: str) -> int:
        """The bits of the steps that the word fits."""
        return self._listed.get(word, 0) + sum(bits for test, bits in self._tests.items() if test(word))

    def _add(self, clue: Clue) -> None:
        self.starts |= 1 << self.width
        for step in clue:
            if step is ...:
                self.waits |= 1 << self.width - 1
                continue
            if callable(step):
                self._tests[step] |= 1 << self.width
            else:
                for word in step:
                    self._listed[word] |= 1 << self.width
            self.width += 1


def phrase_clues(phrases: Iterable[Sequence[str]], is_common: Test) -> list[list[Set[str]]]:
    """A few clues that between them find these phrases, by their last three words, and little else."""
    groups = defaultdict(list)
    for ending in sorted({tuple(phrase[-3:]) for phrase in phrases}):
        # Phrases can share a clue where they differ only in rare words, which will seldom meet by chance.
        groups[tuple(word if ending[1:] and is_common(word) else "" for word in ending)].append(ending)
    return [[set(words) for words in zip(*group, strict=True)] for group in groups.values()]
