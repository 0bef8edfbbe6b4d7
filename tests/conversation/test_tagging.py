import random

import numpy as np
import pytest

from benchmarks.pretraining.turns import marked_turns
from callroute.conversation.phrasebook import speller_for
from callroute.conversation.tagging import PERSON, clauses_of, is_plain, tagger_for


def roles(text, language="en"):
    words = list(speller_for(language).phrase(text))
    [tags] = tagger_for(language).tags([words])
    return [
        (
            " ".join(clause.of(words)),
            "denial" if clause.denial > 0.5 else "request" if clause.request > 0.5 else "aside",
        )
        for clause in clauses_of(tags)
    ]


def test_clauses_and_their_roles_are_found_without_punctuation():
    assert roles("good morning i don't want a new tent i need the zip mended") == [
        ("good morning", "aside"),
        ("i do not want a new tent", "denial"),
        ("i need the zip mended", "request"),
    ]


@pytest.mark.parametrize("text", ["leave my kayak booking alone", "spare me the kayak brochure"])
def test_a_denial_needs_no_negative_word(text):
    assert {role for _, role in roles(text)} == {"denial"}


def test_a_turn_in_a_language_that_was_not_learned_is_one_request():
    [tags] = tagger_for("it").tags([["non", "voglio", "pagare"]])
    assert is_plain(tags) and len(clauses_of(tags)) == 1


def test_a_turn_gets_the_same_tags_in_any_batch():
    rng, tagger = random.Random(0), tagger_for("en")
    known = ["i", "do", "not", "want", "a", "refund", "and", "also", "zorbel", "hello"]
    turns = [rng.choices(known, k=rng.choice([1, 3, 8, 40])) for _ in range(150)]
    for turn, together in zip(turns, tagger.tags(turns), strict=True):
        assert np.array_equal(together, tagger.tags([turn])[0])


@pytest.mark.parametrize("language", ["en", "es", "fr", "de", "zh"])
def test_the_shipped_tagger_fits_the_turns_as_they_are_spelt_today(turns, language):
    own = [turn for turn in turns if turn.language == language][::5]
    tags = np.vstack(tagger_for(language).tags([turn.texts for turn in own]))
    truth = np.array([word.role for turn in own for word in turn.words])
    assert (tags[:, : PERSON + 1].argmax(axis=1) == truth).mean() > 0.9


def test_no_marked_turn_both_asks_for_a_person_and_does_not(turns):
    asking, others = set(), set()
    for turn in turns:
        (asking if any(word.role == PERSON for word in turn.words) else others).add(tuple(turn.texts))
    assert asking and asking.isdisjoint(others)


@pytest.fixture(scope="module")
def turns():
    return marked_turns()
