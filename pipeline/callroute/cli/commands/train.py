import dataclasses
import time
from pathlib import Path

import click
from msgspec import UNSET

from callroute.cli.input_options import file_options
from callroute.cli.options import FILE, RATE_OPTIONS, files_argument, option_group, setting
from callroute.cli.terminal import BadLines, progress_bars, tell, warn
from callroute.messages import DESCRIPTION
from callroute.methods import method_names
from callroute.settings import DEFAULT_METHOD, DEFAULT_MISROUTE_RATE
from callroute.storage.atomic import check_writable
from callroute.storage.inputs import FileReader


@click.command()
@files_argument
@click.option("--out", metavar="MODEL", type=FILE, required=True, help="The model file to write.")
@setting(
    "--method",
    type=click.Choice(method_names()),
    default=DEFAULT_METHOD,
    help="`auto` knows the language, from a pretrained encoder. `fast` needs no download, `best` fine-tunes "
    "the encoder, and `paper` is the two papers as published.",
)
@setting(
    "--language",
    metavar="CODE",
    help="The callers' language, as a BCP 47 code such as de or zh. English, unless a Rasa or Dialogflow "
    "project says otherwise.",
)
@setting(
    "--encoder",
    metavar="NAME|FOLDER",
    help="A sentence encoder's name on Hugging Face, or its folder, in place of the language's default.",
)
@option_group("rates", dict, *RATE_OPTIONS)
@file_options
def command(
    paths: tuple[Path, ...],
    out: Path,
    method: str,
    language: str | None,
    encoder: str | None,
    rates: dict,
    files: FileReader,
) -> None:
    """Fit a model on labelled calls or typed examples."""
    from callroute import Router, save_model, train
    from callroute.language.rules import language_code
    from callroute.storage.model_files import check_replaceable

    check_writable(out, sources=paths)
    check_replaceable(out)
    files = dataclasses.replace(files, language=language and language_code(language))
    started, bad_lines = time.monotonic(), BadLines()
    # Most of a recording has no label, and need not be held in memory.
    calls = bad_lines.skipped(files.read(paths))
    examples = [call for call in calls if call.route is not UNSET or call.reference is not None]
    bad_lines.fail_if_any("no model was written")

    rates["misroute_rate"] = rates["misroute_rate"] or DEFAULT_MISROUTE_RATE
    with progress_bars() as progress:
        model = train(
            examples,
            method=method,
            language=files.language_of(paths) or "en",
            encoder=encoder,
            progress=progress,
            **rates,
        )
    save_model(model, out)
    router, held_out = Router(model), model.held_out
    warn([*model.notes, *router.thresholds.warnings])
    requests = sum(not example.context and example.source != DESCRIPTION for example in examples)
    lines = [
        f"Wrote {out}: model {model.id}, {len(model.routes)} routes, from {requests:,} examples "
        f"in {time.monotonic() - started:.0f} s."
    ]
    if len(held_out.truth):
        trial = "of them, garbled on purpose," if held_out.simulated else "of them"
        lines.append(f"Held out in turn, {held_out.error:.1%} {trial} were routed wrongly.")
    if router.card.promise:
        lines.append(router.card.assurance)
    tell("\n".join(lines))
