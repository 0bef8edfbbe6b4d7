"""Trains the adapters that fit the default encoders to callers' speech.

An adapter is a low-rank change to each linear layer (LoRA: Hu et al., 2021). Each step is one business's
first day in small: a turn must lie nearest to the mean of three typed examples of its route (Snell et al.,
2017), whatever story surrounds it. A second loss holds each vector near the original encoder's.
"""

import random
from functools import cache
from itertools import chain
from typing import NamedTuple

import click
import numpy as np
import safetensors.torch
import torch
from sklearn.linear_model import LogisticRegression
from torch import nn
from torch.nn import functional

from benchmarks.pretraining.turns import businesses
from callroute.conversation.tagging import ASIDE, DENIAL, PERSON, REQUEST
from callroute.language.rules import natural_text, text_rules_for
from callroute.scoring.encoder import Acts
from callroute.settings import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from callroute.training import pretrained
from callroute.training.mishearing import Garbler

ENCODERS = {"english": ENGLISH_ENCODER, "multilingual": MULTILINGUAL_ENCODER}
STEPS = {"english": 1200, "multilingual": 600}
RANK, STEP = 16, 1e-3
OTHER_LANGUAGES = 2.5  # how much more often their few files are drawn
SHOTS, TURNS, OTHER_TURNS = 3, 36, 10  # a step's examples of each route, its turns, and turns without routes
JUDGED_TURNS = 1_500  # of each file
NO_ROUTE = ""
SHARPNESS, KEEPING, JUDGING = 20.0, 3.0, 0.3
MISHEARD, WHOLE = 0.3, 0.4  # the shares of the turns that are garbled, and that keep their asides
ROW = 96  # word pieces; texts are packed side by side into rows of this length


class Sample(NamedTuple):
    text: str
    gist: str  # the words that its vector should stand for
    routes: list[str]  # those that it is about; none for an aside, which is only known to be no emergency
    acts: Acts  # 1, 0, or NaN where it is not known


class Adapted(nn.Module):
    """A BERT encoder, of which only the adapter learns."""

    def __init__(self, name):
        super().__init__()
        self.bert, pieces = pretrained.read_encoder(name, lambda *_: None)
        self.weights = {key: torch.tensor(value) for key, value in self.bert.weights.items()}
        self.pieces, self.changes = pieces, {}
        for key, weight in self.weights.items():
            if key.startswith("encoder.") and weight.ndim == 2:
                rows, columns = weight.shape
                self.changes[f"{key}.up"] = nn.Parameter(torch.zeros(rows, RANK))
                self.changes[f"{key}.down"] = nn.Parameter(torch.randn(RANK, columns) / columns**0.5)

    def forward(self, texts):
        pieces, positions, owners, inner = self._packed(texts)
        tables = [self.weights[f"embeddings.{kind}_embeddings.weight"] for kind in ("word", "position")]
        states = tables[0][pieces] + tables[1][positions + self.bert.first_position]
        states = self._norm("embeddings", states + self.weights["embeddings.token_type_embeddings.weight"][0])
        together = (owners[:, :, None] == owners[:, None, :])[:, None]
        for layer in range(self.bert.layers):
            states = self._layer(f"encoder.layer.{layer}", states, together)
        members = (owners.flatten() == torch.arange(len(texts))[:, None]) & inner.flatten().bool()
        return functional.normalize(members.float() @ states.flatten(0, 1), dim=1)

    def original(self, texts):
        changes, self.changes = self.changes, {}
        vectors, self.changes = self(texts), changes
        return vectors

    def _layer(self, name, states, together):
        heads = (
            self._dense(f"{name}.attention.self.{part}", states).unflatten(2, (self.bert.heads, -1))
            for part in ("query", "key", "value")
        )
        attended = functional.scaled_dot_product_attention(*(h.transpose(1, 2) for h in heads), together)
        attended = self._dense(f"{name}.attention.output.dense", attended.transpose(1, 2).flatten(2))
        states = self._norm(f"{name}.attention.output", states + attended)
        wide = functional.gelu(self._dense(f"{name}.intermediate.dense", states))
        return self._norm(f"{name}.output", states + self._dense(f"{name}.output.dense", wide))

    def _dense(self, name, states):
        outputs = functional.linear(states, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
        if not self.changes:
            return outputs
        up, down = (self.changes[f"{name}.weight.{part}"] for part in ("up", "down"))
        return outputs + functional.linear(functional.linear(states, down), up)

    def _norm(self, name, states):
        gain, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, gain.shape, gain, bias, self.bert.epsilon)

    def _packed(self, texts):
        """Four (rows, ROW) arrays: each piece, its position, its text, and whether it is a word's."""
        spelt = [[piece for word in text.split() for piece in self.pieces.of(word)] for text in texts]
        rows = []
        for owner in sorted(range(len(texts)), key=lambda at: -len(spelt[at])):
            own = [self.pieces.ends[0], *spelt[owner][: ROW - 2], self.pieces.ends[1]]
            row = next((row for row in rows if len(row) + len(own) <= ROW), None)
            if row is None:
                rows.append(row := [])
            row += [(piece, at, owner, 0 < at < len(own) - 1) for at, piece in enumerate(own)]
        padded = np.array([row + [(0, 0, -1, False)] * (ROW - len(row)) for row in rows])
        return torch.from_numpy(padded).unbind(2)


class Samples:
    """Draws one business's turns, whole or in part, and perhaps misheard."""

    def __init__(self, business, rng):
        self._rng, self.turns = rng, business.turns
        language = business.turns[0].language
        self.weight = len(self.turns) ** 0.5 * (1 if language == "en" else OTHER_LANGUAGES)
        self._rules = _rules_for(language)
        self._garble = Garbler([self._text(turn.words) for turn in business.turns])
        self._examples = {
            route: [self._sample(each, each.words, [route]) for each in typed]
            for route, typed in business.examples.items()
        }

    def examples(self):
        return {route: self._rng.sample(typed, SHOTS) for route, typed in self._examples.items()}

    def draw(self, count):
        return [self._varied(turn) for turn in self._rng.sample(self.turns, min(count, len(self.turns)))]

    def _varied(self, turn):
        rng, roles = self._rng, sorted({word.role for word in turn.words})
        wanted = [label.lstrip("+") for label in turn.labels if label.lstrip("+") in self._examples]
        denied = [label[1:] for label in turn.labels if label[0] == "-" and label[1:] in self._examples]
        if rng.random() < WHOLE or len(roles) == 1:
            words, routes = turn.words, wanted or denied or [NO_ROUTE]
        else:
            [role] = rng.choices(roles, [3 if role == REQUEST else 1 for role in roles])
            words = [word for word in turn.words if word.role == role]
            routes = {REQUEST: wanted or [NO_ROUTE], DENIAL: denied, PERSON: [NO_ROUTE], ASIDE: []}[role]
        sample = self._sample(turn, words, routes)
        return sample._replace(text=self._garble(sample.text, rng)) if rng.random() < MISHEARD else sample

    def _sample(self, turn, words, routes):
        roles = {word.role for word in words}
        acts = Acts(
            person=PERSON in roles,
            alarm=np.max([word.alarms for word in words]),
            greeting=turn.labels == ("none",) and all(word.role == ASIDE for word in turn.words),
        )
        gist = [word for word in words if word.role == REQUEST] or words
        return Sample(self._text(words), self._text(gist), routes, acts)

    def _text(self, words):
        return natural_text(" ".join(word.text for word in words), self._rules)


@cache
def _rules_for(language):
    return text_rules_for(language, [])


def fit(name, lines, steps):
    rng, encoder = random.Random(0), Adapted(name)
    routed = [Samples(business, rng) for business in lines if business.examples]
    others = [Samples(business, rng) for business in lines if not business.examples]
    width = len(encoder.weights["embeddings.LayerNorm.bias"])
    judges, no_route = nn.Linear(width, len(Acts._fields)), nn.Parameter(torch.tensor(0.2))
    learned = [*encoder.changes.values(), *judges.parameters(), no_route]
    optimiser, originals = torch.optim.AdamW(learned, fused=True), {}
    for done in range(steps):
        optimiser.param_groups[0]["lr"] = STEP * min((done + 1) / 20, 1 - done / steps)
        [business], [other] = (rng.choices(each, [b.weight for b in each]) for each in (routed, others))
        examples, turns = business.examples(), business.draw(TURNS)
        samples = [*chain(*examples.values()), *other.draw(OTHER_TURNS), *turns]
        if new := sorted({each.gist for each in samples} - originals.keys()):
            originals |= dict(zip(new, encoder.original(new), strict=True))
        vectors = encoder([each.text for each in samples])
        drift = 1 - (vectors * torch.stack([originals[each.gist] for each in samples])).sum(1)
        acts = torch.tensor([each.acts for each in samples]).float()
        judging = functional.binary_cross_entropy_with_logits(
            SHARPNESS * judges(vectors), acts.nan_to_num(), acts.isfinite(), reduction="sum"
        )
        routing = _routing_loss(vectors, examples, turns, no_route)
        optimiser.zero_grad()
        (routing + KEEPING * drift.mean() + JUDGING * judging / TURNS).backward()
        nn.utils.clip_grad_norm_(learned, 1)
        optimiser.step()
    return encoder


def _routing_loss(vectors, examples, turns, no_route):
    typed, heard = vectors[: SHOTS * len(examples)], vectors[-len(turns) :]
    middle = typed.mean(0)
    centres = functional.normalize(typed - middle, dim=1).unflatten(0, (-1, SHOTS)).sum(1)
    cosines = functional.normalize(heard - middle, dim=1) @ functional.normalize(centres, dim=1).T
    logs = (SHARPNESS * torch.cat([cosines, no_route.expand(len(turns), 1)], 1)).log_softmax(1)
    right = torch.tensor([[route in turn.routes for route in (*examples, NO_ROUTE)] for turn in turns])
    calm = torch.tensor([*(not each[0].acts.alarm for each in examples.values()), True])
    shared = (logs * right).sum(1) / right.sum(1).clamp(min=1)
    return -torch.where(right.any(1), shared, logs[:, calm].logsumexp(1)).mean()


def fit_judges(encoder, lines):
    """(width + 1, acts): a logistic regression for each act, on the finished encoder's vectors."""
    rng = random.Random(1)
    samples = [each for business in lines for each in Samples(business, rng).draw(JUDGED_TURNS)]
    with torch.no_grad():
        steps = (samples[at : at + 128] for at in range(0, len(samples), 128))
        vectors = torch.cat([encoder([each.text for each in step]) for step in steps]).numpy()
    fits = [
        LogisticRegression(C=30).fit(vectors[np.isfinite(truth)], truth[np.isfinite(truth)])
        for truth in np.array([each.acts for each in samples], float).T
    ]
    return torch.tensor(np.array([[*each.coef_[0], *each.intercept_] for each in fits]).T.copy())


def save(encoder, lines):
    parts = {
        key: part.detach().half()
        for key, part in (encoder.changes | {"acts": fit_judges(encoder, lines)}).items()
    }
    safetensors.torch.save_file(parts, pretrained.adapter_for(encoder.bert.weights))


@click.command(help=__doc__)
@click.argument("encoders", nargs=-1, type=click.Choice(list(ENCODERS)))
def main(encoders):
    torch.set_num_threads(1)
    for kind in encoders or ENCODERS:
        torch.manual_seed(0)
        lines = [b for b in businesses() if kind != "english" or b.turns[0].language == "en"]
        save(fit(ENCODERS[kind], lines, STEPS[kind]), lines)


if __name__ == "__main__":
    main()
