"""`callroute listen`: audio files in, N-best lists and frame statistics out."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path

import click

from callroute import codec, limits
from callroute.cli.input_options import redaction_options
from callroute.cli.kafka_options import optional_cluster_options
from callroute.cli.options import setting
from callroute.cli.terminal import tell
from callroute.errors import CallrouteError
from callroute.messages import Utterance
from callroute.recognisers.live import DECODERS, DEFAULT_CTC_MODEL, DEFAULT_NBEST, open_decoder
from callroute.settings import Words
from callroute.storage.redaction import Redaction
from callroute.stream.cluster import Cluster


@click.command()
@click.argument("audio", nargs=-1, required=True, type=click.Path(path_type=Path))
@setting("--decoder", "decoder_name", type=click.Choice(DECODERS, case_sensitive=False), default=DECODERS[0])
@setting(
    "--decoder-model",
    metavar="MODEL",
    help="For pocketsphinx, a language model's file in place of its general one. "
    f"For ctc, a hub name or a folder in place of {DEFAULT_CTC_MODEL}.",
)
@setting(
    "--nbest", type=click.IntRange(1, limits.HYPOTHESES), default=DEFAULT_NBEST, help="The longest list."
)
@setting("--channel", type=click.IntRange(0), help="The caller's channel, counted from 0.")
@click.option("--call-id", help="The files are turns of this one call, in order.")
@setting(
    "--wait",
    type=click.FloatRange(0, min_open=True),
    metavar="SECONDS",
    help="With --broker: wait this long for each decision, and print it.",
)
@redaction_options
@optional_cluster_options
def command(
    audio: Sequence[Path],
    decoder_name: str,
    decoder_model: str | None,
    nbest: int,
    channel: int | None,
    call_id: str | None,
    wait: float | None,
    redaction: Redaction,
    cluster: Cluster | None,
) -> None:
    """Decode telephone audio, a file a turn, and print or publish N-best lists with frame statistics."""
    if wait and not cluster:
        raise click.UsageError("--wait needs --broker")
    # The model libraries would otherwise write a page of notes about loading.
    os.environ.setdefault("TRANSFORMERS_VERBOSITY", "error")
    if redaction.words == "none":
        # These utterances still await their decisions, which need the words.
        redaction = replace(redaction, words="masked")
    unread = 0
    with _publisher(cluster, redaction.words, wait) if cluster else nullcontext(_print) as deliver:
        decoder = open_decoder(decoder_name, decoder_model, nbest)
        for path, id in zip(audio, _ids(audio, fresh=cluster is not None), strict=True):
            try:
                utterance = decoder.decode_file(path, id, call_id, channel)
            except CallrouteError as error:
                tell(error)
                unread += 1
            else:
                deliver(redaction.utterance(utterance))
    if unread:
        raise CallrouteError(f"{unread:,} of {len(audio):,} files could not be read")


def _ids(paths: Sequence[Path], *, fresh: bool) -> list[str]:
    """The files' names. On a topic an id names one utterance for ever, and a name may come again."""
    names = [click.format_filename(path.stem) for path in paths]
    if fresh:
        return [f"{name}-{secrets.token_hex(8)}" for name in names]
    return names if len(set(names)) == len(names) else [click.format_filename(path) for path in paths]


def _print(utterance: Utterance) -> None:
    click.echo(codec.encode(utterance))


@contextmanager
def _publisher(cluster: Cluster, words: Words, wait: float | None) -> Iterator[Callable[[Utterance], None]]:
    from callroute.stream.client import Client

    with Client(cluster, words=words, decisions=wait is not None) as client:

        def publish(utterance: Utterance) -> None:
            if wait:
                click.echo(codec.encode(client.route(utterance, timeout=wait)))
            else:
                client.publish(utterance)
                click.echo(utterance.id)

        yield publish
