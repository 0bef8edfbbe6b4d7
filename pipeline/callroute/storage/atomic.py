"""Writes a file so that a reader sees the old one or the new one, never a part."""

import errno
import os
import secrets
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, BinaryIO

from callroute.errors import CallrouteError


class DiskFull(CallrouteError):
    """A file could not be written for want of room."""


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` when the block ends without an error.

    A `private` one, as every file of callers' words must be, is readable by its owner alone. Any other keeps
    the permissions and the group of the file that it replaces, which say who is to read it.
    """
    _check_ordinary(path)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        old = path.stat() if path.exists() and not private else None
        file = create(draft, private=private or old is not None)
    except OSError as error:
        raise cannot_write(path, error) from None
    try:
        with file:
            if old:
                with suppress(PermissionError):  # for a group that we are not in
                    os.fchown(file.fileno(), -1, old.st_gid)
                draft.chmod(stat.S_IMODE(old.st_mode))
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        if not is_out_of_room(error):
            raise  # the block may have been reading some other file
        raise cannot_write(path, error) from None
    finally:
        draft.unlink(missing_ok=True)


def create(path: Path, *, private: bool) -> BinaryIO:
    """A new file, which has its permissions from the start."""
    return open(path, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if private else 0o666))


def claim(file: IO[bytes]) -> bool:
    """Mark an open file as in use until it is closed. False when another process has marked it."""
    if sys.platform != "win32":  # where an open file cannot be replaced anyway
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            return not isinstance(error, BlockingIOError)  # some network drives have no locks
    return True


def is_out_of_room(error: BaseException | None) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def cannot_write(path: Path, error: OSError) -> CallrouteError:
    return (DiskFull if is_out_of_room(error) else CallrouteError)(f"cannot write {path}: {error.strerror}")


def check_writable(path: Path, sources: Iterable[Path] = ()) -> None:
    """Refuse, before any long work, an output that cannot be written or that would replace an input."""
    _check_ordinary(path)
    if not path.parent.is_dir() or not os.access(path.parent, os.W_OK):
        raise CallrouteError(f"cannot write {path}: {path.parent} is not a folder that can be written to")
    if path.exists() and any(source.exists() and source.samefile(path) for source in sources):
        raise CallrouteError(f"{path} is one of the inputs, and would be overwritten: choose another name")


def _check_ordinary(path: Path) -> None:
    """A device or a pipe would itself be replaced, not written to."""
    if path.exists() and not path.is_file():
        raise CallrouteError(f"cannot write {path}: it is not an ordinary file")
