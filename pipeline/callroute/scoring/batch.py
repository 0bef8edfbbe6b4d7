"""Turns utterances into the arrays that kernels read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from callroute.language.rules import TextRules
from callroute.messages import Utterance
from callroute.scoring.kernel import Array
from callroute.scoring.lists import TokenLists, lists_of
from callroute.scoring.wording import FORMAT_1, Wording, counterparts, wordings_of
from callroute.scoring.words import viterbi


@dataclass(slots=True)
class Batch:
    """The utterances that hold any words. Hypotheses without words are left out."""

    heard: list[int]  # their positions among the utterances given
    wordings: list[Wording]
    sources: list[str | None]
    texts: list[str]  # each list as scored, a line a hypothesis
    lists: TokenLists
    scores: Array  # (hypotheses,), NaN where unknown
    blanks: Array  # (lists,): the share of each one's hypotheses that held no words
    details: Array  # (scored top words, viterbi.COLUMNS), NaN where unknown
    shown: Array  # for each heard top word in turn, the number of the first scored word that stands for it
    rules: TextRules  # those that it was read under

    def __len__(self) -> int:
        return len(self.heard)


def batch_of(utterances: Sequence[Utterance], rules: TextRules = FORMAT_1) -> Batch:
    wordings = wordings_of([utterance.nbest for utterance in utterances], rules)
    heard = [position for position, wording in enumerate(wordings) if wording.lines]
    wordings = [wordings[position] for position in heard]
    details: list[bytes] = []
    shown: list[int] = []
    for position, wording in zip(heard, wordings, strict=True):
        words, scored, first = wording.top_words, wording.lines[0].split(), len(details)
        rows = viterbi.measure(wording.hypotheses[0], words, utterances[position].frames, rules)
        # Format 1 respells word for word.
        if scored == words or not rules.spelling:
            shown += range(first, first + len(words))
        else:
            shown += [first + at for at in [0, *counterparts(words, scored)[1:]]]
            rows = rows and [rows[at] for at in counterparts(scored, words)]
        details += rows or [viterbi.NOTHING_KNOWN] * len(scored)
    texts = ["\n".join(wording.lines) for wording in wordings]
    return Batch(
        heard=heard,
        wordings=wordings,
        sources=[utterances[position].source for position in heard],
        texts=texts,
        lists=lists_of(texts),
        scores=np.array([h.score for wording in wordings for h in wording.hypotheses], np.float64),
        blanks=np.array([wording.blanks for wording in wordings], np.float64),
        details=np.frombuffer(bytearray().join(details)).reshape(-1, viterbi.COLUMNS),
        shown=np.array(shown, np.int64),
        rules=rules,
    )
