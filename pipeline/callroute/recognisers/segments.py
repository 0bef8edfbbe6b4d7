"""What every format is read into, and how a turn's segments become one N-best list."""

import math
from collections.abc import Sequence
from enum import Enum, auto

from msgspec import Struct

from callroute import limits
from callroute.errors import InvalidMessage
from callroute.language.normalising import normalise
from callroute.messages import Hypothesis, Word


class Kind(Enum):
    FINAL = auto()
    PARTIAL = auto()
    UNMARKED = auto()  # protobuf leaves out `false`: a partial beside marked finals, and otherwise a final
    START = auto()  # of speech
    END = auto()  # of speech, after its last final
    ENDING = auto()  # an end of speech whose last final may be still to come
    NOTICE = auto()  # the recogniser's own, and of no consequence
    SILENCE = auto()  # the recogniser says that nothing was said, whatever words stand beside that


class Segment(Struct, frozen=True, gc=False):
    """The rival hypotheses for one stretch of audio, best first, or an event between stretches.

    A recogniser that sends a stretch again, corrected, gives it a `number`. The last version counts.
    """

    kind: Kind
    hypotheses: Sequence[Hypothesis] = ()
    channel: int | str | None = None
    start: float | None = None
    end: float | None = None
    number: int | None = None

    @property
    def spoken(self) -> bool:
        return self.kind is not Kind.PARTIAL and any(each.text for each in self.hypotheses)

    def is_on(self, channel: str | None) -> bool:
        """Whether a caller on `channel` may have said it. Amazon's `ch_1` answers to `1` too."""
        if channel is None or self.channel is None:
            return self.channel != AGENT
        return str(self.channel).lower().removeprefix("ch_") == str(channel).lower().removeprefix("ch_")


AGENT = "AGENT"  # a channel that the recogniser knows is not the caller's

PARTIAL = Segment(Kind.PARTIAL)
NOTICE = Segment(Kind.NOTICE)
END = Segment(Kind.END)


def log_of(confidence: float | None) -> float | None:
    """A confidence from 0 to 1 as a log score. No recogniser means 0, so that is unknown."""
    return math.log(confidence) if confidence is not None and 0 < confidence <= 1 else None


def probability(confidence: float | None) -> float | None:
    return confidence if confidence is not None and 0 <= confidence <= 1 else None


def seconds(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000


def hypothesis(text: str | None, score: float | None = None, words: list[Word] | None = None) -> Hypothesis:
    """A hypothesis whose `words`, if it has any, are those of its text, with confidences from 0 to 1."""
    text = text.strip() if text else ""
    if not words:
        return Hypothesis(text, score)
    if len(text) > limits.TEXT_CHARACTERS:
        raise InvalidMessage(f"a hypothesis has more than {limits.TEXT_CHARACTERS:,} characters")
    for entry in words:
        entry.confidence = probability(entry.confidence)
    listed = " ".join([entry.word for entry in words])
    if listed == text or _bare(listed) == _bare(text) or normalise(listed) == normalise(text):
        return Hypothesis(text, score, words)
    return Hypothesis(text, score, _line_up(text.split(), words))


def _bare(text: str) -> bytes:
    """Far quicker than normalising, and enough where only capitals and stops differ."""
    return text.encode().translate(None, b".,?!").lower()


def _line_up(tokens: list[str], words: list[Word]) -> list[Word] | None:
    """Keep the details of the words that end and begin the text alike.

    The two differ where only the text has its numbers formatted, or the words restart with the audio.
    """
    shortest = min(len(tokens), len(words))
    tail = 0
    while tail < shortest and normalise(tokens[-1 - tail]) == normalise(words[-1 - tail].word):
        tail += 1
    head = 0
    while head + tail < shortest and normalise(tokens[head]) == normalise(words[head].word):
        head += 1
    if not head + tail:
        return None
    between = [Word(token) for token in tokens[head : len(tokens) - tail]]
    return words[:head] + between + words[len(words) - tail :]


def join(segments: Sequence[Segment], channel: str | None = None) -> list[Hypothesis]:
    """One turn's N-best list.

    The k-th hypothesis strings together each segment's k-th, or its best where it has no more.
    A word is then disputed as often in the turn's list as it was in its own segment's.
    """
    settled = Kind.FINAL if any(each.kind is Kind.FINAL for each in segments) else Kind.UNMARKED
    spoken = [each for each in segments if each.kind is settled and each.spoken and each.is_on(channel)]
    latest = {each.number: each for each in spoken}
    spoken = [each for each in spoken if each.number is None or each is latest[each.number]]
    if len(spoken) <= 1:
        return _from_first_words(spoken[0]) if spoken else []
    check_one_channel({each.channel for each in spoken})
    lists = [_from_first_words(each) for each in spoken]
    longest = max(map(len, lists))
    if longest > limits.HYPOTHESES:
        raise InvalidMessage(f"a segment has more than {limits.HYPOTHESES:,} hypotheses")
    if sum(len(rivals[0].text) + 1 for rivals in lists) > limits.TEXT_CHARACTERS or len(lists) > limits.WORDS:
        raise InvalidMessage("the segments are too long for one turn")
    return [
        _strung([rivals[rank] if rank < len(rivals) else rivals[0] for rivals in lists])
        for rank in range(longest)
    ]


def unheard_speech(segments: Sequence[Segment], channel: str | None) -> str | None:
    """For a turn without words: where there were some, since `channel` may have been chosen wrongly."""
    if other := next((each for each in segments if each.spoken and not each.is_on(channel)), None):
        wanted = "the caller's" if channel is None else f"--channel {channel!s:.10}"
        return f"has speech on channel {other.channel!r:.10}, and none on {wanted}."
    return None


def check_one_channel(channels: set[int | str | None]) -> None:
    """Guessing would route the agent's words as often as the caller's."""
    if len(channels - {None}) > 1:
        names = ", ".join(sorted(str(name)[:8] for name in channels - {None})[:8])
        raise InvalidMessage(f"there is speech on channels {names}: choose the caller's with --channel")


def _from_first_words(segment: Segment) -> list[Hypothesis]:
    """Azure can put an empty hypothesis above those that hold the words."""
    if segment.hypotheses[0].text:
        return list(segment.hypotheses)
    first = next(at for at, each in enumerate(segment.hypotheses) if each.text)
    return list(segment.hypotheses[first:])


def _strung(parts: list[Hypothesis]) -> Hypothesis:
    scores = [part.score for part in parts if part.score is not None]
    detailed = all(part.words or not part.text for part in parts)
    words = [word for part in parts for word in part.words or ()] if detailed else None
    if words and len(words) > limits.WORDS:
        raise InvalidMessage(f"a hypothesis has more than {limits.WORDS:,} words")
    text = " ".join([part.text for part in parts if part.text])
    return Hypothesis(text, sum(scores) if len(scores) == len(parts) else None, words)
