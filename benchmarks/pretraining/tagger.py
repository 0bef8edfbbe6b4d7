"""Trains the tagger, and measures it on the held-out businesses. It needs PyTorch."""

import io
import json
import random
from collections import Counter, defaultdict

import numpy as np
import onnx
import torch
from sklearn.metrics import f1_score
from torch import nn
from torch.nn import functional

from benchmarks.pretraining.turns import HELD_OUT, answers, marked_turns
from benchmarks.pretraining.variations import Variations
from benchmarks.tables import print_table
from callroute.conversation import tagging
from callroute.conversation.tagging import (
    ALARM,
    DENIAL,
    ENDINGS,
    FURTHER,
    OPENS,
    PERSON,
    REQUEST,
    TAGS,
    ending_row,
)

WIDTH, HIDDEN, LAYERS = 48, 56, 2
PASSES, BATCH, STEP, DROPOUT = 16, 64, 8e-3, 0.2
ANSWER_REPEATS = 5
FEWEST_USES = 3  # of a word with a vector of its own
# Words are hidden at these rates, so that the tagger goes by the wording and not by the subject.
HIDDEN_WORDS, HIDDEN_COMMON_WORDS, COMMON_SHARE = 0.18, 0.04, 0.002


class Network(nn.Module):
    """A word's vector is the sum of its own and its ending's. Row 0 stands for an unknown word."""

    def __init__(self, words):
        super().__init__()
        self.words, self.endings = nn.Embedding(words + 1, WIDTH), nn.Embedding(ENDINGS, WIDTH)
        for table in (self.words, self.endings):
            nn.init.normal_(table.weight, std=0.1)
        self.context = nn.LSTM(WIDTH, HIDDEN, LAYERS, bidirectional=True, batch_first=True, dropout=DROPOUT)
        self.output, self.dropout = nn.Linear(2 * HIDDEN, TAGS), nn.Dropout(DROPOUT)

    def forward(self, vectors):
        return self.output(self.dropout(self.context(self.dropout(vectors))[0]))


class Shipped(nn.Module):
    """Takes turns as rows, where the first `ENDINGS` are for unknown words, and gives probabilities."""

    def __init__(self, network, words):
        super().__init__()
        own, endings = network.words.weight.detach(), network.endings.weight.detach()
        known = own[1:] + endings[[ending_row(text) for _, text in words]]
        self.register_buffer("table", torch.cat([own[0] + endings, known]).half())
        self.network = network

    def forward(self, rows):
        logits = self.network(self.table[rows].float())
        return torch.cat([logits[..., :OPENS].softmax(2), logits[..., OPENS:].sigmoid()], 2)


def fit(turns):
    rng, by_language = random.Random(0), _grouped(turns, lambda turn: turn.language)
    uses = Counter((turn.language, text) for turn in turns for text in turn.texts)
    totals = {language: sum(len(turn.words) for turn in own) for language, own in by_language.items()}
    rows = {word: row for row, word in enumerate(sorted(w for w in uses if uses[w] >= FEWEST_USES), 1)}
    vary = {language: Variations(own, rng) for language, own in by_language.items()}

    def row_of(word):
        is_common = uses[word] > COMMON_SHARE * totals[word[0]]
        return rows.get(word, 0) * (rng.random() > (HIDDEN_COMMON_WORDS if is_common else HIDDEN_WORDS))

    shown = turns + [answer for language in by_language for answer in answers(language)] * ANSWER_REPEATS
    network = Network(len(rows))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.1, fused=True)
    for done in range(PASSES):
        varied = _grouped([vary[turn.language](turn) for turn in shown], lambda turn: len(turn.words))
        batches = [alike[at : at + BATCH] for alike in varied.values() for at in range(0, len(alike), BATCH)]
        rng.shuffle(batches)
        for at, batch in enumerate(batches):
            optimiser.param_groups[0]["lr"] = STEP * min(1, 1.5 * (1 - (done + at / len(batches)) / PASSES))
            words = torch.tensor([[row_of((turn.language, text)) for text in turn.texts] for turn in batch])
            endings = torch.tensor([list(map(ending_row, turn.texts)) for turn in batch])
            optimiser.zero_grad()
            _loss(network(network.words(words) + network.endings(endings)), batch).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimiser.step()
    return Shipped(network, list(rows)).eval(), list(rows)


def _loss(logits, batch):
    truth = torch.tensor([[word[1:] for word in turn.words] for turn in batch]).float()
    roles = functional.cross_entropy(
        logits[..., :OPENS].flatten(0, 1), truth[..., 0].flatten().long(), reduction="sum"
    )
    marks = truth[..., 1:]
    # Further requests are rare, and a long turn counts for less than its length.
    weights = marks.isfinite() * torch.tensor([1, 3, 0.5])
    others = functional.binary_cross_entropy_with_logits(
        logits[..., OPENS:], marks.nan_to_num(), weights, reduction="sum"
    )
    return (roles + others) / (5 * BATCH * max(logits.shape[1], 12) ** 0.5)


def exported(turns):
    shipped, words = fit(turns)
    file = io.BytesIO()
    torch.onnx.export(
        shipped,
        (torch.arange(3)[None],),
        file,
        input_names=["rows"],
        dynamic_axes={"rows": {0: "turns", 1: "words"}},
        dynamo=False,
    )
    model, vocabularies = onnx.load_from_string(file.getvalue()), {}
    for language in _grouped(turns, lambda turn: turn.language):
        rows = {text: row for row, (spoken, text) in enumerate(words, ENDINGS) if spoken == language}
        vocabularies[language] = json.dumps(rows, ensure_ascii=False)
    onnx.helper.set_model_props(model, vocabularies)
    return model.SerializeToString()


def _grouped(items, key):
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def report(network, turns):
    rows = []
    for language, own in sorted(_grouped(turns, lambda turn: turn.language).items()):
        tags = np.vstack(tagging.Tagger(network, language).tags([turn.texts for turn in own]))
        role, opens, further, alarms = np.transpose([word[1:] for turn in own for word in turn.words])
        truths = {tag: role == tag for tag in (REQUEST, DENIAL, PERSON)} | {
            OPENS: opens,
            FURTHER: further,
            ALARM: alarms == 1,
        }
        rows.append([language, *(f"{f1_score(truths[tag], tags[:, tag] > 0.5):.2f}" for tag in truths)])
    print_table(
        ["F1 by word", "Request", "Denial", "Person", "Opens a clause", "Opens a further request", "Alarm"],
        rows,
    )


def main():
    torch.manual_seed(0)
    torch.set_num_threads(1)
    tagging.NETWORK.write_bytes(network := exported(marked_turns()))
    report(network, marked_turns(HELD_OUT))


if __name__ == "__main__":
    main()
