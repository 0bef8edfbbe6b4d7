"""Finds the routes that a turn denies, and tells "no power" from the answer no."""

from callroute.conversation.phrasebook import Match
from callroute.conversation.tagging import FAINT_DENIAL, Clause
from callroute.conversation.turns import ABOUT, CLEAR_WORDS, LIKELY, Scoring, Speech, share_of, sureness
from callroute.messages import Utterance
from callroute.scoring.predictions import Prediction

# A clause is a denial from the first probability, and holds back a transfer from the second.
DENIAL, SUSPECTED_DENIAL = 0.5, FAINT_DENIAL
SURE_DENIAL = 0.85  # what it takes among misheard words, or in a rival hypothesis
# A route that a negation makes this much likelier is one whose callers speak in negatives.
NEGATIVE_ROUTE = 0.3
_SCOPE = 3  # the words from a negation on, which must have been heard right
_AFTERTHOUGHT = 3  # a denial of so few words may be about the clause before it


def may_deny(speech: Speech, negations: list[Match[str]]) -> bool:
    """Whether the phrasebook suspects a denial, whatever the tagger says."""
    return any(each.meaning != "negation" or _may_forbid(speech, each) for each in negations)


def without_denials(speech: Speech, negations: list[Match[str]]) -> Scoring[list[Clause]]:
    """The clauses that deny nothing. What the others deny is noted in the turn."""
    turn, clauses = speech.turn, speech.clauses
    chances = [_chance(speech, c, [n for n in negations if n.start in c.places]) for c in clauses]
    for at in range(1, len(clauses)):
        # In "they said to cancel, but I don't want to", what is denied came before.
        if chances[at] >= DENIAL and not speech.has_content(clauses[at].places):
            leans = clauses[at - 1].denial >= SUSPECTED_DENIAL
            chances[at - 1] = max(chances[at - 1], DENIAL if leans else SUSPECTED_DENIAL)
    doubted = [at for at, chance in enumerate(chances) if chance >= SUSPECTED_DENIAL]
    if not doubted:
        return clauses
    denied, suspected = [], [*turn.suspected]
    scored = yield from _said_and_affirmed(speech, [clauses[at] for at in doubted], negations)
    for at, said, affirmed in zip(doubted, scored[::2], scored[1::2], strict=True):
        route, surer = said.routes[0], max(said, affirmed, key=sureness)
        if not speech.has_content(clauses[at].places):
            continue
        if speech.grammar.people.find(clauses[at].of(speech.words)) and sureness(said) < LIKELY:
            continue  # it refuses a person, and no route
        needs_negation = sureness(said) > max(LIKELY, share_of(affirmed, route) + NEGATIVE_ROUTE)
        if needs_negation and chances[at] < SURE_DENIAL:
            # "I don't want to stay" asks to leave.
            suspected += [route] * (chances[at] >= DENIAL)
            chances[at] = 0.0
            continue
        if chances[at] >= DENIAL:
            denied += [other for other in surer.routes if share_of(surer, other) >= ABOUT]
            if at and len(clauses[at].places) <= _AFTERTHOUGHT and sureness(surer) < SURE_DENIAL:
                suspected.append(turn.whole.routes[0])  # "close my account? not likely"
        suspected += [route, surer.routes[0]]
    turn.denial, turn.plain_denial = max(chances) >= DENIAL, max(chances) >= SURE_DENIAL
    turn.denied, turn.suspected = denied, suspected
    return [clause for clause, chance in zip(clauses, chances, strict=True) if chance < DENIAL]


def unrefused(speech: Speech, mentions: list[Match[str]], negations: list[Match[str]]) -> list[Match[str]]:
    """The mentions of a person, but for those in a clause such as "I don't need an agent"."""
    for clause in speech.clauses if negations else ():
        for negation in (negation for negation in negations if negation.start in clause.places):
            within = [mention for mention in mentions if negation.end <= mention.start < clause.end]
            # "You mustn't transfer me" refuses, but "it shouldn't be this hard to reach a person" asks.
            forbids = _follows_wish(speech, negation) and any(each.start == negation.end for each in within)
            refuses = clause.denial >= DENIAL or forbids or _is_unwanted(speech, negation)
            # To refuse a machine is to ask for a person.
            if refuses and all(mention.meaning != "machine" for mention in within):
                mentions = [mention for mention in mentions if mention not in within]
    return mentions


def opens_with_complaint(speech: Speech) -> Scoring[bool]:
    """Whether an opening "no" is no answer, as in "no power": the model is as sure of its route with it."""
    words, whole = speech.words, speech.turn.whole
    if not speech.has_content(range(1, min(2, len(words)))) or sureness(whole) < ABOUT:
        return False
    if speech.clauses[0].denial > SURE_DENIAL:
        return False
    [rest] = yield from speech.score_lists([range(1, len(words))])
    return sureness(whole) >= 0.95 * share_of(rest, whole.routes[0])


def _chance(speech: Speech, clause: Clause, negations: list[Match[str]]) -> float:
    """The probability that the clause denies, given the phrasebook and how well its words were heard."""
    meanings, answers = {negation.meaning for negation in negations}, bool(speech.utterance.context)
    chance = 1.0 if "refusal" in meanings else clause.denial
    if not negations and not speech.grammar.dismissals.find(clause.of(speech.words)):
        chance = SUSPECTED_DENIAL * (chance >= DENIAL)  # the tagger's word alone only holds back a transfer
    elif negations and 0 < clause.start == negations[0].start and not speech.has_content(clause.places[:2]):
        chance = min(2 * chance, 1)  # "my balance, not a transfer"
    if answers and not clause.start and speech.words[0] in speech.grammar.noes and chance < SURE_DENIAL:
        return 0.0  # an opening "no" is an answer, or a complaint
    # The tagger does not know a policy's own word, so that only holds back a transfer, after a question.
    suspect = (answers and "unfamiliar" in meanings) or any(_may_forbid(speech, each) for each in negations)
    least = SUSPECTED_DENIAL if suspect or chance >= SURE_DENIAL else 0.0
    if chance >= SUSPECTED_DENIAL and speech.is_list:
        start = negations[0].start if negations else clause.start
        chance *= min(speech.confidence(range(start, start + _SCOPE)) / CLEAR_WORDS, 1)
        if not speech.is_clear and chance < SURE_DENIAL:
            chance = SUSPECTED_DENIAL if chance >= DENIAL else 0.0
    return max(chance, least)


def _may_forbid(speech: Speech, negation: Match[str]) -> bool:
    return _follows_wish(speech, negation) or _is_unwanted(speech, negation)


def _follows_wish(speech: Speech, negation: Match[str]) -> bool:
    """Whether a wish comes just before, as in "it must not be", which may forbid or only complain."""
    return negation.start > 0 and speech.words[negation.start - 1] in speech.grammar.wanting


def _is_unwanted(speech: Speech, negation: Match[str]) -> bool:
    """Whether what is negated is a wish, as in "I don't really need"."""
    for word in speech.words[negation.end : negation.start + _SCOPE]:
        if word in speech.grammar.wanting or speech.grammar.has_content([word]):
            return word in speech.grammar.wanting
    return False


def _said_and_affirmed(
    speech: Speech, clauses: list[Clause], negations: list[Match[str]]
) -> Scoring[list[Prediction]]:
    """Each clause, and then the same without its negations."""
    negative = {place for negation in negations for place in range(negation.start, negation.end)}
    texts = []
    for clause in clauses:
        said = clause.of(speech.words)
        texts += [said, [speech.words[at] for at in clause.places if at not in negative] or said]
    source = speech.utterance.source
    return (yield [Utterance("part", text=" ".join(words), source=source) for words in texts])
