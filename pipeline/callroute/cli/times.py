"""Lengths and points of time, as people type them."""

import re
import time
from datetime import datetime
from typing import Any

import click

_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86_400}
_PART = re.compile(r"([0-9]{1,9}(?:\.[0-9]+)?)([smhd])")


def _seconds(text: str) -> float | None:
    text = text.lower().replace(" ", "")
    if not text or _PART.sub("", text):
        return None
    return sum(float(number) * _SECONDS[unit] for number, unit in _PART.findall(text))


class _Duration(click.ParamType):
    name = "duration"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        return _seconds(value) or self.fail(f"{value!r} is not a length such as 90s or 1h30m", param, ctx)


class _Time(click.ParamType):
    """Unix time, from a length of time ago or from ISO 8601, which is local time unless it names a zone."""

    name = "time"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> float:
        if (ago := 0 if value == "now" else _seconds(value)) is not None:
            return time.time() - ago
        try:
            return datetime.fromisoformat(value).timestamp()
        except (ValueError, OverflowError):
            self.fail(
                f"{value!r} is neither a time such as 2026-03-01T09:00 nor an age such as 2h", param, ctx
            )


DURATION = _Duration()
TIME = _Time()
