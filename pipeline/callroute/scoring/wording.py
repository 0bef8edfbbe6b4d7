"""A list's words as scoring reads them: normalised, masked, and in one spelling.

Words are *heard* as the recogniser wrote them, and *scored* in the spelling of the model's text rules.
"""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, compress

from msgspec import Struct
from rapidfuzz.distance import Indel

from callroute import limits
from callroute.language.masking import READ_CHARACTERS, affordable, mask_lines
from callroute.language.normalising import plain_text, written_words
from callroute.language.rules import TextRules, as_heard, heard_words, scored_words
from callroute.messages import Hypothesis
from callroute.scoring.skimming import skim

# Aligning all pairs costs the square of a list's words, so a huge list is cut to its best hypotheses.
SCORED_HYPOTHESES = 32
SCORED_WORDS = 3_000

FORMAT_1 = TextRules()


class Wording(Struct, frozen=True, gc=False):
    hypotheses: list[Hypothesis]  # those that are scored, which all hold words
    lines: list[str]  # the scored words of each
    top_words: list[str]  # the first one's heard words
    blanks: float  # the share of the list that held no words


def wordings_of(lists: Sequence[list[Hypothesis]], rules: TextRules = FORMAT_1) -> list[Wording]:
    """The same as `careful_wording` gives, but most lists need only be skimmed, which is far quicker."""
    texts, wordings = [_heard_text(hypotheses, rules) for hypotheses in lists], []
    for hypotheses, heard, (scored, secret, phrase) in zip(lists, texts, skim(texts, rules), strict=True):
        if not heard:
            wordings.append(careful_wording(hypotheses, rules))
            continue
        masked = _masked_text(hypotheses, rules) if secret else heard
        lines = _respelt(masked, rules) if phrase or masked != heard else scored.split("\n")
        wordings.append(_wording(hypotheses, masked, lines, rules))
    return wordings


def careful_wording(hypotheses: list[Hypothesis], rules: TextRules = FORMAT_1) -> Wording:
    if not hypotheses:
        return Wording([], [], [], 1.0)
    heard = _masked_text(hypotheses, rules)
    return _wording(hypotheses, heard, _respelt(heard, rules), rules)


def counterparts(words: list[str], others: list[str]) -> list[int]:
    """For each word of one spelling of a hypothesis, the place of the word that stands for it in another."""
    places: list[int] = []
    done = 0
    for match in Indel.opcodes(words, others).as_matching_blocks():
        # What lies between two matches is shared out evenly. A word that was dropped goes with the next.
        count, width = match.a - len(places), match.b - done
        places += [min(done + at * width // count, len(others) - 1) for at in range(count)]
        done = match.b + match.size
        places += range(match.b, done)
    return places


def _heard_text(hypotheses: list[Hypothesis], rules: TextRules) -> str:
    """The heard words, unmasked, a line a hypothesis; or nothing for a list that may be past a limit."""
    texts = [hypothesis.text for hypothesis in hypotheses]
    text = "\n".join(texts)
    if len(text) > READ_CHARACTERS:
        return ""
    if (heard := plain_text(text)) is None or text.count("\n") >= len(texts):
        heard = "\n".join([" ".join(heard_words(text, rules)) for text in texts])
    longest = max(map(len, heard.split("\n"))) if len(heard) > 2 * limits.WORDS else 0
    return heard if longest <= 2 * limits.WORDS else ""


def _masked_text(hypotheses: list[Hypothesis], rules: TextRules) -> str:
    lines = mask_lines([written_words(hypothesis.text) for hypothesis in affordable(hypotheses)])
    return "\n".join([" ".join(as_heard(words, rules)[: limits.WORDS]) for words in lines])


def _respelt(heard: str, rules: TextRules) -> list[str]:
    """All lines at once, with each line's end as a word."""
    words = list(filter(None, heard.replace("\n", " \n ").split(" ")))
    return [line.strip() for line in " ".join(scored_words(words, rules)).split("\n")]


def _wording(hypotheses: list[Hypothesis], heard: str, lines: list[str], rules: TextRules) -> Wording:
    """`heard` and `lines` have the words of the hypotheses, or of the affordable ones."""
    if not all(lines):  # a hypothesis that is only a hesitation keeps it
        lines = [
            line or " ".join(words.split()) for line, words in zip(lines, heard.split("\n"), strict=True)
        ]
    if rules.merge_repeats and len(hypotheses) > len(set(lines)):
        firsts = dict(zip(lines[::-1], hypotheses[len(lines) - 1 :: -1], strict=True))
        lines = list(dict.fromkeys(lines))
        hypotheses = [firsts[line] for line in lines]
    hypotheses, lines = hypotheses[:SCORED_HYPOTHESES], lines[:SCORED_HYPOTHESES]
    listed = len(hypotheses)
    if not all(lines):
        hypotheses, lines = list(compress(hypotheses, lines)), list(filter(None, lines))
    if len(heard) > SCORED_WORDS:
        totals = list(accumulate(line.count(" ") + 1 for line in lines))
        del lines[max(bisect_right(totals, SCORED_WORDS), 1) :]
    top_words = heard.lstrip().partition("\n")[0].split()
    return Wording(hypotheses[: len(lines)], lines, top_words, 1 - len(lines) / listed)
