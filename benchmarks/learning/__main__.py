"""What a router learns from its callers, with no label given.

python -m benchmarks.learning first-days [--sets insurance mattress] [--live]
python -m benchmarks.learning harder-callers | new-subjects | seeds | false-copies
python -m benchmarks.learning discover | flat | grouping-speed
"""

import argparse

from benchmarks.learning import lines, scale, scenarios


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("scenario")
    parser.add_argument("--live", action="store_true", help="through a real gateway, broker and learner")
    parser.add_argument("--sets", nargs="+", choices=scenarios.FIRST_DAYS, default=list(scenarios.FIRST_DAYS))
    parser.add_argument("--rates", nargs="+", type=float, default=[0.05, 0.02])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--calls", type=int, help="for flat and grouping-speed")
    parser.add_argument("--round-calls", type=int, help="the calls between rounds")
    parser.add_argument("--examples", type=int, help="train on only so many of a corpus's labelled calls")
    given = parser.parse_args()
    every = given.round_calls or 500
    line = lines.live if given.live else lines.in_process
    runs = {
        "first-days": lambda: scenarios.first_days(line, given.sets, given.seed, given.round_calls),
        "harder-callers": lambda: scenarios.harder_callers(
            line, given.rates, given.seed, every, given.examples
        ),
        "new-subjects": lambda: scenarios.new_subjects(line, given.seed, every, given.examples),
        "seeds": lambda: scenarios.seeds(line, given.sets[0], given.seeds),
        "false-copies": lambda: scenarios.false_copies(line, given.sets, given.seed),
        "discover": lambda: scenarios.missing_routes(given.sets, given.seed),
        "flat": lambda: scale.flat(given.calls or 1_000_000),
        "grouping-speed": lambda: scale.grouping_speed(given.calls or 100_000),
    }
    if given.scenario not in runs:
        parser.error(f"the scenario is one of {', '.join(runs)}")
    runs[given.scenario]()


if __name__ == "__main__":
    main()
