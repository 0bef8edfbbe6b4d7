"""Callers who ramble, deny, ask for two things or for a person, or have an emergency.

python -m benchmarks.understanding [kinds] [unseen] [small-talk] [plain] [--method fast]

A file in `domains/` has the `examples` of each route, the `urgent` route, and `turns` by kind. A turn is
its text, or a list of its text, its route, and the route that it denies or asks for second.
Those in `domains/unseen/` were kept back while the reading was built: do not tune on them.
"""

import argparse
import random
from collections import Counter
from pathlib import Path

import yaml
from msgspec.structs import replace

import callroute
from benchmarks import corpora
from benchmarks.tables import print_head, print_row
from callroute.conversation.policy_file import PolicyFile, RouteSettings
from callroute.messages import TYPED, Hypothesis, Utterance
from callroute.router import Router

DOMAINS = Path(__file__).parent / "domains"
FIRST_DAY = corpora.SHARED / "data" / "first-day"
SMALL_TALK_WORDS = 40


def written_domain(path):
    """Its examples, its turns as `utility`'s are labelled, and its urgent route."""
    domain = yaml.safe_load(path.read_text("utf-8"))
    pairs = [(route, text) for route, texts in domain["examples"].items() for text in texts]
    examples = [
        Utterance(f"e{at}", text=text, route=route, source=TYPED) for at, (route, text) in enumerate(pairs)
    ]
    turns = []
    for kind, rows in domain["turns"].items():
        for row in rows:
            default = domain["urgent"] if kind == "urgent" else None
            text, route, other, *_ = [*row, None] if isinstance(row, list) else [row, default, None]
            meta = {"kind": kind, "second" if kind == "two" else "denied": other}
            turns.append(Utterance(f"t{len(turns)}", text=text, route=route, meta=meta))
    return examples, turns, domain["urgent"]


def first_day(name):
    return list(callroute.read(FIRST_DAY / name / "train.csv")), list(
        callroute.read(FIRST_DAY / name / "test.jsonl.gz")
    )


def trained(name, examples, method):
    path = corpora.CACHE / f"{name}-{method}.model"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        callroute.save_model(callroute.train(examples, method=method), path)
    return callroute.load_model(path)


def checks(turn, decision, urgent):
    """Whether each thing that is counted for this kind of turn happened."""
    kind, accepted = turn.meta["kind"], decision.action == "accept"
    right = decision.route == turn.route
    if kind in ("denial", "contrast"):
        yield "Denied route accepted", accepted and decision.route == turn.meta["denied"]
        offered = [decision.route, *(other.route for other in decision.alternatives)]
        yield "Denied route offered", decision.action == "confirm" and turn.meta["denied"] in offered
    if kind == "contrast":
        yield "`contrast`: wanted route", right
    if kind in ("ramble", "complaint", "no_person"):
        yield f"`{kind}`: right route", right
        yield "Those three kinds: handed off", decision.reason == "handoff"
    if kind == "two":
        yield "`two`: both named", {turn.route, turn.meta["second"]} <= {decision.route, *decision.also}
    if kind == "person":
        yield "`person`: handed off", decision.reason == "handoff"
    if kind == "urgent":
        yield "`urgent`: accepted or asked first", decision.route == urgent and decision.action != "reject"
    elif urgent not in (turn.route, turn.meta.get("second")):
        yield "Others sent to the urgent route", accepted and decision.route == urgent
        yield "Others asked about the urgent route", decision.why == "urgent_suspected"
    if kind in ("stranger", "hello"):
        yield "`stranger`, `hello`: accepted", accepted
    if turn.route:
        yield "Requests accepted", accepted
    if accepted:
        yield "Accepted calls wrong", not right and decision.route != turn.meta.get("second")


def play(name, examples, turns, urgent, method):
    policy = PolicyFile("general", routes={urgent: RouteSettings(urgent=True)})
    decisions = Router(trained(name, examples, method), policy_file=policy).decide(turns)
    return [
        (turn, decision, dict(checks(turn, decision, urgent)))
        for turn, decision in zip(turns, decisions, strict=True)
    ]


def kinds(method):
    domains = {"utility": (*first_day("utility"), "emergency")}
    domains |= {path.stem: written_domain(path) for path in sorted(DOMAINS.glob("*.yaml"))}
    print_tallies({name: play(name, *domain, method) for name, domain in domains.items()})


def unseen(method):
    paths = sorted(DOMAINS.glob("unseen/*.yaml"))
    print_tallies({path.stem: play(path.stem, *written_domain(path), method) for path in paths})


def print_tallies(played):
    seen, happened = Counter(), Counter()
    for name, results in played.items():
        for _, _, found in results:
            for check, did in found.items():
                seen.update([(check, name), (check, "All")])
                happened.update([(check, name), (check, "All")] * did)
    columns = [*played, "All"]
    print_head("Turns", *columns)
    for check in sorted({check for check, _ in seen}):
        print_row(check, *(f"{happened[check, name]} of {seen[check, name]}" for name in columns))


def with_small_talk(requests, sentences):
    rng = random.Random(0)
    for request in requests:
        around = []
        for sentence in rng.sample(sentences, len(sentences)):
            if len(" ".join(around).split()) < SMALL_TALK_WORDS:
                around.append(sentence)
        around.insert(rng.randint(0, len(around)), request.nbest[0].text)
        yield replace(request, nbest=[Hypothesis(" ".join(around))])


def small_talk(method):
    examples, requests = first_day("insurance")
    router = Router(trained("insurance", examples, method))
    chatty = list(with_small_talk(requests, (DOMAINS / "small_talk.txt").read_text("utf-8").splitlines()))
    print_head("`insurance`", "Error", "Accepted", "Accepted calls wrong")
    for name, turns in (("As they are", requests), ("With small talk", chatty)):
        print_figures(name, turns, [(d.route, d.action) for d in router.decide(turns)])


def plain(model, requests):
    """What the reading costs on traffic that needs none."""
    router = Router(model)
    predictions = model.score(requests)
    rule = router._dialogue.destinations.rule
    print_head("Banking77 dev", "Error", "Accepted", "Accepted calls wrong")
    unread = [(p.routes[0], rule.verdict(p)[0]) if p else (None, "reject") for p in predictions]
    print_figures("Each turn routed whole", requests, unread)
    print_figures(
        "Each turn read", requests, [(d.route, d.action) for d in router.decide(requests, predictions)]
    )


def print_figures(name, turns, verdicts):
    wrong = [route != turn.route for turn, (route, _) in zip(turns, verdicts, strict=True)]
    accepted = [miss for miss, (_, action) in zip(wrong, verdicts, strict=True) if action == "accept"]
    shares = (sum(wrong) / len(turns), len(accepted) / len(turns), sum(accepted) / max(len(accepted), 1))
    print_row(name, *(f"{share:.2%}" for share in shares))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["kinds", "unseen", "small-talk", "plain"])
    parser.add_argument("--method", default="auto")
    options = parser.parse_args()
    parts = {
        "kinds": lambda: kinds(options.method),
        "unseen": lambda: unseen(options.method),
        "small-talk": lambda: small_talk(options.method),
        "plain": lambda: plain(
            callroute.load_model(corpora.model_path("banking77", options.method)),
            corpora.read("banking77", "dev"),
        ),
    }
    for part in options.parts:
        parts[part]()
        print()


if __name__ == "__main__":
    main()
