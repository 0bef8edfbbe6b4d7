"""Options that say how messages and files are read."""

from typing import Any

import click

from callroute.cli.options import option_group, setting
from callroute.recognisers import FORMATS, Reader
from callroute.storage.inputs import FileReader

_READER_OPTIONS = (
    setting(
        "--from",
        "format",
        type=click.Choice(FORMATS, case_sensitive=False),
        help="The input is this recogniser's own output, with nothing of ours around it.",
    ),
    setting("--channel", help="The caller's channel, as the recogniser names it: 1, ch_0, A."),
)


def _file_reader(format: str | None, channel: str | None, **settings: Any) -> FileReader:
    return FileReader(Reader(format, channel), **settings)


reader_options = option_group("reader", Reader, *_READER_OPTIONS)
file_options = option_group("files", _file_reader, *_READER_OPTIONS)
