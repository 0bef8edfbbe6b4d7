"""A worker's logging, in which aiokafka's retries do not drown what an operator needs to see."""

import logging
from math import inf

from callroute.serving import logs

REPEAT_SECONDS = 10.0

# aiokafka reports these as faults: a new cluster's first group, and every ordinary rebalance.
_ROUTINE = ("GroupCoordinatorNotAvailableError", "NotCoordinatorForGroupError", "because it is rebalancing")


def configure(settings: logs.LogSettings) -> None:
    logs.configure(settings)
    # It warns of every tick that a slow commit delays.
    logging.getLogger("mode.timers").setLevel(logging.ERROR)
    for handler in logging.getLogger().handlers:
        handler.addFilter(_Retries())


class _Retries(logging.Filter):
    """While a broker is away, each client says so ten times a second."""

    def __init__(self) -> None:
        super().__init__()
        self._said_at: dict[tuple[str, int], float] = {}

    def filter(self, record: logging.LogRecord) -> bool:
        if not record.name.startswith("aiokafka"):
            return True
        place, text = (record.name, record.lineno), record.getMessage()
        if record.created - self._said_at.get(place, -inf) < REPEAT_SECONDS:
            return False
        self._said_at[place] = record.created
        return not any(routine in text for routine in _ROUTINE)
