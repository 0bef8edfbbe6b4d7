import sys

import numpy as np
import pytest

from callroute import codec
from callroute.errors import CallrouteError, MissingExtra
from callroute.recognisers.live import DECODERS, open_decoder
from tests import speech

each_decoder = pytest.mark.parametrize("name", DECODERS)


@each_decoder
def test_speech_becomes_a_list_with_timed_words_and_frames(name, tmp_path):
    path = speech.call_file(tmp_path / "a.wav", "I want to close my account")
    utterance = speech.decoder(name).decode_file(path, "c1:0", "c1")

    assert (utterance.id, utterance.call_id, utterance.source) == ("c1:0", "c1", name)
    assert codec.decode_utterance(codec.encode(utterance)) == utterance
    top, frames = utterance.nbest[0], utterance.frames
    assert "close my account" in top.text
    assert 1 < len({hypothesis.text for hypothesis in utterance.nbest}) == len(utterance.nbest) <= 20
    assert [word.word for word in top.words] == top.text.split()
    times = [time for word in top.words for time in (word.start, word.end)]
    assert times == sorted(times)
    assert all(word.phones > 0 and word.acoustic <= 0 <= word.confidence <= 1 for word in top.words)
    assert len(frames.best_path) == len(frames.mean_active) == len(frames.word_ends)
    seconds = pytest.importorskip("soundfile").info(path).duration
    assert len(frames.word_ends) * frames.frame_shift == pytest.approx(seconds, abs=0.05)
    assert all(frames.word_ends[round(word.end / frames.frame_shift) - 1] > 0 for word in top.words)


@each_decoder
def test_a_turn_does_not_depend_on_the_one_before(name, tmp_path):
    decoder = speech.decoder(name)
    path = speech.call_file(tmp_path / "a.wav", "Lost card")
    first = decoder.decode_file(path, "a")
    decoder.decode_file(speech.call_file(tmp_path / "b.wav", "Hello", seed=2), "b")
    assert first.nbest
    assert decoder.decode_file(path, "a") == first


@each_decoder
@pytest.mark.parametrize("samples", [[], [0.5, -0.5] * 50, [0.0] * 16_000, [0.2] * 16_000])
def test_a_click_or_a_dead_line_is_an_empty_list(name, samples):
    utterance = speech.decoder(name).decode(np.array(samples, np.float32), "a")
    assert (utterance.nbest, utterance.frames) == ([], None)


def test_a_file_that_is_no_language_model_is_named(tmp_path):
    pytest.importorskip("pocketsphinx")
    (tmp_path / "notes.txt").write_text("lost card\n")
    for name in ("notes.txt", "missing.arpa"):
        with pytest.raises(CallrouteError, match=f"{name}: not a language model"):
            open_decoder("pocketsphinx", tmp_path / name)


def test_a_folder_that_is_no_ctc_model_is_named(tmp_path):
    speech.decoder("ctc")
    with pytest.raises(CallrouteError, match=f"{tmp_path.name}: not loaded as a CTC model"):
        open_decoder("ctc", tmp_path)


@pytest.mark.parametrize(
    ("name", "module", "library"), [("pocketsphinx", "sphinx", "pocketsphinx"), ("ctc", "ctc", "torch")]
)
def test_a_missing_library_names_the_extra(monkeypatch, name, module, library):
    monkeypatch.delitem(sys.modules, f"callroute.recognisers.live.{module}", raising=False)
    monkeypatch.setitem(sys.modules, library, None)
    with pytest.raises(MissingExtra, match=rf"\[{name}\]"):
        open_decoder(name)
