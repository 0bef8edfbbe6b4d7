"""Recognisers' own output, turned into N-best lists. A module a format; `live` holds the decoders."""

from callroute.recognisers.reader import FORMATS, Reader

__all__ = ["FORMATS", "Reader"]
