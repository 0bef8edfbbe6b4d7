"""Counts how often words, pairs and triples were said, heard, and heard rightly."""

import numpy as np

from callroute.metrics.words import right_words
from callroute.scoring.keys import Index
from callroute.scoring.lists import lists_of
from callroute.scoring.words.record import GRAMS, Record, grams_of
from callroute.training.corpus import Corpus

_PRIOR_WORDS = 2.0


def fit_record(corpus: Corpus) -> Record:
    transcribed = corpus.take(corpus.transcribed)
    said = grams_of(lists_of([reference for reference in corpus.references if reference]))
    heard = grams_of(lists_of(transcribed.tops))
    right = np.repeat(right_words(transcribed.tops, transcribed.references), GRAMS)
    grams = Index(np.union1d(said, heard))
    times_said, times_heard, times_right = (
        np.bincount(grams.rows(keys), minlength=len(grams) + 1) for keys in (said, heard, heard[right])
    )
    usual = (right.sum() + 1) / (len(right) + 2)
    odds = (times_right + _PRIOR_WORDS * usual) / (times_heard - times_right + _PRIOR_WORDS * (1 - usual))
    return Record(
        grams, np.column_stack([np.log1p(times_said), np.log1p(times_heard), np.log(odds)]).astype(np.float32)
    )
