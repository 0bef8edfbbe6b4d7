"""Speaks a text with Flite, over a simulated telephone line."""

import io
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import soundfile
from scipy import signal

from callroute.recognisers.live.audio import read_audio, resample

VOICES = ("slt", "rms", "awb", "kal16")
LINE_RATE = 8_000
SIGNAL_TO_NOISE_DB = (28.0, 45.0)

_BAND = signal.butter(2, [100, 3_800], "bandpass", fs=LINE_RATE, output="sos")


def synthesise(text: str, voice: str = "rms", stretch: float = 1.0) -> np.ndarray:
    """Clean speech at 16 kHz. `stretch` above 1 is slower."""
    if not shutil.which("flite"):
        raise SystemExit("The speech synthesiser is missing: install the flite package.")
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "speech.wav")
        pace = f"duration_stretch={stretch:.2f}"
        subprocess.run(["flite", "-voice", voice, "--setf", pace, "-t", text, "-o", path], check=True)
        return read_audio(path)


def record_call(text: str, seed: int) -> bytes:
    """A WAV file, 8 kHz µ-law. The seed chooses the voice, its pace and pitch, and the line's noise."""
    rng = np.random.default_rng(seed)
    speech = synthesise(text, rng.choice(VOICES), rng.uniform(0.85, 1.1))
    # Resampling a little off the true rate moves pitch and formants, so four voices become many.
    speech = resample(speech, 100, to=int(rng.integers(47, 54)))
    noise = signal.lfilter([1], [1, -0.7], rng.standard_normal(len(speech)))
    noise *= speech.std() / noise.std() * 10 ** (-rng.uniform(*SIGNAL_TO_NOISE_DB) / 20)
    line = signal.sosfilt(_BAND, speech + noise)
    wav = io.BytesIO()
    soundfile.write(wav, 0.7 * line / np.abs(line).max(), LINE_RATE, "ULAW", format="WAV")
    return wav.getvalue()


def telephone(text: str, seed: int) -> np.ndarray:
    """What `callroute listen` would read from `record_call`'s file."""
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "call.wav")
        path.write_bytes(record_call(text, seed))
        return read_audio(path)
