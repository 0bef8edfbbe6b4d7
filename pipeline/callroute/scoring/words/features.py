"""What the confidence in a word is learned from: its own evidence, its neighbours' and its utterance's."""

import numpy as np

from callroute.scoring.batch import Batch
from callroute.scoring.kernel import Array, kernel
from callroute.scoring.lists import Lists
from callroute.scoring.words import viterbi
from callroute.scoring.words.record import FACTS, GRAMS
from callroute.scoring.words.stability import Agreement
from callroute.scoring.words.weights import Weighing

(
    VOTES, STABILITY, BACKING, DISPUTE_RANK, DISPUTE_GAP,
    POSTERIOR, POSTERIOR_ODDS, ACOUSTIC, CM1, CM2, WORD_ENDS, DURATION, PACE, PAUSE,
    LETTERS, SUPPORT, RECORD,
) = range(17)  # fmt: skip
_OWN = RECORD + GRAMS * FACTS
_WORD_ODDS, _PAIR_SAID, _TRIPLE_SAID = RECORD + 2, RECORD + FACTS, RECORD + 3 * FACTS
# Of each neighbour, and as means over the utterance:
_SHARED = (
    VOTES,
    BACKING,
    POSTERIOR_ODDS,
    CM2,
    WORD_ENDS,
    PACE,
    SUPPORT,
    _WORD_ODDS,
    _PAIR_SAID,
    _TRIPLE_SAID,
)
_BEFORE, _AFTER, _MEANS, _WHOLE = (_OWN + part * len(_SHARED) for part in range(4))
COUNT = _WHOLE + 6


def word_features(
    batch: Batch, agreement: Agreement, weighing: Weighing, record: Array, support: Array
) -> Array:
    """(top words, COUNT), NaN where unknown. `support` is how well each word suits the likely route."""
    values = _from_decoder(batch.details, record, support)
    _from_list(values, batch.lists, *agreement, *weighing)
    _from_surroundings(values, batch.details, batch.lists.first_word)
    return values


@kernel
def _log_odds(share: float, margin: float) -> float:
    return np.log(np.float32((share + margin) / (1 - share + margin)))


@kernel
def _from_decoder(details: Array, record: Array, support: Array) -> Array:
    values = np.full((len(details), COUNT), np.nan)
    for word in range(len(details)):
        out, detail = values[word], details[word]
        if 0 <= detail[viterbi.POSTERIOR] <= 1:
            out[POSTERIOR], out[POSTERIOR_ODDS] = (
                detail[viterbi.POSTERIOR],
                _log_odds(detail[viterbi.POSTERIOR], 2e-3),
            )
        seconds = detail[viterbi.END] - detail[viterbi.START]
        if seconds > 0:
            out[ACOUSTIC], out[DURATION] = detail[viterbi.ACOUSTIC] / seconds, np.log(np.float32(seconds))
            out[CM1], out[CM2] = detail[viterbi.CM1] / seconds, detail[viterbi.CM2] / seconds
            out[PACE] = np.log(np.float32(seconds / detail[viterbi.PHONES]))
            out[WORD_ENDS] = np.log(np.float32(1 + detail[viterbi.WORD_ENDS]))
        out[SUPPORT] = np.log(np.float32(support[word] + 0.01))
        for fact in range(record.shape[1]):
            out[RECORD + fact] = record[word, fact]
    return values


@kernel
def _from_list(
    values: Array, lists: Lists, stability: Array, backers: Array, weights: Array, gaps: Array
) -> None:
    for u in range(len(lists.first_word) - 1):
        top, size = lists.first_hypothesis[u], lists.first_hypothesis[u + 1] - lists.first_hypothesis[u]
        first, end = lists.first_word[u], lists.first_word[u + 1]
        for word in range(first, end):
            out, term = values[word], lists.tokens[word - first + lists.first_token[top]]
            out[LETTERS] = lists.spans[term, 1] - lists.spans[term, 0]
            out[_WHOLE], out[_WHOLE + 1], out[_WHOLE + 2] = word == first, word + 1 == end, 1 / (end - first)
            out[_WHOLE + 3] = 1 / size
            if size == 1:  # a list without rivals is no proof that a word is right
                continue
            votes, backing, dispute = 0, weights[top], size
            for rank in range(size - 1, 0, -1):
                if backers[word] >> rank & 1:
                    votes, backing = votes + 1, backing + weights[top + rank]
                else:
                    dispute = rank
            out[VOTES], out[STABILITY], out[BACKING] = (
                votes / (size - 1),
                stability[term],
                _log_odds(backing, 0.01),
            )
            out[DISPUTE_RANK] = 1 / dispute
            out[DISPUTE_GAP] = np.arcsinh(np.float32(2 * gaps[top + min(dispute, size - 1)]))
            out[_WHOLE + 4], out[_WHOLE + 5] = weights[top], np.arcsinh(np.float32(2 * gaps[top + 1]))


@kernel
def _from_surroundings(values: Array, details: Array, first_word: Array) -> None:
    """At either end of the utterance, a word stands in for its missing neighbour."""
    for u in range(len(first_word) - 1):
        first, end = first_word[u], first_word[u + 1]
        for word in range(first, end):
            before = details[word - 1, viterbi.END] if word > first else details[word, viterbi.START]
            values[word, PAUSE] = np.sqrt(abs(details[word, viterbi.START] - before))
        for place, feature in enumerate(_SHARED):
            total, known = 0.0, 0
            for word in range(first, end):
                values[word, _BEFORE + place] = values[max(word - 1, first), feature]
                values[word, _AFTER + place] = values[min(word + 1, end - 1), feature]
                if np.isfinite(values[word, feature]):
                    total, known = total + values[word, feature], known + 1
            for word in range(first, end):
                values[word, _MEANS + place] = total / known if known else np.nan
