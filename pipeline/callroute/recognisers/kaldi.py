"""Kaldi's N-best text: lines of `utterance-rank words`, as `nbest-to-linear` and `int2sym.pl` write them."""

import msgspec

from callroute import codec
from callroute.errors import InvalidMessage
from callroute.messages import Hypothesis
from callroute.recognisers.segments import Kind, Segment

ACOUSTIC_SCALE = 0.1


class Tables(msgspec.Struct):
    """The text with its two tables of costs, which Kaldi writes unscaled."""

    text: str
    lm_cost: str = ""
    ac_cost: str = ""
    acoustic_scale: float = ACOUSTIC_SCALE


_tables = msgspec.json.Decoder(Tables)


def utterance_of(line: bytes) -> bytes:
    """The name of the utterance that a line, which is not blank, belongs to."""
    key = line.split(None, 1)[0]
    return key.rpartition(b"-")[0] or key


def segments(data: bytes) -> list[Segment]:
    tables = codec.decode_leniently(data, _tables) if data.startswith(b"{") else Tables(codec.as_text(data))
    texts = _table(tables.text)
    if not texts:
        return []
    name = next(iter(texts)).rpartition("-")[0]
    keys = [f"{name}-{rank}" for rank in range(1, len(texts) + 1)]
    if not all(map(texts.__contains__, keys)):
        raise InvalidMessage(
            "a turn's keys must be one utterance's, together, and ranked NAME-1, NAME-2 and on"
        )
    if "".join(texts.values()).replace(" ", "").isdecimal():
        raise InvalidMessage("the words are integer ids: map them with int2sym.pl first")
    hypotheses = [Hypothesis(texts[key]) for key in keys]
    if tables.lm_cost or tables.ac_cost:
        language, acoustic = _table(tables.lm_cost), _table(tables.ac_cost)
        try:
            for key, each in zip(keys, hypotheses, strict=True):
                each.score = -(float(language[key]) + tables.acoustic_scale * float(acoustic[key]))
        except (KeyError, ValueError):
            raise InvalidMessage("each hypothesis needs a number in both tables of costs") from None
    return [Segment(Kind.FINAL, hypotheses)]


def _table(text: str) -> dict[str, str]:
    rows = [row for line in text.splitlines() if (row := line.split(None, 1))]
    table = {row[0]: row[1].rstrip() if len(row) > 1 else "" for row in rows}
    if len(table) < len(rows):
        raise InvalidMessage("a key is repeated")
    return table
