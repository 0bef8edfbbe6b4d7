"""Cuts a log of streaming events into turns. Pure: segments go in, and finished turns come out."""

from typing import NamedTuple

from callroute.recognisers.segments import Kind, Segment, check_one_channel

PAUSE = 1.5
MOST_HELD = 200

# Neighbouring segments' times can overlap by a frame or two.
_OVERLAP = 0.1


class TurnSegments(NamedTuple):
    line: int
    segments: list[Segment]


class TurnCutter:
    """A turn ends at the recogniser's own end of speech, or at a silence of `pause` seconds.

    Finals whose distance is unknown are held: an end of speech makes them one turn, and without
    one each is a turn of its own. Stretches without words make no turn.
    """

    def __init__(self, channel: str | None = None, pause: float = PAUSE) -> None:
        self._channel = channel
        self._pause = pause
        self._held: list[TurnSegments] = []
        self._speakers: set[int | str | None] = set()
        self._marks_finals = False
        self._mid_segment = False
        self._ending = False
        self._last_number: int | None = None

    def add(self, line: int, segment: Segment) -> list[TurnSegments]:
        """The turns that this segment finishes. Raises `InvalidMessage` when a second channel speaks."""
        if not segment.is_on(self._channel):
            return []
        kind = Kind.PARTIAL if segment.kind is Kind.UNMARKED and self._marks_finals else segment.kind
        match kind:
            case Kind.START:
                self._ending = False
            case Kind.PARTIAL:
                self._mid_segment = True
            case Kind.ENDING if self._mid_segment or not self._held:
                self._ending = True
            case Kind.ENDING | Kind.END:
                return self._close()
            case Kind.FINAL | Kind.UNMARKED:
                turns = self._hold(line, segment)
                return turns + self._close() if self._ending and kind is Kind.FINAL else turns
        return []

    def finish(self) -> list[TurnSegments]:
        """What is held when no end of speech has come."""
        held, self._held = self._held, []
        return held

    def abandon(self) -> list[TurnSegments]:
        """After an event that cannot be read: the finished turns, without the one that it cut short."""
        return self.finish()[:-1]

    def _hold(self, line: int, segment: Segment) -> list[TurnSegments]:
        self._mid_segment = False
        if segment.kind is Kind.FINAL and not self._marks_finals:
            self._marks_finals, self._held = True, []
        if not segment.spoken:
            return []
        if segment.number is not None and segment.number == self._last_number:
            if self._held:
                self._held[-1].segments.append(segment)
            return []
        self._last_number = segment.number
        check_one_channel(self._speakers | {segment.channel})
        self._speakers.add(segment.channel)
        gap = _gap(self._held[-1].segments[-1], segment) if self._held else None
        if gap is not None and -_OVERLAP <= gap < self._pause and len(self._held[-1].segments) < MOST_HELD:
            self._held[-1].segments.append(segment)
            return []
        apart = (gap is not None and gap >= -_OVERLAP) or len(self._held) >= MOST_HELD
        turns = self.finish() if apart else []
        self._held.append(TurnSegments(line, [segment]))
        return turns

    def _close(self) -> list[TurnSegments]:
        self._ending = self._mid_segment = False
        held = self.finish()
        return [TurnSegments(held[0].line, [each for turn in held for each in turn.segments])] if held else []


def _gap(before: Segment, after: Segment) -> float | None:
    """The silence between two segments, by their words' times where they have them."""
    last, first = before.hypotheses[0].words, after.hypotheses[0].words
    end = last[-1].end if last and last[-1].end is not None else before.end
    start = first[0].start if first and first[0].start is not None else after.start
    return None if start is None or end is None else start - end
