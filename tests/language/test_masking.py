import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callroute import Hypothesis, Router, Utterance, Word, codec
from callroute.language.masking import mask_text, mask_utterance
from callroute.language.rules import TextRules, text_rules_for
from callroute.scoring.wording import careful_wording
from tests.builders import utterance, wording_of


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("my pin is 4821", "my pin is #"),
        ("Card 4111-1111 1111 1111.", "card # # # #"),
        ("it is 4 8 2", "it is # # #"),
        ("four eight two one please", "# # # # please"),
        ("nine one there's a lorry going past four seven", "# # there's a lorry going past # #"),
        ("oh seven seven", "# # #"),
        ("double four two", "# # #"),
        ("triple nine", "# #"),
        ("forty two seventeen", "# # #"),
        ("12 34", "# #"),
        ("four um five dash six", "# um # dash #"),
        ("two hundred and five", "# # and #"),
        ("one two and three four", "# # and # #"),
        ("four hmm eight space two", "# hmm # space #"),
        ("oh oh oh oh", "# # # #"),
        ("double oh double oh", "# # # #"),
        ("it is won won zero seven", "it is # # # #"),
        ("four eight to one", "# # # #"),
        ("send 500 to mum for two days", "send # to mum for two days"),
        ("dtmf-4 dtmf-8 dtmf-2", "# # #"),
        ("ref ab123", "ref #"),
        ("رقم ١٢٣٤", "رقم #"),
    ],
)
def test_digits_are_masked_word_for_word(said, kept):
    assert mask_text(said) == kept


@pytest.mark.parametrize(
    "said",
    [
        "I sent £20",
        "twenty five pounds",
        "one or two days",
        "oh oh oh no",
        "a hundred",
        "a double charge",
        "waiting for one to arrive",
        "twenty to thirty pounds",
        "between 20 and 30",
    ],
)
def test_less_is_left_alone(said):
    assert mask_text(said) == said


def test_every_hypothesis_its_words_and_the_reference_are_masked():
    words = [Word(word, at, at + 1, confidence=0.5) for at, word in enumerate(["Pin", "four", "8-2"])]
    call = Utterance(
        "4821", [Hypothesis("Pin four 8-2", -482.0, words), Hypothesis("pin 482")], reference="pin 482"
    )
    masked = mask_utterance(call)
    assert [h.text for h in masked.nbest] == ["pin # # #", "pin #"]
    assert [(w.word, w.start) for w in masked.nbest[0].words] == [("Pin", 0), ("#", None), ("# #", None)]
    assert (masked.id, masked.nbest[0].score, masked.reference) == ("4821", -482.0, "pin #")


@pytest.mark.parametrize("context", ["my pin is 4821", "4821", 4821, {"said": "4821"}, "2-AAAA pin 4821", {}])
def test_a_context_of_the_senders_own_is_not_kept(router, context):
    call = Utterance("u", [Hypothesis("lost my card")], context=context)
    assert b"4821" not in codec.encode(mask_utterance(call))
    assert router.decide([mask_utterance(call)]) == router.decide([call])


def test_our_own_context_is_kept_whole(router):
    [asked] = router.decide([utterance("zorp blick")])
    assert asked.context
    assert mask_utterance(Utterance("u", context=asked.context)).context == asked.context


WORDS = [
    "i",
    "Lost",
    "my",
    "card,",
    "four",
    "oh",
    "double",
    "twenty",
    "five",
    "25",
    "4821",
    "and",
    "um",
    "hundred",
]
WORDS += ["£300", "[noise]", "it's", "'", "#", "to", "dtmf-4", ""]
ENGLISH = text_rules_for("en", [])
LISTS = st.lists(st.lists(st.sampled_from(WORDS), max_size=7), max_size=4)


def spoken(decodings):
    nbest = [Hypothesis(" ".join(words), -float(rank)) for rank, words in enumerate(decodings)]
    for hypothesis, words in zip(nbest, decodings, strict=True):
        hypothesis.words = [
            Word(word, at / 5, (at + 1) / 5, 3, -60.0, 0.1 * at) for at, word in enumerate(words)
        ]
    return Utterance("u", nbest)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(LISTS)
def test_a_masked_utterance_gets_the_decision_of_its_original(router, decodings):
    call = spoken(decodings)
    assert router.decide([mask_utterance(call)]) == router.decide([call])


@settings(derandomize=True, max_examples=500, deadline=None)
@given(LISTS)
def test_the_quick_reading_of_a_list_agrees_with_the_careful_one(decodings):
    nbest = spoken(decodings).nbest
    for rules in (TextRules(), ENGLISH):
        assert wording_of(nbest, rules) == careful_wording(nbest, rules)


@settings(derandomize=True, max_examples=500)
@given(st.lists(st.sampled_from(["four", "2", "oh", "double", "twenty", "hundred", "to", "and", "um", "#"])))
def test_masking_twice_changes_nothing(words):
    once = mask_text(" ".join(words))
    assert mask_text(once) == once


def test_words_are_masked_by_default_and_can_be_plain_or_left_out(router):
    call = utterance("lost my card 4821")
    masked, plain, none = (
        Router(router.model, words=words).decide([call])[0] for words in ("masked", "plain", "none")
    )
    assert router.decide([call]) == [masked]
    assert b"4821" not in codec.encode(masked)
    assert [word.word for word in plain.words] == ["lost", "my", "card", "4821"]
    assert (none.words, none.supporting, none.unknown) == ([], [], [])
    assert masked.confidence == plain.confidence == none.confidence
