import asyncio
import math
import re
import sys
import time
from pathlib import Path

import click

from callroute.cli.input_options import reader_options, redaction_options
from callroute.cli.kafka_options import cluster_options
from callroute.cli.options import FILE
from callroute.cli.terminal import tell
from callroute.cli.times import DURATION, TIME
from callroute.recognisers import Reader
from callroute.runtime.running import on_stop_signal
from callroute.storage.redaction import Redaction
from callroute.stream.cluster import Cluster

_OFFSETS = re.compile(r"(?:([0-9]{1,9}):)?([0-9]{1,18})-([0-9]{1,18})?")


def _offsets(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[int | None, range]:
    ranges: dict[int | None, range] = {}
    for text in texts:
        match = _OFFSETS.fullmatch(text)
        if not match or not (offsets := range(int(match[2]), int(match[3] or sys.maxsize - 1) + 1)):
            raise click.BadParameter(f"{text!r} is not [PARTITION:]FIRST-[LAST], such as 0:100-199")
        partition = int(match[1]) if match[1] else None
        if partition in ranges:
            raise click.BadParameter(f"{text!r} is a second range for the same partition")
        ranges[partition] = offsets
    return ranges


@click.command()
@click.option("--out", type=FILE, required=True, help="The recording to write. It must not exist yet.")
@click.option("--since", type=TIME, help="Start here: 2026-03-01T09:00, or an age such as 2h.")
@click.option("--until", type=TIME, help="End here. A time still to come is waited for.")
@click.option("--for", "length", type=DURATION, help="End this long after --since, or after now.")
@click.option("--follow", is_flag=True, help="Go on from --since, or from now, until Ctrl-C.")
@click.option(
    "--offsets",
    metavar="[PARTITION:]FIRST-[LAST]",
    multiple=True,
    callback=_offsets,
    help="Offsets of the N-best topic, in place of times. Repeatable.",
)
@click.option("--live-only", is_flag=True, help="Leave out replayed traffic.")
@redaction_options
@reader_options
@cluster_options
def command(
    out: Path,
    since: float | None,
    until: float | None,
    length: float | None,
    follow: bool,
    offsets: dict[int | None, range],
    live_only: bool,
    redaction: Redaction,
    reader: Reader,
    cluster: Cluster,
) -> None:
    """Save traffic, with its decisions and outcomes, as one file.

    Without a span, it saves everything that the topics hold now.
    """
    from callroute.stream.recorder import Recorder, Span

    if sum([until is not None, length is not None, follow]) > 1:
        raise click.UsageError("give only one of --until, --for and --follow")
    if offsets and (since is not None or until is not None or length or follow):
        raise click.UsageError("give --offsets or a span of time, not both")
    if length or follow:
        since = time.time() if since is None else since
        until = since + (length or math.inf)
    if since is not None and since >= (time.time() if until is None else until):
        raise click.UsageError("the span ends before --since")

    recorder = Recorder(
        cluster,
        Span(since or 0.0, until, offsets),
        reader=reader,
        redaction=redaction,
        live_only=live_only,
        report=tell,
    )

    with on_stop_signal(recorder.stop):
        counts = asyncio.run(recorder.record(out))

    tell(
        f"Recorded {counts.utterances:,} utterances in {out}: {counts.frames:,} with a frames message, "
        f"{counts.decisions:,} with a decision, {counts.outcomes:,} with an outcome"
    )
    if counts.replayed:
        tell(f"{counts.replayed:,} of them were replayed traffic, which --live-only leaves out")
    if recorder.unreadable:
        tell(f"{recorder.unreadable:,} unreadable messages were left out")
