import numpy as np
import pytest

soundfile = pytest.importorskip("soundfile")

from callroute.errors import CallrouteError  # noqa: E402
from callroute.recognisers.live.audio import LONGEST_SECONDS, RATE, read_audio  # noqa: E402


def tone(rate, pitch=440):
    return 0.5 * np.sin(2 * np.pi * pitch * np.arange(rate) / rate)


def assert_is_tone(samples, pitch=440):
    assert samples.dtype == np.float32
    assert len(samples) == RATE
    assert np.abs(samples - tone(RATE, pitch))[100:-100].max() < 0.03


@pytest.mark.parametrize("rate", [8_000, 16_000, 44_100])
@pytest.mark.parametrize("encoding", ["PCM_U8", "PCM_16", "PCM_24", "FLOAT", "ULAW", "ALAW"])
def test_every_rate_and_encoding_gives_the_same_sound(tmp_path, rate, encoding):
    soundfile.write(tmp_path / "a.wav", tone(rate), rate, encoding)
    assert_is_tone(read_audio(tmp_path / "a.wav"))


@pytest.mark.parametrize(
    ("name", "encoding", "rate"),
    [
        ("a.ulaw", "ULAW", 8_000),
        ("A.UL", "ULAW", 8_000),
        ("a.alaw", "ALAW", 8_000),
        ("a.sln16", "PCM_16", 16_000),
    ],
)
def test_a_headerless_file_is_read_by_its_suffix(tmp_path, name, encoding, rate):
    soundfile.write(tmp_path / name, tone(rate), rate, encoding, "LITTLE", "RAW")
    assert_is_tone(read_audio(tmp_path / name))


@pytest.mark.parametrize("name", ["a", "a.WAV", "a.flac", "a.ulaw", "é ü.wav"])
def test_a_header_counts_for_more_than_a_name(tmp_path, name):
    soundfile.write(tmp_path / name, tone(8_000), 8_000, format="WAV")
    assert_is_tone(read_audio(tmp_path / name))


def test_channels_that_differ_are_never_guessed_at(tmp_path):
    path = tmp_path / "both.wav"
    soundfile.write(path, np.c_[tone(8_000, 440), tone(8_000, 600)], 8_000)
    assert_is_tone(read_audio(path, 0), 440)
    assert_is_tone(read_audio(path, 1), 600)
    with pytest.raises(CallrouteError, match=r"both\.wav: its 2 channels differ.*--channel 0 to 1"):
        read_audio(path)
    with pytest.raises(CallrouteError, match="no channel 2: it has 2"):
        read_audio(path, 2)


def test_one_sound_saved_as_stereo_needs_no_choice(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.c_[tone(8_000), tone(8_000)], 8_000)
    assert_is_tone(read_audio(tmp_path / "a.wav"))


def test_a_recording_of_no_length_is_no_samples(tmp_path):
    soundfile.write(tmp_path / "a.wav", np.zeros(0), 8_000)
    assert len(read_audio(tmp_path / "a.wav")) == 0


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.mkdir(), "Is a directory"),
        (lambda path: path.write_bytes(b""), "not readable as audio"),
        (lambda path: path.write_text("id,text\n" * 20), "not readable as audio"),
        (lambda path: soundfile.write(path, tone(4_000), 4_000), "4,000 Hz is not between"),
        (
            lambda path: soundfile.write(path, np.full(800, np.nan), 8_000, "FLOAT"),
            "some samples are not finite",
        ),
        (
            lambda path: soundfile.write(path, np.zeros(8_000 * LONGEST_SECONDS + 1), 8_000),
            "longer than the limit",
        ),
    ],
)
def test_a_bad_file_is_named_with_its_cause(tmp_path, make, cause):
    make(tmp_path / "bad.wav")
    with pytest.raises(CallrouteError, match=rf"bad\.wav: {cause}"):
        read_audio(tmp_path / "bad.wav")


def test_an_unfinished_recording_is_not_taken_for_silence(tmp_path):
    path = tmp_path / "a.wav"
    soundfile.write(path, np.zeros(0), 8_000, "ULAW")
    path.write_bytes(path.read_bytes() + bytes(range(256)) * 40)
    with pytest.raises(CallrouteError, match="the recorder did not finish"):
        read_audio(path)


def test_a_damaged_header_is_read_or_refused(tmp_path):
    path, rng = tmp_path / "a.wav", np.random.default_rng(0)
    soundfile.write(path, tone(8_000)[:800], 8_000, "ULAW")
    whole, refused = np.frombuffer(path.read_bytes(), np.uint8), 0
    for _ in range(100):
        damaged = whole.copy()
        damaged[rng.integers(58)] = rng.integers(256)
        path.write_bytes(damaged.tobytes())
        try:
            assert np.isfinite(read_audio(path)).all()
        except CallrouteError:
            refused += 1
    assert 0 < refused < 100
