"""Labelled utterances, checked and laid out for training."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from msgspec import UNSET
from msgspec.structs import replace

from callroute.conversation.policy_file import spoken_name
from callroute.decision.thresholds import OUT_OF_SCOPE
from callroute.errors import CallrouteError
from callroute.language.normalising import route_key
from callroute.language.rules import TextRules, scored_text, text_rules_for
from callroute.messages import DESCRIPTION, Hypothesis, Utterance
from callroute.scoring.batch import Batch, batch_of
from callroute.scoring.kernel import Array

UNLABELLED = -2
FEW_EXAMPLES = 10
MOST_ROUTES = 2_000
_BATCH = 1_024
_NAMED = 8  # how many cases a note lists


@dataclass(frozen=True)
class Corpus:
    """Utterances that all hold words. A typed example has its text as its only hypothesis."""

    routes: list[str]
    rules: TextRules
    utterances: list[Utterance]
    texts: list[str]  # each list as scored, a line a hypothesis
    references: list[str | None]  # as scored
    labels: Array  # a route's number, OUT_OF_SCOPE or UNLABELLED
    typed: Array
    trial: Array  # flags the calls that are scored out of fold, and teach nothing

    def __len__(self) -> int:
        return len(self.utterances)

    @cached_property
    def batch(self) -> Batch:
        return batch_of(self.utterances, self.rules)

    def batches(self) -> Iterator[Batch]:
        """A part at a time, for work that takes much memory for each example."""
        return (batch_of(self.utterances[at : at + _BATCH], self.rules) for at in range(0, len(self), _BATCH))

    @cached_property
    def tops(self) -> list[str]:
        return [text.partition("\n")[0] for text in self.texts]

    @property
    def counts(self) -> Array:
        """How many examples each route has."""
        return np.bincount(self.labels[self.labels >= 0], minlength=len(self.routes))

    @property
    def classes(self) -> Array:
        """Labels as columns of logits, where the last stands for no route."""
        return self.labels % (len(self.routes) + 1)

    @property
    def labelled(self) -> Array:
        return self.labels != UNLABELLED

    @cached_property
    def described(self) -> Array:
        """Flags the names and descriptions of routes, which teach, and are no requests."""
        return np.array([utterance.source == DESCRIPTION for utterance in self.utterances], bool)

    @cached_property
    def transcribed(self) -> Array:
        """Flags the recognised utterances whose reference is known."""
        return ~self.typed & np.array([reference is not None for reference in self.references], bool)

    def take(self, flags: Array) -> "Corpus":
        kept = np.flatnonzero(flags).tolist()
        return Corpus(
            self.routes,
            self.rules,
            [self.utterances[at] for at in kept],
            [self.texts[at] for at in kept],
            [self.references[at] for at in kept],
            self.labels[kept],
            self.typed[kept],
            self.trial[kept],
        )

    def heard_as(self, utterances: list[Utterance]) -> "Corpus":
        """The same examples with other evidence, which must hold words too."""
        heard = Corpus(
            self.routes, self.rules, utterances, [], self.references, self.labels, self.typed, self.trial
        )
        heard.texts.extend(heard.batch.texts)
        return heard


def corpus_of(
    examples: Iterable[Utterance],
    notes: list[str],
    language: str = "en",
    *,
    named: bool = False,
    trial: Sequence[Utterance] = (),
) -> Corpus:
    """Lay out the examples, adding to `notes` what their owner should know.

    With `named`, each route's name is an example of it. The `trial` calls come last.
    """
    turns = map(Utterance.unlabelled_if_answer, examples)
    given = [example for example in turns if example.route is not UNSET or example.reference is not None]
    spellings = _one_spelling([example.route for example in given if isinstance(example.route, str)], notes)
    if named:
        names = sorted(set(spellings.values()))
        given += [
            Utterance(name, source=DESCRIPTION, reference=spoken_name(name), route=name) for name in names
        ]
    rules = text_rules_for(
        language, [u.reference or u.nbest[0].text for u in given if u.reference or u.nbest]
    )
    typed = np.array([not example.nbest for example in [*given, *trial]], bool)
    utterances = [
        example if example.nbest else replace(example, nbest=[Hypothesis(example.reference or "")])
        for example in [*given, *trial]
    ]
    batch = batch_of(utterances, rules)
    utterances, tried = [utterances[at] for at in batch.heard], np.array(batch.heard) >= len(given)
    routes = sorted({spellings[u.route] for u in utterances[: (~tried).sum()] if u.route in spellings})
    if not 2 <= len(routes) <= MOST_ROUTES:
        raise CallrouteError(
            f"training needs from 2 to {MOST_ROUTES:,} routes, and found {len(routes):,}: each example needs "
            'a "route", and words in "nbest" or "reference"'
        )
    numbers: dict[object, int] = {route: number for number, route in enumerate(routes)}
    numbers |= {spelling: numbers[route] for spelling, route in spellings.items() if route in numbers}
    numbers[None] = OUT_OF_SCOPE
    corpus = Corpus(
        routes,
        rules,
        utterances,
        batch.texts,
        [None if u.reference is None else scored_text(u.reference, rules) for u in utterances],
        np.array([numbers.get(u.route, UNLABELLED) for u in utterances]),
        typed[batch.heard],
        tried,
    )
    requests = corpus.take(~corpus.described & ~tried)
    notes += _thin_routes(requests) + _contradictions(requests)
    return corpus


def listed(names: Sequence[str]) -> str:
    more = f", and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more


def _one_spelling(routes: list[str], notes: list[str]) -> dict[object, str]:
    """Each spelling of a route, and the commonest one, which names it."""
    variants = defaultdict(list)
    for spelling, _ in Counter(routes).most_common():
        variants[route_key(spelling)].append(spelling)
    variants.pop("", None)
    names: dict[object, str] = {}
    for spellings in variants.values():
        name = " ".join(spellings[0].split())
        names |= dict.fromkeys(spellings, name)
        if len(spellings) > 1:
            forms = listed(list(map(repr, spellings)))
            notes.append(f"{forms} differ only by case or spaces, and are one route: {name}.")
    return names


def _thin_routes(corpus: Corpus) -> list[str]:
    counts = corpus.counts
    thin = [
        f"{route} ({count})"
        for route, count in zip(corpus.routes, counts, strict=True)
        if count < FEW_EXAMPLES
    ]
    return [f"Too few examples, under {FEW_EXAMPLES}, for: {listed(thin)}."] if thin else []


def _contradictions(corpus: Corpus) -> list[str]:
    """Examples are named by their ids, since a model file must not hold a caller's words."""
    routes: dict[str, dict[str, str]] = defaultdict(dict)
    for utterance, reference, label in zip(corpus.utterances, corpus.references, corpus.labels, strict=True):
        if reference and label != UNLABELLED:
            route = "out of scope" if label == OUT_OF_SCOPE else corpus.routes[label]
            routes[reference].setdefault(route, utterance.id)
    cases = [
        " and ".join(f"{id} ({route})" for route, id in sorted(ids.items()))
        for ids in routes.values()
        if len(ids) > 1
    ]
    return [f"The same sentence is under two routes: {listed(cases)}."] if cases else []
