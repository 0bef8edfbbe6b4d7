"""Runs rounds over the store, and releases their models. It knows nothing of Kafka."""

import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from callroute.evaluation.discovery import discover
from callroute.learning.archive import FileVersion, ModelArchive, version_of
from callroute.learning.history import Round, Subject
from callroute.learning.rounds import Result, learn
from callroute.learning.settings import LearnerSettings
from callroute.learning.sources import Sources
from callroute.learning.store import State, Store
from callroute.learning.traffic import LATEST, OwnNames, Traffic, traffic_of
from callroute.messages import Utterance
from callroute.model import Model
from callroute.router import Router
from callroute.storage.model_files import load_model
from callroute.storage.policies import load_policy
from callroute.storage.routers import make_router

# Rounds come often while each call is news, and never so seldom that a change in traffic goes unmet.
FEWEST_CALLS, MOST_CALLS, GROWTH = 50, 500, 0.1
_ROUNDS_SHOWN, _SUBJECTS_SHOWN = 200, 12


@dataclass(frozen=True)
class Report:
    round: Round
    released: bool
    hang_ups: int
    unknown_labels: int
    notes: list[str] = field(default_factory=list)


class Learner:
    """Each round starts from whichever model is in the file, even one that an operator put there."""

    def __init__(self, settings: LearnerSettings, store: Store) -> None:
        self._settings, self._store, self._archive = settings, store, ModelArchive(store)
        self._loaded: tuple[FileVersion, Model] | None = None
        self._file_versions = self._versions_of_files()
        self._erasures = store.state.erasures

    def serving(self) -> Router:
        """The model is loaded again only when its file changes, as it remembers the vectors that it made."""
        settings = self._settings.router
        version = version_of(settings.model)
        if self._loaded is None or self._loaded[0] != version:
            self._loaded = version, load_model(settings.model)
        model = self._loaded[1]
        return make_router(settings, model, load_policy(settings.policy, model) if settings.policy else None)

    def adopt(self) -> Router:
        """Keep the serving model, so that it can be gone back to and its calls are on record."""
        router = self.serving()
        used: list[Utterance] = []
        if not self._archive.has(router.model.id):
            # An operator's model is taken to rest on everything in the files that has a label.
            sources = Sources(self._settings.paths, self._settings.files, router)
            used = [request.utterance for request in sources.requests() if request.known] + sources.examples
        with self._store.changing() as state:
            if router.model.id not in state.holding_erased:
                self._archive.keep(router.model, used)
                self._archive.mark_served(router.model.id)
        return router

    def is_due(self) -> bool:
        state = self._store.state
        enough = self._settings.round_calls or min(max(GROWTH * self._store.size, FEWEST_CALLS), MOST_CALLS)
        return not state.paused and (
            state.news >= enough
            or self._file_versions != self._versions_of_files()
            or self._erasures != state.erasures
            or bool(self._loaded and self._loaded[1].id in state.holding_erased)
        )

    def run_round(self) -> Report:
        settings, before, files = self._settings, self._store.state, self._versions_of_files()
        old = self.adopt()
        sources = Sources(settings.paths, settings.files, old, self._store.is_erased)
        traffic = traffic_of(sources.requests(self._store.turns()), OwnNames(old))
        tainted = old.model.id in before.holding_erased
        result = learn(old, sources.examples, traffic, gated=not tainted, unattended=True)
        refusal = self._release(result, old.model, before)
        serving = self.serving()
        card, figures = serving.card, result.figures
        entry = Round(
            time=time.time(),
            model=card.model,
            error=figures.error,
            accepted=figures.accepted,
            misroutes=figures.misroutes,
            misroute_rate=card.misroute_rate,
            proven=serving.model.held_out.proven,
            evidence=serving.model.held_out.evidence,
            audit_share=serving.model.audit_share,
            note=refusal or _release_note(result, tainted),
        )
        subjects = _subjects(serving.model, traffic)
        with self._store.changing() as state:
            state.news -= before.news
            state.history.rounds = [*state.history.rounds, entry][-_ROUNDS_SHOWN:]
            state.history.subjects = subjects
        self._file_versions, self._erasures = files, before.erasures
        return Report(entry, refusal is None, traffic.hang_ups, traffic.unknown.total(), result.notes)

    def _release(self, result: Result, old: Model, before: State) -> str | None:
        """Put the round's model in place, or say why not."""
        if result.model is None:
            return f"Kept, because the new model fails. {' '.join(result.failures)}"
        assert self._loaded
        with self._store.changing() as state:
            if state.erasures == before.erasures:
                self._archive.keep(result.model, result.used, old.id if result.trained_on is None else None)
        # A transaction of its own, so that no crash can leave a model serving whose calls are not on record.
        with self._store.changing() as state:
            if state.erasures != before.erasures:
                return "Kept, because a call was erased during the round."
            if state.paused:
                return "Kept, because learning was paused during the round."
            if not self._archive.install(result.model.id, self._settings.router.model, self._loaded[0]):
                return "Kept, because an operator replaced the model during the round."
            # It can come out the same as the model that it replaces, if the erased call changed nothing.
            state.holding_erased = [model for model in state.holding_erased if model != result.model.id]
        self._loaded = version_of(self._settings.router.model), result.model
        return None

    def _versions_of_files(self) -> dict[Path, FileVersion]:
        versions = {}
        for path in self._settings.paths:
            with suppress(OSError):  # the round will name the file that is missing
                versions[path] = version_of(path)
        return versions


def _release_note(result: Result, tainted: bool) -> str:
    if tainted:
        return "Released, without the erased calls."
    if result.trained_on is None:
        return " ".join(["Released, with new thresholds and the old classifier.", *result.failures])
    return f"Released, having learned from {result.trained_on:,} calls."


def _subjects(model: Model, traffic: Traffic) -> list[Subject]:
    groups = discover(model, traffic.requests[-LATEST:]).groups
    return [Subject(len(group.ids), group.words, group.nearest) for group in groups[:_SUBJECTS_SHOWN]]
