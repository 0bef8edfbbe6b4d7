"""Model-written turns that hold secrets, from the YAML files beside this one."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import yaml

from callroute.language.masking import mask_text
from callroute.language.normalising import MASK, keys_of

NAMES = ("turns", "harder_turns", "further_turns", "fresh_turns", "everyday_turns", "passing_turns")
_MARKED = re.compile(r"\{(.*?)\}")


class Turn(NamedTuple):
    language: str
    kind: str
    marked: str

    @property
    def text(self) -> str:
        return _MARKED.sub(r"\1", self.marked)

    def shown(self) -> list[str]:
        """The words of the secret that masking leaves in their places."""
        return [word for word, is_secret, kept in self._words() if is_secret and kept]

    def lost(self) -> list[str]:
        """The other words that masking takes."""
        return [word for word, is_secret, kept in self._words() if not is_secret and not kept]

    def _words(self) -> Iterator[tuple[str, bool, bool]]:
        """Each word, whether it is marked, and whether it is kept."""
        secret: set[int] = set()
        for mark in _MARKED.finditer(self.marked):
            before = _MARKED.sub(r"\1", self.marked[: mark.start()])
            secret.update(range(len(keys_of(before)), len(keys_of(before + mark[1]))))
        pairs = zip(keys_of(self.text), keys_of(mask_text(self.text)), strict=True)
        return ((word, at in secret, kept != MASK) for at, (word, kept) in enumerate(pairs))


def turns(name: str = "turns") -> list[Turn]:
    languages = yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text("utf-8"))
    return [
        Turn(language, kind, marked)
        for language, kinds in languages.items()
        for kind, written in kinds.items()
        for marked in written
    ]
