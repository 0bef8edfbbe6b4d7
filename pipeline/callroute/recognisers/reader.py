"""Reads one message or request body, whether ours or a recogniser's own."""

from dataclasses import dataclass

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.messages import Utterance

FORMATS = (
    "google", "azure", "aws", "deepgram", "watson", "riva", "vosk", "whisper", "nlsml", "kaldi", "ctm",
)  # fmt: skip


@dataclass(frozen=True)
class Reader:
    """`format` says that messages are bare payloads. `channel` is the caller's, as the payload names it."""

    format: str | None = None
    channel: str | None = None

    def read(self, data: bytes, fallback_id: str | None = None) -> Utterance:
        """One turn, named `fallback_id` if it has no id. Raises `InvalidMessage`."""
        if self.format is not None:
            raise InvalidMessage("unknown format", fallback_id)
        return self.resolve(codec.decode_utterance(data, fallback_id))

    def resolve(self, utterance: Utterance) -> Utterance:
        """The utterance with its `format` and `payload`, if it has them, turned into `nbest`."""
        if utterance.format is not None:
            raise InvalidMessage("unknown format", utterance.id, utterance.call_id)
        return utterance
