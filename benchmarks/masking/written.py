"""Model-written turns that hold secrets, from `turns.yaml` and `harder_turns.yaml`."""

import re
from pathlib import Path
from typing import NamedTuple

import yaml

from callroute.language.masking import mask_text
from callroute.language.normalising import MASK, keys_of

_MARKED = re.compile(r"\{(.*?)\}")


class Turn(NamedTuple):
    language: str
    kind: str
    marked: str

    @property
    def text(self) -> str:
        return _MARKED.sub(r"\1", self.marked)

    def shown(self) -> list[str]:
        """The words of the secret that masking leaves."""
        kept = list(keys_of(mask_text(self.text)))
        secret = keys_of(" ".join(_MARKED.findall(self.marked)))
        for word in keys_of(_MARKED.sub(" ", self.marked)):
            if word in kept:
                kept.remove(word)
        return [word for word in kept if word != MASK and word in secret]


def turns(name: str = "turns") -> list[Turn]:
    languages = yaml.safe_load(Path(__file__).with_name(f"{name}.yaml").read_text("utf-8"))
    return [
        Turn(language, kind, marked)
        for language, kinds in languages.items()
        for kind, written in kinds.items()
        for marked in written
    ]
