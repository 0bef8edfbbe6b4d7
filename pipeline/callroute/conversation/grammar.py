"""The phrases that matter in a turn, from a phrasebook or a policy."""

from callroute.conversation.phrasebook import Phrases, Replies, Speller
from callroute.language.normalising import MASK


class Grammar:
    def __init__(self, replies: Replies, speller: Speller) -> None:
        def words_in(*lists: list[str]) -> frozenset[str]:
            return frozenset(word for phrases in lists for text in phrases for word in speller.phrase(text))

        supplied = Phrases(speller, [("negation", replies.negations)])
        # A policy in another language may give its negative words under these keys alone.
        own = [p for p in (*replies.declining, *replies.denials) if not supplied.find([*speller.phrase(p)])]
        self.negations = Phrases(
            speller, [("refusal", replies.refusals), ("negation", replies.negations), ("unfamiliar", own)]
        )
        self.dismissals = Phrases(speller, [("dismissal", replies.dismissals)])
        self.additions = Phrases(speller, [("addition", replies.additions)])
        people = [*replies.person, "0"]
        self.people = Phrases(
            speller, [("person", people), ("asking", replies.asking), ("machine", replies.machines)]
        )
        self.pleasantries = Phrases(
            speller,
            [
                ("greeting", replies.greetings + replies.waits),
                ("person", people),
                ("filler", [*replies.fillers, *replies.yes, MASK]),
            ],
        )
        self.wanting, self.fillers = words_in(replies.wanting), words_in(replies.fillers) | {MASK}
        self.noes = {words[0] for words in map(speller.phrase, replies.no) if len(words) == 1}
        yeses = {words[0] for words in map(speller.phrase, replies.yes) if len(words) == 1}
        self._empty = self.fillers | words_in(replies.small_words) | yeses | self.noes

    def has_content(self, words: list[str]) -> bool:
        """Whether the words could say what a call is about."""
        return not self._empty.issuperset(words)
