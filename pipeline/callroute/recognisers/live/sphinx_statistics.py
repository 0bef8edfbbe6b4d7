"""Cox and Rose's frame statistics, from the two files that PocketSphinx can write about a search."""

import math
import re

import numpy as np

from callroute.messages import Frames

FRAME_SHIFT = 0.01
NATS = math.log(1.0001)  # one unit of a PocketSphinx score
SCORE_SCALE = 1024  # path and senone scores are stored shifted by ten bits

_NODE = re.compile(r"^(\d+) \S+ (\d+) (\d+) (\d+) ;", re.MULTILINE)
_EDGE = re.compile(r"^(\d+) (\d+) (-?\d+)$", re.MULTILINE)
_FRAME_COUNT = re.compile(r"^Frames (\d+)", re.MULTILINE)
_SENONE_COUNT = re.compile(rb"n_sen (\d+)")
_END_OF_HEADER = b"endhdr\n"
_BYTE_ORDER_MARK = 4


def frame_statistics(lattice: str, senone_log: bytes, lookahead: int) -> Frames:
    """`lattice` is in Sphinx's text format; `lookahead` is the decoder's `pl_window`, in frames."""
    count = int(_FRAME_COUNT.findall(lattice)[0])
    nodes = {int(node): tuple(map(int, frames)) for node, *frames in _NODE.findall(lattice)}
    edges = [tuple(map(int, edge)) for edge in _EDGE.findall(lattice, lattice.index("\nEdges"))]
    word_ends = np.zeros(count, int)
    for _, first_end, last_end in nodes.values():
        word_ends[first_end : last_end + 1] += 1
    starts = {node: frames[0] for node, frames in nodes.items()}
    return Frames(
        frame_shift=FRAME_SHIFT,
        best_path=_best_path(starts, edges, count),
        mean_active=_mean_active(senone_log, lookahead, count),
        word_ends=word_ends.tolist(),
    )


def _best_path(starts: dict[int, int], edges: list[tuple[int, ...]], count: int) -> list[float]:
    """The best acoustic score of any path to each word boundary, and straight lines between those."""
    forward = {node: 0.0 for node, start in starts.items() if start == 0}
    for source, target, score in sorted(edges, key=lambda edge: starts[edge[0]]):
        if source in forward:
            forward[target] = max(forward.get(target, -math.inf), forward[source] + score * NATS)
    best: dict[int, float] = {}
    for node, total in forward.items():
        frame = starts[node] - 1
        best[frame] = max(best.get(frame, -math.inf), total)
    known = sorted(best)
    return np.interp(np.arange(count), known, [best[frame] for frame in known]).round(1).tolist()


def _mean_active(senone_log: bytes, lookahead: int, count: int) -> list[float]:
    records = _senone_costs(senone_log)
    searched = len(records) // 2
    means, mean = [], 0.0
    for frame in range(min(count, searched)):
        # The phone lookahead writes a record a frame too. It runs ahead of the word search, so the two
        # alternate, and the word search finishes alone.
        costs = records[min(lookahead + 1 + 2 * frame, searched + frame)]
        if len(costs):
            least = int(costs.min())
            likelihoods = np.exp((costs - least) * -(SCORE_SCALE * NATS))
            mean = math.log(likelihoods.mean()) - least * SCORE_SCALE * NATS
        means.append(round(mean, 2))
    return means + means[-1:] * (count - len(means))


def _senone_costs(log: bytes) -> list[np.ndarray]:
    """A record is a count, a byte for each active senone unless all are, and then their 16-bit costs."""
    header_end = log.index(_END_OF_HEADER)
    senones = int(_SENONE_COUNT.findall(log, 0, header_end)[0])
    at = header_end + len(_END_OF_HEADER) + _BYTE_ORDER_MARK
    records = []
    while at < len(log):
        active = int(np.frombuffer(log, np.int16, 1, at)[0])
        at += 2 if active == senones else 2 + active
        records.append(np.frombuffer(log, np.int16, active, at))
        at += 2 * active
    return records
