"""How training tells of its progress, without doing any I/O itself."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called with what is being done, and the share of that step that is finished."""


def silent(step: str, finished: float) -> None:
    """The default, for programs that want no progress."""
