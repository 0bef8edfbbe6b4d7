"""Speaks every request over a telephone line, decodes it as `callroute listen` does, and writes the sample.

Needs Flite and the `pocketsphinx` extra.
"""

import functools
import gzip
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

import click
import pocketsphinx
from msgspec.structs import replace
from pocketsphinx.lm import ArpaBoLM
from rich.console import Console
from rich.progress import track

from benchmarks.sample.script import Request, split_requests
from benchmarks.sample.telephone import telephone
from callroute import codec
from callroute.demo import sample
from callroute.language.normalising import normalise, plain_text
from callroute.messages import Utterance
from callroute.recognisers.live import Decoder
from callroute.recognisers.live.sphinx import SphinxDecoder

FOLDS = 20
COMMON_WORDS = 6_000
COMMON_WORD_COUNT = 0.2  # as if each had been said a fifth of a time


@functools.cache
def common_words() -> list[str]:
    """The likeliest words of PocketSphinx's general language model."""
    decoder = pocketsphinx.Decoder(loglevel="FATAL")
    general = decoder.get_lm()
    entries = Path(decoder.config["dict"]).read_text("utf-8").splitlines()
    words = [word for word, *_ in map(str.split, entries) if plain_text(word) == word]
    return sorted(words, key=lambda word: -general.prob([word]))[:COMMON_WORDS]


def write_language_model(requests: Iterable[Request], path: Path) -> None:
    """A trigram model of the requests, like one made of a call centre's transcripts, plus common words."""
    model = ArpaBoLM(text="\n".join(normalise(request.text) for request in requests), add_start=True)
    for word in common_words():
        model.grams_1.setdefault(word, COMMON_WORD_COUNT)
    model.compute()
    model.write_file(str(path))


def decoder_knowing(requests: Iterable[Request]) -> Decoder:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "requests.arpa")
        write_language_model(requests, path)
        return SphinxDecoder(path)


def hear(decoder: Decoder, request: Request, call_id: str) -> Utterance:
    """The labelled first turn of a call."""
    utterance = decoder.decode(telephone(request.text, request.seed), f"{call_id}:0", call_id)
    return replace(utterance, reference=normalise(request.text), route=request.route)


def hear_training(train: list[Request], limit: int | None) -> Iterator[Utterance]:
    """A language model that had seen a request would make its decoding too good to calibrate on."""
    size = -(-len(train) // FOLDS)
    for at, request in enumerate(train[:limit]):
        if at % size == 0:
            decoder = decoder_knowing(train[:at] + train[at + size :])
        yield hear(decoder, request, f"train-{at + 1:04}")


def hear_calls(train: list[Request], calls: list[Request]) -> Iterator[Utterance]:
    decoder = decoder_knowing(train)
    for at, request in enumerate(calls):
        yield hear(decoder, request, f"call-{at + 1:03}")


@click.command(help=__doc__)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), default=sample.TRAIN.parent)
@click.option("--limit", type=click.IntRange(1), help="Make only this many utterances of each part.")
def main(out: Path, limit: int | None) -> None:
    train, calls = split_requests()
    parts = {
        sample.TRAIN.name: (hear_training(train, limit), len(train[:limit])),
        sample.CALLS.name: (hear_calls(train, calls[:limit]), len(calls[:limit])),
    }
    out.mkdir(parents=True, exist_ok=True)
    for name, (utterances, count) in parts.items():
        heard = list(track(utterances, name, count, console=Console(stderr=True)))
        (out / name).write_bytes(gzip.compress(codec.encode_lines(heard), mtime=0))


if __name__ == "__main__":
    main()
