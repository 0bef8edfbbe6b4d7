"""Runs sentence encoders on ONNX Runtime.

Each input is run alone: 8-bit activations are scaled for a whole input, so a batch would change them.
"""

import json
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from callroute.scoring.kernel import Array
from callroute.scoring.lattice import Placed, lattice_of, layout_of
from callroute.scoring.network import dense

LONGEST_INPUT = 128  # word pieces, which is about a hundred words
# A fine-tuned encoder is told each word's grade: 0 with no list behind it, 1 to 5 for a top word by its
# backing, and 6 to 11 for a rival.
GRADED_INPUTS, GRADES, LONGEST_GRADED_INPUT = ("pieces", "positions", "grades"), 12, 64
_REMEMBERED_WORDS = 20_000


class WordPieces(Struct, dict=True):
    """An encoder's own tokenizer, a word at a time."""

    definition: str  # its tokenizer.json
    ends: tuple[int, int]  # the pieces that open and close a sentence

    @cached_property
    def of(self) -> Callable[[str], list[int]]:
        tokenizer = tokenizer_of(self.definition)
        return lru_cache(_REMEMBERED_WORDS)(
            lambda word: tokenizer.encode(f" {word}", add_special_tokens=False).ids
        )


class Acts(NamedTuple):
    """The log odds that a text does each of these things."""

    person: float  # it asks for one
    alarm: float  # it reports danger, harm or a crime
    greeting: float  # it only greets, or asks for a moment


class SentenceEncoder(Struct, dict=True):
    """A frozen pretrained encoder. A text with several lines is an N-best list, and is read in one pass."""

    name: str
    network: bytes  # ONNX: see `callroute.training.bert_graph`
    pieces: WordPieces
    width: int
    judges: np.ndarray | None = None  # (width + 1, acts), for an encoder that came with an adapter

    def acts(self, vector: Array) -> Acts | None:
        return None if self.judges is None else Acts(*dense(vector[None], self.judges)[0].tolist())

    def vectors(self, texts: Sequence[str]) -> Array:
        """(texts, width), each of unit length, or zeros for a text without words."""
        return np.array([self._vector(text) for text in texts], np.float32).reshape(-1, self.width)

    def remembering(self, count: int) -> "SentenceEncoder":
        """The same encoder, keeping the vectors of its latest texts. One that already does so is returned."""
        if hasattr(self._vector, "cache_info"):
            return self
        copy = replace(self)
        copy._vector = lru_cache(count)(self._vector)  # type: ignore[method-assign]
        return copy

    def _vector(self, text: str) -> Array:
        """The pieces' last hidden states, each weighed by the root of the belief in it."""
        lattice = lattice_of(text)
        layout = layout_of(lattice, self.pieces.of, self.pieces.ends, LONGEST_INPUT)
        beliefs = np.array([1, *(min(lattice[word].belief or 1, 1) for word in layout.words), 1], np.float32)
        inputs = {"pieces": [layout.pieces], "positions": [layout.positions], "beliefs": beliefs[None]}
        states = self._session.run(None, {name: np.asarray(value) for name, value in inputs.items()})[0][0]
        return unit_length((np.sqrt(beliefs)[:, None] * states)[1:-1].sum(axis=0))

    @cached_property
    def _session(self) -> Any:
        # The graph is written fused already, and the runtime's own fusions make it slower.
        return session_of(self.network, optimise=False)


def graded_inputs(lattice: Sequence[Placed], pieces: WordPieces) -> Array:
    """(GRADED_INPUTS, length), for a fine-tuned encoder."""
    layout = layout_of(lattice, pieces.of, pieces.ends, LONGEST_GRADED_INPUT)
    return np.array(
        [layout.pieces, layout.positions, [0, *(_grade(lattice[word]) for word in layout.words), 0]]
    )


def _grade(placed: Placed) -> int:
    if placed.belief is None:
        return 0
    return 6 + min(int(15 * placed.belief), 5) if placed.rival else 1 + min(int(5 * placed.belief), 4)


def unit_length(vectors: Array) -> Array:
    return vectors / np.maximum(np.sqrt(np.square(vectors).sum(axis=-1, keepdims=True)), 1e-12)


def tokenizer_of(definition: str) -> Any:
    from tokenizers import Tokenizer

    tokenizer = Tokenizer.from_str(json.dumps(json.loads(definition) | {"padding": None}))
    # From version 1.0 it must be compiled, and transformers, in the `best` extra, still needs an older one.
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer


def session_of(network: bytes, *, optimise: bool = True) -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # more cores are used by more processes
    if not optimise:
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])
