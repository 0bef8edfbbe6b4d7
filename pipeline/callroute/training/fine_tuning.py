"""Fine-tunes a pretrained sentence encoder with PyTorch, and exports it for ONNX Runtime."""

import logging
import random
import tempfile
import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
import transformers
from msgspec.structs import replace
from onnxruntime.quantization import QuantType, quantize_dynamic

from callroute.errors import CallrouteError
from callroute.messages import Hypothesis, Utterance
from callroute.scoring.batch import batch_of
from callroute.scoring.encoder import GRADED_INPUTS, GRADES, WordPieces, graded_inputs
from callroute.scoring.kernel import Array
from callroute.scoring.lattice import Placed, lattice_of
from callroute.scoring.words.learned import LearnedWords
from callroute.training.augmentation import Augmenter
from callroute.training.run import Run

MOST_EXAMPLES_A_PASS = 7_500
_BATCH = 32
_BODY_STEP, _HEAD_STEP, _GRADE_STEP = 2e-4, 3e-3, 1e-3
_SMOOTHING = 0.03

Pass = list[tuple[list[Placed], int]]


class _Classifier(torch.nn.Module):
    def __init__(self, body: transformers.PreTrainedModel, classes: int) -> None:
        super().__init__()
        # Left as pretrained, so that words met in training stay comparable with words that were not.
        pieces = body.get_input_embeddings().requires_grad_(False)
        self.body, self.head = body, torch.nn.Linear(body.config.hidden_size, classes)
        self.grades = torch.nn.Embedding.from_pretrained(
            torch.zeros(GRADES, pieces.embedding_dim), freeze=False
        )
        # RoBERTa's and MPNet's families count positions from after their padding index.
        self.first_position = getattr(body.embeddings, "padding_idx", -1) + 1

    def forward(
        self,
        pieces: torch.Tensor,
        positions: torch.Tensor,
        grades: torch.Tensor,
        mask: torch.Tensor | None = None,
    ) -> torch.Tensor:
        # Given no mask, transformers would take repeated positions for several sentences packed together.
        mask = torch.ones_like(pieces) if mask is None else mask
        states = self.body(
            inputs_embeds=self.body.get_input_embeddings()(pieces) + self.grades(grades),
            position_ids=positions + self.first_position,
            token_type_ids=torch.zeros_like(pieces),
            attention_mask=mask,
        ).last_hidden_state
        return self.head((states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True))


class Tuner:
    def __init__(self, name: str, classes: int) -> None:
        torch.manual_seed(0)
        transformers.logging.disable_progress_bar()
        try:
            tokenizer = transformers.AutoTokenizer.from_pretrained(name)
            body = transformers.AutoModel.from_pretrained(name, attn_implementation="eager").float()
        except (OSError, ValueError) as error:
            raise CallrouteError(f"cannot load the encoder {name}: {str(error).splitlines()[0]}") from None
        ends = tokenizer("")["input_ids"]
        if len(ends) != 2 or not hasattr(body, "embeddings"):
            raise CallrouteError(f"{name} is not an encoder of BERT's kind, such as MiniLM or XLM-RoBERTa")
        self.pieces = WordPieces(tokenizer.backend_tokenizer.to_str(), (ends[0], ends[1]))
        self._classifier = _Classifier(body, classes)

    def fit(
        self,
        passes: list[Pass],
        progress: Callable[[float], None],
        pace: float = 1.0,
    ) -> None:
        rng, classifier = np.random.default_rng(0), self._classifier.train()
        batches = [batch for shown in passes for batch in self._batches(shown, rng)]
        optimiser = torch.optim.AdamW(
            [{"params": part.parameters()} for part in (classifier.body, classifier.head, classifier.grades)],
            fused=True,
        )
        steps = [pace * step for step in (_BODY_STEP, _HEAD_STEP, _GRADE_STEP)]
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimiser, steps, max(len(batches), 20), pct_start=0.1, anneal_strategy="linear"
        )
        for done, (inputs, labels) in enumerate(batches, 1):
            logits = classifier(*torch.from_numpy(inputs))
            torch.nn.functional.cross_entropy(
                logits, torch.tensor(labels), label_smoothing=_SMOOTHING
            ).backward()
            optimiser.step()
            schedule.step()
            optimiser.zero_grad()
            progress(done / len(batches))

    def exported(self) -> bytes:
        """The classifier as ONNX with 8-bit weights, for one input of any length."""
        example = tuple(torch.from_numpy(graded_inputs([Placed("a", 0)], self.pieces)[:, None].copy()))
        with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
            full, small = Path(folder, "full.onnx"), Path(folder, "small.onnx")
            torch.onnx.export(
                self._classifier.eval(), example, full, input_names=list(GRADED_INPUTS), opset_version=17,
                dynamo=False, dynamic_axes={name: {1: "length"} for name in GRADED_INPUTS},
            )  # fmt: skip
            logging.disable(logging.WARNING)  # the quantiser gives advice through the root logger
            try:
                # Seven bits of range, or sums overflow on processors without VNNI.
                quantize_dynamic(
                    full, small, per_channel=True, reduce_range=True, weight_type=QuantType.QInt8
                )
            finally:
                logging.disable(logging.NOTSET)
            return small.read_bytes()

    def _batches(self, shown: Pass, rng: np.random.Generator) -> list[tuple[Array, list[int]]]:
        """Inputs of about one length go together, since padding costs as much as words do."""
        inputs = [graded_inputs(lattice, self.pieces) for lattice, _ in shown]
        order = np.argsort([item.shape[1] + 3 * rng.random() for item in inputs])
        batches = []
        for members in np.array_split(order, len(order) // _BATCH + 1):
            padded = np.zeros(
                (len(GRADED_INPUTS) + 1, len(members), max(inputs[at].shape[1] for at in members)), np.int64
            )
            for row, at in enumerate(members):
                padded[:-1, row, : inputs[at].shape[1]], padded[-1, row, : inputs[at].shape[1]] = (
                    inputs[at],
                    1,
                )
            batches.append((padded, [shown[at][1] for at in members]))
        return [batches[at] for at in rng.permutation(len(batches))]


def passes_over(run: Run, fold: int, count: int, twice: Array | None = None) -> list[Pass]:
    """Each pass shows an example in one form, chosen at random."""
    augmenter = Augmenter(run.corpus.take(run.seen(fold)))
    rng, utterances = augmenter.rng, augmenter.corpus.utterances
    numbers = list(range(len(utterances)))
    if twice is not None:
        numbers += np.flatnonzero(twice[run.seen(fold) & run.corpus.labelled]).tolist()
    shortened = [
        replace(u, nbest=_some(wording.hypotheses, rng))
        for u, wording in zip(utterances, augmenter.corpus.batch.wordings, strict=True)
    ]
    whole, parts = list(_lattices(utterances, run, fold)), list(_lattices(shortened, run, fold))
    said, passes = list(map(lattice_of, augmenter.references().texts)), []
    for _ in range(count):
        misheard, single = (
            list(map(lattice_of, sample.texts)) for sample in (augmenter.misheard(), augmenter.hypotheses())
        )
        forms = rng.choices([said, misheard, single, whole, parts], [15, 30, 10, 25, 20], k=len(numbers))
        shown = [(form[at], int(augmenter.labels[at])) for form, at in zip(forms, numbers, strict=True)]
        nonsense = augmenter.nonsense(len(numbers) // 40)
        shown += zip(map(lattice_of, nonsense.texts), nonsense.labels.tolist(), strict=True)
        passes.append(rng.sample(shown, min(len(shown), MOST_EXAMPLES_A_PASS)))
    return passes


def _some(hypotheses: list[Hypothesis], rng: random.Random) -> list[Hypothesis]:
    ranks = rng.sample(range(len(hypotheses)), rng.randint(1, len(hypotheses)))
    return [hypotheses[rank] for rank in sorted(ranks)]


def _lattices(utterances: list[Utterance], run: Run, fold: int) -> Iterator[list[Placed]]:
    batch, words = batch_of(utterances, run.corpus.rules), run.words[fold]
    assert isinstance(words, LearnedWords)
    weights = words.list_weights.weigh(batch.scores, batch.lists.first_hypothesis).weights
    spans = pairwise(batch.lists.first_hypothesis.tolist())
    return (lattice_of(text, weights[top:end]) for text, (top, end) in zip(batch.texts, spans, strict=True))
