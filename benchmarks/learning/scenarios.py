"""Each scenario plays callers down a line, and measures on calls that the learner has not seen."""

import random
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

import callroute
from benchmarks import corpora
from benchmarks.learning.callers import Callers
from benchmarks.tables import print_head, print_row
from callroute.decision.thresholds import sweep
from callroute.evaluation.compare import compare
from callroute.evaluation.discovery import discover
from callroute.evaluation.gate import routing_failures

# The calls that each first-day set plays, and how many of them come between rounds.
FIRST_DAYS = {"insurance": (300, 50), "mattress": (200, 50), "assistant": (700, 100), "banking": (5000, 500)}
PURE, FEWEST_CALLS = 0.7, 15


@dataclass(frozen=True)
class Figures:
    """Percentages. Error and accepted are of the requests that have a route; an audit is not accepted."""

    error: float
    accepted: float
    misroutes: float

    @classmethod
    def of(cls, decisions, calls):
        inside = np.array([call.route is not None for call in calls])
        wrong = np.array(
            [each.route != call.route or not call.route for each, call in zip(decisions, calls, strict=True)]
        )
        accepted = np.array([decision.action == "accept" for decision in decisions])
        misroutes = wrong[accepted].mean() if accepted.any() else 0
        return cls(100 * wrong[inside].mean(), 100 * accepted[inside].mean(), 100 * misroutes)

    @property
    def cells(self):
        return [f"{share:.1f}%" for share in (self.error, self.accepted, self.misroutes)]


def first_day_set(name, seed):
    """The typed examples, the calls to play, and the calls to measure on."""
    folder, count = corpora.SHARED / "data" / "first-day" / name, FIRST_DAYS[name][0]
    examples = list(callroute.read(folder / "train.csv"))
    if name == "banking":
        return (
            examples,
            _shuffled(corpora.read("banking77", "train"), seed)[:count],
            corpora.read("banking77", "dev"),
        )
    calls = _shuffled(callroute.read(folder / "test.jsonl.gz"), seed)
    return examples, calls[:count], calls[count:]


def play(line, callers, calls, round_calls):
    """Yields the first decisions of each stretch of calls, once the round after it has ended."""
    for start in range(0, len(calls), round_calls):
        decisions = [callers.call(call, line.decide) for call in calls[start : start + round_calls]]
        if len(decisions) == round_calls:
            line.learn()
        yield decisions


def first_days(open_line, names, seed, every=None):
    print_head("Set", "Calls", "Error", "Accepted", "Misroutes", "Audited", "The rate is")
    for name in names:
        (examples, played, unseen), round_calls = first_day_set(name, seed), every or FIRST_DAYS[name][1]
        model = callroute.train(examples)
        print_row(name, 0, *_standing(callroute.Router(model), unseen))
        with open_line(model, examples, round_calls) as line:
            list(play(line, Callers(played, seed), played, round_calls))
            print_row(name, f"{len(played):,}", *_standing(line.router, unseen))


def harder_callers(open_line, rates, seed, round_calls, most_examples):
    """DSTC2's dev calls are harder than its training calls."""
    print_head("Rate", "Misroutes, not learning", "Misroutes", "Accepted", "Accepted with hindsight")
    examples, calls = (
        _shuffled(corpora.read("dstc2", "train"), seed)[:most_examples],
        _shuffled(corpora.read("dstc2", "dev"), seed),
    )
    trained, half = callroute.train(examples), len(calls) // 2
    for rate in rates:
        model = replace(trained, rates=callroute.Rates(rate))
        with open_line(model, examples, round_calls) as line:
            decisions = [
                each for made in play(line, Callers(calls, seed), calls, round_calls) for each in made
            ]
        before = Figures.of(callroute.Router(model).decide(calls[half:]), calls[half:])
        after, best = (
            Figures.of(decisions[half:], calls[half:]),
            _hindsight(decisions[half:], calls[half:], rate),
        )
        print_row(f"{rate:.0%}", before.cells[2], after.cells[2], after.cells[1], f"{best:.1f}%")


def new_subjects(open_line, seed, round_calls, most_examples):
    """A Banking77 model that lacks a tenth of the routes, whose calls begin to come after its first round."""
    print_head("Calls since the change", "Error", "Accepted", "Misroutes", "Audited", "The rate is")
    train, dev = _shuffled(corpora.read("banking77", "train"), seed), corpora.read("banking77", "dev")
    routes = _shuffled(sorted({call.route for call in train}), seed)
    withheld = set(routes[: round(len(routes) / 10)])

    def unrouted(calls):
        return [replace(call, route=None) if call.route in withheld else call for call in calls]

    changed, usual = unrouted(train[:1000]), [call for call in train[1000:] if call.route not in withheld]
    usual, examples, unseen = usual[:round_calls], usual[round_calls:][:most_examples], unrouted(dev)
    with open_line(callroute.train(examples), examples, round_calls) as line:
        callers = Callers(usual + changed, seed)
        list(play(line, callers, usual, round_calls))
        print_row(0, *_standing(line.router, unseen))
        for number, _ in enumerate(play(line, callers, changed, round_calls), 1):
            print_row(f"{number * round_calls:,}", *_standing(line.router, unseen))


def seeds(open_line, name, count):
    """Unchanged traffic, many times over. A release is clearly worse when the gate says so on true labels."""
    print_head(
        "Seed", "Error", "Accepted", "Misroutes", "Audited", "The rate is", "Releases", "Clearly worse"
    )
    model, round_calls = None, 2 * FIRST_DAYS[name][1]
    for seed in range(count):
        examples, played, unseen = first_day_set(name, seed)
        model = model or callroute.train(examples)
        with open_line(model, examples, round_calls) as line:
            last, verdicts = line.router, []
            for _ in play(line, Callers(played, seed), played, round_calls):
                if line.router.model.id != last.model.id:
                    verdicts.append(any(routing_failures(compare(last, line.router, unseen))))
                    last = line.router
        print_row(seed, *_standing(last, unseen), len(verdicts), sum(verdicts))


def false_copies(open_line, names, seed, copies=50):
    """One round with and without many copies of a doubtful request whose caller picks a wrong route."""
    print_head(
        "Set", "False answers", "The request goes to", "Error", "Accepted", "Misroutes", "Routes changed"
    )
    for name in names:
        examples, played, unseen = first_day_set(name, seed)
        model, honest = callroute.train(examples), None
        request, decision = next(
            (call, made)
            for call, made in zip(unseen, callroute.Router(model).decide(unseen), strict=True)
            if made.action == "confirm" and made.route == call.route and made.alternatives
        )
        for count in (0, copies):
            calls = played + [replace(request, route=decision.alternatives[0].route)] * count
            with open_line(model, examples, len(calls)) as line:
                list(play(line, Callers(played, seed), calls, len(calls)))
                router = line.router
            decisions = router.decide(unseen)
            honest = honest or decisions
            changed = sum(one.route != other.route for one, other in zip(honest, decisions, strict=True))
            went = "its route" if router.decide([request])[0].route == request.route else "another"
            print_row(name, count, went, *Figures.of(decisions, unseen).cells, changed)


def missing_routes(names, seed):
    """Each fifth of the routes is withheld in turn."""
    print_head("Set", "Withheld routes with 15 calls", "Found", "Their calls in the best group", "Groups")
    for name in names:
        examples, played, unseen = first_day_set(name, seed)
        calls = unseen if name == "banking" else played + unseen
        routes = _shuffled(sorted({example.route for example in examples if example.route}), seed)
        truth, wanted, shares, groups = {call.id: call.route for call in calls}, 0, [], 0
        for withheld in (routes[part::5] for part in range(5)):
            found = discover(callroute.train([e for e in examples if e.route not in withheld]), calls).groups
            groups += len(found)
            for route in withheld:
                if (own := sum(call.route == route for call in calls)) >= FEWEST_CALLS:
                    wanted += 1
                    inside = [(sum(truth[id] == route for id in group.ids), group.size) for group in found]
                    if pure := [count for count, size in inside if count >= PURE * size]:
                        shares.append(max(pure) / own)
        print_row(
            name, wanted, f"{len(shares)} ({len(shares) / wanted:.0%})", f"{np.mean(shares):.0%}", groups // 5
        )


def _standing(router, calls):
    basis = f"proven on {router.card.evidence:,}" if router.card.proven else "estimated"
    return *Figures.of(router.decide(calls), calls).cells, f"{router.model.audit_share:.1%}", basis


def _hindsight(decisions, calls, rate):
    """The share of the requests with a route that the best threshold would have accepted."""
    confidences = np.array([each.confidence * (each.action != "reject") for each in decisions])
    right = np.array(
        [bool(call.route) and each.route == call.route for each, call in zip(decisions, calls, strict=True)]
    )
    levels, seen, wrong = sweep(confidences, right)
    inside = np.array([call.route is not None for call in calls])
    return 100 * (confidences[inside] >= levels[wrong <= rate * seen].min(initial=np.inf)).mean()


def _shuffled(items, seed):
    items = list(items)
    random.Random(seed).shuffle(items)
    return items
