"""Fits each method's scorers: one without each fold, and last one on everything."""

import numpy as np

from callroute.metrics.words import right_words
from callroute.scoring.confidence.familiarity import Familiarity
from callroute.scoring.kernel import Array
from callroute.scoring.keys import Index
from callroute.scoring.lists import lists_of
from callroute.scoring.routers.cosine import CosineRouter
from callroute.scoring.scorer import PaperScorer
from callroute.scoring.words import bayes
from callroute.scoring.words.stability import agreement_of
from callroute.training.bayes import fit_bayes
from callroute.training.corpus import Corpus
from callroute.training.cosine import fit_cosine
from callroute.training.folds import FOLDS
from callroute.training.progress import Progress
from callroute.training.terms import fit_familiarity, term_counts, vocabulary_of


def fit_paper(corpus: Corpus, folds: Array, progress: Progress) -> list[PaperScorer]:
    heard = corpus.take(corpus.transcribed)
    values = bayes.features_of(heard.batch, agreement_of(heard.batch.lists))
    words = fit_bayes(values, right_words(heard.tops, heard.references), heard.batch.lists.first_word)
    scorers = []
    for fold in range(FOLDS + 1):
        progress("Training routers", fold / (FOLDS + 1))
        scorers.append(PaperScorer(*_common_parts(corpus.take(folds != fold)), words))
    progress("Training routers", 1)
    return scorers


def _common_parts(corpus: Corpus) -> tuple[Index, CosineRouter, Familiarity]:
    vocabulary, routes = vocabulary_of(corpus), len(corpus.routes)
    inside = corpus.take(corpus.labels >= 0)
    cosine = fit_cosine(term_counts(lists_of(inside.tops), vocabulary), inside.labels, routes)
    said = inside.take(inside.transcribed)
    texts, labels = [*inside.tops, *map(str, said.references)], np.r_[inside.labels, said.labels]
    return vocabulary, cosine, fit_familiarity(texts, labels, vocabulary, routes)
