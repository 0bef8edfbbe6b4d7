"""Runs a command's coroutine so that Ctrl-C and SIGTERM both end it tidily."""

import signal
from collections.abc import Coroutine
from typing import Any


def run_until_stopped(work: Coroutine[Any, Any, object]) -> bool:
    """Whether `work` finished. A signal cancels it, and a second one interrupts whatever is blocking."""
    import asyncio

    # asyncio answers SIGINT by cancelling the main task.
    previous = signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    interrupt = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        asyncio.run(work)
    except KeyboardInterrupt:
        return False
    finally:
        signal.signal(signal.SIGTERM, previous)
        signal.signal(signal.SIGINT, interrupt)
    return True
