"""The Python API: the jobs of `callroute train`, `route` and `evaluate`, on records in memory."""

import os
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, get_args

from callroute import codec
from callroute.errors import CallrouteError
from callroute.evaluation import report
from callroute.evaluation.report import Report
from callroute.evaluation.review import without_picked_labels
from callroute.messages import Decision, Utterance
from callroute.recognisers import Reader
from callroute.router import Router
from callroute.scoring.model import Model
from callroute.scoring.thresholds import Rates
from callroute.settings import DEFAULT_ENCODER, DEFAULT_MISROUTE_RATE, Method
from callroute.storage.inputs import BadLine, as_scored, read_utterances
from callroute.training.progress import Progress, silent

Utterances = Iterable[Utterance | Mapping[str, Any]]
"""Records, or the dictionaries of their JSON."""


def read(*paths: str | os.PathLike[str]) -> Iterator[Utterance]:
    """The utterances of any files that the commands read. The first bad line raises `CallrouteError`."""
    for item in read_utterances([Path(path) for path in paths]):
        if isinstance(item, BadLine):
            raise CallrouteError(str(item))
        yield item


def train(
    examples: Utterances,
    *,
    method: Method = "fast",
    misroute_rate: float = DEFAULT_MISROUTE_RATE,
    route_rates: Mapping[str, float] | None = None,
    miss_rates: Mapping[str, float] | None = None,
    encoder: str = DEFAULT_ENCODER,
    progress: Progress = silent,
) -> Model:
    """Fit a model. The same examples give the same model; its `notes` say what they lacked."""
    from callroute.training.trainer import fit_model  # scikit-learn, which routing does without

    if method not in get_args(Method):
        raise CallrouteError(f"there is no method {method!r}: choose from {', '.join(get_args(Method))}")
    rates = Rates().updated(misroute_rate, route_rates or {}, miss_rates or {})
    return fit_model(_records(examples), method, rates, progress, encoder=encoder)


def route(utterances: Utterances, model: Model | Router) -> list[Decision]:
    """A decision for each utterance, in order. To route many small batches, make a `Router` once."""
    return _router(model).decide(list(map(as_scored, _records(utterances))))


def evaluate(utterances: Utterances, model: Model | Router) -> Report:
    """Measure a model on labelled utterances that it was not trained on."""
    fair = without_picked_labels(map(as_scored, _records(utterances)), warnings.warn)
    return report.evaluate(_router(model), fair)


def _router(model: Model | Router) -> Router:
    return model if isinstance(model, Router) else Router(model)


def _records(utterances: Utterances) -> list[Utterance]:
    reader = Reader()
    return [
        reader.resolve(item) if isinstance(item, Utterance) else reader.read(codec.encode(item), str(number))
        for number, item in enumerate(utterances)
    ]
