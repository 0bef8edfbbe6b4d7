"""From a CTC model's letter probabilities to an N-best list and Cox and Rose's frame statistics.

The beam search is Flashlight's. `docs/live-decoders.md` says how the papers' quantities map to it.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np
from flashlight.lib.text.decoder import CriterionType, LexiconFreeDecoder, LexiconFreeDecoderOptions, ZeroLM
from numpy.typing import NDArray

from callroute.messages import Frames, Hypothesis, Word

Emissions = NDArray[np.float32]
"""Log probabilities, (frames, tokens)."""

BEAM = 10.0  # nats behind the best, past which a path or a token is no longer active
PATHS = 100


class Alphabet(NamedTuple):
    """`letters` is what each token writes: a space for the word boundary, and nothing for the blank."""

    letters: Sequence[str]
    blank: int
    boundary: int


class _Reading(NamedTuple):
    text: str
    score: float  # summed over the alignments in the beam
    alignment: list[int]  # of the best of them, a token a frame


class BeamSearch:
    def __init__(self, alphabet: Alphabet, frame_shift: float, nbest: int) -> None:
        self._alphabet = alphabet
        self._frame_shift = frame_shift
        self._nbest = nbest
        options = LexiconFreeDecoderOptions(
            beam_size=max(PATHS, 2 * nbest),
            beam_size_token=len(alphabet.letters),
            beam_threshold=BEAM,
            lm_weight=0.0,
            sil_score=0.0,
            log_add=True,
            criterion_type=CriterionType.CTC,
        )
        self._decoder = LexiconFreeDecoder(options, ZeroLM(), alphabet.boundary, alphabet.blank, [])

    def search(self, emissions: Emissions) -> tuple[list[Hypothesis], Frames | None]:
        readings = self._readings(emissions)
        top = readings[0]
        if not top.text:
            return [], None
        nbest = [Hypothesis(reading.text, round(reading.score, 2)) for reading in readings[: self._nbest]]
        nbest[0].words = []
        word_ends = np.zeros(len(emissions), int)
        for stretch, spoken in self._word_spans(top.alignment):
            # A long turn's beam is full of variants of other words, so each word is searched again alone.
            spellings = self._readings(emissions[stretch.start : stretch.stop])
            word_ends[spoken[-1] : stretch.stop] = len(spellings)
            nbest[0].words.append(self._word(emissions, top.alignment, spoken, spellings))
        return nbest, Frames(
            frame_shift=self._frame_shift,
            best_path=emissions.max(axis=1).cumsum(dtype=float).round(2).tolist(),
            mean_active=_mean_active(emissions).round(2).tolist(),
            word_ends=word_ends.tolist(),
        )

    def _readings(self, emissions: Emissions) -> list[_Reading]:
        """The distinct texts left in the beam, best first."""
        emissions = np.ascontiguousarray(emissions, np.float32)
        paths = self._decoder.decode(emissions.ctypes.data, *emissions.shape)
        readings: dict[str, _Reading] = {}
        for path in sorted(paths, key=lambda path: -path.score):
            alignment = path.tokens[1:-1]  # Flashlight puts a boundary at each end
            text = self._spell(alignment)
            known = readings.get(text, _Reading(text, -math.inf, alignment))
            readings[text] = known._replace(score=float(np.logaddexp(known.score, path.score)))
        return sorted(readings.values(), key=lambda reading: -reading.score)

    def _spell(self, alignment: Sequence[int]) -> str:
        return " ".join("".join(self._alphabet.letters[token] for token, _ in groupby(alignment)).split())

    def _word_spans(self, alignment: list[int]) -> Iterator[tuple[range, range]]:
        """Each word's frames: all those between its boundaries, and from its first letter to its last."""
        boundaries = [frame for frame, token in enumerate(alignment) if token == self._alphabet.boundary]
        for before, after in pairwise([-1, *boundaries, len(alignment)]):
            stretch = range(before + 1, after)
            written = [frame for frame in stretch if self._alphabet.letters[alignment[frame]]]
            if written:
                yield stretch, range(written[0], written[-1] + 1)

    def _word(
        self, emissions: Emissions, alignment: list[int], spoken: range, spellings: list[_Reading]
    ) -> Word:
        tokens = alignment[spoken.start : spoken.stop]
        text = self._spell(tokens)
        posterior = sum(math.exp(spelling.score) for spelling in spellings if spelling.text == text)
        return Word(
            text,
            start=round(spoken.start * self._frame_shift, 3),
            end=round(spoken.stop * self._frame_shift, 3),
            phones=len(text),
            acoustic=round(float(emissions[spoken, tokens].sum()), 2),
            confidence=round(min(posterior, 1.0), 4),
        )


def _mean_active(emissions: Emissions) -> NDArray[np.float64]:
    active = emissions >= emissions.max(axis=1, keepdims=True) - BEAM
    return np.log(np.exp(emissions, dtype=float).mean(axis=1, where=active))
