import math
import time
from pathlib import Path

import click

from callroute.cli.input_options import file_options, redaction_options
from callroute.cli.kafka_options import cluster_options
from callroute.cli.options import files_argument
from callroute.cli.terminal import tell
from callroute.runtime.running import run_until_stopped
from callroute.storage.inputs import FileReader
from callroute.storage.redaction import Redaction
from callroute.stream.cluster import Cluster


def _positive(ctx: click.Context, param: click.Parameter, text: str | None) -> float | None:
    if text is None:
        return None
    number = math.inf if text == "max" else click.FLOAT.convert(text, param, ctx)
    if not number > 0:
        raise click.BadParameter(f"{text} is neither a number above 0 nor `max`")
    return number


@click.command()
@files_argument
@click.option("--rate", metavar="N|max", callback=_positive, help="Publish this many utterances a second.")
@click.option("--speed", metavar="N", callback=_positive, help="A multiple of a recording's own pace.")
@click.option("--passes", type=click.IntRange(min=1), help="Publish the files this many times.")
@click.option("--loop", is_flag=True, help="Publish the files again and again, until Ctrl-C.")
@click.option("--onto-origin", is_flag=True, help="Let a recording onto the topics that it came from.")
@redaction_options
@file_options
@cluster_options
def command(
    paths: tuple[Path, ...],
    rate: float | None,
    speed: float | None,
    passes: int | None,
    loop: bool,
    onto_origin: bool,
    redaction: Redaction,
    files: FileReader,
    cluster: Cluster,
) -> None:
    """Publish files of utterances, or recordings, as traffic.

    A recording keeps its own pace, and any other file goes as fast as it can. `-` is standard input.
    """
    from callroute.storage.recording import is_recording
    from callroute.stream.replay import Pace, Replay

    if rate and speed:
        raise click.UsageError("give --rate or --speed, not both")
    if loop and passes:
        raise click.UsageError("give --loop or --passes, not both")
    for path in paths:
        if speed and (path.exists() or str(path) == "-") and not is_recording(path):
            raise click.UsageError(f"{path} is not a recording, so it has no pace for --speed; use --rate")

    replay = Replay(
        cluster,
        Pace(rate, speed or 1.0),
        passes=None if loop else passes or 1,
        redaction=redaction,
        report=tell,
    )
    started = time.monotonic()
    try:
        finished = run_until_stopped(replay.files(paths, files, onto_origin=onto_origin))
    finally:
        if count := replay.published:
            seconds = time.monotonic() - started
            tell(f"Published {count:,} utterances to {cluster.topics.nbest} in {seconds:.1f} s")
    if replay.refused:
        raise click.ClickException(f"{replay.refused:,} could not be published; see above")
    if not finished and not loop:
        raise click.Abort
    if finished and not count:
        raise click.ClickException("there were no utterances to publish")
