"""Reads one turn of a caller from an audio file, at the rate that the decoders take."""

from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.typing import NDArray
from scipy import signal

from callroute.errors import CallrouteError

Samples = NDArray[np.float32]
"""One channel at `RATE`, between -1 and 1."""

RATE = 16_000
LOWEST_RATE, HIGHEST_RATE = 8_000, 192_000
LONGEST_SECONDS = 120

_LONGEST_HEADER_BYTES = 4_096
# Telephone switches record without a header, and name the encoding in the suffix.
_HEADERLESS = {
    **dict.fromkeys((".ul", ".ulaw", ".mulaw", ".pcmu"), ("ULAW", 8_000)),
    **dict.fromkeys((".al", ".alaw", ".pcma"), ("ALAW", 8_000)),
    ".sln": ("PCM_16", 8_000),
    ".sln16": ("PCM_16", 16_000),
}


def read_audio(path: Path, channel: int | None = None) -> Samples:
    """The caller's samples. `channel` counts from 0, and is needed when a file's channels differ."""
    try:
        with (
            path.open("rb") as file,
            soundfile.SoundFile(file.fileno(), closefd=False, **_layout(path)) as sound,
        ):
            rate = sound.samplerate
            if not LOWEST_RATE <= rate <= HIGHEST_RATE:
                raise ValueError(f"{rate:,} Hz is not between {LOWEST_RATE:,} and {HIGHEST_RATE:,} Hz")
            if sound.frames > LONGEST_SECONDS * rate:
                raise ValueError(
                    f"longer than the limit of {LONGEST_SECONDS} s; a file is one turn of a caller"
                )
            if sound.frames == 0 and path.stat().st_size > _LONGEST_HEADER_BYTES:
                raise ValueError("its header says that it is empty: the recorder did not finish the file")
            channels = sound.read(sound.frames, "float32", always_2d=True)
        if not np.isfinite(channels).all():
            raise ValueError("some samples are not finite")
        samples = _callers_channel(channels, channel)
    except OSError as error:
        raise CallrouteError(f"{path}: {error.strerror}") from None
    except soundfile.LibsndfileError as error:
        raise CallrouteError(f"{path}: not readable as audio: {error.error_string}") from None
    except ValueError as error:
        raise CallrouteError(f"{path}: {error}") from None
    return resample(samples, rate)


def resample(samples: NDArray[np.floating], rate: int, to: int = RATE) -> Samples:
    return signal.resample_poly(samples, to, rate).astype(np.float32)


def _layout(path: Path) -> dict[str, Any]:
    if path.suffix.lower() not in _HEADERLESS:
        return {}
    # Read as headerless, a WAV file of another encoding would be noise that decodes as words.
    with path.open("rb") as file:
        if file.read(4) == b"RIFF":
            return {}
    encoding, rate = _HEADERLESS[path.suffix.lower()]
    return {"format": "RAW", "subtype": encoding, "samplerate": rate, "channels": 1, "endian": "LITTLE"}


def _callers_channel(samples: NDArray[np.float32], channel: int | None) -> NDArray[np.float32]:
    count = samples.shape[1]
    if channel is None:
        # Mixing them would route the call on the agent's or the prompt's words too.
        if (samples != samples[:, :1]).any():
            raise ValueError(
                f"its {count} channels differ: choose the caller's with --channel 0 to {count - 1}"
            )
        channel = 0
    if not 0 <= channel < count:
        raise ValueError(f"no channel {channel}: it has {count}, counted from 0")
    return samples[:, channel]
