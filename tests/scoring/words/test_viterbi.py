import math
import random

import numpy as np
import pytest

from callroute.messages import Frames, Hypothesis, Utterance, Word
from callroute.scoring.batch import batch_of
from callroute.scoring.words import viterbi

NAN = math.nan
MEASURES = [viterbi.CM1, viterbi.CM2, viterbi.WORD_ENDS, viterbi.PHONES, viterbi.FRAMES]
FRAMES = Frames(best_path=[-1.0, -3.0, -6.0, -10.0], mean_active=[-2.0] * 4, word_ends=[5.0, 6.0, 7.0, 8.0])


def measured(words, frames, text=None):
    heard = Hypothesis(text or " ".join(word.word for word in words), words=words)
    return batch_of([Utterance("u", [heard], frames=frames)]).details[:, MEASURES]


def oracle(word, frames):
    """Whatever is missing is NaN, and so is whatever depends on it."""
    phones = NAN if word.phones is None else word.phones
    if word.start is None or word.end is None:
        return [NAN, NAN, NAN, phones, NAN]
    s, e = round(word.start / frames.frame_shift), round(word.end / frames.frame_shift) - 1
    if s < 0 or e < s:
        return [NAN, NAN, NAN, phones, NAN]
    acoustic, n = NAN if word.acoustic is None else word.acoustic, e - s + 1

    def at(array, frame):
        return array[frame] if array and frame < len(array) else NAN

    cm1 = acoustic - (at(frames.best_path, e) - (at(frames.best_path, s - 1) if s else 0))
    cm2 = acoustic - sum(at(frames.mean_active, frame) for frame in range(s, e + 1)) - n * math.log(0.5)
    return [cm1, cm2, at(frames.word_ends, e), phones, n]


def test_a_worked_example():
    words = [Word("my", 0.0, 0.01, 2, -1.5), Word("card", 0.01, 0.04, 4, -12.0)]
    half = math.log(2)
    np.testing.assert_allclose(
        measured(words, FRAMES), [[-0.5, 0.5 + half, 5, 2, 1], [-3, -6 + 3 * half, 8, 4, 3]]
    )


def test_partial_arrays_and_times_outside_the_frames():
    rng, known = random.Random(0), 0

    def maybe(value):
        return value if rng.random() < 0.85 else None

    for _ in range(500):
        shift = rng.choice([0.01, 0.02, 0.03])
        arrays = {
            name: maybe([rng.uniform(-9, 9) for _ in range(rng.randint(0, 40))])
            for name in ("best_path", "mean_active", "word_ends")
        }
        frames, words = Frames(frame_shift=shift, **arrays), []
        for _ in range(rng.randint(1, 4)):
            start = shift * (rng.randint(-2, 30) + rng.uniform(0, 0.4))
            end = start + shift * rng.uniform(-2, 12)
            words.append(Word("card", *map(maybe, (start, end, rng.randint(1, 9), rng.uniform(-90, 0)))))
        found = measured(words, frames)
        np.testing.assert_allclose(found, [oracle(word, frames) for word in words])
        known += np.isfinite(found).all(axis=1).sum()
    assert known > 30


@pytest.mark.parametrize("end", [math.inf, NAN, 1e300, -1.0])
def test_a_senseless_time_leaves_only_the_phonemes(end):
    np.testing.assert_equal(measured([Word("card", 0.0, end, 4, -1.0)], FRAMES), [[NAN, NAN, NAN, 4, NAN]])


def test_without_frames_a_duration_is_in_hundredths_of_a_second():
    np.testing.assert_equal(measured([Word("card", 0.2, 0.5, 4, -1.0)], None), [[NAN, NAN, NAN, 4, 30]])


def test_entries_follow_their_words_through_normalising():
    words = [Word("<sil>", phones=9), Word("Top-up", phones=5), Word("now", phones=2)]
    assert measured(words, None)[:, 3].tolist() == [5, 5, 2]


def test_entries_that_do_not_cover_the_text_are_unknown():
    assert np.isnan(measured([Word("my", 0.0, 0.01, 2, -1.0)], FRAMES, "my card")).all()
