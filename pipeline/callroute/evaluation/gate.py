"""Whether a comparison lets the new model ship."""

from collections.abc import Iterator

from scipy.special import bdtrc

from callroute.errors import CallrouteError
from callroute.evaluation.compare import Comparison, Side

_LUCK = 0.05
# Each training sets its own threshold, which moves the share accepted by a few points either way.
_ACCEPTED_SLACK = 5.0


def failures(
    comparison: Comparison, *, max_error_rise: float | None = None, max_changed: float | None = None
) -> list[str]:
    """Why the new model should not ship. The limits are shares, from 0 to 1.

    Without them, a model fails only when labels show it to be worse. `max_error_rise` turns the burden
    of proof round, so that too few labels fail too.
    """
    found, error = list(_acceptance_failures(comparison)), comparison.error
    if error is None:
        if max_error_rise is not None:
            raise CallrouteError('--max-error-rise needs labels, and no call met at random has a "route"')
    elif max_error_rise is None:
        if error.low > 0:
            found.append(f"It routes more calls wrongly: {error.new:.1f}% against {error.old:.1f}%.")
    elif not error.high <= 100 * max_error_rise:
        found.append(
            f"Its routing error may be up to {error.high:.2f} points higher, on {error.calls:,} labelled "
            f"calls, and the limit is {100 * max_error_rise:g}."
        )
    changed = comparison.changed / comparison.utterances
    if max_changed is not None and not changed <= max_changed:
        found.append(f"It changes {changed:.1%} of the decisions, and the limit is {100 * max_changed:g}%.")
    return found


def _acceptance_failures(comparison: Comparison) -> Iterator[str]:
    """A better model accepts more calls, wrong ones too, so each count is read beside the promise."""
    old, new = comparison.old, comparison.new
    rightly, wrongly = comparison.accepted_rightly, comparison.accepted_wrongly
    if wrongly and wrongly.low > 0 and _breaks_promise(new):
        yield (
            f"It accepts more calls wrongly, and {new.misrouted / new.accepted:.1%} of those that it accepts "
            f"are wrong, against a misroute rate of {100 * new.misroute_rate:g}%."
        )
    comparable = new.misroute_rate >= old.misroute_rate and not _breaks_promise(old)
    if comparable and rightly and rightly.high < -_ACCEPTED_SLACK:
        yield f"It accepts fewer calls rightly: {rightly.new:.1f}% against {rightly.old:.1f}%."


def _breaks_promise(side: Side) -> bool:
    return side.misrouted > 0 and bdtrc(side.misrouted - 1, side.accepted, side.misroute_rate) < _LUCK
