"""Runs coroutines: in the background without dying unnoticed, and until Ctrl-C or SIGTERM."""

import asyncio
import signal
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any


@asynccontextmanager
async def in_background(*work: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run `work` until the block ends. If any of it raises, the block is ended with that error."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each) for each in work]
            yield
            for task in tasks:
                task.cancel()
    except BaseExceptionGroup as errors:
        raise errors.exceptions[0] from None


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
    """Whether `work` finished before a signal cancelled it.

    Not on uvloop: writing to a connection that has just closed raises there, and ends aiokafka's tasks.
    """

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
