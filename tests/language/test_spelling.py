import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from callroute import Hypothesis, Utterance, Word
from callroute.errors import CallrouteError
from callroute.language.numbers import all_numbers
from callroute.language.rules import TextRules, natural_text, scored_text, text_rules_for
from callroute.scoring.batch import batch_of
from callroute.scoring.words import viterbi
from tests.builders import wording_of

ENGLISH = text_rules_for("en", [])


@pytest.mark.parametrize(
    ("language", "spellings"),
    [
        (
            "en",
            ["my card doesn't work", "my card does not work", "my card doesnt work", "My card doesn’t work."],
        ),
        ("en", ["i can't can't pay", "i cannot cant pay", "i can not can not pay"]),
        ("en", ["it's been cancelled", "it has been canceled", "its been cancelled"]),
        ("en", ["my mum's e-mail", "my moms email", "my, um, mom's e mail"]),
        ("en", ["unrecognised colour", "unrecognized color"]),
        ("en", ["top-up £25", "topup twenty-five pounds", "top up 25 GBP", "top up £25.00"]),
        ("en", ["£250", "250 pounds", "two hundred and fifty pounds", "two fifty quid"]),
        ("en", ["$100", "a hundred dollars", "one hundred dollars", "$1,000", "a thousand dollars"]),
        ("en", ["£2.50", "two pounds fifty", "2 pounds and 50 pence"]),
        ("en", ["a £1 fee of 5%", "a one pound fee of five per cent"]),
        ("en", ["6am on the 21st", "six a.m. on the twenty first"]),
        ("en-GB", ["café & bar", "cafe and bar"]),
        ("de", ["Wecker für 21 Uhr", "wecker fur einundzwanzig uhr"]),
        ("de", ["wie geht's mit 1 €", "wie geht es mit einem Euro"]),
        ("de", ["200 €", "zweihundert Euro", "zweihundertzehn euro"]),
        ("fr", ["j'ai payé 99 €", "j’ ai paye quatre-vingt-dix-neuf euros"]),
        ("es", ["pagué $31", "pague treinta y un dólares"]),
        ("zh", ["明天6点叫我", "明天 六点 叫 我", "明天６点，叫我。"]),
        ("zh", ["¥20", "二十元", "20块钱"]),
        ("ru", ["ещё 2 карты", "еще две карты"]),
        ("ar", ["فَقَدْتُ ٣", "فقدت ثلاثة"]),
    ],
)
def test_the_same_words_are_scored_alike_however_they_are_written(language, spellings):
    rules = text_rules_for(language, spellings[:1])
    assert len({scored_text(text, rules) for text in spellings}) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [("we're", "were"), ("i'll", "ill"), ("21 days", "22 days"), ("£20", "$20"), ("four", "for"), ("um", "")],
)
def test_different_words_stay_different(one, other):
    assert scored_text(one, ENGLISH) != scored_text(other, ENGLISH)


def test_an_accent_that_tells_two_known_words_apart_is_kept():
    rules = text_rules_for("de", ["ist es schon schön", "für morgen"])
    assert scored_text("schon schön für", rules) == "schon schön fur"


def test_an_encoder_reads_known_words_with_their_accents_and_chinese_without_spaces():
    rules = text_rules_for("de", ["Wecker für früh"])
    assert natural_text(scored_text("fur fruh", rules), rules) == "für früh"
    assert natural_text(scored_text("请 告诉我 NBA 比分", rules), rules) == "请告诉我 nba 比分"


def test_the_rules_survive_storage_and_hold_no_word_of_the_examples():
    rules = text_rules_for("de", ["Frau Brückner ist schon schön"])
    stored = msgspec.json.encode(rules)
    assert msgspec.json.decode(stored, type=TextRules) == rules
    assert b"ckner" not in stored


def test_format_1_reads_words_as_it_always_did():
    assert scored_text("Café doesn't take 25% 我的卡", TextRules()) == "café doesn't take twenty 我的卡"
    assert scored_text("twenty five days", TextRules()) == "twenty twenty days"


@pytest.mark.parametrize(
    ("code", "standard"), [("EN_gb", "en-GB"), ("deu", "de"), ("ur", "ur"), ("cmn", "zh")]
)
def test_any_language_code_is_taken(code, standard):
    assert text_rules_for(code, []).language == standard


@pytest.mark.parametrize("code", ["german", "xx", "", "und", "x-mine", "de DE"])
def test_a_code_that_is_no_language_is_refused(code):
    with pytest.raises(CallrouteError, match="not a language code"):
        text_rules_for(code, [])


def test_a_number_reads_alike_in_digits_and_words_in_every_language():
    for language, numbers in all_numbers().items():
        rules = text_rules_for(language, [])
        for number in (2, 17, 40):
            assert scored_text(str(number), rules) == scored_text(numbers.forms(number)[0], rules), language


def test_hypotheses_that_read_alike_count_once():
    once = [Hypothesis("it doesn't work", -1.0), Hypothesis(""), Hypothesis("it does work", -3.0)]
    repeated = [once[0], Hypothesis("It does not work.", -1.5), *once * 20]
    assert wording_of(repeated, ENGLISH) == wording_of(once, ENGLISH)
    assert len(wording_of(repeated, TextRules()).hypotheses) > 2


def test_heard_words_are_shown_and_lend_their_details_to_the_scored_ones():
    heard = ["um", "it", "doesn't", "take", "e", "mail"]
    call = Utterance(
        "u", [Hypothesis(" ".join(heard), 0.0, [Word(w, at, at + 1) for at, w in enumerate(heard)])]
    )
    batch = batch_of([call, call], ENGLISH)
    assert (batch.wordings[0].top_words, batch.texts[0]) == (heard, "it does not take email")
    assert batch.shown.tolist() == [0, 0, 1, 3, 4, 4, 5, 5, 6, 8, 9, 9]
    assert batch.details[:5, viterbi.START].tolist() == [1, 2, 2, 3, 4]


def test_a_contraction_is_only_as_sure_as_its_least_sure_part(router):
    lists = [["i've lost my card", "i lost my card"], ["i have lost my card", "i lost my card"]]
    joined, apart = router.score([Utterance("u", list(map(Hypothesis, texts))) for texts in lists])
    assert joined.word_confidences[0] == apart.word_confidences[1] < apart.word_confidences[0]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["um", "it's", "been", "a", "m", "25", "£3.10", "#", "é", "卡", "%", "x'y"])))
def test_each_heard_word_has_a_scored_word_and_each_scored_word_a_row(words):
    batch = batch_of([Utterance("u", [Hypothesis(" ".join(words))])], ENGLISH)
    assert len(batch.details) == len("".join(batch.texts).split())
    assert len(batch.shown) == sum(len(wording.top_words) for wording in batch.wordings)
    assert all(0 <= place < len(batch.details) for place in batch.shown)
