"""Records in a line, and small made-up traffic that trains in seconds."""

import random

from callroute.messages import Frames, Hypothesis, Utterance, Word
from callroute.scoring.wording import FORMAT_1, wordings_of

REQUESTS = {
    "lost_card": [
        "i lost my card",
        "my card has been stolen",
        "i cannot find my debit card",
        "someone took my wallet and my card",
    ],
    "balance": [
        "what is my balance",
        "how much money do i have",
        "check my account balance",
        "tell me what is left in my savings",
    ],
    "cancel_transfer": [
        "cancel my transfer",
        "stop the payment i just sent",
        "i need to undo a transfer",
        "please cancel that payment",
    ],
    "close_account": [
        "close my account",
        "i am leaving the bank",
        "shut my account down",
        "i want to close my savings account",
    ],
}
OPENINGS = ["", "", "hello", "hi there", "yes", "good morning", "um", "well", "okay so", "sorry"]
CLOSINGS = ["", "", "please", "today", "thanks", "right now", "if you can", "thank you", "again"]
MISHEARD = ["cart", "lots", "ballots", "clothes", "a count", "the", "in", "stolen", "cancel", "money", "bang"]


def utterance(*texts, id="u1", scores=None, **fields):
    """`utterance("i lost my card", "i lost my cart", route="lost_card")`"""
    scores = scores or [None] * len(texts)
    return Utterance(
        id, [Hypothesis(text, score) for text, score in zip(texts, scores, strict=True)], **fields
    )


def traffic(count, seed=0, frames=True):
    """Labelled utterances with N-best lists, word details and frame statistics, the same for each seed."""
    rng = random.Random(seed)
    return [_spoken(f"s{seed}-{number}", rng, frames) for number in range(count)]


def _spoken(id, rng, with_frames):
    route = rng.choice(sorted(REQUESTS))
    said = f"{rng.choice(OPENINGS)} {rng.choice(REQUESTS[route])} {rng.choice(CLOSINGS)}".split()
    noise = rng.choice([0.05, 0.2, 0.6])
    doubtful = [rng.random() < noise for _ in said]
    decodings = [
        [
            rng.choice(MISHEARD) if doubt and rng.random() < 0.8 else w
            for w, doubt in zip(said, doubtful, strict=True)
        ]
        for _ in range(rng.randint(3, 8))
    ]
    nbest = [Hypothesis(" ".join(words), -100.0 - 3 * rank) for rank, words in enumerate(decodings)]
    nbest[0].words, word_ends = [], []
    for at, word in enumerate(nbest[0].text.split()):
        wrong = word not in said
        acoustic = round(rng.gauss(-80 if wrong else -60, 10), 1)
        confidence = round(rng.betavariate(*((2, 4) if wrong else (4, 2))), 3)
        nbest[0].words.append(Word(word, at / 5, (at + 1) / 5, len(word), acoustic, confidence))
        word_ends += [float(rng.randint(5, 40) if wrong else rng.randint(1, 20))] * 20
    frames = Frames(
        best_path=[-2.5 * (frame + 1) for frame in range(len(word_ends))],
        mean_active=[round(rng.gauss(-5, 1), 2) for _ in word_ends],
        word_ends=word_ends,
    )
    return Utterance(id, nbest, frames=frames if with_frames else None, reference=" ".join(said), route=route)


def wording_of(hypotheses, rules=FORMAT_1):
    """Between two other lists, which must make no difference."""
    other = [Hypothesis("my pin is"), Hypothesis("one a")]
    return wordings_of([other, hypotheses, other], rules)[1]
