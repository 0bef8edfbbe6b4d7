"""Whichever recogniser's layout carries the evidence, the decision is the same."""

from itertools import islice

import pytest

import callroute
from callroute.language.normalising import normalise
from callroute.recognisers import FORMATS, Reader
from callroute.storage.inputs import FileReader
from tests import builders
from tests.recognisers.writers import WRITERS, evidence, format_of, write


@pytest.fixture(scope="module")
def banking(shared):
    """500 dev utterances with words, and a router trained on others."""
    folder = shared / "data" / "banking77"
    spoken = (
        each for each in FileReader().read(folder / "dev.jsonl.gz") if each.nbest and each.nbest[0].text
    )
    model = callroute.train(
        list(islice(FileReader().read(folder / "train.jsonl.gz"), 0, 7500, 19)), method="fast"
    )
    return list(islice(spoken, 500)), callroute.Router(model)


def through_a_file(writer, utterances, folder):
    path = folder / "turns.out"
    path.write_bytes(b"\n".join(write(writer, each) for each in utterances))
    return list(FileReader(Reader(format_of(writer))).read(path))


def held(utterance):
    def rounded(*values):
        return [None if value is None else round(value, 6) for value in values]

    return [
        (
            normalise(each.text),
            rounded(each.score),
            [(w.word, rounded(w.start, w.end, w.confidence)) for w in each.words or ()],
        )
        for each in utterance.nbest
    ]


def test_every_format_has_a_writer():
    assert set(map(format_of, WRITERS)) == set(FORMATS)


@pytest.mark.parametrize("writer", WRITERS)
def test_all_the_evidence_that_a_format_holds_is_read(writer, tmp_path):
    utterances = builders.traffic(40)
    read = through_a_file(writer, utterances, tmp_path)
    assert list(map(held, read)) == [held(evidence(writer, each)) for each in utterances]
    assert {each.source for each in read} == {format_of(writer)}


@pytest.mark.parametrize("writer", WRITERS)
def test_banking77_gets_the_same_decisions(writer, banking, tmp_path):
    utterances, router = banking
    theirs = router.decide(through_a_file(writer, utterances, tmp_path))
    ours = router.decide([evidence(writer, each) for each in utterances])
    assert len(theirs) == 500
    assert len({each.route for each in ours}) > 30
    assert [(each.route, each.action) for each in theirs] == [(each.route, each.action) for each in ours]
    assert [each.confidence for each in theirs] == pytest.approx([each.confidence for each in ours], abs=1e-3)
