"""What a team would build instead. Each reads the top hypothesis, and trains on that and the reference."""

import joblib
import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline, make_union

from benchmarks import corpora

OUT_OF_SCOPE = ""


def top(utterance):
    return utterance.nbest[0].text if utterance.nbest else ""


def examples(utterances):
    """The texts and labels that a peer trains on."""
    texts = [top(u) for u in utterances] + [u.reference for u in utterances]
    return texts, [u.route or OUT_OF_SCOPE for u in utterances] * 2


def fit_tfidf(utterances):
    """Logistic regression on TF-IDF of word and character n-grams."""
    words = TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True, token_pattern=r"\S+")
    characters = TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True)
    return make_pipeline(make_union(words, characters), LogisticRegression(C=20, max_iter=200)).fit(
        *examples(utterances)
    )


def tfidf_peer(corpus):
    cached = corpora.CACHE / f"{corpus}-tfidf.joblib"
    if not cached.exists():
        corpora.CACHE.mkdir(parents=True, exist_ok=True)
        joblib.dump(fit_tfidf(corpora.read(corpus, "train")), cached)
    return joblib.load(cached)


def answers(probabilities, classes):
    """Each row's route and confidence. As in callroute, the best guess is always a route."""
    inside = probabilities * (classes != OUT_OF_SCOPE)
    return classes[inside.argmax(axis=1)], inside.max(axis=1)


def tfidf_answers(peer, utterances):
    return answers(peer.predict_proba([top(u) for u in utterances]), peer.classes_)


def encoder_peer(name, utterances):
    """MiniLM as `embedding` or `finetuned`: a function from texts to probabilities, and its classes."""
    texts, labels = examples(utterances)
    classes, numbers = np.unique(labels, return_inverse=True)
    return getattr(corpora.tool("peers"), name)(texts, numbers.tolist()), classes
