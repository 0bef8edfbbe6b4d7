"""Speechmatics: a batch transcript, and real-time messages. It gives words, and scores nothing longer."""

from typing import Any

from msgspec import Struct

from callroute.messages import Word
from callroute.recognisers.json_events import JsonEvents, failure
from callroute.recognisers.segments import NOTICE, Kind, Segment, hypothesis

_KINDS = {
    "AddPartialTranscript": Kind.PARTIAL,
    "EndOfUtterance": Kind.END,
    "EndOfTranscript": Kind.END,
    **dict.fromkeys(
        ("RecognitionStarted", "AudioAdded", "ChannelAudioAdded", "Info", "Warning"), Kind.NOTICE
    ),
    **dict.fromkeys(("AudioEventStarted", "AudioEventEnded", "SpeakersResult", "LanguageInfo"), Kind.NOTICE),
    **dict.fromkeys(("AddTranslation", "AddPartialTranslation"), Kind.NOTICE),
}


class _Alternative(Struct, gc=False):
    content: str
    confidence: float | None = None


class _Result(Struct, gc=False):
    type: str | None = None
    start_time: float | None = None
    end_time: float | None = None
    channel: str | None = None
    alternatives: list[_Alternative] | None = None


class _Message(Struct):
    message: str | None = None
    results: list[_Result] | None = None
    channel: str | None = None
    error: Any = None
    code: Any = None


def _convert(message: _Message) -> list[Segment]:
    if message.error or message.message == "Error":
        raise failure(message.code)
    if message.message in _KINDS:
        return [Segment(_KINDS[message.message], channel=message.channel)]
    if message.results is None:
        return []
    channels: dict[str | None, list[Word]] = {}
    for result in message.results:
        if result.alternatives and result.type not in ("punctuation", "speaker_change"):
            best = result.alternatives[0]
            word = Word(best.content, result.start_time, result.end_time, confidence=best.confidence)
            channels.setdefault(result.channel or message.channel, []).append(word)
    return [
        Segment(Kind.FINAL, [hypothesis(" ".join(each.word for each in words), None, words)], channel)
        for channel, words in channels.items()
    ] or [NOTICE]


segments = JsonEvents(_Message, _convert)
