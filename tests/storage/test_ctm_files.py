"""A CTM file is read in two ways, tidy lines by the column and the rest turn by turn. They must agree."""

import random

import pytest

from callroute import limits
from callroute.recognisers import Reader, ctm
from callroute.storage import documents, lines
from callroute.storage.inputs import FileReader

UNTIDY = [
    "",
    ";; 1 0 1 comment 0.5",
    "{name} 1 0 1 early 0.5",
    "{name} 2 99 1 agent 0.5",
    "{name} 1 99 1 unsure",
    "{name} 1 99 1 unsure NA",
    "{name} 1 99 1 score -6.5",
    "{name} 1 99 nan endless 0.5",
    "{name} 1 99 1e999 endless 0.5",
    "{name} 1 99. .5 terse 1",
    "{name}\t1  99 1 café 0.5\r",
    "{name} 1 99 1 more 0.5 lex",
    "{name} 1 99 1 a;b 0.5",
    "{name} 1 99 1 a 0.5 ; {name} 1 99 1 b 0.5",
    "{name} 1 99 1 \udcff 0.5",
    "{name} 1 99 1",
    "{name} 1 soon 1 word 0.5",
    "{name} 1 99 1 " + "a" * limits.TEXT_CHARACTERS + " 0.5",
    "n" * (limits.NAME_CHARACTERS + 1) + " 1 0 1 long 0.5",
]


def tidy(name, count):
    return [f"{name} 1 {at + 1}.25 0.1 word{at} 0.{at}" for at in range(count)]


def both_ways(path, monkeypatch):
    quickly = list(FileReader(Reader("ctm")).read(path))
    monkeypatch.setattr(ctm, "tidy_turns", lambda lines: ([], []))
    return quickly, list(FileReader(Reader("ctm")).read(path))


@pytest.mark.parametrize("seed", range(len(UNTIDY)))
def test_both_ways_agree_wherever_the_blocks_end(tmp_path, monkeypatch, seed):
    chance, written = random.Random(seed), []
    for _ in range(300):
        name = f"call{chance.randrange(9)}"
        written += tidy(name, chance.randint(1, 9))
        if chance.random() < 0.05:
            written.append(UNTIDY[seed].format(name=name))
    (tmp_path / "calls").write_bytes("\n".join(written).encode(errors="surrogateescape"))
    monkeypatch.setattr(documents, "_CTM_LINES", chance.randint(10, 60))
    monkeypatch.setattr(lines, "_BLOCK_BYTES", chance.randint(500, 5000))
    quickly, carefully = both_ways(tmp_path / "calls", monkeypatch)
    assert quickly == carefully and len(quickly) > 100


def test_a_tidy_turn_of_too_many_words_is_refused(tmp_path, monkeypatch):
    (tmp_path / "calls").write_text("\n".join(tidy("a", 2) + tidy("b", limits.WORDS + 1) + tidy("c", 2)))
    quickly, carefully = both_ways(tmp_path / "calls", monkeypatch)
    assert quickly == carefully and quickly[1].line == 3


@pytest.mark.parametrize("confidence", ["", " 0.5", " 1 lex caller\r"])
def test_tidy_lines_are_read_by_the_column(confidence):
    written = [f"{name} A {at} 0.5 word{confidence}".encode() for name in "ab" for at in range(2)]
    turns = [Reader("ctm").read(b"\n".join(written[at : at + 2]), name) for at, name in ((0, "a"), (2, "b"))]
    assert ctm.tidy_turns(written) == ([0, 2], turns)
