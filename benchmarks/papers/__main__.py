"""Both papers' experiments on both corpora, as Markdown tables beside the published figures.

python -m benchmarks.papers [--only NAME...] [--size N]
"""

import argparse
from collections.abc import Callable, Iterable, Mapping

from benchmarks import corpora
from benchmarks.papers import routing, verdicts, words
from benchmarks.papers.study import Row, Study
from benchmarks.tables import print_table

Experiment = Callable[[Study], Iterable[Row]]

EXPERIMENTS: list[Experiment] = [
    routing.word_error,
    routing.training_text,
    verdicts.stability,
    routing.word_weights,
    verdicts.routing_features,
    verdicts.classifiers,
    words.distributions,
    words.post_classifier,
    words.phoneme_groups,
    routing.constants,
]
TITLES = {"banking77": "Banking77 (synthesised speech)", "dstc2": "DSTC2"}


def report(experiment: Experiment, studies: Mapping[str, Study]) -> None:
    """A column for the paper and for each corpus, where it has any figure."""
    found = {title: list(experiment(study)) for title, study in studies.items()}
    paper = {row.name: row.paper for rows in found.values() for row in rows}
    columns = {"Paper": paper} | {
        title: {row.name: row.ours for row in rows} for title, rows in found.items()
    }
    columns = {title: column for title, column in columns.items() if any(column.values())}
    rows = ([name, *(column.get(name, "") for column in columns.values())] for name in paper)
    print_table([experiment.__doc__, *columns], rows)


def main() -> None:
    by_name = {experiment.__name__: experiment for experiment in EXPERIMENTS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=by_name, default=by_name)
    parser.add_argument("--size", type=int, help="about this many utterances of each split, for a quick run")
    arguments = parser.parse_args()

    def sample(corpus: str, split: str) -> list:
        calls = corpora.read(corpus, split)
        return calls[:: max(len(calls) // (arguments.size or len(calls)), 1)]

    studies = {TITLES[name]: Study(sample(name, "train"), sample(name, "dev")) for name in corpora.CORPORA}
    for name in arguments.only:
        report(by_name[name], studies)


if __name__ == "__main__":
    main()
