"""Varies the marked turns as callers and recognisers do."""

import math

from benchmarks.pretraining.turns import Marked, Word
from callroute.conversation.phrasebook import phrasebook_for, speller_for
from callroute.conversation.tagging import ASIDE, DENIAL, PERSON, REQUEST

_LEFT_OUT = {"i", "is", "are", "was", "were", "am", "has", "have", "been", "do", "does", "did", "the", "a"}


def _clause(texts, role):
    return [
        Word(text, role, not at, alarms=math.nan if role == REQUEST else 0) for at, text in enumerate(texts)
    ]


class Variations:
    """Turns of one language, with their asides dropped, swapped or added, and their words misheard."""

    def __init__(self, turns, rng):
        language, self._rng = turns[0].language, rng
        self._asides = [span for turn in turns for span in turn.spans if span[0].role == ASIDE]
        self._texts = [text for turn in turns for text in turn.texts]
        replies, phrase = phrasebook_for(language).replies, speller_for(language).phrase
        self._negations = phrase(replies.negations[0])
        # Short endings such as "a refund", to say "this, not that" with.
        articles = {text for article in replies.courtesies[:4] for text in phrase(article)}
        spans = [
            [word.text for word in span]
            for turn in turns
            for span in turn.spans
            if span[0].role in (REQUEST, DENIAL)
        ]
        self._pleas = [span for turn in turns for span in turn.spans if span[0].role == PERSON]
        self._things = [
            span[-size:] for span in spans for size in (2, 3) if len(span) > size and span[-size] in articles
        ]
        self._answers = [
            _clause(phrase(answer), ASIDE) for answer in (replies.yes[0], replies.no[0], replies.no[0])
        ]

    def __call__(self, turn):
        words = [word for span in self._respliced(turn.spans) for word in span]
        if self._rng.random() < 0.2:
            words = self._telegraphic(words)
        if self._rng.random() < 0.35:
            words = self._affirmed(words)
        return Marked(turn.language, self._misheard(words) if self._rng.random() < 0.25 else words)

    def _telegraphic(self, words):
        """As in "card not delivered": a request loses the words that a curt caller leaves out."""
        kept = [word for word in words if word.role != REQUEST or word.text not in _LEFT_OUT]
        return [kept[0]._replace(opens_clause=True), *kept[1:]] if kept else words

    def _affirmed(self, words):
        """Without its "not", a lone denial is a request, which teaches that its other words deny nothing."""
        kept = [word for word in words if word.text not in self._negations]
        is_lone = all(word.role == DENIAL for word in words) and len(words) - len(kept) == 1
        if not (is_lone and kept and not any(word.opens_clause for word in words[1:])):
            return words
        return _clause([word.text for word in kept], REQUEST)

    def _respliced(self, spans):
        rng, draw = self._rng, self._rng.random()
        if draw < 0.15:
            return [span for span in spans if span[0].role != ASIDE or rng.random() < 0.3] or spans
        if draw < 0.28:
            return [rng.choice(self._asides) if span[0].role == ASIDE else span for span in spans]
        if draw < 0.38:
            return rng.choice([[rng.choice(self._asides), *spans], [*spans, rng.choice(self._asides)]])
        if draw < 0.46:
            first, *rest = rng.choice([span for span in spans if span[0].role != ASIDE] or spans)
            return [[first._replace(opens_further_request=False), *rest]]
        if draw < 0.5:
            return [rng.choice(self._answers), *spans]
        if draw > 0.95:
            plea = rng.choice(self._pleas)
            return rng.choice([[plea], [plea], [plea, *spans], [*spans, plea]])
        is_plain = (
            len(spans) == 1
            and spans[0][0].role == REQUEST
            and self._negations[0] not in (w.text for w in spans[0])
        )
        return self._contrasted(spans[0]) if draw < 0.62 and is_plain and self._things else spans

    def _contrasted(self, request):
        """As in "the invoice, not a refund"."""
        rng = self._rng
        wanted, denied = (rng.choice(self._things)[rng.random() < 0.3 :] for _ in range(2))
        request = request if rng.random() < 0.6 else _clause(wanted, REQUEST)
        denial = _clause([*self._negations, *denied], DENIAL)
        return [request, denial] if rng.random() < 0.7 else [denial, request]

    def _misheard(self, words):
        """Denials and pleas for a person are left whole, since one lost word may undo them."""
        rate, heard = self._rng.uniform(0.05, 0.35), []
        for word in words:
            if word.role in (DENIAL, PERSON) or self._rng.random() > rate:
                heard.append(word)
            else:
                texts = self._rng.choices(self._texts, k=self._rng.choice([0, 1, 1, 1, 2]))
                heard += [
                    Word(text, word.role, False, alarms=word.alarms) if at else word._replace(text=text)
                    for at, text in enumerate(texts)
                ]
        return heard or words
