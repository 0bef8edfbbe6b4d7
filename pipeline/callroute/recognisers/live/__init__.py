"""Recognisers that run in this process, and so can give the frame statistics that no hosted one does.

    decoder = open_decoder("pocketsphinx")
    utterance = decoder.decode_file(Path("turn.wav"), id="c17:0")

Each needs the extra of its own name. Importing this package loads none of them.
"""

from pathlib import Path

from callroute.errors import CallrouteError, MissingExtra
from callroute.recognisers.live.decoder import DEFAULT_CTC_MODEL, DEFAULT_NBEST, Decoder

__all__ = ["DECODERS", "DEFAULT_CTC_MODEL", "DEFAULT_NBEST", "Decoder", "open_decoder"]

DECODERS = ("pocketsphinx", "ctc")


def open_decoder(name: str, model: str | Path | None = None, nbest: int = DEFAULT_NBEST) -> Decoder:
    """`model` is a language model's file for "pocketsphinx", and a hub name or a folder for "ctc"."""
    try:
        if name == "pocketsphinx":
            from callroute.recognisers.live.sphinx import SphinxDecoder

            return SphinxDecoder(Path(model) if model else None, nbest)
        if name == "ctc":
            from callroute.recognisers.live.ctc import CtcDecoder

            return CtcDecoder(str(model or DEFAULT_CTC_MODEL), nbest)
    except ModuleNotFoundError:
        raise MissingExtra(f"The {name} decoder", name) from None
    raise CallrouteError(f"no decoder is named {name!r}; choose from {', '.join(DECODERS)}")
