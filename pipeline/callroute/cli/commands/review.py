from collections import Counter
from pathlib import Path

import click

from callroute.cli.input_options import file_options, secrets_option
from callroute.cli.options import FILE, files_argument, setting
from callroute.cli.terminal import BadLines, tell
from callroute.settings import RouterSettings, Words
from callroute.storage.examples import OUT_OF_SCOPE
from callroute.storage.inputs import FileReader
from callroute.storage.redaction import Redaction
from callroute.storage.review_sheets import write_sheet
from callroute.storage.sheets import check_sheet_path

MOST_ROWS = 10_000


@click.command()
@files_argument
@setting("--model", type=FILE, required=True, help="The model whose doubts choose the calls.")
@click.option("--out", metavar="SHEET", type=FILE, required=True, help="The .xlsx or .csv file to write.")
@setting(
    "--count", type=click.IntRange(1, MOST_ROWS), default=200, help="How many calls to put in the sheet."
)
@setting(
    "--random-share",
    type=click.FloatRange(0, 1),
    default=0.2,
    help="The share of them that is drawn at random, for calibration and the misroute promise.",
)
@setting("--seed", type=int, default=0, help="Another number gives another random draw.")
@setting(
    "--words",
    type=click.Choice(["masked", "plain"]),
    default="masked",
    help="Callers' words in the sheet: with secrets masked, or plain.",
)
@secrets_option
@file_options
def command(
    paths: tuple[Path, ...],
    model: Path,
    out: Path,
    count: int,
    random_share: float,
    seed: int,
    words: Words,
    policy: Path | None,
    files: FileReader,
) -> None:
    """Put the unlabelled calls most worth labelling into a spreadsheet, which `train` then takes."""
    check_sheet_path(out)

    from callroute.evaluation.review import review
    from callroute.storage.routers import load_router

    router, bad_lines = load_router(RouterSettings(model, words=words)), BadLines()
    calls = map(
        Redaction.under(words, policy).utterance, bad_lines.skipped(files.read(paths, score_typed=True))
    )
    found = review(router, calls, count, random_share, seed)
    write_sheet(out, found.picks, router.model.routes)
    kinds = Counter(pick.picked_as for pick in found.picks).most_common()
    tell(
        f"Wrote {out}: {len(found.picks):,} of {found.unlabelled:,} unlabelled calls "
        f"({', '.join(f'{number:,} {kind}' for kind, number in kinds)}). "
        f"Fill in its route column, with {OUT_OF_SCOPE} where no route fits, "
        "and give it to `callroute train` together with these calls."
    )
    bad_lines.fail_if_any("the others were reviewed")
