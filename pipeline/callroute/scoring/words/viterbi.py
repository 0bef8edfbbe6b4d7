"""What the decoder says about each word of a hypothesis, with Cox and Rose's measures (natural logs).

A word covers frames `s = round(start / frame_shift)` to `e = round(end / frame_shift) - 1`, `n` in all:

    CM1 = acoustic - (best_path[e] - best_path[s - 1])
    CM2 = acoustic - sum(mean_active[s..e]) - n ln 0.5
"""

import math
import struct

from callroute import limits
from callroute.language.masking import ENTRY_CHARACTERS
from callroute.language.normalising import MASK
from callroute.language.rules import TextRules, heard_words
from callroute.messages import Frames, Hypothesis, Word

COLUMNS = 9
START, END, PHONES, ACOUSTIC, POSTERIOR, FRAMES, CM1, CM2, WORD_ENDS = range(COLUMNS)

_UNKNOWN = math.nan
_LONGEST_WORD = 2_000  # frames
_LAST_FRAME = float(limits.FRAMES)
_round = float.__round__  # in half the time of `round`
_TRANSITION = math.log(0.5)
_NO_FRAMES = Frames()
# Packed bytes join into an array several times faster than lists of floats do.
_pack = struct.Struct(f"{COLUMNS}d").pack
NOTHING_KNOWN = _pack(*[_UNKNOWN] * COLUMNS)


def measure(hypothesis: Hypothesis, words: list[str], frames: Frames | None, rules: TextRules) -> list[bytes]:
    """`COLUMNS` doubles for each of the hypothesis's heard `words`, NaN where unknown; or no rows at all."""
    entries = _entry_for_each_word(hypothesis, rules)
    if len(entries) != len(words):
        return []
    if MASK in words:  # a masked utterance has lost these details, and must get the same decision
        secret = {id(entry) for entry, word in zip(entries, words, strict=True) if word == MASK}
        entries = [Word(MASK) if id(entry) in secret else entry for entry in entries]
    frames = frames or _NO_FRAMES
    shift = frames.frame_shift
    best_path, mean_active, word_ends = (
        frames.best_path or (),
        frames.mean_active or (),
        frames.word_ends or (),
    )
    rows = []
    for entry in entries:
        start = _UNKNOWN if entry.start is None else entry.start
        end = _UNKNOWN if entry.end is None else entry.end
        acoustic = _UNKNOWN if entry.acoustic is None else entry.acoustic
        n = cm1 = cm2 = ends = _UNKNOWN
        if 0.0 <= start < end and end / shift <= _LAST_FRAME:
            s, after = _round(start / shift), _round(end / shift)
            if s < after <= s + _LONGEST_WORD:
                n = float(after - s)
                if after <= len(best_path):
                    cm1 = acoustic - best_path[after - 1] + (best_path[s - 1] if s else 0.0)
                if after <= len(mean_active):
                    cm2 = acoustic - sum(mean_active[s:after], 0.0) - n * _TRANSITION
                if after <= len(word_ends):
                    ends = word_ends[after - 1]
        posterior = _UNKNOWN if entry.confidence is None else entry.confidence
        rows.append(_pack(start, end, entry.phones or _UNKNOWN, acoustic, posterior, n, cm1, cm2, ends))
    return rows


def _entry_for_each_word(hypothesis: Hypothesis, rules: TextRules) -> list[Word]:
    """Drops the entries of non-speech, and repeats one that normalises to several words."""
    entries = hypothesis.words
    if not entries:
        return []
    spellings = [entry.word for entry in entries]
    letters = "".join(spellings).replace("'", "")
    if all(spellings) and letters.isascii() and letters.isalpha() and "'" not in spellings:
        return entries
    if sum(map(len, spellings)) > ENTRY_CHARACTERS:
        return []
    return [entry for entry in entries for _ in heard_words(entry.word, rules)]
