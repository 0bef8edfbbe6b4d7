"""What each recogniser's format costs `route`, beside our own format holding the same evidence.

    python -m benchmarks.formats [--utterances 2500] [--repeats 5] [--model FILE]

Times the command's own loop (read, decide, encode) in CPU time, without its start-up.
"""

import argparse
import gc
import tempfile
import time
from pathlib import Path

from benchmarks import corpora
from benchmarks.tables import print_head, print_row
from callroute import codec
from callroute.recognisers import Reader
from callroute.settings import RouterSettings
from callroute.storage.inputs import FileReader
from callroute.storage.routers import load_router
from tests.recognisers.writers import WRITERS, evidence, format_of, write


def route(router, path, format):
    """The CPU seconds that a file takes, and its routes."""
    routes, started = [], time.process_time()
    for batch in FileReader(Reader(format)).read_batches(path):
        decisions = router.decide(batch)
        codec.encode_lines(decisions)
        routes += [decision.route for decision in decisions]
    return time.process_time() - started, routes


def compare(router, writer, utterances, folder, repeats):
    theirs, ours = folder / "theirs", folder / "ours"
    theirs.write_bytes(b"\n".join(write(writer, each) for each in utterances))
    ours.write_bytes(codec.encode_lines([evidence(writer, each) for each in utterances]))
    runs = [(route(router, theirs, format_of(writer)), route(router, ours, None)) for _ in range(repeats)]
    (their_time, their_routes), (our_time, our_routes) = map(min, zip(*runs, strict=True))
    their_size, our_size, count = theirs.stat().st_size, ours.stat().st_size, len(utterances)
    same = sum(a == b for a, b in zip(their_routes, our_routes, strict=True))
    slowdown = their_time / our_time
    return (
        writer,
        f"{same:,} of {count:,}",
        f"{their_size / count:,.0f} / {our_size / count:,.0f}",
        f"{1e6 * their_time / count:.0f} / {1e6 * our_time / count:.0f}",
        f"{slowdown:.2f}",
        f"{slowdown * our_size / their_size:.2f}",
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--utterances", type=int, default=2500)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--model", type=Path, help="in place of the default model of Banking77")
    options = parser.parse_args()
    router = load_router(RouterSettings(options.model or corpora.model_path("banking77")))
    router.warm()
    # CTM has no line for a silent utterance.
    spoken = [each for each in corpora.read("banking77", "dev") if each.nbest and each.nbest[0].text]
    gc.freeze()
    print_head(
        "Format", "Same route", "Bytes, theirs / ours", "µs, theirs / ours", "Ratio a turn", "Ratio a byte"
    )
    with tempfile.TemporaryDirectory() as folder:
        for writer in WRITERS:
            print_row(*compare(router, writer, spoken[: options.utterances], Path(folder), options.repeats))


if __name__ == "__main__":
    main()
