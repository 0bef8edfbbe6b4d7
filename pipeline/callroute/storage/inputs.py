"""Utterances from users' files, streamed and in order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from msgspec import UNSET

from callroute.errors import InvalidMessage
from callroute.messages import Utterance
from callroute.recognisers import Reader
from callroute.storage.lines import BadLine, line_blocks, name_of

__all__ = ["BadLine", "FileReader", "read_utterances"]

Paths = Iterable[Path | str] | Path | str
Batch = list[Utterance | BadLine]

OURS = Reader()


@dataclass(frozen=True)
class FileReader:
    """How files are read. A file that cannot be opened raises `CallrouteError`; a bad line is a `BadLine`.

    A typed example, from a table or Rasa's YAML, has a `reference` and no `nbest`, as training wants it.
    Whatever scores utterances passes `score_typed=True`, which makes the text its only hypothesis.
    """

    reader: Reader = OURS

    def read(self, paths: Paths, *, score_typed: bool = False) -> Iterator[Utterance | BadLine]:
        return chain.from_iterable(self.read_batches(paths, score_typed=score_typed))

    def read_batches(self, paths: Paths, *, score_typed: bool = False) -> Iterator[Batch]:
        """Batches, never empty, of about a megabyte of input or whatever a pipe has brought so far."""
        for path in [paths] if isinstance(paths, Path | str) else paths:
            yield from filter(None, self._messages(Path(path)))

    def _messages(self, path: Path) -> Iterator[Batch]:
        read = self.reader.read
        for block in line_blocks(path):
            if isinstance(block, BadLine):
                yield [block]
                continue
            batch: Batch = []
            for number, line in enumerate(block[1], block[0]):
                try:
                    batch.append(read(line))
                except InvalidMessage:
                    if line.strip():
                        batch.append(self._second_look(line, name_of(path), number))
            yield batch

    def _second_look(self, line: bytes, file: str, number: int) -> Utterance | BadLine:
        """A labelled example needs no id of its own, since nobody waits for its decision."""
        place = f"{file}:{number}"
        try:
            utterance = self.reader.read(line, place)
        except InvalidMessage as error:
            return BadLine(file, number, str(error), None if error.id == place else error.id, error.call_id)
        if utterance.route is UNSET and utterance.reference is None:
            return BadLine(file, number, "the message has no `id`", None, utterance.call_id)
        return utterance


def read_utterances(
    paths: Paths,
    reader: Reader = OURS,
    *,
    score_typed: bool = False,
) -> Iterator[Utterance | BadLine]:
    """`FileReader.read`, with the usual settings."""
    return FileReader(reader).read(paths, score_typed=score_typed)
