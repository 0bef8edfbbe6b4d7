"""Whether calls picked by `review` teach more than as many drawn at random, on Banking77.

python -m benchmarks.review [--seeds 5] [--start 1000] [--more 1000] [--routes-only] [--within-train]
"""

import argparse
import random
from statistics import fmean

from msgspec import UNSET
from msgspec.structs import replace

import callroute
from benchmarks import corpora
from benchmarks.tables import print_head, print_row
from callroute.evaluation.review import review
from callroute.messages import Utterance

RANDOM_SHARE = 0.2  # as `callroute review` has it
HELD_BACK = 2_000


def trial(
    train: list[Utterance], dev: list[Utterance], seed: int, arguments: argparse.Namespace
) -> list[float]:
    """Routing error at the start, with random calls added, and with picked calls added."""
    shuffled = random.Random(seed).sample(train, len(train))
    if arguments.within_train:
        dev, shuffled = shuffled[:HELD_BACK], shuffled[HELD_BACK:]
    start, pool = shuffled[: arguments.start], shuffled[arguments.start :]
    first = callroute.train(start, method=arguments.method)
    unlabelled = [replace(call, route=UNSET, reference=None) for call in pool]
    picks = review(callroute.Router(first), unlabelled, arguments.more, RANDOM_SHARE, seed).picks
    labelled = {call.id: replace(call, reference=None) if arguments.routes_only else call for call in pool}
    drawn = list(labelled.values())[: arguments.more]
    picked = [replace(labelled[pick.id], picked=pick.picked_as != "random") for pick in picks]
    models = [first, *(callroute.train(start + more, method=arguments.method) for more in (drawn, picked))]
    return [callroute.evaluate(dev, model).route.error for model in models]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--start", type=int, default=1_000)
    parser.add_argument("--more", type=int, default=1_000)
    parser.add_argument("--method", default="fast")
    parser.add_argument("--routes-only", action="store_true", help="the added calls get no reference")
    parser.add_argument("--within-train", action="store_true", help="measure on a part of train, not on dev")
    arguments = parser.parse_args()
    train, dev = corpora.read("banking77", "train"), corpora.read("banking77", "dev")

    def row(name: object, errors: list[float]) -> None:
        print_row(name, *(f"{error:.2f}%" for error in errors))

    more = f"{arguments.more:,} more"
    print_head("Seed", f"{arguments.start:,} calls", f"{more} at random", f"{more} from `review`")
    results = []
    for seed in range(arguments.seeds):
        results.append(trial(train, dev, seed, arguments))
        row(seed, results[-1])
    row("Mean", [fmean(column) for column in zip(*results, strict=True)])


if __name__ == "__main__":
    main()
