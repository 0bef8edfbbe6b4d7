"""A network with one hidden layer over the TF-IDF bag of a whole N-best list.

A known word's character n-grams are folded into its vector, so only a word never met is cut up at run time.
"""

import numpy as np
from msgspec import Struct

from callroute.scoring.beliefs import Bags, bags_of, letter_grams
from callroute.scoring.evidence import Evidence
from callroute.scoring.kernel import Array, kernel, leaf
from callroute.scoring.keys import Index
from callroute.scoring.network import dense


class BagNetwork(Struct):
    """An item counts for the root of the belief in it, and the bag is scaled to unit length."""

    pairs: Index
    grams: Index
    vectors: np.ndarray  # (words + pairs + grams, hidden), words in the vocabulary's order
    squares: np.ndarray  # (words + pairs + grams + 1,): squared TF-IDF lengths; the last is a new gram's
    output: np.ndarray  # (hidden + 1, routes + 1)

    def logits(self, evidence: Evidence) -> Array:
        """(lists, routes + 1); the last stands for no route."""
        lists, rows = evidence.batch.lists, evidence.measures.rows
        bags = bags_of(lists, evidence.words.hypothesis_weights, evidence.words.confidences)
        grams, first_gram = letter_grams(lists.text, lists.spans[rows < 0])
        gram_start = len(self.vectors) - len(self.grams)
        hidden = _hidden(
            bags, lists.first_term, rows,
            self.pairs.rows(bags.pair_keys), gram_start - len(self.pairs),
            self.grams.rows(grams), first_gram, gram_start,
            self.vectors, self.squares,
        )  # fmt: skip
        return dense(hidden, self.output)


def log_probabilities(logits: Array) -> Array:
    shifted = logits - logits.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def sureness_of(logits: Array) -> Array:
    """The best route's probability, which is low when the classifier inclines to no route."""
    return 1 / np.exp(logits.astype(float) - logits[:, :-1].max(axis=1, keepdims=True)).sum(axis=1)


@kernel
def _hidden(
    bags: Bags,
    first_term: Array,
    word_rows: Array,
    pair_rows: Array,
    pair_start: int,
    gram_rows: Array,
    first_gram: Array,
    gram_start: int,
    vectors: Array,
    squares: Array,
) -> Array:
    """A row of -1 is an item never met. `first_gram` says where each new word's n-grams begin."""
    layers, new_word = np.zeros((len(first_term) - 1, vectors.shape[1]), np.float32), 0
    for u in range(len(layers)):
        hidden, square = layers[u], 1e-9
        for term in range(first_term[u], first_term[u + 1]):
            if word_rows[term] >= 0:
                square += _add(hidden, vectors, squares, word_rows[term], bags.words[term])
                continue
            for gram in range(first_gram[new_word], first_gram[new_word + 1]):
                if gram_rows[gram] >= 0:
                    square += _add(hidden, vectors, squares, gram_start + gram_rows[gram], bags.words[term])
                else:
                    square += bags.words[term] * squares[-1]
            new_word += 1
        for pair in range(bags.first_pair[u], bags.first_pair[u + 1]):
            if pair_rows[pair] >= 0:
                square += _add(hidden, vectors, squares, pair_start + pair_rows[pair], bags.pairs[pair])
        scale = np.float32(1 / np.sqrt(square))
        for unit in range(len(hidden)):
            hidden[unit] = max(hidden[unit] * scale, np.float32(0))
    return layers


@leaf
def _add(hidden: Array, vectors: Array, squares: Array, row: int, belief: float) -> float:
    """Add an item to the hidden layer, and return its part in the bag's squared length."""
    value = np.float32(np.sqrt(belief))
    for unit in range(len(hidden)):
        hidden[unit] += value * vectors[row, unit]
    return belief * squares[row]
