"""What the dearest messages within the limits cost, from bytes to bytes: `python -m benchmarks.limits`."""

import gc
import json
import math
import time

from benchmarks import corpora
from benchmarks.tables import print_head, print_row
from callroute import codec, limits
from callroute.errors import InvalidMessage
from callroute.messages import Utterance
from callroute.recognisers import Reader
from callroute.settings import RouterSettings
from callroute.storage.routers import load_router

REPEATS = 3


def filled(make, **fields):
    """A message with as many hypotheses as fit, each made from its rank."""
    nbest, size = [], len(json.dumps(fields)) + 1000
    for rank in range(limits.HYPOTHESES):
        hypothesis = {"score": -rank} | make(rank)
        size += len(json.dumps(hypothesis, ensure_ascii=False).encode()) + 2
        if size > limits.MESSAGE_BYTES:
            break
        nbest.append(hypothesis)
    return {"id": "dear", "nbest": nbest, **fields}


def said(words):
    return lambda rank: {"text": " ".join(words[rank % 7 :] + words[: rank % 7])}


def written(piece):
    return lambda rank: {"text": piece * (limits.TEXT_CHARACTERS // len(piece))}


def timed(words, **details):
    entries = [{"word": word, "start": 0, "end": 20, **details} for word in words]
    return lambda rank: said(words)(rank) | {"words": entries}


def messages(vocabulary):
    words = vocabulary[: limits.WORDS]
    frames = dict.fromkeys(("best_path", "mean_active", "word_ends"), [1.25] * limits.FRAMES)
    payload = {"id": "dear", "format": "google"}
    result = {"alternatives": [{"transcript": "a", "words": [{"word": "a", "start_time": "1s"}]}]}
    mendable = filled(timed(words, acoustic=math.nan), frames=frames)
    del mendable["nbest"][3:]
    lines, heard = limits.PAYLOAD_LINES, "<interpretation><input>a</input></interpretation>"
    return {
        "Long hypotheses": filled(said(words)),
        "As many long hypotheses as are aligned": filled(said(words[:93])),
        "Word times over all the frames": filled(timed(words, acoustic=-1), frames=frames),
        "As many of those as may hold NaN": mendable,
        "Spoken digits": filled(said(["double", "four", "oh", "and"] * (limits.WORDS // 4))),
        "Answers": filled(said(["no", "not", "the", "first", "card"] * (limits.WORDS // 5))),
        "Amounts": filled(written("£1,000.")),
        "Combining marks": filled(written("a" + "\u0316\u0301" * 15)),
        "Ligatures": filled(written("\ufdfa\ufdfb")),
        "Signs that spell words": filled(written("\u33ae\u3316")),
        "A huge context": {"id": "dear", "nbest": [{"text": "yes"}], "context": [[0]] * 750_000},
        "A huge `meta`": {"id": "dear", "meta": {"list": [[0]] * 750_000}},
        "A payload of many segments": payload | {"payload": {"results": [result] * 12_000}},
        "A payload of many events": payload | {"payload": [{"results": [{}]}] * 24_000},
        "A payload of events in a row": payload | {"payload": "{}{" + "]" * 199_000},
        "A payload of too many in a row": payload | {"payload": "{}{" + "]" * 3_000_000},
        "A payload of many lines": payload | {"format": "ctm", "payload": "f A 0 1 a\n" * lines},
        "A payload of too many lines": payload | {"format": "ctm", "payload": "f A 0 1 a\n" * 15 * lines},
        "A payload of many tags": payload
        | {"format": "nlsml", "payload": f"<result>{heard * 4900}</result>"},
    }


def cost(router, message):
    """The least milliseconds of a few tries."""
    data, times = json.dumps(message, ensure_ascii=False).encode(), []
    for _ in range(REPEATS):
        started = time.process_time()
        try:
            (decision,) = router.decide([Reader().read(data)])
        except InvalidMessage:
            decision = router.refuse(Utterance("dear"), "invalid")
        codec.encode(decision)
        times.append(time.process_time() - started)
    return f"{1000 * min(times):.0f}" + " (refused)" * (decision.reason == "invalid")


def main():
    router = load_router(RouterSettings(corpora.model_path("banking77")))
    calls = corpora.read("banking77", "dev")
    context = next(decision.context for decision in router.decide(calls) if decision.action == "confirm")
    vocabulary = sorted({word for call in calls for each in call.nbest for word in each.text.split()})
    dear = messages(vocabulary)
    gc.freeze()
    print_head("Milliseconds", "A first turn", "An answer to a question")
    for name, message in dear.items():
        print_row(name, cost(router, message), cost(router, {"context": context} | message))


if __name__ == "__main__":
    main()
