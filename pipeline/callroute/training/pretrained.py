"""Fetches a pretrained sentence encoder from the model hub, or reads its folder.

The package has an adapter for each default encoder, which fits it to callers' speech. `python -m
benchmarks.pretraining.adapter` trains them.
"""

import json
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import onnx
import safetensors.numpy
from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache

from callroute.errors import CallrouteError
from callroute.scoring.encoder import SentenceEncoder, WordPieces, tokenizer_of
from callroute.scoring.kernel import Array
from callroute.training.bert_graph import Bert, onnx_of
from callroute.training.progress import Progress

_SAFETENSORS, _ONNX = "model.safetensors", ("onnx/model.onnx", "model.onnx")
_ADAPTERS = Path(__file__).with_name("adapters")
_FIRST_POSITIONS = {"bert": 0, "roberta": 2, "xlm-roberta": 2}
_HELP = "Give a copy of it with --encoder FOLDER, or train without one with --method fast."


def load_encoder(name: str, progress: Progress) -> SentenceEncoder:
    """`name` is a folder, or the name of a model on the hub, which is downloaded once."""
    bert, pieces = read_encoder(name, progress)
    with _loading(name):
        path = adapter_for(bert.weights)
        stored = safetensors.numpy.load_file(path) if path.exists() else {}
        adapter = {key: part.astype(np.float32) for key, part in stored.items()}
        return SentenceEncoder(
            name=Path(name).name if Path(name).is_dir() else name,
            network=onnx_of(replace(bert, weights=_adapted(bert.weights, adapter))),
            pieces=pieces,
            width=len(bert.weights["embeddings.LayerNorm.bias"]),
            judges=adapter.get("acts"),
        )


def read_encoder(name: str, progress: Progress) -> tuple[Bert, WordPieces]:
    """The encoder as its makers published it."""
    folder = Path(name) if Path(name).is_dir() else _fetched(name, progress)
    with _loading(name):
        config = json.loads((folder / "config.json").read_bytes())
        if config.get("model_type") not in _FIRST_POSITIONS or config.get("hidden_act") != "gelu":
            raise ValueError("it is not of BERT's kind, as MiniLM, E5 and XLM-RoBERTa are")
        definition = (folder / "tokenizer.json").read_text("utf-8")
        opening, closing = tokenizer_of(definition).encode("").ids
        bert = Bert(
            weights=_weights(folder),
            layers=config["num_hidden_layers"],
            heads=config["num_attention_heads"],
            epsilon=config["layer_norm_eps"],
            first_position=_FIRST_POSITIONS[config["model_type"]],
        )
        return bert, WordPieces(definition, (opening, closing))


def adapter_for(weights: Mapping[str, Array]) -> Path:
    """An adapter is named by the weights that it fits, so it is found for any copy of its encoder."""
    checksum = zlib.crc32(weights["encoder.layer.0.output.dense.bias"].tobytes())
    return _ADAPTERS / f"{checksum:08x}.safetensors"


def _adapted(weights: Mapping[str, Array], adapter: Mapping[str, Array]) -> dict[str, Array]:
    return {
        name: weight + adapter[f"{name}.up"] @ adapter[f"{name}.down"] if f"{name}.up" in adapter else weight
        for name, weight in weights.items()
    }


@contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the readers of these files raise bare exceptions
        cause = f"it lacks {error}" if isinstance(error, KeyError) else error
        raise CallrouteError(f"cannot load the encoder {name}: {cause}. {_HELP}") from None


def _fetched(name: str, progress: Progress) -> Path:
    def fetch(file: str) -> Path:
        """A file that was fetched before needs no network."""
        kept = try_to_load_from_cache(name, file)
        return Path(kept if isinstance(kept, str) else hf_hub_download(name, file))

    step = f"Loading {name}"
    progress(step, 0)
    try:
        folder = fetch("config.json").parent
        fetch("tokenizer.json")
        try:
            fetch(_SAFETENSORS)
        except errors.EntryNotFoundError:
            fetch(_ONNX[0])
    except errors.HFValidationError:
        raise CallrouteError(f"the encoder {name} is neither a folder nor a model's name. {_HELP}") from None
    except Exception as error:  # which ones depends on the hub's HTTP library
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise CallrouteError(
            f"cannot fetch the encoder {name} from the model hub: {cause}. {_HELP}"
        ) from None
    progress(step, 1)
    return folder


def _weights(folder: Path) -> dict[str, Array]:
    exports = [folder / name for name in _ONNX if (folder / name).exists()]
    if (folder / _SAFETENSORS).exists():
        weights = safetensors.numpy.load_file(folder / _SAFETENSORS)
    elif exports:
        weights = _exported_weights(onnx.load(exports[0]).graph)
    else:
        raise ValueError(f"it has neither {_SAFETENSORS} nor {_ONNX[0]}")
    return {name.removeprefix("bert.").removeprefix("roberta."): value for name, value in weights.items()}


def _exported_weights(graph: onnx.GraphProto) -> dict[str, Array]:
    """An export names a linear layer's bias and not its matrix, which is found by the sum of the two."""
    weights = {tensor.name: onnx.numpy_helper.to_array(tensor) for tensor in graph.initializer}
    matrices = {node.output[0]: node.input[1] for node in graph.node if node.op_type == "MatMul"}
    for node in graph.node:
        if node.op_type == "Add" and node.input[0].endswith(".bias") and node.input[1] in matrices:
            weights[node.input[0].removesuffix("bias") + "weight"] = weights[matrices[node.input[1]]].T
    return weights
