"""NIST CTM: a word a line, as `file channel start duration word [confidence]`. It has no N-best list."""

from itertools import compress, count, pairwise, repeat
from operator import add, attrgetter, gt, ne
from typing import Annotated

import msgspec

from callroute import codec, limits
from callroute.errors import InvalidMessage
from callroute.messages import Hypothesis, Utterance, Word
from callroute.recognisers.segments import Kind, Segment

COMMENT = ";;"

_NO_CONFIDENCE = ("NA", "<NA>", "-", "*")
_Times = list[Annotated[float, msgspec.Meta(ge=0, le=1e12)]]
_Confidences = list[Annotated[float, msgspec.Meta(ge=0, le=1)]]


def utterance_of(line: bytes) -> bytes:
    """The name of the utterance that a line, which is not blank, belongs to."""
    return line.split(None, 1)[0]


def segments(data: bytes) -> list[Segment]:
    # Our own message would otherwise pass for a line, if its third and fourth words were numbers.
    if data.startswith(b'{"'):
        raise InvalidMessage("it is JSON, not lines of text")
    rows = [
        row for line in codec.as_text(data).splitlines() if (row := line.split()) and row[0][:2] != COMMENT
    ]
    channels: dict[str, list[Word]] = {}
    try:
        for name, channel, begins, duration, word, *rest in rows:
            if name != rows[0][0]:
                raise InvalidMessage("the lines name several files, not one turn")
            start = float(begins)
            confidence = float(rest[0]) if rest and rest[0] not in _NO_CONFIDENCE else None
            entry = Word(word, start, start + float(duration), None, None, confidence)
            channels.setdefault(channel, []).append(entry)
    except ValueError:
        raise InvalidMessage("a line is not `file channel start duration word [confidence]`") from None
    return [Segment(Kind.FINAL, [_hypothesis(words)], name) for name, words in channels.items()]


def _hypothesis(words: list[Word]) -> Hypothesis:
    words.sort(key=attrgetter("start"))
    # The format allows any score here. One that is no probability shows that the others are none either.
    if not all(word.confidence is None or 0 <= word.confidence <= 1 for word in words):
        for word in words:
            word.confidence = None
    return Hypothesis(" ".join([word.word for word in words]), None, words)


def tidy_turns(lines: list[bytes]) -> tuple[list[int], list[Utterance]]:
    """Many turns at once, column by column, and the line where each begins. Several times quicker.

    There are none unless the lines need no care: alike, on one channel, in order and within the limits.
    """
    try:
        names, channels, begins, durations, spellings, *rest = _columns(lines)
        starts = msgspec.convert(begins, _Times, strict=False)
        ends = map(add, starts, msgspec.convert(durations, _Times, strict=False))
        confidences = msgspec.convert(rest[0], _Confidences, strict=False) if rest else repeat(None)
    except ValueError:
        return [], []
    firsts = [0, *compress(count(1), map(ne, names, names[1:]))]
    steps_back = compress(count(1), map(gt, starts, starts[1:]))
    if channels.count(channels[0]) < len(lines) or not set(firsts).issuperset(steps_back):
        return [], []
    words = list(map(Word, spellings, starts, ends, repeat(None), repeat(None), confidences))
    turns = []
    for first, end in pairwise([*firsts, len(lines)]):
        name, text = names[first], " ".join(spellings[first:end])
        if (
            end - first > limits.WORDS
            or len(text) > limits.TEXT_CHARACTERS
            or len(name) > limits.NAME_CHARACTERS
        ):
            return [], []
        turns.append(Utterance(name, [Hypothesis(text, None, words[first:end])], source="ctm"))
    return firsts, turns


def _columns(lines: list[bytes]) -> list[list[str]]:
    """Raises `ValueError` unless every line has the same number of fields, and none has a semicolon."""
    text = b" ; ".join([*lines, b""]).decode()
    fields = text.split()
    width = fields.index(";") + 1
    if not text.count(";") == fields[width - 1 :: width].count(";") == len(fields) / width == len(lines):
        raise ValueError
    return [fields[column::width] for column in range(width - 1)]
