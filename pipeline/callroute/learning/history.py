"""What the learner publishes for the dashboard. Shares are from 0 to 1, and null when they are not known."""

from msgspec import Struct

KEY = b"learning"


class Round(Struct):
    """The serving model as it stood after a round.

    `misroutes` is the measured share of its accepted calls that were wrong, and `misroute_rate` the share
    that is allowed. `evidence` counts the answered calls on which the figures rest.
    """

    time: float
    model: str
    error: float | None
    accepted: float | None
    misroutes: float | None
    misroute_rate: float
    proven: bool
    evidence: int
    audit_share: float
    note: str = ""


class Subject(Struct):
    """A group of calls that may need a new route. Its words are ones that several callers used."""

    calls: int
    words: list[str]
    nearest: str | None


class History(Struct):
    """The latest rounds, oldest first, and the subjects of the last one, largest first."""

    rounds: list[Round] = []
    subjects: list[Subject] = []
