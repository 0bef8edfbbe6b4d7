"""Respells a whole batch's words one at a time, and notes the few lists that need more than that.

`callroute.language` says what each word becomes, and which clues to look for. Here that is only applied
quickly, with each distinct word of the batch looked up once.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, reduce
from itertools import accumulate, chain
from operator import or_

import numpy as np

from callroute.language.masking import secret_clues
from callroute.language.normalising import keys_of, without_accents
from callroute.language.rivals import FEWEST_PIECES, figures_in, is_piece
from callroute.language.rules import TextRules, respelling_clues, scored_words
from callroute.language.screening import REMEMBERED_WORDS, Screen
from callroute.scoring.kernel import Array, kernel
from callroute.scoring.lists import lists_of

_SPACE, _LINE_END, _LIST_END = b" \n\f"
_STARTS, _WAITS, _SECRET_ENDS, _PHRASE_ENDS = range(4)
_SYMBOLS, _SIZE = -2, -1  # the last columns of a word's row


def skim(texts: Sequence[str], rules: TextRules) -> Iterator[tuple[str, bool, bool]]:
    """For each list's heard words: their forms, whether they may hold a secret, and whether a phrase."""
    words, lists = _words_under(rules), lists_of(["\n".join(texts)])
    text = lists.text.tobytes()
    entries = [words.entry(text[start:end]) for start, end in lists.spans.tolist()]
    forms, rows = zip(*entries, strict=True) if entries else ((), ())
    table = np.frombuffer(b"".join(rows), np.int64).reshape(-1, words.screens.shape[1] + 2)
    first_line = np.array([0, *accumulate([text.count("\n") + 1 for text in texts])])
    found = _clues(lists.tokens, lists.first_token, first_line, table, words.screens)
    scored = _forms(lists.tokens, lists.first_token, first_line, table, b"".join(forms))
    return zip(scored.tobytes().decode().split("\f"), *found.tolist(), strict=False)


class _Words:
    """The screens for secrets and for phrases lie side by side, in as many 64-bit lanes as they need."""

    def __init__(self, rules: TextRules) -> None:
        self._rules = rules
        self._secrets = secrets = Screen({"any": chain(*secret_clues().values())})
        self._phrases = phrases = Screen({"any": respelling_clues(rules)})
        rows = [
            self._lanes(secrets.starts, phrases.starts),
            self._lanes(secrets.waits, phrases.waits),
            self._lanes(secrets.ends["any"], 0),
            self._lanes(0, phrases.ends["any"]),
        ]
        self.screens = np.frombuffer(b"".join(rows), np.int64).reshape(len(rows), -1)
        self.entry = lru_cache(REMEMBERED_WORDS)(self._entry)

    def _entry(self, spelt: bytes) -> tuple[bytes, bytes]:
        """A word's form, and its row: the steps that it fits, whether it is a symbol, and the form's size."""
        word = spelt.decode()
        form, key = " ".join(scored_words([word], self._rules)), without_accents(word)
        # Masking takes Chinese apart, and format 1 does not, so there such a word calls for a closer look.
        is_whole = word.isascii() or len(keys_of(word)) == 1
        symbols = is_piece(key) * figures_in(key) if is_whole else FEWEST_PIECES
        steps = self._lanes(
            self._secrets.steps_of(key), reduce(or_, map(self._phrases.steps_of, form.split(" ")))
        )
        return form.encode(), steps + np.array([symbols, len(form.encode())], np.int64).tobytes()

    def _lanes(self, of_secrets: int, of_phrases: int) -> bytes:
        lanes = (self._secrets.width + self._phrases.width) // 64 + 1
        return (of_secrets | of_phrases << self._secrets.width).to_bytes(8 * lanes, "little")


_words_under = lru_cache(8)(_Words)


@kernel
def _clues(tokens: Array, first_token: Array, first_line: Array, table: Array, screens: Array) -> Array:
    """(2, lists), for secrets and for phrases. The inner loop is that of `Screen.kinds_in`."""
    lanes, found = screens.shape[1], np.zeros((2, len(first_line) - 1), np.bool_)
    reached, ever, last_list = np.zeros(lanes, np.int64), np.zeros(lanes, np.int64), np.full(len(table), -1)
    for u in range(len(first_line) - 1):
        symbols = 0
        for line in range(first_line[u], first_line[u + 1]):
            for token in range(first_token[line], first_token[line + 1]):
                term, carry, going = tokens[token], 0, -(token > first_token[line])
                if table[term, _SYMBOLS] and last_list[term] != u:
                    last_list[term], symbols = u, symbols + table[term, _SYMBOLS]
                for lane in range(lanes):
                    before = reached[lane] & going
                    ready, carry = before << 1 | carry | screens[_STARTS, lane], before >> 63 & 1
                    reached[lane] = ready & table[term, lane] | before & screens[_WAITS, lane]
                    ever[lane] |= reached[lane]
        found[0, u] = symbols >= FEWEST_PIECES
        for lane in range(lanes):
            found[0, u] |= ever[lane] & screens[_SECRET_ENDS, lane] != 0
            found[1, u] |= ever[lane] & screens[_PHRASE_ENDS, lane] != 0
            ever[lane] = 0
    return found


@kernel
def _forms(tokens: Array, first_token: Array, first_line: Array, table: Array, forms: bytes) -> Array:
    """The lists' text, with each term in its form. `forms` has those end to end."""
    starts, room = np.zeros(len(table) + 1, np.int64), len(first_token)
    for term in range(len(table)):
        starts[term + 1] = starts[term] + table[term, _SIZE]
    for term in tokens:
        room += table[term, _SIZE] + 1
    text, end = np.empty(room, np.uint8), 0
    for u in range(len(first_line) - 1):
        for line in range(first_line[u], first_line[u + 1]):
            for token in range(first_token[line], first_token[line + 1]):
                if token > first_token[line]:
                    text[end], end = _SPACE, end + 1
                for at in range(starts[tokens[token]], starts[tokens[token] + 1]):
                    text[end], end = forms[at], end + 1
            text[end], end = _LINE_END if line + 1 < first_line[u + 1] else _LIST_END, end + 1
    return text[:end]
