"""Synthesised telephone calls, and the real decoders to hear them. Each skips what is not installed."""

import functools
import shutil

import pytest

from callroute.errors import MissingExtra
from callroute.recognisers.live import open_decoder


def call_file(path, text, seed=1):
    """Write `text` as an 8 kHz µ-law WAV file."""
    pytest.importorskip("soundfile")
    if not shutil.which("flite"):
        pytest.skip("Flite is not installed")
    from benchmarks.sample.telephone import record_call

    path.write_bytes(record_call(text, seed))
    return path


@functools.cache
def decoder(name):
    try:
        return open_decoder(name)
    except MissingExtra as error:
        pytest.skip(str(error))
