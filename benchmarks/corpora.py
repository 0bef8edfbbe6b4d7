"""The labelled corpora beside the checkout, and models trained on them."""

import gzip
import importlib
import os
import sys
from pathlib import Path

import pooch

import callroute
from callroute.codec import decode_utterance

SHARED = Path(os.environ.get("CALLROUTE_SHARED", Path(__file__).parents[2] / "shared"))
CACHE = pooch.os_cache("callroute") / "benchmarks"
CORPORA = ("banking77", "dstc2")


def path(corpus, split):
    return SHARED / "data" / corpus / f"{split}.jsonl.gz"


def lines(corpus, split):
    with gzip.open(path(corpus, split)) as file:
        return file.read().splitlines()


def read(corpus, split):
    return [decode_utterance(line) for line in lines(corpus, split)]


def model_path(corpus, method="fast"):
    """A model trained on the corpus's training split. Delete `CACHE` after changing how models train."""
    cached = CACHE / f"{corpus}-{method}.model"
    if not cached.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        callroute.save_model(callroute.train(read(corpus, "train"), method=method), cached)
    return cached


def tool(name):
    """One of the scripts that come with the corpora: the independent scorer, or the peers."""
    if str(SHARED / "tools") not in sys.path:
        sys.path.append(str(SHARED / "tools"))
    return importlib.import_module(name)
