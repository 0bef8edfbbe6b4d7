"""Structured logs on standard error, ours and our libraries' alike. Log with `structlog.get_logger`."""

import logging
import re
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import structlog
from structlog.typing import EventDict, ExcInfo, Processor

from callroute.errors import CallrouteError
from callroute.runtime.settings import LogSettings

# How many lines of one kind are written in a period. Our next line counts those that were left out.
PERIOD_SECONDS = 10.0
OUR_LINES = 20
LIBRARY_LINES = 1

# They put the arguments of a failed call, or the text of its error, into their own messages.
_QUOTING = ("aiohttp", "asyncio", "faust", "mode")
_BEFORE_DETAILS = re.compile(r"[^(%\n]*")
# aiokafka reports these as faults: a coordinator that is starting or has moved, and every ordinary rebalance.
_ROUTINE = (
    "GroupCoordinatorNotAvailableError",
    "GroupLoadInProgressError",
    "NotCoordinatorForGroupError",
    "because it is rebalancing",
)


def configure(settings: LogSettings | None = None) -> None:
    """Take over this process's logging. The level applies to callroute; libraries only ever warn."""
    settings = settings or LogSettings()
    level = logging.getLevelNamesMapping()[settings.level.upper()]
    stamps: list[Processor] = [
        structlog.stdlib.add_log_level,
        structlog.stdlib.add_logger_name,
        structlog.processors.TimeStamper(fmt="iso", utc=True),
        structlog.processors.ExceptionRenderer(_without_words),
    ]
    structlog.configure(
        processors=[
            structlog.stdlib.filter_by_level,
            *stamps,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
        wrapper_class=structlog.stdlib.BoundLogger,
    )
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=_renderer(settings), foreign_pre_chain=[*stamps, _without_details]
        )
    )
    handler.addFilter(_RateLimit())
    # Libraries' debug lines quote whole messages and credentials.
    logging.basicConfig(handlers=[handler], level=max(level, logging.WARNING), force=True)
    logging.getLogger("callroute").setLevel(level)
    logging.captureWarnings(True)
    # It warns of every tick that a slow commit delays.
    logging.getLogger("mode.timers").setLevel(logging.ERROR)


@contextmanager
def hiding_words_of_errors() -> Iterator[None]:
    """Log a bug's type and stack and raise `CallrouteError`, since its own message may quote a caller."""
    try:
        yield
    except CallrouteError:
        raise
    except Exception as error:
        structlog.get_logger(__name__).error("unexpected error", exc_info=error)
        raise CallrouteError(f"stopped on an unexpected {type(error).__name__}") from None


@dataclass
class _Period:
    start: float
    lines: int = 0


class _RateLimit(logging.Filter):
    """Keeps a fault that repeats from filling the disk."""

    def __init__(self) -> None:
        super().__init__()
        self._periods: dict[tuple[str, object], _Period] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        ours = record.msg if isinstance(record.msg, dict) else None
        if ours is None and any(routine in record.getMessage() for routine in _ROUTINE):
            return False
        kind, allowed = (ours.get("event"), OUR_LINES) if ours else (record.lineno, LIBRARY_LINES)
        period = self._periods.setdefault((record.name, kind), _Period(record.created))
        if record.created - period.start >= PERIOD_SECONDS:
            if ours and period.lines > allowed:
                ours["left_out"] = period.lines - allowed
            period.start, period.lines = record.created, 0
        period.lines += 1
        return period.lines <= allowed


def _without_details(_: object, __: str, entry: EventDict) -> EventDict:
    record = entry["_record"]
    if record.name.startswith(_QUOTING) and (start := _BEFORE_DETAILS.match(str(record.msg))):
        entry["event"] = start[0].strip()
    return entry


def _renderer(settings: LogSettings) -> Processor:
    terminal = sys.stderr.isatty()
    if settings.format == "json" or (settings.format == "auto" and not terminal):
        return structlog.processors.JSONRenderer(separators=(",", ":"))
    return structlog.dev.ConsoleRenderer(colors=terminal, exception_formatter=structlog.dev.plain_traceback)


def _without_words(exc_info: ExcInfo) -> str:
    """The stack and the type. The message is kept only for the kinds that never quote their input."""
    kind, error, stack = exc_info
    safe = isinstance(error, CallrouteError | OSError) or kind.__module__ == "aiokafka.errors"
    return "".join([*traceback.format_tb(stack), kind.__name__, f": {error}" if safe else ""])
