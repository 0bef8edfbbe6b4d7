"""How many secrets masking lets through, and what it costs in routing error."""

from collections import Counter
from contextlib import nullcontext
from unittest import mock

import click
import numpy as np

import callroute
from benchmarks import corpora, first_day
from benchmarks.masking import spoken, written
from benchmarks.tables import print_head, print_row, print_table
from callroute.language import masking

SHARES = ("None of it", "Up to half", "Over half", "All of it")


@click.group(help=__doc__)
def main():
    pass


@main.command("written")
@click.argument("name", type=click.Choice(written.NAMES), default="turns")
def written_turns(name):
    """The model-written turns."""
    turns = written.turns(name)
    leaking = [turn for turn in turns if turn.shown()]
    print_head(
        "Language", "Turns", "With a marked word shown", "With none masked", "With another word masked"
    )
    for language in dict.fromkeys(turn.language for turn in turns):
        own = [turn for turn in turns if turn.language == language]
        leaks = [turn for turn in own if turn.shown()]
        whole = sum(masking.mask_text(turn.text) == turn.text for turn in leaks)
        print_row(language, len(own), len(leaks), whole, sum(bool(turn.lost()) for turn in own))
    print_table(["Said", "Shown"], [[turn.marked, masking.mask_text(turn.text)] for turn in leaking])


@main.command("spoken")
@click.option("--seed", default=0, help="Draws other secrets. The rules were mended on those of 0.")
def spoken_turns(seed):
    """The secrets that PocketSphinx decoded: how much of each its whole list shows.

    A list also seems to show words by chance, so each is searched for the next secret of its kind too.
    """
    script, heard = spoken.script(seed), spoken.decoded(seed)
    masked = list(map(masking.mask_utterance, heard))
    others = [
        turn._replace(
            secret=next(other.secret for other in script[at + 1 :] + script if other.kind == turn.kind)
        )
        for at, turn in enumerate(script)
    ]
    rows = {"As decoded": (script, heard), "Masked": (script, masked), "Masked, by chance": (others, masked)}
    print_head("Words that count", "List", *SHARES)
    for test, shown in {"Anywhere": spoken.Spoken.shown_in, "In order": spoken.Spoken.pieced_from}.items():
        for name, (turns, lists) in rows.items():
            pairs = zip(turns, lists, strict=True)
            counts = Counter(_share(shown(turn, utterance), len(turn.secret)) for turn, utterance in pairs)
            print_row(test, name, *(counts[share] for share in SHARES))


@main.command()
@click.argument("names", nargs=-1)
def cost(names):
    """Routing error with and without masking: on first-day sets, and with `fast` on all of Banking77.

    Two trainings differ by chance, so the cost is counted on the requests that hold a secret.
    """
    print_head("Set", "Error without masking", "With masking", "Requests masked", "Cost, in points")
    for name in names or (*first_day.NAMES, "banking77"):
        if name in corpora.CORPORA:
            data = first_day.FirstDay(corpora.read(name, "train"), corpora.read(name, "dev"))
        else:
            data = first_day.read(name)
        requests, wrong = [request for request in data.requests if request.route], []
        for setting in (mock.patch.object(masking, "_secrets", lambda *_: ()), nullcontext()):
            with setting:
                wrong.append(_wrong(data, requests, "fast" if name in corpora.CORPORA else "auto"))
        masked = np.array([masking.mask_utterance(request).nbest != request.nbest for request in requests])
        points = 100 * (wrong[1][masked].sum() - wrong[0][masked].sum()) / len(requests)
        print_row(name, *(f"{each.mean():.1%}" for each in wrong), masked.sum(), f"{points:+.2f}")


def _share(shown, words):
    return SHARES[0 if not shown else 3 if shown == words else 2 if 2 * shown > words else 1]


def _wrong(data, requests, method):
    model = callroute.train(data.examples, method=method, language=data.language)
    pairs = zip(requests, model.score(requests), strict=True)
    return np.array([not guess or guess.routes[0] != request.route for request, guess in pairs])


if __name__ == "__main__":
    main()
