"""The default method on a first day: a few typed examples a route, and real requests.

python -m benchmarks.first_day [sets prior scale]
"""

import random
import resource
import time
from collections import Counter
from typing import NamedTuple

import click
import numpy as np
from msgspec.structs import replace
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

import callroute
from benchmarks import corpora
from benchmarks.tables import print_head, print_row, print_table
from callroute import Router, Utterance
from callroute.demo import sample
from callroute.methods.auto import Auto
from callroute.scoring.batch import batch_of
from callroute.scoring.confidence.features import FEATURES
from callroute.scoring.network import WIDEST_INPUT
from callroute.training.first_day import PRIOR

FOLDER = corpora.SHARED / "data" / "first-day"
NAMES = ("mattress", "insurance", "assistant", "banking", "utility", "german", "chinese")
LANGUAGES = {"german": "de", "chinese": "zh"}
# These turns are for the conversation to read, and say nothing of the classifier's confidence.
NOT_ONE_REQUEST = ("denial", "contrast", "two", "person")
MOST_STRANGERS = 0.2  # of a set's weight in the prior


class FirstDay(NamedTuple):
    examples: list[Utterance]
    requests: list[Utterance]
    language: str = "en"

    def train(self):
        return callroute.train(self.examples, language=self.language)


def read(name):
    requests = corpora.path("banking77", "dev") if name == "banking" else FOLDER / name / "test.jsonl.gz"
    examples = list(callroute.read(FOLDER / name / "train.csv"))
    return FirstDay(examples, list(callroute.read(requests)), LANGUAGES.get(name, "en"))


def drawn(name, each, requests=1_200):
    """A first day made from a training split: `each` references a route, and other calls to try them on.

    Every eighth route gets no examples, so that its calls are strangers.
    """
    calls = list(callroute.read(sample.TRAIN)) if name == "sample" else corpora.read(name, "train")
    random.Random(each).shuffle(calls)
    counts, typed, others = Counter(), {}, []
    routes = sorted({call.route for call in calls if call.route})
    known = set(routes) - set(routes[3::8])
    for call in calls:
        if call.route in known and counts[call.route] < each and call.reference not in typed:
            counts[call.route] += 1
            typed[call.reference] = replace(call, nbest=[], frames=None, call_id=None)
        else:
            others.append(call)
    return FirstDay(list(typed.values()), others[:requests])


def sets():
    """Whole decisions, with default settings."""
    print_head("Set", "Error", "Accepted", "Wrong, of accepted", "Wrong, of all calls", "Training, CPU")
    for name in NAMES:
        day, started = read(name), time.process_time()
        model = day.train()
        seconds, decisions = time.process_time() - started, callroute.route(day.requests, model)
        inside = np.array([bool(call.route) for call in day.requests])
        right = inside & [d.route == call.route for d, call in zip(decisions, day.requests, strict=True)]
        accepted = np.array([decision.action == "accept" for decision in decisions])
        shares = ~right[inside], accepted[inside], ~right[accepted], accepted & ~right
        print_row(name, *(f"{flags.mean():.1%}" for flags in shares), f"{seconds:.0f} s")
    print()


class Tried(NamedTuple):
    corpus: str
    values: np.ndarray  # (requests, PRIOR)
    right: np.ndarray
    inside: np.ndarray
    threshold: float

    @property
    def weights(self):
        most = MOST_STRANGERS / (1 - MOST_STRANGERS) * self.inside.sum()
        weights = np.where(self.inside, 1, min(most / max((~self.inside).sum(), 1), 1))
        return weights / weights.sum()


def _tried(corpus, day):
    model = day.train()
    requests = [call for call in day.requests if (call.meta or {}).get("kind") not in NOT_ONE_REQUEST]
    batch = batch_of(requests, model.text_rules)
    scored, truth = model.scorer.score(batch), [requests[at].route for at in batch.heard]
    right = np.array([model.routes[best] == route for best, route in zip(scored.best, truth, strict=True)])
    values = scored.features[:, [[*FEATURES, *Auto.SIGNS].index(name) for name in PRIOR]]
    threshold = min(Router(model).thresholds.accept.values())
    return Tried(corpus, values, right, np.array([route in model.routes for route in truth]), threshold)


def _fit_prior(tried):
    """Each corpus counts alike. Gives centres, spreads, the fit, and a function that gives confidences."""
    values, sizes = np.vstack([each.values for each in tried]), Counter(each.corpus for each in tried)
    centres, spreads = values.mean(axis=0), values.std(axis=0)

    def scaled(values):
        return ((values - centres) / spreads).clip(-WIDEST_INPUT, WIDEST_INPUT)

    weights = np.concatenate([each.weights / sizes[each.corpus] for each in tried])
    right = np.concatenate([each.right for each in tried])
    fit = LogisticRegression(C=50).fit(scaled(values), right, sample_weight=weights)
    return centres, spreads, fit, lambda values: expit(fit.decision_function(scaled(values)))


def prior():
    """Checks the first day's confidence on each corpus in turn, fitted without it, then fits it on all."""
    tried = {
        name: _tried("xsid" if name in LANGUAGES else name, read(name)) for name in NAMES if name != "banking"
    }
    for corpus, each in (("banking77", 10), ("dstc2", 8), ("sample", 4), ("sample", 15)):
        tried[f"{corpus} train, {each} a route"] = _tried(corpus, drawn(corpus, each))
    rows = []
    for name, own in tried.items():
        *_, confidences = _fit_prior([other for other in tried.values() if other.corpus != own.corpus])
        accepted = confidences(own.values) >= own.threshold
        shares = accepted[own.inside], ~own.right[accepted], accepted & ~own.right
        rows.append([name, *(f"{flags.mean():.1%}" for flags in shares)])
    print_table(["Left out", "Accepted", "Wrong, of accepted", "Wrong, of all calls"], rows)
    centres, spreads, fit, _ = _fit_prior(list(tried.values()))
    numbers = np.transpose([centres, spreads, fit.coef_[0]]).round(2).tolist()
    print("PRIOR =", dict(zip(PRIOR, map(tuple, numbers), strict=True)))
    print("USUAL_LOG_ODDS =", round(fit.intercept_[0], 2))


def _made_up(count, routes):
    """Banking77's references, each with two made-up words that mark its route."""
    rng, texts = random.Random(0), [call.reference for call in corpora.read("banking77", "train")]
    marks = [["".join(rng.choices("bdgklmnprstaeiou", k=6)) for _ in range(12)] for _ in range(routes)]
    return [
        {
            "reference": f"{rng.choice(texts)} {' '.join(rng.sample(marks[at % routes], 2))}",
            "route": f"r{at % routes}",
        }
        for at in range(count)
    ]


def scale(sizes):
    print_head("Examples", "Routes", "Training", "CPU", "Peak memory so far")
    for count, routes in sizes:
        examples, started, used = _made_up(count, routes), time.monotonic(), time.process_time()
        callroute.train(examples)
        seconds = f"{time.monotonic() - started:.0f} s", f"{time.process_time() - used:.0f} s"
        print_row(
            f"{count:,}",
            routes,
            *seconds,
            f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.1f} GB",
        )


@click.command()
@click.argument("sections", nargs=-1, type=click.Choice(["sets", "prior", "scale"]))
@click.option(
    "--size",
    "sizes",
    type=(int, int),
    multiple=True,
    default=[(1_000, 100), (10_000, 100), (100_000, 1_000)],
    help="Examples and routes, for `scale`.",
)
def main(sections, sizes):
    for name in sections or ("sets",):
        {"sets": sets, "prior": prior, "scale": lambda: scale(sizes)}[name]()


if __name__ == "__main__":
    main()
