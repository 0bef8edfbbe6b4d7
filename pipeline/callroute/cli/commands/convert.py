import dataclasses
import gzip
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import BinaryIO

import click

from callroute import codec
from callroute.cli.input_options import file_options, redaction_options
from callroute.cli.options import FILE, files_argument
from callroute.cli.terminal import BadLines, warn
from callroute.errors import CallrouteError
from callroute.recognisers.kaldi import ACOUSTIC_SCALE
from callroute.storage.atomic import check_writable, replacing
from callroute.storage.inputs import FileReader
from callroute.storage.labels import Labels
from callroute.storage.payloads import KaldiCosts
from callroute.storage.redaction import Redaction
from callroute.storage.review_sheets import is_sheet
from callroute.storage.tables import is_table


@click.command()
@files_argument
@click.option(
    "--labels",
    "labels_path",
    type=FILE,
    help="A table or JSON Lines file with an id, and a route or a reference, for each utterance.",
)
@click.option("--out", type=FILE, help="The file to write, in place of standard output.")
@click.option("--kaldi-costs", nargs=2, type=FILE, metavar="LM AC", help="Kaldi's two tables of costs.")
@click.option(
    "--acoustic-scale",
    type=click.FloatRange(0, min_open=True),
    default=ACOUSTIC_SCALE,
    show_default=True,
    help="The weight of Kaldi's acoustic costs.",
)
@redaction_options
@file_options
def command(
    paths: tuple[Path, ...],
    labels_path: Path | None,
    out: Path | None,
    kaldi_costs: tuple[Path, Path] | None,
    acoustic_scale: float,
    redaction: Redaction,
    files: FileReader,
) -> None:
    """Write any input as callroute's own JSON Lines, with secrets masked and labels joined by id."""
    if kaldi_costs:
        if files.reader.format != "kaldi":
            raise click.UsageError("--kaldi-costs needs --from kaldi.")
        files = dataclasses.replace(files, kaldi_costs=KaldiCosts(*kaldi_costs, acoustic_scale))
    files = dataclasses.replace(files, notes_origin=True)
    if out:
        if is_table(out):
            raise click.UsageError(
                f"--out gets JSON Lines, which under the name {out.name} would be read as a table."
            )
        check_writable(out, sources=[*paths, *filter(None, [labels_path]), *(kaldi_costs or ())])
    if labels_path and is_sheet(labels_path):
        paths, labels_path = (*paths, labels_path), None  # so that its picked calls are marked
    labels = Labels(labels_path, files.columns, notify=files.notify) if labels_path else None
    bad_lines, written, unlabelled = BadLines(), 0, []
    with _writing(out) if out else nullcontext(sys.stdout.buffer) as target:
        for batch in files.read_batches(paths):
            utterances = list(bad_lines.skipped(batch))
            if labels:
                unlabelled += [each.id for each in utterances if not labels.find(each.id)]
                utterances = list(map(labels.join, utterances))
            target.write(codec.encode_lines(map(redaction.utterance, utterances)))
            target.flush()
            written += len(utterances)
        if labels:
            _report_join(labels.unused, unlabelled, written)
    bad_lines.fail_if_any("the others were converted")


@contextmanager
def _writing(path: Path) -> Iterator[BinaryIO | gzip.GzipFile]:
    with replacing(path, private=True) as file:
        zipped = path.suffix.lower() == ".gz"
        with gzip.GzipFile(path.name, "wb", fileobj=file) if zipped else nullcontext(file) as target:
            yield target


def _report_join(unused: list[str], unlabelled: list[str], written: int) -> None:
    if unused and written and len(unlabelled) == written:
        raise CallrouteError(
            f"no id matches: the labels have {unused[0]!r}, the utterances {unlabelled[0]!r}"
        )
    strays = {"Utterances with no label": unlabelled, "Labels with no utterance": unused}
    warn([f"{what}: {len(ids):,}, such as {ids[0]!r}." for what, ids in strays.items() if ids])
