"""Fits each method's scorers: one without each fold, and last one on everything."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from callroute.metrics.words import right_words
from callroute.scoring.kernel import Array
from callroute.scoring.lists import lists_of, owners
from callroute.scoring.routers.bags import bags_of
from callroute.scoring.scorer import Basis, FastScorer, PaperScorer, WordEvidence
from callroute.scoring.words import bayes
from callroute.scoring.words.stability import agreement_of
from callroute.training.bag import RECIPE, Recipe, fit_bag_router
from callroute.training.bayes import fit_bayes
from callroute.training.corpus import Corpus
from callroute.training.cosine import fit_cosine
from callroute.training.folds import FOLDS
from callroute.training.lessons import Lessons
from callroute.training.progress import Progress
from callroute.training.record import fit_record
from callroute.training.terms import all_words, fit_familiarity, term_counts, vocabulary_of
from callroute.training.weights import fit_list_weights
from callroute.training.words import fit_word_network

Fitted = TypeVar("Fitted")

_THREADS = min(os.cpu_count() or 1, 3)  # only the kernels run side by side, so more would add just memory


def fit_paper(corpus: Corpus, folds: Array, progress: Progress) -> dict[int, PaperScorer]:
    heard = corpus.take(corpus.transcribed)
    values = bayes.features_of(heard.batch, agreement_of(heard.batch.lists))
    words = fit_bayes(values, right_words(heard.tops, heard.references), heard.batch.lists.first_word)
    bases = _for_each_fold("Training routers", lambda fold: _basis(corpus.take(folds != fold)), progress)
    return {fold: PaperScorer(basis, words) for fold, basis in bases.items()}


def fit_fast(
    corpus: Corpus, folds: Array, progress: Progress, recipe: Recipe = RECIPE
) -> dict[int, FastScorer]:
    list_weights, batch = fit_list_weights(corpus), corpus.batch

    def fit_evidence(fold: int) -> WordEvidence:
        seen = corpus.take(folds != fold)
        return WordEvidence(_basis(seen), list_weights, fit_record(seen))

    evidence = _for_each_fold("Studying the words", fit_evidence, progress)
    progress("Learning word confidence", 0)
    held = [(corpus.take(folds == fold), evidence[fold]) for fold in range(FOLDS)]
    words = fit_word_network(held)
    # Routers must learn from confidences as they will be in use: for words that the record has not seen.
    word_owners, confidences = owners(batch.lists.first_word), np.ones(len(batch.details))
    for fold, (unseen, own) in enumerate(held):
        confidences[folds[word_owners] == fold] = words.probabilities(own.gather(unseen.batch)[2])
    confidences[corpus.typed[word_owners]] = 1
    weights = list_weights.weigh(batch.scores, batch.lists.first_hypothesis).weights
    progress("Learning word confidence", 1)

    def fit_scorer(fold: int) -> FastScorer:
        seen, taught = corpus.take(folds != fold), folds != fold
        lessons = Lessons(seen)
        taught[taught] = lessons.labelled
        bags = bags_of(
            lessons.lists,
            weights[taught[owners(batch.lists.first_hypothesis)]],
            confidences[taught[word_owners]],
        )
        router = fit_bag_router(lessons, bags, evidence[fold].basis.vocabulary, all_words(seen), recipe)
        return FastScorer(evidence[fold], words, router)

    return _for_each_fold("Training routers", fit_scorer, progress)


def _for_each_fold(step: str, fit: Callable[[int], Fitted], progress: Progress) -> dict[int, Fitted]:
    """The last number, `FOLDS`, is no utterance's fold, so that fit sees everything."""
    fitted: dict[int, Fitted] = {}
    progress(step, 0)
    with ThreadPoolExecutor(_THREADS) as threads:
        for fold, result in enumerate(threads.map(fit, range(FOLDS + 1))):
            fitted[fold] = result
            progress(step, len(fitted) / (FOLDS + 1))
    return fitted


def _basis(corpus: Corpus) -> Basis:
    vocabulary, routes = vocabulary_of(corpus), len(corpus.routes)
    inside = corpus.take(corpus.labels >= 0)
    cosine = fit_cosine(term_counts(lists_of(inside.tops), vocabulary), inside.labels, routes)
    said = inside.take(inside.transcribed)
    texts, labels = [*inside.tops, *map(str, said.references)], np.r_[inside.labels, said.labels]
    return Basis(vocabulary, cosine, fit_familiarity(texts, labels, vocabulary, routes))
