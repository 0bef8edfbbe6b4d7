"""What a model file of format 2 holds. The runtime classes are made from these, field by field.

A new field needs a default that means what files without it meant. Anything else needs a new version.
"""

# mypy: disable-error-code="valid-type, name-defined, syntax"

import numpy as np
from msgspec import Raw, Struct

from callroute.decision.thresholds import OUT_OF_SCOPE, Margins, Rates
from callroute.language.rules import TextRules
from callroute.model_card import Learned, Profile
from callroute.modelfile.arrays import array


class Scaler(Struct):
    centres: array("f8", "features")
    gains: array("f8", "features")
    flagged: array("i8", "flags")


class Network(Struct):
    scaler: Scaler
    layers: list[np.ndarray]

    def check(self, features: int) -> None:
        if not np.isin(self.scaler.flagged, range(features)).all():
            raise ValueError("a network flags a feature that it lacks")
        width = features + len(self.scaler.flagged)
        for layer in self.layers:
            if layer.dtype != np.float32 or layer.ndim != 2 or len(layer) != width + 1:
                raise ValueError(f"a network's layer is {layer.shape}, and is given {width} inputs")
            width = layer.shape[1]
        if width != 1:
            raise ValueError(f"a network has {width} outputs")


class CosineClassifier(Struct):
    term_weights: array("f8", "words")
    columns: array("f4", "words", "routes")


class Familiarity(Struct):
    rarity: array("f8", "words + 1")
    centroids: array("f4", "words", "routes")


class Lexicon(Struct):
    vocabulary: array("i8", "words")
    cosine: CosineClassifier
    familiarity: Familiarity


class BayesWords(Struct):
    edges: array("f8", "features", "edges")
    log_ratios: array("f8", "phone_groups", "features", "edges + 1")
    start: array("f8", "2")
    transitions: array("f8", "2", "2")


class ListWeights(Struct):
    narrow: float
    widest: float
    coefficients: array("f8", "2", "4")


class WordHistory(Struct):
    grams: array("i8", "word_grams")
    facts: array("f4", "word_grams + 1", "3")
    norms: array("f8", "normed_words", "5")


class LearnedWords(Struct):
    list_weights: ListWeights
    history: WordHistory
    network: Network


class BagNetwork(Struct):
    pairs: array("i8", "pairs")
    grams: array("i8", "grams")
    vectors: array("f4", "words + pairs + grams", "hidden")
    squares: array("f8", "words + pairs + grams + 1")
    output: array("f4", "hidden + 1", "routes + 1")


class WordPieces(Struct):
    definition: str
    ends: tuple[int, int]


class SentenceEncoder(Struct):
    name: str
    network: bytes
    pieces: WordPieces
    width: int
    judges: array("f4", "width_and_bias", "3") | None = None


class Exemplars(Struct):
    labels: array("i8", "exemplars")
    whitening: array("f4", "width_and_bias", "width")
    vectors: array("f4", "width + 1", "exemplars")
    sharpness: float
    coefficients: array("f4", "exemplars + 1", "routes + 1")
    centres: array("f4", "width + 1", "routes + 1")


class Piecewise(Struct):
    borders: array("f8", "borders")
    thresholds: array("f8", "borders + 1")


class Calibration(Struct):
    network: Network
    route_offsets: array("f8", "routes")
    sources: dict[str, tuple[float, float]]
    rival_power: float
    piecewise: Piecewise
    least_familiar: float
    least_corroborated: array("f8", "3")
    floors: dict[int, float] = {}
    ceiling: float | None = None

    def __post_init__(self) -> None:
        if not all(0 <= feature < len(self.network.scaler.centres) for feature in self.floors):
            raise ValueError("it has a floor for a feature that it lacks")


class HeldOut(Struct):
    names: list[str]
    routes: array("i4", "predictions", "ranks")
    probabilities: array("f8", "predictions", "ranks")
    truth: array("i4", "predictions")
    unproven: list[str]
    margins: Margins
    simulated: bool = False
    estimated: bool = False
    weights: array("f8", "predictions") | None = None
    traffic: array("f8", "calls") | None = None
    once_proven: bool = False

    def __post_init__(self) -> None:
        known = range(OUT_OF_SCOPE, len(self.names))
        if len(self.names) < 2 or not all(np.isin(each, known).all() for each in (self.routes, self.truth)):
            raise ValueError("its held-out calls name routes that it lacks")


class ModelFile(Struct):
    """`constants` and the names of the features are those that the weights were fitted under."""

    id: str
    method: str
    constants: dict[str, float]
    word_features: list[str]
    route_features: list[str]
    text_rules: TextRules
    lexicon: Lexicon
    bayes_words: BayesWords | None
    learned_words: LearnedWords | None
    classifier: Raw  # as its method's `Stored` declares it
    calibration: Calibration
    held_out: HeldOut
    rates: Rates
    profile: Profile
    notes: list[str]
    learned: Learned | None = None
