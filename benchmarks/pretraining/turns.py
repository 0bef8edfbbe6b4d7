"""Reads the marked turns in `texts/`."""

import math
import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from callroute.conversation.phrasebook import phrasebook_for, speller_for
from callroute.conversation.tagging import ASIDE, DENIAL, PERSON, REQUEST

FOLDER, HELD_OUT = Path(__file__).with_name("texts"), Path(__file__).with_name("held_out")
_PIECES = re.compile(r"(\{\+?!?|[}\[\]<>]|[,.?!;](?!\d)|[，。？！；、])")
_ROLES = {"{": REQUEST, "[": DENIAL, "<": PERSON, "}": ASIDE, "]": ASIDE, ">": ASIDE}


class Word(NamedTuple):
    text: str
    role: int
    opens_clause: bool
    opens_further_request: bool = False
    alarms: float = 0  # NaN where it is not known


class Marked(NamedTuple):
    language: str
    words: list[Word]
    labels: tuple[str, ...] = ()

    @property
    def texts(self):
        return [word.text for word in self.words]

    @property
    def spans(self):
        """Runs of words with one role and of one request."""
        spans = []
        for word in self.words:
            if not spans or word.role != spans[-1][-1].role or word.opens_further_request:
                spans.append([])
            spans[-1].append(word)
        return spans


class Business(NamedTuple):
    name: str
    examples: dict[str, list[Marked]]  # by route, with its name first; none in a file of assorted turns
    turns: list[Marked]


def businesses(folder=FOLDER):
    return [_business(path) for path in sorted(folder.glob("*/*.txt"))]


def marked_turns(folder=FOLDER):
    return [turn for each in businesses(folder) for turn in chain(each.turns, *each.examples.values())]


def answers(language):
    """The phrasebook's answers to a question, which deny no route and ask for no person."""
    replies, phrase = phrasebook_for(language).replies, speller_for(language).phrase
    texts = chain(replies.yes, replies.no, replies.both, replies.last, *replies.ordinals, *replies.numbers)
    return [_parsed(language, text, 0) for text in texts if phrase(text)]


def _business(path):
    language, examples, turns = path.parent.name, {}, []
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("@"):
            route, _, typed = line.lstrip("@! ").partition(":")
            texts = [route.replace("_", " "), *filter(str.strip, typed.split(";"))]
            mark = "{!" if line.startswith("@!") else "{"
            examples[route] = [_parsed(language, mark + text, 0) for text in texts]
        elif (turn := _parsed(language, line, math.nan if path.stem == "assorted" else 0)).words:
            turns.append(turn)
    return Business(path.stem, examples, turns)


def _parsed(language, line, unmarked_alarm):
    labels, _, marked = line.rpartition("|")
    words, role, opens, further, alarms = [], ASIDE, True, False, 0
    for at, piece in enumerate(_PIECES.split(marked)):
        if not at % 2:
            for text in speller_for(language).phrase(piece):
                words.append(Word(text, role, opens or role != words[-1].role, further, alarms))
                opens = further = False
        elif piece[0] in _ROLES:
            role, further = _ROLES[piece[0]], "+" in piece
            alarms = 1 if "!" in piece else unmarked_alarm if role == REQUEST else 0
        else:
            opens = True
    return Marked(language, words, tuple(labels.split()))
