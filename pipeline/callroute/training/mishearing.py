"""Makes up recognition errors, for examples that no recogniser has heard."""

import random
from collections.abc import Sequence

WORD_ERROR = 1 / 3
_EVENNESS = 3.0  # of the error rate between utterances: some come through whole, and some are ruined
_RUN = 0.5  # how far a word's fate follows the last one's, since errors come in runs


class Garbler:
    """Errors of no recogniser in particular: words dropped, misspelt, or swapped for others in use."""

    def __init__(self, texts: Sequence[str]) -> None:
        self._words = [word for text in texts for word in text.split()]
        self._letters = "".join(self._words[:10_000])

    def __call__(self, text: str, rng: random.Random) -> str:
        rate = rng.betavariate(_EVENNESS * WORD_ERROR, _EVENNESS * (1 - WORD_ERROR))
        heard, wrong = [], rng.random() < rate
        for word in text.split():
            heard += self._mistake(word, rng) if wrong else [word]
            wrong = wrong if rng.random() < _RUN else rng.random() < rate
        return " ".join(heard) or rng.choice(self._words)

    def _mistake(self, word: str, rng: random.Random) -> list[str]:
        kind = rng.random()
        if kind < 0.15:
            return []
        if kind < 0.45:
            return ["".join(letter if rng.random() < 0.5 else rng.choice(self._letters) for letter in word)]
        return rng.choices(self._words, k=1 if kind < 0.85 else 2)
