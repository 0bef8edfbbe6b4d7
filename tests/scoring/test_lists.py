import random
from itertools import pairwise

from callroute.scoring.keys import Index
from callroute.scoring.lists import lists_of, owners, top_tokens
from tests.scoring import oracles

NBESTS = [oracles.nbest(random.Random(seed)) for seed in range(200)]


def unflattened(lists):
    words = oracles.spellings(lists)
    hypotheses = [[words[term] for term in lists.tokens[a:b]] for a, b in pairwise(lists.first_token)]
    return [hypotheses[a:b] for a, b in pairwise(lists.first_hypothesis)]


def test_the_arrays_hold_every_word_in_order():
    assert unflattened(oracles.flat(NBESTS)) == NBESTS


def test_terms_are_a_lists_distinct_words_as_they_first_come():
    lists = oracles.flat(NBESTS)
    words = oracles.spellings(lists)
    for decodings, (first, end) in zip(NBESTS, pairwise(lists.first_term), strict=True):
        assert words[first:end] == list(dict.fromkeys(word for decoding in decodings for word in decoding))


def test_top_tokens_are_the_first_hypotheses_words():
    lists = oracles.flat(NBESTS)
    words = oracles.spellings(lists)
    found = zip(owners(lists.first_word), lists.tokens[top_tokens(lists)], strict=True)
    assert [(u, words[term]) for u, term in found] == [
        (u, word) for u, decodings in enumerate(NBESTS) for word in decodings[0]
    ]


def test_empty_hypotheses_and_spare_spaces_add_no_word():
    assert unflattened(lists_of(["", " a  b \n\nb", "\n"])) == [[[]], [["a", "b"], [], ["b"]], [[], []]]
    assert unflattened(lists_of([])) == []


def test_keys_are_fnv_1a_for_model_files_hold_them():
    assert lists_of(["a foobar"]).keys.view("u8").tolist() == [0xAF63DC4C8601EC8C, 0x85944171F73967E8]


def test_an_index_finds_each_of_its_keys_and_no_other():
    keys = lists_of([" ".join(f"w{number}" for number in range(3000))]).keys
    assert Index(keys[:2048]).rows(keys).tolist() == [*range(2048), *[-1] * 952]
    assert Index(keys[:0]).rows(keys[:2]).tolist() == [-1, -1]
