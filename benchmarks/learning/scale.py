"""Whether the learner's costs stay flat as calls go by, and how long grouping takes."""

import random
import resource
import tempfile
import time
from pathlib import Path

import numpy as np
from msgspec.structs import replace

import callroute
from benchmarks import corpora
from benchmarks.learning.callers import Callers
from benchmarks.learning.scenarios import first_day_set
from benchmarks.tables import print_head, print_row
from callroute.evaluation.discovery import groups_of
from callroute.learning.learner import Learner
from callroute.learning.settings import LearnerSettings
from callroute.learning.store import DATABASE, Arrival, Store
from callroute.messages import Hypothesis
from callroute.settings import RouterSettings

_BATCH = 5_000


def flat(calls):
    """Played calls go into a real store over and over, each time with new ids, scores and a new last word."""
    examples, played, unseen = first_day_set("insurance", 0)
    model, conversations, rng = callroute.train(examples), [], random.Random(0)
    router, callers = callroute.Router(model), Callers(played + unseen, 0)

    def decide(utterance):
        conversations[-1].append((utterance, router.decide([utterance])[0]))
        return conversations[-1][-1][1]

    for request in played + unseen:
        conversations.append([])
        callers.call(request, decide)

    def again(number):
        for turn, (said, decision) in enumerate(rng.choice(conversations)):
            names = {"id": f"{number}:{turn}", "call_id": str(number)}
            text = f"{said.nbest[0].text if said.nbest else ''} {''.join(rng.choices('aeiklmnost', k=5))}"
            yield Arrival(number, replace(said, nbest=[Hypothesis(text)], **names))
            yield Arrival(number, replace(decision, words=[], **names))

    print_head("Calls", "Store", "Peak memory", "CPU time of a round")
    with tempfile.TemporaryDirectory() as folder, Store(Path(folder, "store")) as store:
        callroute.save_model(model, path := Path(folder, "serving.model"))
        files = (corpora.SHARED / "data" / "first-day" / "insurance" / "train.csv",)
        learner = Learner(settings := LearnerSettings(files, RouterSettings(path)), store)
        for end in range(_BATCH, calls + 1, _BATCH):
            store.add([arrival for number in range(end - _BATCH, end) for arrival in again(number)], {})
            store.prune(0, settings.kept_turns)
            if end % (calls // 10) < _BATCH:
                started = time.process_time()
                learner.run_round()
                peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3
                size = (store.folder / DATABASE).stat().st_size / 1e6
                print_row(
                    f"{end:,}", f"{size:.0f} MB", f"{peak:.0f} MB", f"{time.process_time() - started:.0f} s"
                )


def grouping_speed(calls, subjects=200, width=384):
    rng = np.random.default_rng(0)
    centres = rng.normal(size=(subjects, width))
    vectors = centres[rng.integers(subjects, size=calls)] + rng.normal(size=(calls, width))
    started = time.process_time()
    groups = groups_of(vectors, list(map(str, range(calls))))
    seconds = time.process_time() - started
    print(f"{len(groups)} groups of {subjects} subjects in {calls:,} calls took {seconds:.1f} CPU-s")
