import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.masking import written
from callroute import Hypothesis, Utterance, Word
from callroute.errors import CallrouteError
from callroute.language.lexicon import lexicons
from callroute.language.masking import mask_text, mask_utterance, mask_words, own_patterns
from callroute.language.normalising import MASK, keys_of
from callroute.language.numbers import all_numbers
from callroute.language.rules import TextRules, natural_text, text_rules_for
from callroute.scoring.batch import batch_of
from callroute.scoring.wording import careful_wording
from tests.builders import wording_of

ENGLISH = text_rules_for("en", [])


def masked_list(*texts, patterns=()):
    masked = mask_utterance(Utterance("u", list(map(Hypothesis, texts))), patterns)
    return [hypothesis.text for hypothesis in masked.nbest]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("my pin is five one sorry six three", "my pin is # # sorry # #"),
        ("my pin is five one mm six three", "my pin is # # mm # #"),
        ("my pin is fifty one and sixty three", "my pin is # # and # #"),
        ("pin 5 then 1 then 6 then 3", "pin # then # then # then #"),
        ("five one where was i six three", "# # where was i # #"),
        ("three was it the one nine", "# was it the # #"),
        ("my pin is free hero ate euro", "my pin is # # # #"),
        ("expiry is oh four slash twenty eight", "expiry is # # slash # #"),
        ("send it to zqx dot wvb at example dot com", "send it to # # # # # # #"),
        ("Write to Jo.Ash@example.com today", "write to # today"),
        ("born on the third of March 1984", "born on the # # # #"),
        ("deliver to M4 7HD please", "deliver to # # please"),
        ("that's k o v a r", "that's # # # # #"),
        ("m as in mike z as in zebra", "# # # # # # # #"),
        ("my password's tiger lily and it fails", "my password's # # and it fails"),
        ("I changed my password to otter but it fails", "i changed my password to # but it fails"),
        ("the name on the card is Bill van Dorn", "the name on the card is # # #"),
        ("hi this is Susan Okoro I lost my card", "hi this is # # i lost my card"),
        ("I live at Mill Lane and I smell gas", "i live at # # and i smell gas"),
        ("I live at 4 Water Lane gas is leaking", "i live at # # # gas is leaking"),
        ("flat 4 8 2 fire, I need to talk to you to say", "flat # # # fire i need to talk to you to say"),
        ("come to eighteen wharf road", "come to # # #"),
        ("it starts three eight and it ends in six two", "it starts # # and it ends in # #"),
        ("the twelfth of the eighth ninety five", "the # of the # # #"),
        ("my old password was otter and the new one is badger", "my old password was # and the new one is #"),
        ("my password is purple and orange", "my password is # and #"),
        ("I'm staying at the Old Forge", "i'm staying at # # #"),
        ("born in May two thousand and one", "born in # # # # #"),
        ("my passphrase is snow on red hills", "my passphrase is # # # #"),
        ("my password, well, artichoke", "my password well #"),
        ("I typed gooseberry four two and it failed", "i typed # # # and it failed"),
        ("it's Ondrej Vlasak and I lost my card", "it's # # and i lost my card"),
        ("my password is feed the black cat", "my password is # # # #"),
        ("I keyed in Gooseberry7 twice", "i keyed in # twice"),
        ("Church Road number two, there's a fire", "# # # # there's a fire"),
        ("Susan Okoro, 3 March 1984", "# # # # #"),
        ("my password used to be marigold", "my password used to be #"),
        ("my password is not marigold it's juniper", "my password is not # it's #"),
        ("my password is otter with a nine at the end", "my password is # with a # at the end"),
        ("yes Susan Okoro", "yes # #"),
        ("my name is An Nguyen", "my name is # #"),
        ("my name is Anne Boyle upgrade my plan", "my name is # # upgrade my plan"),
        ("I live at 12 Mill Lane husband choking", "i live at # # # husband choking"),
        ("I live at 3 Old Water Mill Road", "i live at # # # # #"),
        ("deliver it to 5 Elm Walk Bristol", "deliver it to # # # #"),
        ("my birthday's July 4th", "my birthday's # #"),
        ("the password you sent me was tiger", "the password you sent me was #"),
        ("my password doesn't work it's tiger", "my password doesn't work it's #"),
        ("Okoro is my last name", "# is my last name"),
        ("I'm on Mill Lane and I smell gas", "i'm on # # and i smell gas"),
        ("my address has changed to 6 Long Meadow", "my address has changed to # # #"),
        ("it's office at millbrook dot school", "it's # # # # #"),
        ("reach me at tom underscore w at protonmail", "reach me at # # # # #"),
        ("s like sugar o like orange", "# # # # # #"),
        ("the appointment is for Tariq Hussain", "the appointment is for # #"),
        ("the password, where did I put that note, daffodil", "the password where did i put that note #"),
        ("I live at 9 Elm Road kitchen's on fire", "i live at # # # kitchen's on fire"),
        ("ich bin in der Berliner Straße acht", "ich bin in der # # #"),
        ("it expires in May twenty nine so why is it refused", "it expires in # # # so why is it refused"),
        ("it's booked for Friday under Takahashi", "it's booked for friday under #"),
        ("hello it's Bronwen about the boiler", "hello it's # about the boiler"),
        ("it's L-E-A-H", "it's # # # #"),
        ("r o y a l e", "# # # # # #"),
        ("I keyed in Sunshine7 twice", "i keyed in # twice"),
        ("I live in Reading", "i live in #"),
        ("my name is Bill", "my name is #"),
        ("my name is Ben Okoro", "my name is # #"),
        ("come to flat 2 Tolpuddle Road in Wexcombe please", "come to # # # # # # please"),
        ("we're on Tolpuddle Road and I smell gas", "we're on # # and i smell gas"),
        ("I live at Mill Lane the roof has fallen in", "i live at # # the roof has fallen in"),
        ("my name is Jo and sewage is coming in", "my name is # and sewage is coming in"),
        ("send the receipt to jo at example dot com", "send the receipt to # # # # #"),
        ("a bill for six hundred pounds", "a bill for # # pounds"),
        ("estoy en calle Olmo siete y huele a gas", "estoy en # # # y huele a gas"),
        ("Susan Okoro here, I lost my card", "# # here i lost my card"),
        ("send it to jo ash up example dot com", "send it to # # up # dot com"),
        ("me llamo Inés Solana y huele a gas", "me llamo # # y huele a gas"),
        ("mon mot de passe est tournesol", "mon mot de passe est #"),
        ("die Nummer ist fünftausendeinhundertdrei", "die nummer ist #"),
        ("I keep putting in marmalade and it fails", "i keep putting in # and it fails"),
        ("I signed in with rosebud yesterday", "i signed in with # yesterday"),
        ("it refuses Sterling7 every time", "it refuses # every time"),
        ("hello I'm O'Driscoll", "hello i'm #"),
        ("it's for my grandson Gareth", "it's for my grandson #"),
        ("my name is Anna Golding", "my name is # #"),
        ("I live at 3 Old Rolling Road", "i live at # # # #"),
        ("mein Kundenkennwort ist Sonnenblume", "mein kundenkennwort ist #"),
        ("我的密码是5163请帮我改一下", "我的密码是 # 请帮我改一下"),
        ("我叫温朵兰我的卡丢了", "我叫 # # # 我的卡丢了"),
    ],
)
def test_the_value_alone_is_masked(said, kept):
    assert mask_text(said) == kept


@pytest.mark.parametrize(
    "said",
    [
        "my password is not working",
        "my password is correct but I can't log in",
        "my name is spelt wrong on the card",
        "my address is out of date",
        "I need a password reset",
        "I entered my PIN three times",
        "use my pin to withdraw cash",
        "my card expires next month",
        "book me in for the third of March",
        "I bought it at amazon dot com",
        "the a t m kept my card at 6 p m",
        "this is ridiculous",
        "1#",
        "my son drank bleach",
        "I typed the wrong amount",
        "I can't log in with my phone",
        "my neighbour fainted",
        "your letters are late",
        "I chose option3",
        "my PIN's not working",
        "my code is late",
        "the patient is unresponsive",
        "who do I ask to fix street lights",
        "send me a password reminder",
        "the code is taking ages to arrive",
        "he has difficulty speaking",
        "I'd like a Spanish speaking agent",
        "is there one quick way to pay",
        "it's anaphylactic shock",
        "my password expires soon",
        "I live in a bungalow",
        "the account holder is deceased",
        "mein Mann röchelt bewusstlos",
        "what's the quickest way to pay",
        "put me through to John Smith",
        "Passwort zurücksetzen",
        "la password scaduta",
        "I am having trouble",
        "I want to report a fire to you",
        "mi contraseña es incorrecta",
        "il y a un problème avec mon adresse",
        "mein Passwort ist abgelaufen",
        "万一我的密码是错的",
        "帮我叫救护车",
    ],
)
def test_a_request_without_a_secret_is_left_alone(said):
    assert mask_text(said) == said


WHAT_FOLLOWS = {
    "en": ["and I want to pay my bill", "I smell gas", "there's a fire", "help my son has collapsed"],
    "es": ["y quiero pagar un recibo", "huele a gas"],
    "fr": ["et je veux payer ma facture", "ça sent le gaz"],
    "de": ["und ich möchte bezahlen", "es riecht nach Gas"],
    "zh": ["我想查余额", "着火了"],
}


@pytest.mark.parametrize("language", lexicons())
def test_a_request_and_an_urgent_turn_stay_after_every_cue(language):
    lexicon = lexicons()[language]
    for kind in lexicon.cues.values():
        value = "zorbel" if kind.longest else "4 7"
        openings = [f"{noun} {lexicon.links[0]} {value}" for noun in kind.nouns]
        openings += [f"{cue} {value}" for cue in kind.before + kind.hints + kind.openings]
        openings += [f"{value} {cue}" for cue in kind.after]
        for opening in openings:
            for request in WHAT_FOLLOWS[language]:
                kept = keys_of(mask_text(f"{opening} {request}"))
                assert not set(value.split()) & set(kept), opening
                assert kept[-len(keys_of(request)) :] == keys_of(request), opening


@pytest.mark.parametrize("who", ["my son Tom", "my wife Susan Okoro", "Mrs Jones", "I live at Kingsway"])
def test_what_happened_stays_after_a_name(who):
    for event in (
        "fainted",
        "choking",
        "died",
        "fell over",
        "drank bleach",
        "overdosed",
        "stopped breathing",
    ):
        assert mask_text(f"{who} {event}") == f"{mask_text(who)} {event}"
        assert mask_text(who).endswith(MASK)


@pytest.mark.parametrize("said", ["mi hijo Pablo sangra", "mon fils Paul saigne", "mein Sohn Jonas blutet"])
def test_what_happened_stays_in_other_languages_too(said):
    assert mask_text(said).split()[-2:] == [MASK, said.split()[-1]]


def test_spoken_digits_are_masked_in_every_language():
    for language, numbers in all_numbers().items():
        for pin in ([5, 1, 6, 3], [9, 0, 2, 8], [51, 63], [7, 7, 7, 7]):
            said = " ".join(numbers.forms(number)[0] for number in pin)
            assert set(mask_text(said).split()) == {MASK}, (language, said)


def test_a_secret_is_masked_at_the_same_place_in_every_hypothesis():
    assert masked_list("it's tea hero hate you row thanks", "it's three zero eight zero thanks", "") == [
        "it's # # # # # thanks",
        "it's # # # # thanks",
        "",
    ]


def test_digits_that_only_the_whole_list_gives_away_are_masked():
    assert (
        masked_list("use five bun stick tea", "use hive one stick tea", "use hive bun six three")
        == ["use # # # #"] * 3
    )


def test_among_rivals_two_digits_are_a_secret_and_so_are_strays_near_one():
    assert (
        masked_list("in nine one thing let me sea", "in mine one thing let me six")
        == ["in # # thing let me #"] * 2
    )
    assert masked_list("it is 4821 i smell gas", "it is 4821 i smell g")[0] == "it is # i smell gas"


def test_what_rivals_dispute_beside_a_secret_is_masked_up_to_the_request():
    assert masked_list("it's 4821 sticky bun and my card broke", "it's 4821 sixty gun and my card woke") == [
        "it's # # # and my card broke",
        "it's # # # and my card woke",
    ]


def test_among_rivals_a_few_letters_are_a_secret_but_not_an_acronym_or_a_sum():
    assert masked_list("use z q please", "use the cube please") == ["use # # please"] * 2
    for heard in (
        ["a t v at 6 p m", "the t v at 6 p m"],
        ["pay twenty five pounds", "say twenty five pounds"],
    ):
        assert masked_list(*heard) == heard


def test_two_stray_symbols_are_a_secret_in_a_garbled_list_but_not_beside_a_request():
    garbled = ["it hive done stick tea", "at five bun thick sea", "if dive gun six key"]
    assert not {"five", "hive", "six", "stick"} & set(" ".join(masked_list(*garbled)).split())
    with_a_request = [f"fire {text}" for text in garbled]
    assert masked_list(*with_a_request) == with_a_request


def test_among_rivals_a_word_that_sounds_like_a_digit_is_masked_near_a_secret():
    assert masked_list("it's fine for the rest 4821", "it's fine for a rest 4821")[0] == "it's # # the rest #"


@pytest.mark.parametrize("number", ["25", "twenty five", "fünfundzwanzig"])
def test_among_rivals_two_figures_are_masked_however_they_are_written(number):
    assert masked_list(f"it was {number}", f"it has {number}")[0].startswith("it was #")


def test_an_encoder_does_not_read_masked_words():
    assert natural_text("# pounds\nit is # now\npin #\n#", ENGLISH) == "pounds\nit is now\npin\n#"


def test_a_masked_word_keeps_no_detail():
    words = [Word(word, at, at + 1, 5, -60.0, 0.9) for at, word in enumerate(["pin", "is", "heaven", "4"])]
    [masked] = mask_utterance(Utterance("u", [Hypothesis("pin is heaven 4", -9.0, words)])).nbest
    assert masked.words == [*words[:2], Word(MASK), Word(MASK)]


def test_word_entries_that_do_not_match_a_masked_text_are_dropped():
    words = [Word("tree"), Word("hero")]
    assert mask_utterance(Utterance("u", [Hypothesis("3080", None, words)])).nbest[0].words is None


@pytest.mark.parametrize("pattern", [r"AC-\d[A-Z]+", r"ac \d[a-z]", r"(?<=account )\w+ \w+"])
def test_a_policys_pattern_is_masked_in_the_whole_list(pattern):
    heard = ["account AC-7QX is shut", "account easy 7qx is shut"]
    assert masked_list(*heard) == heard
    assert masked_list(*heard, patterns=own_patterns([pattern])) == ["account # # is shut"] * 2


def test_a_policys_pattern_masks_a_decisions_words():
    assert mask_words(["ref", "zq7"], own_patterns([r"zq\d"])) == ["ref", MASK]


@pytest.mark.parametrize(("pattern", "cause"), [("(ac", "not a regular expression"), (r"\d*", "empty text")])
def test_a_bad_pattern_is_refused(pattern, cause):
    with pytest.raises(CallrouteError, match=cause):
        own_patterns([pattern])


PIECES = [
    *("my pin is", "my name is", "i live at", "this is", "password", "born", "Susan", "mill", "lane", "gas"),
    *("four", "oh", "25", "to", "and", "um", "k", "q", "june", "third", "at", "dot com", "a@b.c", "#", "5%"),
    *("it's", "the", "密码是", "五一六", "卡", "cinco", "für", "[noise]"),
    *("six", "mine", "let me see", "rhubarb", "road", "flat", "pounds", "calle", "here", "hash"),
]


@settings(derandomize=True, max_examples=250, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7).map(" ".join), max_size=4))
def test_a_masked_list_is_scored_as_its_original_and_needs_no_more_masking(texts):
    nbest = [
        Hypothesis(text, None, [Word(word, at, at + 1, 3) for at, word in enumerate(text.split())])
        for text in texts
    ]
    call = Utterance("u", nbest)
    masked = mask_utterance(call)
    assert mask_utterance(masked) == masked
    before, after = batch_of([call], ENGLISH), batch_of([masked], ENGLISH)
    assert [(w.lines, w.top_words) for w in before.wordings] == [
        (w.lines, w.top_words) for w in after.wordings
    ]
    assert before.details.tobytes() == after.details.tobytes()
    assert wording_of(nbest, ENGLISH) == careful_wording(nbest, ENGLISH)
    assert wording_of(nbest, TextRules()).lines == wording_of(masked.nbest, TextRules()).lines


@pytest.mark.parametrize("name", ["turns", "harder_turns"])
def test_no_written_turn_shows_a_word_of_its_secret(name):
    assert [turn.marked for turn in written.turns(name) if turn.shown()] == []


def test_a_text_that_is_all_cues_or_digits_is_masked_whole():
    for said in ("number 1 ", "五一", "born june 3 "):
        assert not set(mask_text(said * 1_500)) & set("13五")
