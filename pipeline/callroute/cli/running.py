"""Runs a command's coroutine so that Ctrl-C and SIGTERM both end it tidily."""

import signal
from collections.abc import Callable, Coroutine, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def on_stop_signal(stop: Callable[[], object]) -> Iterator[None]:
    """Call `stop` at the first Ctrl-C or SIGTERM. A second one raises `KeyboardInterrupt`."""

    def handle(*_: object) -> None:
        for number in previous:
            signal.signal(number, signal.default_int_handler)
        stop()

    previous = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        for number in previous:
            signal.signal(number, handle)
        yield
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


def run_until_stopped(work: Coroutine[Any, Any, object]) -> bool:
    """Whether `work` finished before a signal cancelled it."""
    import asyncio

    async def main() -> None:
        loop, task = asyncio.get_running_loop(), asyncio.current_task()
        assert task

        def cancel() -> None:
            # The task may be blocked reading a pipe, where only an exception reaches it.
            if asyncio.current_task(loop) is task:
                raise asyncio.CancelledError
            loop.call_soon_threadsafe(task.cancel)

        with on_stop_signal(cancel):
            await work

    try:
        asyncio.run(main())
    except asyncio.CancelledError:
        return False
    return True
