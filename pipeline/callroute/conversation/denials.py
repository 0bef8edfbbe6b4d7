"""Tells "I don't want to close it" from "I can't close it", and finds the routes that are denied."""

from callroute.conversation.clauses import Clause
from callroute.conversation.phrasebook import Match
from callroute.conversation.turns import ABOUT, CLEAR_WORDS, LIKELY, Scoring, Speech, share_of, sureness
from callroute.language.normalising import MASK
from callroute.messages import Hypothesis, Utterance
from callroute.scoring.predictions import Prediction

# A negation is a denial from the first probability, and holds back a transfer from the second.
DENIAL, SUSPECTED_DENIAL = 0.6, 0.35
FAINT_DENIAL = 0.2
SURE_DENIAL = 0.85  # what it takes among misheard words, or in a rival hypothesis
PLAIN_DENIAL = 0.98
# A route that a negation makes this much likelier is one whose callers speak in negatives.
NEGATIVE_ROUTE = 0.3
MOST_NEGATIONS = 12  # of one turn
_SCOPE = 3  # the words from a negation on, which must have been heard right


def without_denials(speech: Speech, negations: list[Match[str]]) -> Scoring[list[Clause]]:
    """The clauses that deny nothing. What the others deny is noted in the turn."""
    turn, words, clauses = speech.turn, speech.words, speech.clauses
    chances = [0.0] * len(clauses)
    for negation in negations[:MOST_NEGATIONS]:
        at = _clause_of(clauses, negation)
        chance = _weighed_chance(speech, at, negation)
        if (
            negation.end == 1
            and words[0] in speech.grammar.noes
            and speech.utterance.context
            and chance < SURE_DENIAL
        ):
            continue  # an opening "no" is an answer, or a complaint
        chances[at] = max(chances[at], chance)
        turn.plain_denial |= (
            negation.meaning == "refusal" or _is_unwanted(speech, negation) or chance > PLAIN_DENIAL
        )
        # In "they said to cancel, but I don't want to", what is denied came before.
        if at and chance >= DENIAL and not speech.has_content(clauses[at].places):
            chances[at - 1] = max(chances[at - 1], SUSPECTED_DENIAL)
    doubted = [at for at, chance in enumerate(chances) if chance >= SUSPECTED_DENIAL]
    if not doubted:
        return clauses
    negative = {place for negation in negations for place in range(negation.start, negation.end)}
    as_said = yield from speech.score([clauses[at].places for at in doubted])
    affirmed = yield from _affirmed(speech, [clauses[at] for at in doubted], negative)
    denied, suspected = [], []
    for at, said, plain in zip(doubted, as_said, affirmed, strict=True):
        route, clause = said.routes[0], clauses[at]
        if speech.grammar.people.find(clause.of(words)) and sureness(said) < LIKELY:
            continue  # it refuses a person, and no route
        if sureness(said) > max(LIKELY, share_of(plain, route) + NEGATIVE_ROUTE):
            # "I don't want to stay" asks to leave.
            suspected += [route] * (chances[at] >= DENIAL)
            chances[at] = 0.0
            continue
        surer = max(said, plain, key=sureness)
        if chances[at] >= DENIAL:
            denied += [other for other in surer.routes if share_of(surer, other) >= ABOUT]
        suspected += [route, surer.routes[0]]
    turn.denial, turn.denied, turn.suspected = max(chances) >= DENIAL, denied, suspected
    wanted = [clause for clause, chance in zip(clauses, chances, strict=True) if chance < DENIAL]
    return wanted if not turn.denial or any(speech.has_content(clause.places) for clause in wanted) else []


def unrefused(speech: Speech, mentions: list[Match[str]], negations: list[Match[str]]) -> list[Match[str]]:
    """The mentions of a person, but for those in a clause such as "I don't need an agent"."""
    for negation in negations[:MOST_NEGATIONS]:
        at = _clause_of(speech.clauses, negation)
        within = [mention for mention in mentions if negation.end <= mention.start < speech.clauses[at].end]
        # To refuse a machine is to ask for a person.
        if not within or any(mention.meaning == "machine" for mention in within):
            continue
        if _is_unwanted(speech, negation) or _weighed_chance(speech, at, negation) >= DENIAL:
            mentions = [mention for mention in mentions if mention not in within]
    return mentions


def rival_denies(speech: Speech, words: list[str]) -> bool:
    """The recogniser's best guess may have lost the "not" that the `words` of its next guess hold."""
    grammar = speech.grammar
    if sureness(speech.turn.whole) < LIKELY or MASK in speech.words:
        return False
    negations = grammar.negations.find(words)[:MOST_NEGATIONS]
    clauses = grammar.clauses(words) if negations else []
    return any(
        _chance(speech, words, clauses[_clause_of(clauses, negation)], negation) > SURE_DENIAL
        for negation in negations
    )


def opens_with_complaint(speech: Speech, negation: Match[str]) -> Scoring[bool]:
    """Whether an opening "no" is no answer, as in "no power": the model is as sure of its route with it."""
    words, whole = speech.words, speech.turn.whole
    if not speech.has_content(range(1, min(2, len(words)))) or sureness(whole) < ABOUT:
        return False
    if _chance(speech, words, speech.clauses[0], negation) > SURE_DENIAL:
        return False
    rest = yield from speech.score_list(range(1, len(words)))
    return sureness(whole) >= 0.95 * share_of(rest, whole.routes[0])


def _weighed_chance(speech: Speech, at: int, negation: Match[str]) -> float:
    """The probability of a denial in clause `at`, given the other clauses and how well it was heard."""
    words, grammar, clause = speech.words, speech.grammar, speech.clauses[at]
    chance = _chance(speech, words, clause, negation)
    unwanted = _is_unwanted(speech, negation)
    if unwanted and any(
        grammar.requests.find(other.of(words)) and not grammar.negations.find(other.of(words))
        for other in speech.clauses[at + 1 : at + 2]
        if other.link == "start"
    ):
        chance = max(chance, DENIAL)  # "I don't want this, I want that"
    # "A new meter, no thanks" is at least suspect, and so is any fair doubt about words that were well heard.
    closing_no = (
        negation.start > 0
        and words[negation.start] in grammar.noes
        and not grammar.has_content(words[negation.end :])
    )
    doubt = SURE_DENIAL if speech.is_list else FAINT_DENIAL
    least = SUSPECTED_DENIAL if unwanted or closing_no or chance >= doubt else 0.0
    if chance >= SUSPECTED_DENIAL and speech.is_list:
        chance *= min(speech.confidence(range(negation.start, negation.start + _SCOPE)) / CLEAR_WORDS, 1)
        if not speech.is_clear and chance < SURE_DENIAL:
            chance = min(chance, SUSPECTED_DENIAL)
    return max(chance, least)


def _is_unwanted(speech: Speech, negation: Match[str]) -> bool:
    """Whether what is negated is a wish, as in "I don't really need"."""
    for word in speech.words[negation.end : negation.start + _SCOPE]:
        if word in speech.grammar.wanting or speech.grammar.has_content([word]):
            return word in speech.grammar.wanting
    return False


def _clause_of(clauses: list[Clause], negation: Match[str]) -> int:
    return next(at for at, clause in enumerate(clauses) if negation.start < clause.end)


def _chance(speech: Speech, words: list[str], clause: Clause, negation: Match[str]) -> float:
    if negation.meaning == "negation":
        return speech.acts.denial(words, clause, negation)
    if negation.meaning == "refusal":
        return 1.0
    # No example teaches this word, so it only holds back a transfer, and only after a question.
    return SUSPECTED_DENIAL if speech.utterance.context else 0.0


def _affirmed(speech: Speech, clauses: list[Clause], negative: set[int]) -> Scoring[list[Prediction]]:
    """Each clause without its negations. It is respelt, since "don't" must lose only its "not"."""
    texts = [
        " ".join([speech.words[at] for at in clause.places if at not in negative] or clause.of(speech.words))
        for clause in clauses
    ]
    return (yield [Utterance("part", [Hypothesis(text)], source=speech.utterance.source) for text in texts])
